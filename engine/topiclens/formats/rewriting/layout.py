"""How the imported file is laid out, and what its owner should know before they take it back.

It is the file of the latest version. Imported again with the same flags, the result changes nothing.

- A row that was split into sentences gets the label of most.
- Where each topic has a column or a row, a new topic gets a new one. A workbook gets no new rows.
- Annotators' rows, and label cells that hold spans, stay as they are.
- A file without a header, and XML, get only the gold labels that fit.
- If the encoding lacks a character, the file becomes UTF-8.
- Text that was added in the app is left out.
- Where other cells adjoin a workbook's table, our columns go beyond them, outside what is sorted.
"""

from collections import Counter
from collections.abc import Iterator

from topiclens.corpus import Corpus
from topiclens.corpus.records import SET_ASIDE
from topiclens.formats.options import Original
from topiclens.formats.review import BY_STATUS
from topiclens.formats.rewriting.characters import can_hold, text_of
from topiclens.formats.tables.columns import TOPIC, of_kind
from topiclens.formats.tables.roles import CORRECTED
from topiclens.formats.tables.split_rows import SENTENCE_LABELS

PREFIX = "topiclens_"
"""Before the name of our column, where the table has one of its own by that name."""


def is_split(original: Original) -> bool:
    most = max(Counter(rows[0] for rows in original.rows if rows).values(), default=0)
    return most > 1 or original.has_spans or SENTENCE_LABELS in original.columns


def has_row_per_annotator(original: Original) -> bool:
    is_repeated = any(len(rows) > 1 for rows in original.rows)
    return "applies" in original.mapping or (is_repeated and not has_row_per_topic(original))


def has_row_per_topic(original: Original) -> bool:
    return original.spelling.get("repeated_rows", False) and "annotator" not in original.mapping


def is_headless(original: Original) -> bool:
    return original.format in ("csv", "tsv", "xlsx") and original.header is None


def holds_all(original: Original, corrected: Corpus) -> bool:
    """Whether the file has a place for every sentence, set of topics, prediction, conflict and set-aside label."""
    if len(corrected.texts) != len(original.rows):
        return False
    is_marked = any(one.get("status") in BY_STATUS.values() for one in corrected.sentence_extras.values())
    if original.format == "semeval":
        return not is_marked and not _unlabelled_in_xml(original, corrected)
    return not is_headless(original) or not (is_marked or _outgrows_cells(original, corrected))


def notes(original: Original, corrected: Corpus) -> list[str]:
    said = list(_of_xml(original, corrected) if original.format == "semeval" else _of_table(original, corrected))
    if added := len(corrected.texts) - len(original.rows):
        said.append(f"Sentences from Label new text ({added:,}) have no row in it. Another format includes them.")
    return said


def _of_xml(original: Original, corrected: Corpus) -> Iterator[str]:
    yield "The XML gets topics and sentiments only: no statuses, comments, changed spans or predictions."
    if any(one.get("status") == SET_ASIDE for one in corrected.sentence_extras.values()):
        yield "A sentence that is set aside loses its opinions, and is marked OutOfScope."
    if count := _unlabelled_in_xml(original, corrected):
        yield f"Unlabelled sentences ({count:,}) have no opinions in it, which will be read as no topic."


def _unlabelled_in_xml(original: Original, corrected: Corpus) -> int:
    """Those that would pass for having no topic."""
    is_labelled, extras = corrected.annotations.is_labelled, corrected.sentence_extras
    count = sum(extras.get(at, {}).get("status") != SET_ASIDE for at in (~is_labelled).nonzero()[0].tolist())
    return max(0, count - text_of(original).count("OutOfScope=")) if is_labelled.any() else 0


def _of_table(original: Original, corrected: Corpus) -> Iterator[str]:
    if is_split(original):
        yield (
            "Rows were split into sentences, and each stays one row. Once corrected, it has the label of most of its "
            "sentences." + ("" if is_headless(original) else f" The column {SENTENCE_LABELS} has each sentence's own.")
        )
    if of_kind(TOPIC, original.mapping) and not original.spelling.get("name_columns"):
        yield (
            "Each topic has a column. A correction clears the old topic's cell and marks the new one's, "
            "and a new or renamed topic gets a new column."
        )
    if has_row_per_annotator(original):
        yield f"Each annotator's row keeps their label. The gold label is in the column {CORRECTED}."
    elif has_row_per_topic(original) and original.format == "xlsx":
        yield f"Each topic has a row. A removed topic's row is emptied, and an added one is in {PREFIX}labels."
    elif has_row_per_topic(original):
        yield "Each topic has a row. A removed topic's row goes, and an added one's is a copy of the last."
    elif original.has_spans:
        yield f"The cells with spans stay as they are. The gold label is in the column {PREFIX}label."
    if is_headless(original):
        yield "The table has no header, so it gets gold labels only: no statuses, comments, spans or predictions."
    if _outgrows_cells(original, corrected):
        rest = "is left out" if is_headless(original) else f"is in the columns {PREFIX}labels and {PREFIX}sentiments"
        yield f'What its cells cannot hold of several topics, "no topic" and sentiments {rest}.'
    if original.format in ("csv", "tsv"):
        comments = (str(extras.get("comment", "")) for extras in corrected.sentence_extras.values())
        if not can_hold(original, "".join([*corrected.topics, *comments])):
            yield f"{original.encoding} lacks a character of a topic or a comment, so the file becomes UTF-8."


def _outgrows_cells(original: Original, corrected: Corpus) -> bool:
    gold, spelling = corrected.annotations, original.spelling
    holds_several = "separator" in spelling or has_row_per_topic(original) or of_kind(TOPIC, original.mapping)
    return bool(
        (gold.sizes.max() > 1 and not holds_several)
        or ((gold.is_labelled & (gold.sizes == 0)).any() and not spelling.get("empty_is_none"))
        or (corrected.has_sentiment and "sentiments" not in spelling)
    )
