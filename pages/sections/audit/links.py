"""Links from a figure to its sentences, as `web/shares.js` takes them."""

from typing import Any

from pages.widgets import components, url_state
from topiclens.analysis.quality.shares import Slice
from topiclens.project.queues.filters import Filter

Data = dict[str, Any]

_OF_A_FILTER = ("by", "value", "gold", "suggested", "status", "kind")
_PARAMETERS = ("tool", *_OF_A_FILTER, "first", "second", "column", "annotator", "show", "confusion")


def link(tool: str, chosen: Filter, **more: str | int | None) -> Data:
    """To a tool of Audit, in the filter's slice."""
    given = {"tool": tool, "by": chosen.column, "value": chosen.value, **more}
    parameters = {name: str(value) for name, value in given.items() if value is not None}
    return {"href": url_state.link_here(parameters), "parameters": parameters}


def share_data(one: Slice) -> Data:
    return {**one._asdict(), "share": one.share}


def _follow(parameters: Any) -> None:
    if isinstance(parameters, dict):
        url_state.go_here({name: str(parameters[name]) for name in _PARAMETERS if name in parameters})


HANDLERS: components.Handlers = {**components.LINK_HANDLERS, "follow": _follow}
