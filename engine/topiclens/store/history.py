"""The log, as people look through it."""

from dataclasses import dataclass
from typing import NamedTuple

from topiclens.store.ledger import Ledger
from topiclens.store.log import SAMPLE, Batch, Decision


class Event(NamedTuple):
    batch: Batch
    decision: Decision | None
    """None for a batch that changed the list of topics."""


@dataclass(frozen=True)
class Filter:
    """Events must meet every part that is given."""

    reviewer: str | None = None
    origin: str | None = None
    topic: int | None = None
    text: str = ""
    """In the sentence, its document's id or the comment."""


def events(ledger: Ledger, wanted: Filter) -> list[Event]:
    """Newest first. Answers of the blind sample are left out: the gold labels stand beside every event."""
    text = wanted.text.casefold()

    def fits(decision: Decision) -> bool:
        if wanted.topic not in (None, decision.old_label, decision.new_label):
            return False
        if not text:
            return True
        at = ledger.keys.find(decision.key)
        places = decision.key.document, decision.comment, "" if at is None else ledger.source.texts[at]
        return any(text in place.casefold() for place in places)

    found = []
    for batch in reversed(ledger.history()):
        if (
            batch.origin != SAMPLE
            and wanted.reviewer in (None, batch.reviewer)
            and wanted.origin in (None, batch.origin)
        ):
            if (
                any(wanted.topic in (None, edit.topic) for edit in batch.topic_edits)
                and text in batch.description.casefold()
            ):
                found.append(Event(batch, None))
            found += [Event(batch, decision) for decision in batch.decisions if fits(decision)]
    return found
