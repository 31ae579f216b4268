"""Sentences that stand in a list within their document, with the text or the label under another name than ours."""

from typing import Any

from topiclens.corpus import Record
from topiclens.corpus.metadata import OWN_KEYS, metadata_key
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.tables import flat, roles
from topiclens.formats.tables.columns import NAMES, TOPIC, VOTE
from topiclens.formats.tables.label_cells import labels_in
from topiclens.formats.tools.answers import set_label

_KEPT = OWN_KEYS - {"text", "label", "labels"}
_OURS = OWN_KEYS - {"labels"}
_ROLES = {"text", "label", "sentiment"}


def give_roles(source: Source, documents: list[tuple[str, Any]], context: Context) -> None:
    """Put each sentence's text under "text" and its label under "label". `documents` are places and sentences."""
    lists = [(place, listed) for place, listed in documents if isinstance(listed, list)]
    records: list[Record] = [sentence for _, listed in lists for sentence in listed if isinstance(sentence, dict)]
    is_ours = all(one.keys() <= _OURS for one in records) or all(
        any(key in one for one in records) for key in ("text", "label")
    )
    if not records or (is_ours and not (context.options.columns or {}).keys() & _ROLES):
        return
    fields = {name: values for name, values in flat.fields_of(records).items() if name.partition(".")[0] not in _KEPT}
    mapping = roles.assign(fields, source.name, context, keyed=True, skip=[*NAMES.keys() - _ROLES, VOTE])
    spent = [name for role, name in mapping.items() if role in ("label", "labels") or role.startswith(TOPIC)]
    places = [place for place, listed in lists for sentence in listed if isinstance(sentence, dict)]
    labels = labels_in(fields, mapping, places.__getitem__, context)
    for place, record, label in zip(places, records, labels, strict=True):
        for name in spent:
            flat.take(record, name)
        sentiment = flat.take(record, mapping.get("sentiment"))
        text = flat.take(record, mapping["text"])
        record |= {metadata_key(key): record.pop(key) for key in ("text", "label", "labels") if key in record}
        record["text"] = text
        if isinstance(text, str):
            set_label(record, label, place, context, sentiment)
