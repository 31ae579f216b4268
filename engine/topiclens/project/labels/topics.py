"""The list of topics: adding, renaming and merging them, and their guidelines."""

import unicodedata
from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Ints
from topiclens.errors import QuestionError, TopicLensError
from topiclens.formats import limits
from topiclens.formats.topic_lists import one_line
from topiclens.progress import tracked
from topiclens.project.memo import remembered
from topiclens.project.origins import TOPICS
from topiclens.project.project import Project
from topiclens.project.team.roles import Right
from topiclens.project.wording import topic_name
from topiclens.store import imports
from topiclens.store.gold import Gold
from topiclens.store.log import Batch, TopicEdit
from topiclens.store.merges import Merges

_LONGEST_NAME = 200
_LONGEST_GUIDELINE = 5000


class MergePreview(NamedTuple):
    sentences: Ints
    """Those that have the topic among theirs."""
    both: Ints
    """Those of them that have the other topic too, and so are left with one topic fewer."""
    spans: dict[int, bool]
    """The sentences that have it in a span, each with whether a change of topic inside it would go."""


def first_names(project: Project) -> list[str]:
    """By topic number: the name in the imported file, or else the current one."""
    imported = project.ledger.source.topics
    return [*imported, *project.gold.corpus.topics[len(imported) :]]


def guidelines(project: Project) -> list[str]:
    """By topic number."""
    return project.workspace.guidelines(project.id)


def set_guideline(project: Project, topic: int, text: str) -> None:
    text = checked_guideline(text)
    with project.writing() as db:
        imports.set_guideline(db, project.id, topic, text)


def descriptions(project: Project) -> dict[str, str]:
    """The guideline of each topic that can be chosen, by its name."""
    topics = zip(project.gold.corpus.topics, guidelines(project), project.gold.offered.tolist(), strict=False)
    return {name: text for name, text, is_offered in topics if is_offered}


def save_topic_list(project: Project, listed: Mapping[str, str], shown: Mapping[str, str]) -> None:
    """Make the changes from the list that was `shown` to the one that is `listed`. A topic in use is never removed."""
    added = {checked_name(name): checked_guideline(text) for name, text in listed.items() if name not in shown}
    described = {
        name: checked_guideline(text) for name, text in listed.items() if text != one_line(shown.get(name, text))
    }
    removed = [name for name in shown if name not in listed]
    if removed:
        project.reviewer.require(Right.EDIT_TOPICS)

    def adding(gold: Gold, db: Connection) -> Batch:
        _removable(project, gold, removed)
        return addition(project, gold, db, added, insists=True)

    def removal(gold: Gold, _: Connection) -> Batch:
        edits = [TopicEdit(topic, gold.corpus.topics[topic], False) for topic in _removable(project, gold, removed)]
        return Batch(project.reviewer.name, TOPICS, f"Removed {_the_topics(removed)}", [], edits)

    if added:
        project.record(adding)
    if removed:
        project.record(removal, Right.EDIT_TOPICS)
    names = project.ledger.gold().corpus.topics
    with project.writing() as db:
        for name in described.keys() & set(names):
            imports.set_guideline(db, project.id, names.index(name), described[name])


def _removable(project: Project, gold: Gold, names: Sequence[str]) -> list[int]:
    if gone := [name for name in names if name not in gold.corpus.topics]:
        raise TopicLensError(f"{gone[0]!r} has been renamed meanwhile. Reload the page.")
    topics, ledger = [gold.corpus.topics.index(name) for name in names], project.ledger
    states = map(ledger.state, {*ledger.decided(), *ledger.source.sentence_extras} if topics else ())
    used = {
        topic
        for state in states
        for topic in (*(state.proposed.topics if state.proposed else ()), *(one for *_, one in state.spans))
    }
    for topic, name in zip(topics, names, strict=True):
        if topic in used or topic in gold.kept.topics:
            raise TopicLensError(
                f"{name!r} has sentences, so it must stay in the list. Rename or merge it under Audit, Edit topics."
            )
    return topics


def add_topic(project: Project, name: str, insists: bool = False, guideline: str = "") -> int:
    added = {checked_name(name): checked_guideline(guideline)}
    project.record(lambda gold, db: addition(project, gold, db, added, insists))
    return project.ledger.gold().corpus.topics.index(name.strip())


def addition(project: Project, gold: Gold, db: Connection, added: Mapping[str, str], insists: bool) -> Batch:
    """`added` has each new topic's guideline, by its name."""
    names, edits = gold.corpus.topics, []
    if len({*names, *added}) > max(limits.TOPICS, len(names)):
        raise TopicLensError(f"A corpus can have at most {limits.TOPICS:,} topics.")
    for name, guideline in added.items():
        _require_free(gold, name, insists)
        if name not in names and name in project.version.topic_numbers:
            raise TopicLensError(f"{name!r} is the imported name of a topic that has been renamed.")
        topic = names.index(name) if name in names else imports.add_topic(db, project.id, name)
        if guideline:
            imports.set_guideline(db, project.id, topic, guideline)
        edits.append(TopicEdit(topic, name, True))
    return Batch(project.reviewer.name, TOPICS, f"Added {_the_topics(list(added))}", [], edits)


def _the_topics(names: Sequence[str]) -> str:
    return f"the topic {names[0]}" if len(names) == 1 else f"{len(names):,} topics"


def rename_topic(project: Project, topic: int, name: str, insists: bool = False) -> None:
    renamed = {topic: checked_name(name)}
    project.record(lambda gold, _: renaming(project, gold, renamed, insists), Right.EDIT_TOPICS)


def renaming(project: Project, gold: Gold, renamed: Mapping[int, str], insists: bool) -> Batch:
    """`renamed` has the new names, by topic."""
    edits: list[TopicEdit] = []
    old = [offered_name(gold, topic) for topic in renamed]
    for topic, name in renamed.items():
        _require_free(gold, name, insists, renamed=topic)
        if any(edit.name == name for edit in edits):
            raise TopicLensError(f"Two topics cannot both be called {name!r}. To join them, merge them.")
        # Imported names stay taken, or a newer version of the file would be read into the wrong topic.
        if project.version.topic_numbers.get(name, topic) != topic:
            raise TopicLensError(f"{name!r} is another topic's imported name. To join two topics, merge them.")
        edits.append(TopicEdit(topic, name, True))
        if name in gold.corpus.topics:  # of a topic that is no longer in use
            edits.append(TopicEdit(gold.corpus.topics.index(name), f"{name} (unused)", False))
    said = f"Renamed {_the_topics(old)}" + (f" to {edits[0].name}" if len(old) == 1 else "")
    return Batch(project.reviewer.name, TOPICS, said, [], edits)


@remembered
def preview_merge(project: Project, topic: int, into: int) -> MergePreview:
    ledger, merge = project.ledger, Merges({topic: into})
    spans = {}
    imported = (at for at, extras in ledger.source.sentence_extras.items() if extras.get("spans"))
    # A decided sentence that has spans is alike to no other.
    candidates = sorted({*(group[0] for group in ledger.alike()), *imported})
    for at in tracked(candidates, len(candidates)):
        before = ledger.state(at).spans
        if any(one == topic for *_, one in before):
            spans[at] = len(merge.spans(before, project.corpus.texts[at])) < len(before)
    has, has_other = map(project.gold.corpus.annotations.has, (topic, into))
    return MergePreview(np.flatnonzero(has), np.flatnonzero(has & has_other), spans)


def merge_topics(project: Project, topic: int, into: int) -> None:
    """From now on every label of `topic` counts as `into`, wherever it comes from. No sentence is reviewed by it."""
    if topic == into:
        raise TopicLensError("Choose two different topics to merge.")

    def compose(gold: Gold, db: Connection) -> Batch:
        name, target = offered_name(gold, topic), offered_name(gold, into)
        edit = TopicEdit(topic, name, False, into)
        return Batch(project.reviewer.name, TOPICS, f"Merged the topic {name} into {target}", [], [edit])

    project.record(compose, Right.EDIT_TOPICS)


def merges(project: Project) -> list[Batch]:
    """Those that have not been taken back, oldest first."""
    return [batch for batch in project.ledger.topic_batches() if not batch.topic_edits[0].offered]


def take_back(project: Project, merge: Batch) -> None:
    """Undo a merge, whoever made it and whatever has been done since."""

    def compose(gold: Gold, db: Connection) -> Batch:
        if merge.id not in (one.id for one in merges(project)):
            raise TopicLensError("That merge has been taken back already.")
        return Batch(project.reviewer.name, "undo", f"Undid: {merge.description}", kind="undo", target=merge.id)

    project.record(compose, Right.EDIT_TOPICS)


def offered_name(gold: Gold, topic: int) -> str:
    name = topic_name(gold, topic)
    if topic < 0 or not gold.offered[topic]:
        raise TopicLensError(f"{name!r} is no longer among the topics.")
    return name


def _require_free(gold: Gold, name: str, insists: bool, renamed: int | None = None) -> None:
    for topic, other in enumerate(gold.corpus.topics):
        if other == name and (into := gold.merges(topic)) != topic:
            raise TopicLensError(f"{name!r} is merged into {topic_name(gold, into)!r}. Take that merge back first.")
        if other == name and gold.offered[topic]:
            raise TopicLensError(f"There is already a topic called {name!r}.")
        if gold.offered[topic] and topic != renamed and not insists and folded(other) == folded(name):
            raise QuestionError(f"There is a topic called {other!r}. Is {name!r} really another one?")


def folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFC", name).casefold().split())


def checked_name(name: str) -> str:
    if not 0 < len(name.strip()) <= _LONGEST_NAME:
        raise TopicLensError(f"A topic needs a name of 1 to {_LONGEST_NAME} characters.")
    return name.strip()


def checked_guideline(text: str) -> str:
    if len(text := text.strip()) > _LONGEST_GUIDELINE:
        raise TopicLensError(f"A guideline can have at most {_LONGEST_GUIDELINE:,} characters.")
    return text
