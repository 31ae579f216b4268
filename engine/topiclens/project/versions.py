"""From one version of a corpus to the next: what follows, what is left behind, and documents that are added."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from topiclens.analysis.quality.error_rate import SAMPLE_SIZE
from topiclens.corpus import Corpus
from topiclens.corpus.keys import Key
from topiclens.corpus.marks import with_prediction
from topiclens.corpus.matching import NOWHERE
from topiclens.corpus.said import as_keys
from topiclens.corpus.tracing import Trace
from topiclens.errors import TopicLensError
from topiclens.progress import phase
from topiclens.project.labels.topics import first_names
from topiclens.project.project import Project
from topiclens.project.quality.sampling import sample_of
from topiclens.project.team.roles import Right
from topiclens.project.wording import spelt
from topiclens.store import imports, version_plan
from topiclens.store.layers import Entry, in_force
from topiclens.store.ledger import Ledger
from topiclens.store.log import SAMPLES, Decision
from topiclens.store.version_plan import VersionPlan

if TYPE_CHECKING:
    from topiclens.formats.options import Original
    from topiclens.models.base import Model

Answers = Mapping[Key, int]
"""For the key of a sentence that was asked about, the place that was chosen."""

_CONTEXT_CHARACTERS = 60


class LeftBehind(NamedTuple):
    document: str
    text: str
    decision: Decision
    """The latest on that sentence."""
    where: str
    """Its place and its neighbours in the last version that had it."""
    candidates: dict[int, str]
    """The same for each sentence that it might be now. Empty if it is gone."""
    is_blind_answer: bool


class Contradiction(NamedTuple):
    document: str
    text: str
    decided: str
    in_file: str
    file_wins: bool


class Preview(NamedTuple):
    decided: int
    """Sentences with decisions or blind answers."""
    followed: int
    unplaced: list[LeftBehind]
    """Those without a certain place, also if an answer has given them one."""
    contradictions: list[Contradiction]
    missing_added: list[str]
    """The ids of the documents from Label new text that the file lacks."""
    emptied: dict[str, int]
    """For each reviewer, the assigned items of which no sentence is left."""


def decided_keys(ledger: Ledger, blind: bool = False) -> dict[Key, Decision]:
    """The latest decision in force on each sentence, of any version; or the same for `blind` answers."""
    with ledger.held():
        batches = [one for one in ledger.history() if one.id not in ledger.undone and (one.origin in SAMPLES) == blind]
    entries = in_force([Entry(batch, decision) for batch in batches for decision in batch.decisions])
    latest = {ledger.keys.own(decision.key): decision for _, decision in entries}
    return {key: decision for key, decision in latest.items() if decision.action != "clear"}


def preview(project: Project, file: Corpus, answers: Answers | None = None, keeps_added: bool = True) -> Preview:
    """What `import_version` would do."""
    with phase(0, 0.8):
        planned = version_plan.of_file(project.ledger, file, answers, keeps_added)
    return _preview(project, planned)


def import_version(
    project: Project,
    file: Corpus,
    answers: Answers | None = None,
    keeps_added: bool = True,
    original: "Original | None" = None,
) -> Preview:
    """Make `file` the current version, and return what that did. Without an answer, nothing ambiguous is guessed."""
    project = _latest(project, answers)
    with phase(0, 0.5):
        planned = version_plan.of_file(project.ledger, file, answers, keeps_added)
    _store(project, planned, original)
    return _preview(project, planned)


def left_behind(project: Project) -> list[LeftBehind]:
    """Decisions and blind answers that have no sentence in the current version. A later one may have it again."""
    ledger = project.ledger
    lost = [key for key in decided_keys(ledger, blind=True) | decided_keys(ledger) if ledger.keys.find(key) is None]
    with ledger.database.reading() as db:
        earlier = [one for one in imports.versions(db, project.id) if one.id < ledger.version.id]
        return _left(ledger, ledger.mapping.trace(db, earlier, lost, ledger.source), ledger.source)


def place_left_behind(project: Project, answers: Answers) -> None:
    """Put decisions that were left behind on the chosen sentences. The same text becomes a new version."""
    if not answers:
        raise TopicLensError("Choose a place for at least one decision.")
    project = _latest(project, answers)
    _store(project, version_plan.of_same(project.ledger, answers=answers))


def add_for_review(project: Project, model: "Model", documents: Corpus) -> list[str]:
    """Append `documents` under the model's predictions, which are not gold until someone confirms them.

    Returns their ids in the corpus: one that was taken gets a number.
    """
    project = _latest(project)
    source, speaker = project.ledger.source, copy(model)
    speaker.topics_ = first_names(project)  # the stored file spells a renamed topic as it was imported
    with phase(0, 0.5):
        predicted = speaker.predict(documents)
    planned = version_plan.of_same(project.ledger, predicted.documents())
    _store(project, planned)
    return planned.corpus.ids[len(source.ids) :]


def store_predictions(project: Project, made: Mapping[int, tuple[Sequence[int], float] | None]) -> None:
    """Give sentences predicted topics with their probability, or take theirs away. That makes a new version."""
    source, names = project.ledger.source, first_names(project)
    extras = dict(source.sentence_extras)
    for at, prediction in made.items():
        said = {}
        if prediction:
            topics, probability = prediction
            said = {
                **as_keys([(names[topic], None) for topic in topics]),
                "status": "predicted",
                "probability": probability,
                "change_probability": None,
            }
        extras[at] = with_prediction(extras.get(at, {}), said)
    _store(project, version_plan.of_revised(project.ledger, replace(source, sentence_extras=extras).documents()))


def _latest(project: Project, answers: Answers | None = None) -> Project:
    """The corpus as it is now, which may be newer than the page. Answers hold only for the version that asked."""
    latest = Project.open(project.workspace, project.id, project.reviewer)
    if answers and latest.version != project.version:
        raise TopicLensError("Another version of this corpus has come in meanwhile. Check your answers again.")
    return latest


def _store(project: Project, planned: VersionPlan, original: "Original | None" = None) -> None:
    planned = replace(planned, mapping=replace(planned.mapping, sample=_continued_sample(project, planned)))
    project.workspace.add_version(planned, partial(project.reviewer.check, right=Right.MANAGE_CORPORA), original)


def _continued_sample(project: Project, planned: VersionPlan) -> list[int]:
    """The blind sample in its old order, with new sentences shuffled in, so that it is still a simple random one."""
    places, labelled = np.array(planned.places), np.flatnonzero(planned.corpus.annotations.is_labelled)
    stayed = np.intersect1d(places[project.ledger.source.annotations.is_labelled], labelled)
    drawn = places[sample_of(project)]
    drawn = drawn[np.isin(drawn, stayed)]
    random = np.random.default_rng([int(project.version.content_hash[:16], 16), project.version.id])
    sample = random.permutation(labelled)
    sample[np.isin(sample, stayed)] = np.concatenate([drawn, random.permutation(np.setdiff1d(stayed, drawn))])
    return [int(at) for at in sample[:SAMPLE_SIZE]]


def _preview(project: Project, planned: VersionPlan) -> Preview:
    ledger, corpus, index = project.ledger, planned.corpus, planned.mapping.index(planned.corpus)
    decided, names = decided_keys(ledger, blind=True) | decided_keys(ledger), ledger.gold().corpus.topics
    contradictions = [
        Contradiction(
            corpus.ids[corpus.document_of[at]],
            corpus.texts[at],
            spelt(names, label),
            spelt(corpus.topics, corpus.annotations[at]),
            wins,
        )
        for at, label, wins in planned.contradictions
    ]
    emptied: dict[str, int] = {}
    for one in planned.emptied:
        emptied[one.reviewer] = emptied.get(one.reviewer, 0) + 1
    followed = sum(index.find(key) is not None for key in decided)
    unplaced = _left(ledger, planned.unplaced, corpus)
    return Preview(len(decided), followed, unplaced, contradictions, planned.missing_added, emptied)


def _left(ledger: Ledger, traced: list[Trace], new: Corpus) -> list[LeftBehind]:
    """One for each sentence that has a decision or a blind answer."""
    decisions = {one.key: one for one in decided_keys(ledger).values()}
    answers = {one.key: one for one in decided_keys(ledger, blind=True).values()}
    return [
        LeftBehind(
            old.ids[old.document_of[at]],
            old.texts[at],
            ledger.merges.decision(decisions.get(key) or answers[key], old.texts[at]),
            _where(old, at),
            {one: _where(new, one) for one in (candidates if place == NOWHERE else [place])},
            key not in decisions,
        )
        for key, old, at, place, candidates in traced
        if key in decisions or key in answers
    ]


def _where(corpus: Corpus, at: int) -> str:
    """Such as "Document h1, sentence 2, after “A firm bed.”, before “Warm bread.”"."""
    document = corpus.document_of[at]
    parts = [f"Document {corpus.ids[document]}, sentence {at - corpus.starts[document] + 1}"]
    for word, other in (("after", at - 1), ("before", at + 1)):
        if 0 <= other < len(corpus.texts):
            text = corpus.texts[other]
            parts.append(f"{word} “{text[:_CONTEXT_CHARACTERS]}{'…' * (len(text) > _CONTEXT_CHARACTERS)}”")
    return ", ".join(parts)
