"""The one list of models, which pages and commands both read. A model's module loads on first use."""

from dataclasses import dataclass, fields
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal

from topiclens.errors import TopicLensError

if TYPE_CHECKING:
    from topiclens.models.base import Model


@dataclass(frozen=True)
class Entry:
    title: str
    summary: str
    path: str
    """Its module and class, under `topiclens.models`."""
    sequential: bool
    """Whether it responds to α and to the decoder."""
    source: Literal["paper", "lecture"] | None = None
    """The paper's Table 2, or the lecture's baselines."""
    slow: bool = False
    """Whether it runs only on request."""
    needs: str | None = None
    """A package to install first. The extra that brings it has the model's name."""
    step: Literal["word", "sentence"] = "word"
    """What its transitions lead from and to."""


MODELS = {
    "me-hmm-plus": Entry(
        "ME+HMM+",
        "A CRF labels sentences; MaxEnt splits them at clauses.",
        "plus.model:MeHmmPlus",
        True,
        step="sentence",
    ),
    "me-hmm": Entry(
        "ME+HMM", "The paper's model: MaxEnt weights as an HMM's emissions.", "paper.me_hmm:MeHmm", True, "paper"
    ),
    "maxent": Entry("MaxEnt", "The paper's baseline: each sentence on its own.", "paper.maxent:MaxEnt", False, "paper"),
    "hmm": Entry("HMM", "The paper's standard HMM: emissions from word counts.", "paper.hmm:Hmm", True, "paper"),
    "crf": Entry(
        "CRF",
        "The paper's CRF over words: each word and the one before. Slow to train.",
        "paper.crf:Crf",
        sequential=False,
        source="paper",
        slow=True,
        needs="sklearn-crfsuite",
    ),
    "naive-bayes": Entry(
        "Naive Bayes",
        "Each sentence on its own, with add-one smoothing.",
        "baselines.naive_bayes:NaiveBayes",
        False,
        "lecture",
    ),
    "svm": Entry(
        "SVM", "A linear support vector machine on each sentence.", "baselines.svm:Svm", False, "lecture", slow=True
    ),
    "keywords": Entry(
        "Keywords",
        "Counts the words of a short list for each topic.",
        "baselines.keywords:Keywords",
        False,
        "lecture",
    ),
}
DEFAULT_MODEL = "me-hmm-plus"


def how_to_install(name: str) -> str | None:
    """What to tell a user who lacks the package that this model needs. None if nothing is missing."""
    entry = MODELS[name]
    if entry.needs is None or find_spec(entry.needs.replace("-", "_")):
        return None
    return f"{entry.title} needs one more package. In the environment that runs TopicLens: pip install {entry.needs}"


def make_model(name: str, **options: Any) -> "Model":
    """The model of that name, with those of the `options` that it takes. None is the default, or no encoder."""
    if name not in MODELS:
        raise TopicLensError(f"There is no model called {name!r}. Choose from: {', '.join(MODELS)}.")
    kind = resolve_name(f"topiclens.models.{MODELS[name].path}")
    taken = {field.name for field in fields(kind)}
    given = {key: value for key, value in options.items() if value is not None or key == "encoder"}
    model: Model = kind(**{key: given[key] for key in given.keys() & taken})
    return model
