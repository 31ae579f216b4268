"""What people have said of the changes of topic inside each sentence."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeAlias

from topiclens.corpus import Corpus
from topiclens.corpus.records import SET_ASIDE
from topiclens.corpus.spans import Span
from topiclens.store.layers import State
from topiclens.store.ledger import Ledger

GoldSpans: TypeAlias = tuple[Span, ...] | None
"""Empty for a sentence that is judged to be on one topic, and None for one that is not judged."""


def gold_spans(ledger: Ledger, sentence: int) -> GoldSpans:
    """As they are now. Keeping a label says nothing of changes, and predicted spans are never gold."""
    state = ledger.state(sentence)
    return state.annotation.spans if state.annotation and state.status != SET_ASIDE else None


def spans_unlike(ledger: Ledger, earlier: Mapping[int, GoldSpans], sentences: Iterable[int]) -> dict[int, GoldSpans]:
    """The gold spans of those `sentences` where they differ from the imported ones with `earlier` laid over them."""
    found: dict[int, GoldSpans] = {}
    for group in ledger.alike((ledger.spanned() | earlier.keys()).intersection(sentences)):
        if _has_gold(ledger.state(group[0])):
            now, imported = gold_spans(ledger, group[0]), ledger.source_spans(group[0])
            found |= {at: now for at in group if now != earlier.get(at, imported)}
    return dict(sorted(found.items()))


def edited_spans(ledger: Ledger) -> dict[int, GoldSpans]:
    """The gold spans that decisions or merges have made other than the imported ones."""
    return spans_unlike(ledger, {}, {*ledger.decided(), *(ledger.source.sentence_extras if ledger.merges else ())})


def with_spans(corpus: Corpus, edited: Mapping[int, GoldSpans]) -> Corpus:
    """`corpus` with the `edited` spans in place of its own."""
    extras = dict(corpus.sentence_extras)
    for at, spans in edited.items():
        extras[at] = {key: value for key, value in extras.get(at, {}).items() if key != "spans"}
        if spans is not None:
            extras[at]["spans"] = [[start, end, corpus.topics[topic]] for start, end, topic in spans]
    return replace(corpus, sentence_extras=extras)


def _has_gold(state: State) -> bool:
    return state.annotation is not None and state.status != SET_ASIDE
