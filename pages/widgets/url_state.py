"""The page's address: what it holds, and what one press of Back takes back.

Pages read and write the visit's own copy of the address, never `st.query_params`, where each write costs a press of
Back. The browser's address fills that copy when a visit starts, and on Back and Forward. At the end of a run the copy
goes to the browser: as one new step of its history if the visitor changed something, and otherwise in place.

A new parameter needs a `read` or a `read_optional`, and a widget that is `bound` to it. `filter_box` and `text_box`
are both at once.
"""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.server.cells import place_of
from pages.server.moves import Moves
from pages.widgets import callbacks
from topiclens.corpus import Corpus
from topiclens.models.settings import ALPHAS

ALPHA_NAMES = [f"{alpha:g}" for alpha in ALPHAS]

_SHARED = ("corpus", "model", "decoder", "alpha")
"""These follow the visitor from page to page. Each page has the others to itself."""
_OF_ANY_CORPUS = ("tool", "section", "compare", "order", "reverse", "list")
"""These stay when the corpus changes."""
_NO_STEP = ("decoder", "alpha", "confidence")
"""Back does not stop at each change of these."""
_PASSING = ("sentence", "pasted")
"""The navigation bar does not return to these."""


@dataclass
class _Address:
    path: str | None = None
    shared: dict[str, str] = field(default_factory=dict)
    by_path: dict[str | None, dict[str, str]] = field(default_factory=dict)
    is_new_step: bool = False
    destination: str | None = None
    """A link to another page, until the browser has followed it."""
    session: str = field(default_factory=lambda: uuid4().hex)
    runs: int = 0
    returns: int = 0
    """How often the browser's address has been read."""
    moves: dict[str, Moves] = field(default_factory=dict)
    """By path."""
    heard: dict[str, Any] = field(default_factory=dict)

    def home_of(self, name: str) -> dict[str, str]:
        return self.shared if name in _SHARED else self.by_path.setdefault(self.path, {})

    def parameters(self) -> dict[str, str]:
        return {**self.shared, **self.by_path.get(self.path, {})}

    def leave_corpus(self) -> None:
        for path, own in self.by_path.items():
            self.by_path[path] = {name: value for name, value in own.items() if name in _OF_ANY_CORPUS}


def _address() -> _Address:
    address: _Address = st.session_state.setdefault("address", _Address())
    return address


def get(name: str) -> str | None:
    """The value as it stands, unchecked."""
    return _address().home_of(name).get(name)


def read(name: str, options: Container[str], default: str) -> str:
    """The value if it is one of `options`, and else `default`, which then takes its place in the address."""
    value = _address().home_of(name)[name] = read_optional(name, options) or default
    return value


def read_optional(name: str, options: Container[str]) -> str | None:
    """As `read`, for a parameter that stays out of the address while it is not in use."""
    if (value := get(name)) is not None and value in options:
        return value
    _address().home_of(name).pop(name, None)
    return None


def read_number(name: str) -> int | None:
    """A parameter that counts from 1."""
    value = get(name) or ""
    return max(int(value), 1) if value.isdecimal() and len(value) < 10 else None


def write(name: str, value: str | None) -> None:
    """Record a change that the visitor made. An empty value leaves the address."""
    address = _address()
    if (value or None) == get(name):
        return
    if name == "corpus":
        address.leave_corpus()
    if value:
        address.home_of(name)[name] = value
    else:
        del address.home_of(name)[name]
    address.is_new_step |= name not in _NO_STEP


def forget(*names: str) -> None:
    for name in names:
        write(name, None)


def is_at(**values: str) -> bool:
    """Whether these settings still hold, and no other page has been asked for."""
    return values.items() <= _address().parameters().items() and not is_leaving()


def bound(name: str, value: Any, then: Callable[[], None] | None = None, key: str = "") -> dict[str, Any]:
    """Arguments that make a widget show `value` and write its changes to the address. A new `key` makes it anew."""
    # Back makes it anew too: in a closed popover it would keep its old value, and send that with the next click.
    return callbacks.showing(f"address-{name}{key}-{_address().returns}", value, _writing(name, then))


def filter_box(
    label: str, name: str, titles: Mapping[str, str], then: Callable[[], None] | None = None, **looks: Any
) -> str | None:
    """Draw a choice among `titles` that may stay empty, and return the chosen key."""
    chosen = read_optional(name, titles)
    # The titles are in the key because the box would go on showing a renamed topic's old name.
    binding = bound(name, chosen, then, key=f"-{hash(tuple(titles.items()))}")
    looks.setdefault("placeholder", "Any")
    st.selectbox(label, list(titles), index=None, format_func=titles.__getitem__, **looks, **binding)
    return chosen


def text_box(label: str, name: str, then: Callable[[], None] | None = None, **looks: Any) -> str:
    """Draw a box for a line of text, and return that text without its outer spaces."""
    text = get(name) or ""
    binding = callbacks.of_widget(f"address-{name}-{_address().path}", text, _writing(name, then))
    if st.session_state.get(binding["key"], "") != text:  # setting it in every run would wipe what is being typed
        st.session_state[binding["key"]] = text
    st.text_input(label, **looks, **binding)
    return text.strip()


def page_buttons(name: str, pages: int, key: str) -> int:
    """Draw them, and return the page. They always have a default, so they cannot be `bound` without a warning."""
    page, key = min(read_number(name) or 1, pages), f"address-{name}-{key}-{pages}-{_address().returns}"
    st.pagination(pages, default=page, **callbacks.of_widget(key, page, _writing(name, None)))
    return page


def _writing(name: str, then: Callable[[], None] | None) -> Callable[[Any], None]:
    def changed(value: Any) -> None:
        write(name, None if value is None else str(value))
        if then:
            then()

    return changed


def link_to(corpus: Corpus, sentence: int) -> str:
    """The address of a sentence, under the settings in use."""
    return _link("/", place_of(corpus, sentence))


def link_to_page(page: str, parameters: Mapping[str, str]) -> str:
    """The address that `go` opens."""
    return _link(_path_of(page), parameters)


def _path_of(page: str) -> str:
    return "/" if page == "review" else f"/{page}"


def link_here(parameters: Mapping[str, str]) -> str:
    """The address of this page with these parameters, and none of its others."""
    return _link(_address().path, parameters)


def go_here(parameters: Mapping[str, str]) -> None:
    """Follow a `link_here` in the next run."""
    forget(*_address().by_path.get(_address().path, {}).keys() - parameters.keys())
    for name, value in parameters.items():
        write(name, value)


def _link(path: str | None, parameters: Mapping[str, str]) -> str:
    return f"{path}?{urlencode({**_address().shared, **parameters})}"


def go(page: str, **parameters: str) -> None:
    """Open `pages/<page>.py` in the next run. This works in a callback."""
    if _path_of(page) == _address().path:
        for name, value in parameters.items():
            write(name, value)
    else:
        _address().destination = link_to_page(page, parameters)


def open_corpus(corpus_id: int, page: str = "review", **parameters: str) -> None:
    write("corpus", str(corpus_id))
    _address().leave_corpus()  # it may be a newer version of the open one
    go(page, **parameters)


def is_leaving() -> bool:
    return _address().destination is not None


def arrive(path: str) -> None:
    """Start a run of the page at `path`. Other runs than these bring an address that may be out of date."""
    callbacks.catch_up()
    address, context = _address(), get_script_run_ctx()
    if address.path is None or (context and context.is_history_navigation):
        given = st.query_params.to_dict()
        if given.get("corpus", get("corpus")) != get("corpus"):
            address.leave_corpus()
        address.shared |= {name: given.pop(name) for name in _SHARED if name in given}
        address.by_path[path] = given
        address.returns += 1
    elif path != address.path:
        for name in _PASSING:
            address.by_path.get(path, {}).pop(name, None)
    else:
        _listen(address, path)
        return
    address.path, address.is_new_step, address.destination = path, False, None
    _listen(address, path)


def _listen(address: _Address, path: str) -> None:
    """Back, or another corpus, replaces a page's parameters. Moves that are still on their way then miss them."""
    own = address.by_path.setdefault(path, {})
    if path not in address.moves or address.moves[path].parameters is not own:
        address.moves[path] = Moves(own)
    address.heard = {"token": address.moves[path].token, "count": address.moves[path].count}


def heard() -> dict[str, Any]:
    """For a component that changes the address with no run of the page, by `move` of `address.js`."""
    return _address().heard


def take_step() -> None:
    """Add one step to the browser's history, if the visitor has changed anything since the last."""
    address = _address()
    if address.is_new_step and not is_leaving():
        st.query_params.from_dict(address.parameters())
        address.is_new_step = False


def browser_data() -> dict[str, Any]:
    """As `address.js` takes it."""
    address = _address()
    address.runs += 1  # the browser hears only of data that differs
    link = address.destination or _link(address.path, address.parameters())
    return {"link": link, "isLeaving": is_leaving(), "session": address.session, "run": address.runs, "heard": heard()}
