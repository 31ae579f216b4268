"""What the engine says of a sentence or a queue, as the reader takes it. `web/reader/rules.js` has the types."""

from collections.abc import Sequence
from typing import Any

from topiclens.corpus.annotation import Annotation
from topiclens.corpus.spans import Run
from topiclens.project import Project
from topiclens.project.queues.places import RECENT, HitRate
from topiclens.project.visibility import State, VisibleSentence, shown_decisions, shown_runs, visible_sentence

Data = dict[str, Any]


def sentence_data(project: Project, origin: str, sentence: int) -> Data:
    """What the reviewer may see there. What is empty is left out."""
    visible, text = visible_sentence(project, origin, sentence), project.corpus.texts[sentence]
    data = {"state": _current(text, visible), "imported": _labels(text, visible.imported)}
    votes = [(name, annotation_data(vote)) for name, vote in visible.votes.items()]
    return {**data, "votes": votes} if votes else data


def state_data(project: Project, origin: str, sentence: int) -> Data:
    return _current(project.corpus.texts[sentence], visible_sentence(project, origin, sentence))


def hits_data(rate: HitRate | None) -> Data | None:
    """As `toolbar.js` takes it."""
    return None if rate is None else {"hits": rate.hits, "most": RECENT, "isSpent": rate.is_spent}


def _current(text: str, visible: VisibleSentence) -> Data:
    state, data = visible.state, _labels(text, visible.state)
    if visible.is_done:
        data["isDone"] = True
    if visible.is_withheld:
        data["isWithheld"] = True
    if state.is_whole:
        data["isWhole"] = True
    if state.comments:
        data["comments"] = [
            (batch.reviewer, one.comment, one.id if one.action == "comment" else None) for batch, one in state.comments
        ]
    for (_, decision), shown in zip(state.standing, shown_decisions(text, state, visible.imported), strict=True):
        said = {
            "reviewer": shown.reviewer,
            "action": shown.action,
            **annotation_data(shown.annotation),
            **_runs(shown.runs),
        }
        said |= {"isWhole": True} if decision.new and decision.new.spans == () else {}
        said |= {"overrules": True} if decision.overrules else {}
        data.setdefault("decisions", []).append(said)
    return data


def _labels(text: str, state: State) -> Data:
    data: Data = {**annotation_data(state.annotation), "status": state.status, **_runs(shown_runs(text, state))}
    return {**data, "proposed": annotation_data(state.proposed)} if state.proposed else data


def annotation_data(annotation: Annotation | None) -> Data:
    """Its spans go as runs. An unlabelled sentence has no `topics`."""
    if annotation is None:
        return {}
    return {"topics": annotation.topics} | ({"sentiments": annotation.sentiments} if annotation.sentiments else {})


def _runs(runs: Sequence[Run]) -> Data:
    return {"runs": runs} if runs else {}
