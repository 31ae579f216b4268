"""What has changed since the corpus was delivered. Pages, the CSV of changes and the report all count these."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topiclens.arrays import Bools, Ints
from topiclens.corpus import UNLABELLED, Record
from topiclens.corpus.annotation import SENTIMENTS, Annotation, Annotations
from topiclens.corpus.comparison import RELABELLING, differ
from topiclens.corpus.records import SET_ASIDE
from topiclens.corpus.said import Pairs, annotation_of, as_keys, named, pairs_of
from topiclens.project.memo import remembered
from topiclens.project.project import Imported, Project
from topiclens.store import imports
from topiclens.store.ledger import Ledger

_MAY_DIFFER = ("changed", "confirmed", "unsure", "conflict", SET_ASIDE)


@dataclass(frozen=True, eq=False)
class Changes:
    """Each array has an entry for each sentence. At most one of the four masks holds for it."""

    names: tuple[str, ...]
    """The topics' current names, then the delivered ones that are none of these."""
    numbers: dict[str, int]
    """The topic that each of them names, or once named."""
    delivered: Ints
    """The label as the file first spelled it, as an index into `names`. Our own downloads say which that was."""
    before: Annotations
    """All that was delivered, after the merges and renames."""
    relabelled: Bools
    respanned: Bools
    """A decision has changed its spans, and not its label."""
    renamed: Bools
    """Only a merge or a rename has changed its label or its spans."""
    set_aside: Bools
    """Whatever its label. It counts as reviewed, and not as changed."""


@remembered
def changes(project: Project) -> Changes:
    ledger, gold = project.ledger, project.gold
    spellings, spelled, originals, has_spans = _delivered(project.imported)
    was_decided = np.isin(np.arange(len(spelled)), list(originals))
    names = tuple(dict.fromkeys([*gold.corpus.topics, *spellings]))
    current = {name: number for number, name in enumerate(names)}
    known = current | _earlier_names(ledger) | ledger.version.topic_numbers
    delivered = np.array([*(current[name] for name in spellings), UNLABELLED])[spelled]
    meant = {name: gold.merges(known[name]) for name in spellings}
    came_back = {at: annotation_of(as_keys(pairs), meant) for at, pairs in originals.items()}
    before = gold.merges.annotations(ledger.source_annotations).replaced(came_back)
    relabelled, renamed = differ(gold.corpus.annotations, before, RELABELLING), gold.corpus.labels != delivered
    respanned = gold.has_status("changed")
    for group in ledger.alike(ledger.spanned().intersection(ledger.decided())):
        if ledger.state(group[0]).spans != ledger.imported_state(group[0]).spans:
            respanned[group] |= gold.corpus.labels[group] >= 0
    if moved := {name for name, topic in ledger.version.topic_numbers.items() if names[gold.merges(topic)] != name}:
        for at in has_spans:
            renamed[at] |= any(name in moved for *_, name in ledger.source.sentence_extras[at]["spans"])
    respanned &= ~relabelled & (~was_decided | gold.has_status("changed", "unsure", "conflict"))
    aside = gold.has_status(SET_ASIDE)
    renamed &= ~relabelled & ~respanned
    return Changes(names, known, delivered, before, relabelled & ~aside, respanned & ~aside, renamed & ~aside, aside)


@remembered
def _delivered(imported: Imported) -> tuple[list[str], Ints, dict[int, Pairs | None], list[int]]:
    """The delivered names, each sentence's index into them, what was delivered where it came back decided, and
    which have gold spans."""
    ledger, source = imported.ledger, imported.ledger.source
    index = {name: number for number, name in enumerate(dict.fromkeys(source.topics))}
    spelled = np.array([*(index[name] for name in source.topics), UNLABELLED])[ledger.source_annotations.main]
    originals: dict[int, Pairs | None] = {}
    has_spans = []
    for at, extras in source.sentence_extras.items():
        if extras.get("status") == "predicted":
            continue
        if "original_label" in extras:
            name = extras["original_label"]
            spelled[at] = UNLABELLED if name in (None, "") else index.setdefault(str(name), len(index))
            if extras.get("status") in _MAY_DIFFER:
                originals[at] = pairs = _original(extras, ledger.source_annotations[at], source.topics)
                for name, _ in pairs or ():
                    index.setdefault(name, len(index))
        if extras.get("spans"):
            has_spans.append(at)
    return list(index), spelled, originals, has_spans


def _original(extras: Record, now: Annotation | None, topics: Sequence[str]) -> Pairs | None:
    """What one of our downloads says that a sentence had. One that was only kept had what it has."""
    name = None if extras["original_label"] in (None, "") else str(extras["original_label"])
    if extras["status"] == "confirmed" and now and [topics[one] for one in now.topics[:1]] == [name]:
        return named(now, topics)
    given = {"label": name, "labels": extras.get("original_labels"), "sentiment": extras.get("original_sentiment")}
    pairs = pairs_of(given)
    return pairs and [(str(topic), one if one in SENTIMENTS else None) for topic, one in pairs]


def _earlier_names(ledger: Ledger) -> dict[str, int]:
    with ledger.database.reading() as db:
        return imports.imported_names(db, ledger.version.corpus)
