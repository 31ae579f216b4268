"""What the story shows of the whole corpus: the scores, the confused topics, and the way into the audit."""

from typing import Any

from pages.widgets import components, url_state
from pages.widgets.figures import tables
from topiclens.analysis.story.mixups import Mixups
from topiclens.analysis.topics.pairs import SUSPECTED_PAIR, position_counts
from topiclens.models.registry import DEFAULT_MODEL
from topiclens.models.settings import ALPHAS, alpha_text
from topiclens.project import Project, story
from topiclens.project.predictions.in_use import PredictionsInUse

Data = dict[str, Any]


def corpus_data(project: Project, in_use: PredictionsInUse) -> Data:
    """The `Scores`, `Mixups` and `Suspects` of `web/story/types.js`."""
    steps = [scores for scores in tables.step_scores(project, in_use, in_use.results) if scores]
    accuracy: list[float | None] = [one.accuracy for one in steps]
    if project.corpus.allows_several:
        accuracy = [story.accuracy(project, in_use, in_use.model, step) for step in range(len(steps))]
    scores = {
        "alphas": [alpha_text(alpha) for alpha in ALPHAS],
        "accuracy": accuracy,
        "changes": tables.changes_by_step(project, in_use)[0],
        "baseline": story.accuracy(project, in_use, story.BASELINE),
        "ours": story.accuracy(project, in_use, DEFAULT_MODEL),
    }
    mixups = Mixups.of(steps[0].confusion, tables.topic_words(project).overlaps)
    return {
        "scores": scores,
        "mixups": _mixups(mixups),
        "suspects": _suspects(project, story.suspects(project, in_use)),
    }


def _mixups(mixups: Mixups) -> Data:
    rows = zip(mixups.pairs.tolist(), mixups.pvo.tolist(), mixups.rates.tolist(), strict=True)
    return {
        "pairs": [{"topics": topics, "pvo": pvo, "rate": rate} for topics, pvo, rate in rows],
        "thirds": [third._asdict() for third in mixups.thirds],
        "correlation": mixups.correlation,
        "isForetold": mixups.is_foretold,
        "leftOut": mixups.left_out,
    }


def _suspects(project: Project, found: story.Suspects | None) -> Data | None:
    if found is None:
        return None
    corpus, pair = project.corpus, {"first": str(found.pair[0]), "second": str(found.pair[1])}
    return {
        "pair": found.pair,
        "isPapers": {corpus.topics[topic] for topic in found.pair} == set(SUSPECTED_PAIR),
        "positions": [position_counts(corpus, topic).tolist() for topic in found.pair],
        "habit": found.habit and found.habit.sentence,
        "openings": found.openings,
        "likeOther": len(found.like_other),
        "example": corpus.texts[found.like_other[0]] if found.is_telling else None,
        "links": {tool: _link(tool=tool, **pair) for tool in ("pair", "openings", "overview")},
    }


def _link(**parameters: str) -> Data:
    return {"href": url_state.link_to_page("audit", parameters), "parameters": parameters}


def _follow(parameters: Any) -> None:
    if isinstance(parameters, dict):
        url_state.go(
            "audit", **{name: str(parameters[name]) for name in ("tool", "first", "second") if name in parameters}
        )


LINK_HANDLERS: components.Handlers = {"follow": _follow}
