"""What a reviewer sees of a sentence.

A blind review shows nothing but the answers given in it. Everywhere else, a sentence of the reviewer's blind work is
*withheld* until they have answered it: only its text is shown, lists and queues leave it out, and downloads wait.
The blind sample withholds nothing, since it is nobody's assignment and may go on to any sentence.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Bools
from topiclens.corpus import Corpus, Record
from topiclens.corpus.annotation import Annotation
from topiclens.corpus.comparison import all_agree
from topiclens.corpus.metadata import sentence_metadata
from topiclens.corpus.spans import Run, spans_to_runs
from topiclens.errors import TopicLensError
from topiclens.project.memo import remembered
from topiclens.project.origins import BLIND, SAMPLES
from topiclens.project.project import Project
from topiclens.project.reviewed import is_done
from topiclens.project.wording import counted, place_of
from topiclens.store.assignments import QueueItem
from topiclens.store.layers import Entry, State, resolve
from topiclens.store.log import Decision

__all__ = ["State"]


class VisibleSentence(NamedTuple):
    state: State
    imported: State
    """What is left when every decision in sight is withdrawn."""
    votes: dict[str, Annotation]
    """Those of the imported annotators, where they differ from each other or from the imported label."""
    is_done: bool
    is_withheld: bool = False


class Shown(NamedTuple):
    """A standing decision, as a page shows it."""

    reviewer: str
    action: str
    annotation: Annotation | None
    """Its spans are in `runs`."""
    runs: tuple[Run, ...] = ()


def is_blind(origin: str) -> bool:
    """Whether labels, votes, suggestions, reasons and links to them are hidden there."""
    return origin in (*SAMPLES, BLIND)


def is_withheld(project: Project, sentence: int) -> bool:
    """Whether the reviewer still owes a blind answer for it."""
    return sentence in project.blind_work and not is_done(project, BLIND, sentence)


def withheld(project: Project) -> frozenset[int]:
    return _withheld(project) if project.blind_work else frozenset()


@remembered
def _withheld(project: Project) -> frozenset[int]:
    return frozenset(at for at in project.blind_work if is_withheld(project, at))


def in_sight(project: Project) -> Bools:
    """For each sentence, whether a list may have it. To be on a list of one topic or of suspects tells its label."""
    is_in_sight = np.ones(len(project.corpus.texts), dtype=bool)
    is_in_sight[list(withheld(project))] = False
    return is_in_sight


def corpus_in_sight(project: Project) -> Corpus:
    """With what is withheld as unlabelled. A count that opens a list is taken from this, so that the two are equal."""
    return _corpus_in_sight(project) if withheld(project) else project.corpus


@remembered
def _corpus_in_sight(project: Project) -> Corpus:
    return project.corpus.with_annotations(project.corpus.annotations.only(in_sight(project)))


def items_in_sight(project: Project, origin: str, items: Sequence[QueueItem]) -> Sequence[QueueItem]:
    """Those that a queue may have. An item's reason and suggestion speak of all its sentences."""
    if is_blind(origin) or not (hidden := withheld(project)):
        return items
    return [item for item in items if hidden.isdisjoint(item.sentences)]


def require_in_sight(project: Project, sentences: Iterable[int]) -> None:
    for at in sentences:
        if is_withheld(project, at):
            place = place_of(project.gold, at)
            raise TopicLensError(f"Your blind work has {place}. Answer it under Team, in My work.")


def why_downloads_wait(project: Project) -> str | None:
    """A file without those labels would pass for the whole corpus, and wipe them out if it were imported again."""
    if not (hidden := withheld(project)):
        return None
    return (
        f"Downloads would show the labels of your blind work. Answer its {counted(len(hidden), 'open sentence')} under"
        " Team, in My work, or have a lead withdraw it."
    )


def visible_sentence(project: Project, origin: str, sentence: int) -> VisibleSentence:
    if not is_blind(origin) and is_withheld(project, sentence):
        return VisibleSentence(State(), State(), {}, is_done=False, is_withheld=True)
    done = is_done(project, origin, sentence)
    if is_blind(origin):
        return VisibleSentence(visible_state(project, origin, sentence), State(), {}, done)
    imported, votes = project.ledger.imported_state(sentence), project.ledger.votes(sentence)
    state = imported if project.shows_imported else visible_state(project, origin, sentence)
    return VisibleSentence(state, imported, {} if all_agree([imported.annotation, *votes.values()]) else votes, done)


def visible_voters(project: Project, origin: str, sentence: int) -> dict[Annotation, list[str]]:
    """The imported annotators by what they said, the most first. A blind review has none."""
    voters: dict[Annotation, list[str]] = {}
    for name, vote in ({} if _is_hidden(project, origin, sentence) else project.ledger.votes(sentence)).items():
        voters.setdefault(vote, []).append(name)
    return dict(sorted(voters.items(), key=lambda pair: -len(pair[1])))


def visible_metadata(project: Project, origin: str, sentence: int) -> Record:
    """The file's other columns. A blind review has none, since any of them may be a label under another name."""
    if _is_hidden(project, origin, sentence):
        return {}
    found = sentence_metadata(project.ledger.source, sentence)
    return {name: value for name, value in found.items() if name not in ("probability", "change_probability")}


def visible_state(project: Project, origin: str, sentence: int) -> State:
    """An edit builds on this, so that keeping a label keeps the one on the screen."""
    ledger = project.ledger
    if not is_blind(origin):
        return ledger.state(sentence)
    if origin in SAMPLES:
        entries = ledger.answers(sentence, origin)
        if is_withheld(project, sentence):
            entries = [one for one in entries if one.batch.reviewer == project.reviewer.name]
    else:
        mine = project.reviewer.name, BLIND
        entries = [one for one in ledger.entries(sentence) if (one.batch.reviewer, one.batch.origin) == mine]
    return resolve(State(), [Entry(batch, _answer_alone(decision)) for batch, decision in entries])


def shown_runs(text: str, state: State) -> tuple[Run, ...]:
    """Spans that only repeat the label are not shown."""
    return tuple(spans_to_runs(text, state.spans)) if any(topic != state.label for *_, topic in state.spans) else ()


def shown_decisions(text: str, state: State, imported: State) -> list[Shown]:
    """One for each of `state.standing`."""
    return [
        Shown(batch.reviewer, one.action, one.new and one.new.with_spans(None), shown_runs(text, alone))
        for batch, one in state.standing
        for alone in [resolve(imported, [Entry(batch, one)])]
    ]


def _is_hidden(project: Project, origin: str, sentence: int) -> bool:
    return is_blind(origin) or is_withheld(project, sentence)


def _answer_alone(decision: Decision) -> Decision:
    """The log has the hidden label beside a doubt, and says whether an answer dropped the hidden spans."""
    return replace(decision, new=decision.new.with_spans(None) if decision.new and decision.action == "label" else None)
