"""What each source says of each sentence: gold, the file, an annotator, a reviewer, or labels that were brought."""

from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np

from topiclens.corpus.annotation import Annotation, Annotations
from topiclens.corpus.columns import said_in
from topiclens.errors import TopicLensError
from topiclens.project.memo import remembered
from topiclens.project.origins import ADJUDICATION, BLIND, BULK, SAMPLES, TOPICS
from topiclens.project.project import Imported, Project
from topiclens.project.reviewed import annotations_by, entries_by
from topiclens.store import sources
from topiclens.store.layers import Entry
from topiclens.store.ledger import Ledger
from topiclens.store.sources import StoredSource

if TYPE_CHECKING:
    from topiclens.analysis.quality.agreement import Ratings

_NOT_OPINIONS = (ADJUDICATION, BULK, TOPICS)  # rulings and sweeping edits say nothing of a reviewer's own reading

Opinions: TypeAlias = dict[str, Annotation | None]
"""Of one sentence, by person. None for one who has withdrawn, or could not decide."""


class Source(NamedTuple):
    kind: Literal["gold", "imported", "sample", "annotator", "reviewer", "blind", "brought", "model"]
    """`reviewer` is their latest word, and `blind` what they said before a sentence was revealed to them."""
    name: str = ""

    @property
    def key(self) -> str:
        """As an address spells it."""
        return f"{self.kind}:{self.name}" if self.name else self.kind

    @property
    def title(self) -> str:
        titles = {"gold": "Gold", "imported": "Imported labels", "sample": "Blind sample", "model": "Our model"}
        return titles.get(self.kind) or (self.name if self.kind == "brought" else f"{self.name} ({self.kind})")


GOLD, IMPORTED, MODEL = Source("gold"), Source("imported"), Source("model")


def brought(project: Project) -> list[StoredSource]:
    """From a column to compare with, or from another file. Oldest first."""
    return project.sources


def people(project: Project) -> tuple[list[Source], list[Source]]:
    """The imported annotators, and the reviewers who have labelled anything."""
    ledger = project.ledger
    with ledger.held():
        labelling = (one for one in ledger.index.deeds() if one.action == "label")
        reviewers = {one.reviewer for one in labelling if one.origin not in (*_NOT_OPINIONS, *SAMPLES)}
    models = {one.name for one in brought(project) if one.is_model}
    annotators = [name for name in _annotators(project.imported) if name not in models]
    return [Source("annotator", one) for one in annotators], [Source("reviewer", one) for one in sorted(reviewers)]


@remembered
def _annotators(imported: Imported) -> list[str]:
    return sorted(said_in(imported.ledger.source, "votes"))


def annotations_of(project: Project, source: Source) -> Annotations:
    """Under today's merges. Spans are left out. For our own model, ask `said_by` in `compare/sides.py`."""
    ledger = project.ledger
    if source.kind == "brought":
        with ledger.database.reading() as db:
            stored = sources.load(db, source.name, ledger.version.id)
        if stored is None:
            raise TopicLensError(f"This corpus no longer has a source called {source.name!r}.")
        return project.gold.merges.annotations(stored)
    if source.kind == "annotator":
        return _votes(project.imported, source.name)
    with ledger.held() as gold:
        if source.kind in ("gold", "imported"):
            return (gold.corpus if source.kind == "gold" else gold.imported).annotations
        if source.kind != "sample":
            return _said_by(source.name, _opinions(ledger, source.kind), len(gold.statuses))
        answers = ((at, ledger.answer(at)) for at in ledger.answered())
        said = {at: state.annotation for at, state in answers if state.status == "changed"}
    return Annotations.at({at: one.with_spans(None) for at, one in said.items() if one}, len(gold.statuses))


def as_it_stood(project: Project, source: Source, last_batch: int) -> Annotations | None:
    """What gold or a reviewer said by then. None for the other sources, which no decision changes."""
    ledger = project.ledger
    if source.kind != "reviewer":
        return annotations_by(ledger, last_batch) if source == GOLD else None
    with ledger.held() as gold:
        return _said_by(source.name, _latest_words(ledger, last_batch), len(gold.statuses))


def _said_by(name: str, opinions: dict[int, Opinions], sentences: int) -> Annotations:
    said = ((at, own.get(name)) for at, own in opinions.items())
    return Annotations.at({at: one.with_spans(None) for at, one in said if one}, sentences)


@remembered
def _votes(imported: Imported, annotator: str) -> Annotations:
    ledger = imported.ledger
    return imported.gold.merges.annotations(sources.votes_of(ledger.source, annotator, ledger.version.topic_numbers))


def ratings(project: Project, independent_only: bool = False) -> "Ratings":
    """Each person's latest label for each sentence. A ruling settles a disagreement but does not erase it.

    `independent_only` keeps imported votes, brought sources and blind answers, and so what was not swayed by gold.
    """
    with project.ledger.held() as gold:
        said = _opinions(project.ledger, "annotator")
        for name in (one.name for one in brought(project) if not one.is_model):
            for at, one in enumerate(annotations_of(project, Source("brought", name)).listed()):
                if one:
                    said.setdefault(at, {})[name] = one
        for at, opinions in _opinions(project.ledger, "blind" if independent_only else "reviewer").items():
            said[at] = said.get(at, {}) | opinions
    return as_ratings(said, len(gold.corpus.topics))


def as_ratings(said: dict[int, Opinions], n_topics: int) -> "Ratings":
    from topiclens.analysis.quality.agreement import Ratings

    rows = [(name, at, one) for at, opinions in said.items() for name, one in opinions.items() if one]
    number = {name: at for at, name in enumerate(sorted({name for name, *_ in rows}))}
    raters, sentences = np.array([(number[name], at) for name, at, _ in rows], dtype=np.int64).reshape(-1, 2).T
    return Ratings(list(number), raters, sentences, Annotations.of(one for *_, one in rows), n_topics)


def _opinions(ledger: Ledger, kind: str) -> dict[int, Opinions]:
    if kind == "annotator":
        return {at: {**votes} for at in ledger.source.sentence_extras if (votes := ledger.votes(at))}
    return _blind_opinions(ledger) if kind == "blind" else _latest_words(ledger)


def _latest_words(ledger: Ledger, last_batch: int | None = None) -> dict[int, Opinions]:
    """Each reviewer's, now or by `last_batch`."""
    said: dict[int, Opinions] = {}
    for group in ledger.alike(last_batch=last_batch):
        standing = ledger.entries(group[0]) if last_batch is None else entries_by(ledger, group[0], last_batch)
        if entries := _own_readings(standing):
            opinions = {batch.reviewer: one.new if one.action == "label" else None for batch, one in entries}
            said |= dict.fromkeys(group, opinions)
    return said


def _own_readings(entries: list[Entry]) -> list[Entry]:
    return [one for one in entries if one.batch.origin not in _NOT_OPINIONS and one.decision.action != "comment"]


def _blind_opinions(ledger: Ledger) -> dict[int, Opinions]:
    """A reviewer's first answer revealed the sentence to them, so it is the blind one, even if they undid it."""
    previous: dict[int, int] = {}
    latest: dict[str, int] = {}
    for batch, reviewer in zip(ledger.batches.heads.ids, ledger.batches.heads.reviewers, strict=True):
        previous[batch], latest[reviewer] = latest.get(reviewer, 0), batch
    said: dict[int, Opinions] = {}
    for group in ledger.alike():
        if not (names := {one.batch.reviewer for one in _blind_answers(ledger.entries(group[0]))}):
            continue
        logged = ledger.logged(group[0])
        answers = _blind_answers(logged)
        usual = _firsts(answers, names, previous) if len(answers) == len(names) else None
        for at in group:  # with one answer each and nothing undone, a sentence is like the rest of its group
            if usual and ledger.times_logged(at) == len(logged):
                said[at] = usual
            else:
                said[at] = _firsts(_blind_answers(ledger.ever_logged(at)), names, previous)
    return said


def _firsts(answers: list[Entry], names: set[str], previous: dict[int, int]) -> Opinions:
    return {name: _first([one for one in answers if one.batch.reviewer == name], previous) for name in names}


def _blind_answers(entries: list[Entry]) -> list[Entry]:
    return [one for one in _own_readings(entries) if one.batch.origin == BLIND and one.decision.action != "clear"]


def _first(answers: list[Entry], previous: dict[int, int]) -> Annotation | None:
    """An answer takes a key for each topic and sentiment, so it goes on while the very next edit only adds to it."""
    said = [one.new if one.action == "label" else None for _, one in answers]
    for at, (before, after) in enumerate(pairwise(said)):
        is_next = previous[answers[at + 1].batch.id] == answers[at].batch.id
        if not (is_next and before and after and before.topics and {*before.topics} <= {*after.topics}):
            return before
    return said[-1]
