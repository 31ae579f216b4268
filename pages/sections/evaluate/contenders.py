"""The models that the Evaluate page compares, and the work that their scores wait for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from topiclens.analysis.evaluation.sweep import Predictions
from topiclens.analysis.evaluation.table import Row, decoders_of
from topiclens.jobs.job import Job
from topiclens.jobs.results import Results
from topiclens.models.registry import DEFAULT_MODEL, MODELS
from topiclens.models.settings import ALPHAS, Decoder, alpha_text
from topiclens.project.predictions.in_use import PredictionsInUse

WEIGHTINGS = {"counts": "counts", "presence": "presence", "tfidf": "tf-idf"}


@dataclass(frozen=True)
class Contender:
    """A row of the table."""

    results: Results
    decoder: Decoder | None
    step: int
    is_viewed: bool
    """Whether it is the model chosen in the header, which alone follows α."""
    is_added: bool
    """Whether it came from More baselines."""

    @property
    def id(self) -> str:
        return f"{self.results.job.folder.name} {self.decoder}"

    @property
    def detail(self) -> str:
        alpha = f"α = {alpha_text(ALPHAS[self.step])}" if self.step else None
        decoder = "Viterbi" if self.decoder == "viterbi" else self.decoder
        return ", ".join(filter(None, [decoder, alpha, *_described(self.results.options)]))

    @property
    def name(self) -> str:
        title = MODELS[self.results.model].title
        return f"{title} ({self.detail})" if self.detail else title

    @property
    def is_on_request(self) -> bool:
        return not self.is_viewed and (self.is_added or MODELS[self.results.model].slow)

    @property
    def is_under_way(self) -> bool:
        """Or due to start. A slow model may also be training because it was once chosen in the header."""
        if not self.is_on_request or self.results.folds_job.is_requested():
            return True
        whole = self.results.whole_job  # it shares the worker, and does not ask for the folds
        is_for_words = whole.is_requested() and whole.status().state != "done"
        return self.results.folds_job.status().state == "running" and not is_for_words

    @property
    def cache_key(self) -> object:
        return self.results, self.decoder, self.step

    def predictions(self) -> Predictions | None:
        return self.results.predictions(self.step, self.decoder or "posterior")

    def row(self) -> Row | None:
        if (predictions := self.predictions()) is None:
            return None
        return Row(self.results.model, self.decoder, predictions.annotations, predictions.topics, self.results.ties())


def contenders(in_use: PredictionsInUse) -> list[Contender]:
    """The default model and the paper's, the one in the header, and the baselines that were asked for."""
    names = [name for name, entry in MODELS.items() if entry.source == "paper" or name in (DEFAULT_MODEL, in_use.model)]
    standing: list[tuple[str, dict[str, Any]]] = [(name, {}) for name in names]
    added = [one for one in in_use.results.requested_beside() if one not in standing]
    found = []
    for name, options in [*standing, *added]:
        results, is_viewed = in_use.results_of(name, **options), name == in_use.model and not options
        step = in_use.step if is_viewed and results.sequential else 0
        found += [Contender(results, one, step, is_viewed, (name, options) in added) for one in decoders_of(name)]
    return found


def quick_needs(rows: list[Contender]) -> list[tuple[Job, Callable[[], object]]]:
    """For `watch_in_turn`: what runs unasked, one model after another and after the viewed one."""
    missing = [one for one in rows if not one.is_on_request and one.predictions() is None]
    missing.sort(key=lambda one: not one.is_viewed)
    return [(one.results.job if one.is_viewed else one.results.folds_job, one.predictions) for one in missing]


def _described(options: dict[str, Any]) -> list[str]:
    wording: dict[str, Callable[[Any], str]] = {
        "features": WEIGHTINGS.__getitem__,
        "bigrams": lambda _: "bigrams",
        "position": lambda _: "position",
        "min_df": lambda least: f"words in {least:,}+ sentences",
        "max_words": lambda most: f"top {most:,} words",
        "word_lists": lambda lists: f"your list of {sum(map(len, lists)):,}",
        "list_length": lambda length: f"{length} a topic",
    }
    return [say(options[option]) for option, say in wording.items() if option in options]
