"""TopicLens: label every word of a document with its topic, from sentence labels alone.

The names in `__all__` are the whole public API; every submodule is private.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from topiclens.analysis.audit.frame import audit
    from topiclens.analysis.evaluation.cross_validation import evaluate
    from topiclens.analysis.insights.frame import insights
    from topiclens.corpus import Corpus
    from topiclens.errors import TopicLensError
    from topiclens.formats import read_corpus, write_corpus
    from topiclens.models.loading import load
    from topiclens.models.paper.maxent import MaxEnt
    from topiclens.models.paper.me_hmm import MeHmm
    from topiclens.models.plus.model import MeHmmPlus

__all__ = [
    "Corpus",
    "MaxEnt",
    "MeHmm",
    "MeHmmPlus",
    "TopicLensError",
    "audit",
    "evaluate",
    "insights",
    "load",
    "read_corpus",
    "write_corpus",
]

# onnxruntime and huggingface_hub report to their makers unless these are set before they are imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

# Imported on first use, so that `topiclens --help` does not wait for numpy.
_MODULES = {
    "Corpus": "corpus",
    "MaxEnt": "models.paper.maxent",
    "MeHmm": "models.paper.me_hmm",
    "MeHmmPlus": "models.plus.model",
    "TopicLensError": "errors",
    "audit": "analysis.audit.frame",
    "evaluate": "analysis.evaluation.cross_validation",
    "insights": "analysis.insights.frame",
    "load": "models.loading",
    "read_corpus": "formats",
    "write_corpus": "formats",
}


def __dir__() -> list[str]:
    return [*__all__, *(name for name in globals() if name.startswith("__"))]


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'topiclens' has no attribute {name!r}")
        return getattr(import_module(f"topiclens.{_MODULES[name]}"), name)
