"""The one list of models, which pages and commands both read. A model's module loads on first use."""

from dataclasses import dataclass, fields
from importlib import import_module
from typing import TYPE_CHECKING, Any

from topiclens.errors import TopicLensError

if TYPE_CHECKING:
    from topiclens.models.base import Model


@dataclass(frozen=True)
class Entry:
    title: str
    summary: str
    module: str
    class_name: str
    sequential: bool
    """Whether it decodes a chain, and so responds to α and to the decoder."""


MODELS = {
    "me-hmm-plus": Entry(
        "ME+HMM+", "A CRF labels sentences; MaxEnt splits them at clauses.", "plus.model", "MeHmmPlus", True
    ),
    "me-hmm": Entry("ME+HMM", "The paper's model: MaxEnt weights as an HMM's emissions.", "me_hmm", "MeHmm", True),
    "maxent": Entry("MaxEnt", "The paper's baseline: each sentence on its own.", "maxent", "MaxEnt", False),
}
DEFAULT_MODEL = "me-hmm-plus"


def make_model(name: str, **options: Any) -> "Model":
    """The model of that name, with those of the `options` that it takes and that are not None."""
    if name not in MODELS:
        raise TopicLensError(f"There is no model called {name!r}. Choose from: {', '.join(MODELS)}.")
    entry = MODELS[name]
    kind = getattr(import_module(f"topiclens.models.{entry.module}"), entry.class_name)
    taken = {field.name for field in fields(kind)}
    model: Model = kind(**{key: value for key, value in options.items() if key in taken and value is not None})
    return model
