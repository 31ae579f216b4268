"""What a format cannot carry of a corpus."""

from collections import Counter
from collections.abc import Iterator

from topiclens.corpus import Corpus
from topiclens.corpus.marks import BEFORE, CHOICES
from topiclens.corpus.metadata import OWN_KEYS
from topiclens.corpus.records import SET_ASIDE
from topiclens.formats.catalogue import format_named
from topiclens.formats.corpora import laptop
from topiclens.formats.records import SENTENCE_KEYS, counted, listing, tidy_text
from topiclens.formats.tables import xlsx
from topiclens.formats.tables.sheets import MOST_ROWS
from topiclens.formats.tools import conll, task_writers
from topiclens.formats.tools.spans import label_of, spans_agree

_TABLES = ("csv", "xlsx")
_TOOLS = ("doccano", "label-studio")
_WITH_A_LABEL = {"labels", *BEFORE.values()}
_IN_CHOICES = {CHOICES, "vote_spans"}
_REVIEW_KEYS = {
    "status": "The review status of {} is left out.",
    "original_label": "The original label of {} is left out.",
    "comment": "The comments on {} are left out.",
    "votes": "The annotators' votes on {} are left out.",
}


def losses(corpus: Corpus, format: str) -> list[str]:
    """Plain sentences, none if `format` carries everything that this corpus has."""
    format = format_named(format, writing=True)
    if format == "jsonl":
        return []
    first = [*_of_sets(corpus, format), *_of_dialect(corpus, format)]
    format = "conll" if format.startswith("conll") else format
    return [*first, *_of_text(corpus, format), *_of_labels(corpus, format), *_of_other_keys(corpus, format)]


def keeps_marks(format: str) -> bool:
    """Whether sets of topics, sentiments, predictions, conflicts and what is set aside come back from `format`."""
    return format in ("jsonl", *_TABLES, *_TOOLS)


def _of_sets(corpus: Corpus, format: str) -> Iterator[str]:
    gold = corpus.annotations
    several, none = int((gold.sizes > 1).sum()), int((gold.is_labelled & (gold.sizes == 0)).sum())
    if several and format == "doccano":
        yield f"Each topic of {counted(several, 'sentence')} is a span. The project must allow overlapping spans."
    if keeps_marks(format):
        return
    if several:
        yield f"It holds one topic a sentence, so {counted(several, 'sentence')} will keep only the main one."
    if none:
        yield f'It cannot say "no topic", so {counted(none, "sentence")} will come back unlabelled.'
    if corpus.has_sentiment:
        yield "The sentiments are left out."


def _of_dialect(corpus: Corpus, format: str) -> Iterator[str]:
    if format == "conll-spacy" and (names := conll.names_for_spacy(corpus)):
        yield f"Spaces in topics become underscores: {listing(names.values())}."
    if len(corpus.texts) > len(corpus.ids):
        if format == "conll-doccano":
            yield "Where documents begin is left out: doccano makes a task of each sentence."
        elif format in _TOOLS:
            yield "A document's sentences are joined by one space, also where line breaks stood between them."


def _of_text(corpus: Corpus, format: str) -> Iterator[str]:
    texts = corpus.texts
    if format == "xlsx" and len(texts) >= MOST_ROWS:
        yield f"It cannot be written: a sheet holds at most {counted(MOST_ROWS - 1, 'sentence')}."
    if format == "xlsx" and max(map(len, texts), default=0) > xlsx.LONGEST_CELL:
        yield f"It cannot be written: a sentence is longer than a cell's {xlsx.LONGEST_CELL:,} characters."
    if blank := sum(not text.strip() for text in texts):
        yield f"{counted(blank, 'sentence')} with no text will not come back."
    if format == "conll":
        yield "Document ids are left out."
        yield "Spacing is lost: words and punctuation marks come back with one space between them."
    elif untidy := sum(bool(text.strip()) and text != tidy_text(text) for text in texts):
        yield f"{counted(untidy, 'sentence')} will come back trimmed, with accents composed and no-break spaces plain."
    if format == "laptop":
        if broken := sum("\n" in text or "\r" in text or "\t" in text for text in texts):
            yield f"Line breaks and tabs in {counted(broken, 'sentence')} become spaces."
        if laptop.needs_index(corpus):
            yield f"Topic names and document ids need {laptop.INDEX} beside the reviews. Topic 0 is unlabelled."


def _of_labels(corpus: Corpus, format: str) -> Iterator[str]:
    if format in _TABLES:
        return
    names, labels = [*corpus.topics, None], corpus.labels.tolist()
    counts: Counter[str] = Counter()
    for at, extras in corpus.sentence_extras.items():
        predicted = extras.get("status") == "predicted"
        counts.update(key for key in ("comment", "votes") if extras.get(key))
        if extras.get("status") == SET_ASIDE:
            counts["only in metadata" if format in _TOOLS else SET_ASIDE] += 1
            counts["spans"] += bool(extras.get("spans"))
            continue
        counts["original_label"] += extras.get("original_label") not in (None, names[labels[at]])
        counts["status"] += extras.get("status") not in (None, "unreviewed", "predicted")
        if predicted and format != "label-studio":
            counts["predicted in metadata" if format == "doccano" else "predicted"] += 1
        elif spans := extras.get("spans"):
            text, label = corpus.texts[at], extras.get("label") if predicted else names[labels[at]]
            if [list(span) for span in spans] == [[0, len(text), label]]:
                continue
            if format == "laptop":
                counts["spans"] += 1
            elif not spans_agree({"text": text, "label": label, "spans": spans}) or (
                format == "conll" and label_of(text, spans) != label
            ):
                counts["stale"] += 1
            elif format == "conll":
                counts["words"] += 1
    messages = {
        "predicted": "The predicted labels of {} are left out, because they would pass for gold labels.",
        "predicted in metadata": "The predicted labels of {} are only in the metadata: a span would pass for gold.",
        SET_ASIDE: "What is set aside ({}) is written without a label or a status, so that nothing learns from it.",
        "only in metadata": "What is set aside ({}) gets no span. Its mark and its label are in the metadata.",
        "spans": "The spans in {} are left out.",
        "stale": "The spans in {} would give another label, so the label is written in their place.",
        "words": "The spans in {} are kept as whole words, with no overlaps.",
        **({} if format in _TOOLS else _REVIEW_KEYS),
    }
    yield from (message.format(counted(counts[key], "sentence")) for key, message in messages.items() if counts[key])


def _of_other_keys(corpus: Corpus, format: str) -> Iterator[str]:
    reserved = task_writers.RESERVED.get(format)
    filled = {key for extras in corpus.sentence_extras.values() for key, value in extras.items() if value is not None}
    filled -= _WITH_A_LABEL
    if keys := (filled & OWN_KEYS - _IN_CHOICES if reserved or format in _TABLES else filled).difference(SENTENCE_KEYS):
        yield f"These keys of sentences are left out: {listing(sorted(keys))}."
    keys = set().union(*corpus.document_extras.values())
    if keys := keys.intersection(reserved) if reserved else set() if format in _TABLES else keys:
        yield f"These keys of documents are left out: {listing(sorted(keys))}."
