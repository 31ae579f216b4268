"""From one version of a corpus to the next: the decisions left behind, and documents that are added."""

import json
from copy import copy
from itertools import chain, count
from typing import NamedTuple

from topiclens.corpus import Corpus
from topiclens.corpus.keys import Key, KeyIndex
from topiclens.models.base import Model
from topiclens.store.ledger import Ledger
from topiclens.store.log import SAMPLE, Decision
from topiclens.store.workspace import StoredCorpus, Workspace


class LeftBehind(NamedTuple):
    document: str
    text: str
    decision: Decision
    """The latest on that sentence."""


def decided_keys(ledger: Ledger) -> dict[Key, Decision]:
    """The latest decision that is not undone on each sentence, of any version."""
    ledger.gold()
    batches = (one for one in ledger.history() if one.id not in ledger.undone and one.origin != SAMPLE)
    latest = {decision.key: decision for batch in batches for decision in batch.decisions}
    return {key: decision for key, decision in latest.items() if decision.action != "clear"}


def would_keep(ledger: Ledger, newer: Corpus) -> tuple[int, int]:
    """How many of the sentences with decisions `newer` still has, and of how many."""
    keys, index = decided_keys(ledger), KeyIndex(newer)
    return sum(index.find(key) is not None for key in keys), len(keys)


def left_behind(ledger: Ledger) -> list[LeftBehind]:
    """Decisions on sentences that the current version lacks. They apply again if a later version has them."""
    lost = {key: decision for key, decision in decided_keys(ledger).items() if ledger.keys.find(key) is None}
    if not lost:
        return []
    with ledger.database.reading() as db:
        rows = db.execute(
            "SELECT record FROM documents JOIN imports ON import = id WHERE corpus = ? AND id != ?"
            " AND json_extract(record, '$.id') IN (SELECT value FROM json_each(?))",
            [ledger.version.corpus, ledger.version.id, json.dumps(sorted({key.document for key in lost}))],
        )
        texts: dict[Key, str] = {}
        for [record] in rows:
            document = Corpus.from_documents([json.loads(record)])
            texts |= dict(zip(map(KeyIndex(document).key, range(len(document.texts))), document.texts, strict=True))
    return [LeftBehind(key.document, texts[key], decision) for key, decision in lost.items()]


def add_for_review(workspace: Workspace, stored: StoredCorpus, model: Model, documents: Corpus) -> list[str]:
    """Append `documents` under the model's predictions, which are not gold until someone confirms them.

    Returns their ids in the corpus: one that was taken gets a number.
    """
    ledger = workspace.ledger(stored.id)
    source, speaker = ledger.source, copy(model)
    # The stored file spells a renamed topic as it was imported.
    speaker.topics_ = [*source.topics, *ledger.gold().corpus.topics[len(source.topics) :]]
    taken, added = set(source.ids), list(speaker.predict(documents).documents())
    for document in added:
        names = (document["id"] if number == 1 else f"{document['id']} ({number})" for number in count(1))
        document["id"] = next(name for name in names if name not in taken)
        taken.add(document["id"])
    workspace.import_corpus(Corpus.from_documents(chain(source.documents(), added)), stored.name)
    return [document["id"] for document in added]
