"""Bringing a source from another file, and managing those that are there. Nothing here changes a gold label."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from sqlite3 import Connection
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from topiclens.arrays import Ints
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.columns import same_topics
from topiclens.corpus.pairing import paired
from topiclens.errors import TopicLensError
from topiclens.formats import limits
from topiclens.project.memo import remembered
from topiclens.project.origins import TOPICS
from topiclens.project.predictions.in_use import retrain
from topiclens.project.project import Imported, Project
from topiclens.project.team.roles import Right
from topiclens.project.team.sources import GOLD, IMPORTED, MODEL, brought
from topiclens.project.wording import counted, topic_name
from topiclens.store import imports, sources
from topiclens.store.gold import Gold
from topiclens.store.log import Batch, TopicEdit

LONGEST_NAME = 60

Target: TypeAlias = int | Literal["own", "left out"]
"""What a source's topic counts as: one of the corpus's, a topic of its own, or no answer at all."""


class Preview(NamedTuple):
    annotations: Annotations
    """For the corpus's sentences, in `topics`."""
    topics: list[str]
    known: dict[str, int]
    """Those of `topics` that the corpus has or had, with their numbers."""
    unmatched: Ints
    """Sentences of the file."""
    is_predicted: bool
    version: int

    @property
    def matched(self) -> int:
        return int(np.count_nonzero(self.annotations.is_labelled))

    @property
    def unknown(self) -> dict[str, int]:
        """The other topics with their sentences, the largest first."""
        sizes = np.bincount(self.annotations.topics, minlength=len(self.topics)).tolist()
        found = {name: size for name, size in zip(self.topics, sizes, strict=True) if size and name not in self.known}
        return dict(sorted(found.items(), key=lambda one: -one[1]))


def preview(project: Project, file: Corpus) -> Preview:
    annotations, unmatched, is_predicted = _paired(project.imported, file)
    with project.workspace.database.reading() as db:
        names = imports.imported_names(db, project.id)
    names |= {name: number for number, name in enumerate(project.gold.corpus.topics)}
    known = same_topics(file.topics, names)
    return Preview(annotations, list(file.topics), known, unmatched, is_predicted, project.version.id)


@remembered
def _paired(imported: Imported, file: Corpus) -> tuple[Annotations, Ints, bool]:
    return paired(imported.ledger.source, file)


def bring(
    project: Project, shown: Preview, name: str, mapping: Mapping[str, Target] | None = None, is_model: bool = False
) -> str:
    """Store what was previewed, in the place of any source with that name, and return the name.

    A topic that is neither known nor in `mapping` stays the source's own: it is compared, but not offered.
    """
    name = _checked(name)
    if not shown.matched:
        raise TopicLensError("No labelled sentence of the file is in this corpus, so there is nothing to bring.")
    given = {**dict.fromkeys(shown.unknown, "own"), **shown.known, **(mapping or {})}
    targets = [given.get(topic, "left out") for topic in shown.topics]
    own = [topic for topic, target in zip(shown.topics, targets, strict=True) if target == "own"]
    for target in targets:
        if isinstance(target, int):
            topic_name(project.gold, target)
    if len(project.gold.corpus.topics) + len(own) > limits.TOPICS and own:
        raise TopicLensError(
            f"The file has {counted(len(own), 'topic')} that this corpus lacks, and a corpus can have at most"
            f" {limits.TOPICS:,}. Check which column holds the labels."
        )

    def store(db: Connection) -> list[TopicEdit]:
        _require_latest(project, db, shown.version)
        numbers, edits = imports.imported_names(db, project.id), []
        for topic in own:
            if not same_topics([topic], numbers):
                numbers[topic] = imports.add_topic(db, project.id, topic)
                edits.append(TopicEdit(numbers[topic], topic, False))
        added = same_topics(own, numbers)
        numbered = [added.get(topic, target) for topic, target in zip(shown.topics, targets, strict=True)]
        sources.add(db, project.id, shown.version, name, _mapped(shown.annotations, numbered), is_model)
        return edits

    def with_topics(_: Gold, db: Connection) -> Batch:
        """The log tells every process that there are more topics."""
        edits = store(db)
        said = f"Noted {counted(len(own), 'topic')} that only {name} has"
        return Batch(project.reviewer.name, TOPICS, said, [], edits)

    if own:
        project.record(with_topics, Right.MANAGE_CORPORA)
    else:
        with project.writing(Right.MANAGE_CORPORA) as db:
            store(db)
    retrain(replace(project))  # so that the audit weighs it, and Settle's order with it
    return name


def own_topics(project: Project, name: str) -> dict[int, int]:
    """The topics that a source has and reviewers are not offered, with their sentences."""
    with project.workspace.database.reading() as db:
        stored = sources.load(db, name, project.version.id)
    if stored is None:
        return {}
    sizes = np.bincount(project.gold.merges.labels(stored.topics), minlength=len(project.gold.offered))
    return {topic: int(sizes[topic]) for topic in np.flatnonzero(~project.gold.offered).tolist() if sizes[topic]}


def map_topics(project: Project, name: str, mapping: Mapping[int, Target]) -> None:
    """Say later what some of a source's `own_topics` count as."""
    with project.writing(Right.MANAGE_CORPORA) as db:
        _require_latest(project, db, project.version.id)
        if (stored := sources.load(db, name, project.version.id)) is None:
            raise TopicLensError(f"This corpus no longer has a source called {name!r}.")
        topics = range(len(project.gold.corpus.topics))
        targets = [topic if mapping.get(topic, "own") == "own" else mapping[topic] for topic in topics]
        is_model = any(one.is_model for one in brought(project) if one.name == name)
        sources.add(db, project.id, project.version.id, name, _mapped(stored, targets), is_model)


def remove(project: Project, name: str) -> None:
    with project.writing(Right.MANAGE_CORPORA) as db:
        sources.remove(db, project.id, name)


def mark(project: Project, name: str, is_model: bool) -> None:
    """A model's labels are never counted as a person's votes."""
    with project.writing(Right.MANAGE_CORPORA) as db:
        sources.mark(db, project.id, name, is_model)


def mark_annotator(project: Project, name: str) -> None:
    """An imported annotator that is a model becomes a source of that name, which ends its part in the votes."""
    with project.writing(Right.MANAGE_CORPORA) as db:
        _require_latest(project, db, project.version.id)
        if any(one.name == name for one in sources.listed(db, project.id)):
            raise TopicLensError(f"There is already a source called {name!r}. Mark that one, or remove it first.")
        votes = sources.votes_of(project.ledger.source, name, project.version.topic_numbers)
        sources.add(db, project.id, project.version.id, name, votes, is_model=True)


def _mapped(annotations: Annotations, targets: Sequence[int | str]) -> Annotations:
    """A sentence with a topic that is left out has no answer: what remains of its set is not what the source said."""
    is_out = np.array([not isinstance(one, int) for one in targets])
    is_kept = np.ones(len(annotations), bool)
    is_kept[annotations.sentences[is_out[annotations.topics]]] = False
    return annotations.only(is_kept).renumbered(np.array([one if isinstance(one, int) else 0 for one in targets]))


def _require_latest(project: Project, db: Connection, version: int) -> None:
    if imports.versions(db, project.id)[-1].id != version:
        raise TopicLensError("A newer version was imported meanwhile, so nothing was stored. Look again.")


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise TopicLensError(f"A source needs a name of 1 to {LONGEST_NAME} characters.")
    if name.casefold() in (one.title.casefold() for one in (GOLD, IMPORTED, MODEL)):
        raise TopicLensError(f"{name!r} is the name of a source that every corpus has. Choose another.")
    return name
