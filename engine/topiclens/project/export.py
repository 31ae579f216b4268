"""The corrected corpus, the imported table with its corrections, and the list of what changed."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topiclens.corpus import UNLABELLED, Corpus, Record, marks, said
from topiclens.corpus.annotation import Annotation, main_of
from topiclens.corpus.marks import BEFORE, CHOICES, without_probabilities
from topiclens.corpus.records import SET_ASIDE
from topiclens.corpus.spans import Span
from topiclens.errors import TopicLensError
from topiclens.formats import WRITABLE, render, rewriting
from topiclens.formats.carrying import keeps_marks
from topiclens.formats.options import Original
from topiclens.formats.tables import xlsx
from topiclens.formats.tables.cells import as_text, protected_csv
from topiclens.progress import phase, tracked
from topiclens.project.labels.changes import changes
from topiclens.project.memo import remembered
from topiclens.project.origins import BULK
from topiclens.project.project import Project
from topiclens.project.team.roles import Right
from topiclens.store import originals
from topiclens.store.layers import State, opinion
from topiclens.store.ledger import Ledger
from topiclens.store.log import Batch

ORIGINAL = "original"
"""What the imported table is called among the formats of an export."""
NOT_KEPT = (
    "This corpus was stored without its file. If that is a table and you want it back corrected, import it again "
    "as a newer version, under the same name. The decisions are kept."
)

_APART = (
    "Other cells stand right beside the table, so the added columns go beyond them and are not sorted with it. "
    "To sort, choose the format Excel workbook."
)

_CHANGE_COLUMNS = (
    *("document", "sentence", "original_label", "label", "spans", "status"),
    *("reviewer", "when", "comment", "suggested", "suggestion_visible", "text", "how", "set_aside_label"),
)
_OF_SETS = ("original_labels", "labels", "added", "removed")
_OF_SENTIMENTS = ("original_sentiment", "sentiment")


def corrected_corpus(project: Project) -> Corpus:
    """The imported documents in their order and with all their keys, under the current labels.

    Each sentence gets a `status` and an `original_label`. The same workspace always gives the same corpus.
    """
    ledger = project.ledger
    with ledger.held() as gold:
        names, original_names = gold.corpus.topics, [*ledger.source.topics, None]
        renamed = _renamed(ledger)
        # Most sentences have nothing of their own, and share one record for each original label.
        untouched = {
            label: {"status": "unreviewed", "original_label": original_names[label]}
            for label in range(UNLABELLED, len(ledger.source.topics))
        }
        extras = {at: untouched[label] for at, label in enumerate(ledger.source_annotations.main.tolist())}
        delivered = ledger.source_annotations
        with_own = {*ledger.source.sentence_extras, *ledger.decided(), *delivered.beyond_main.tolist()}
        for at in tracked(with_own, len(with_own)):
            imported = ledger.source.sentence_extras.get(at, {})
            before = {} if BEFORE["label"] in imported else _keys(delivered[at], ledger.source.topics)
            own = extras[at] | {BEFORE[key]: value for key, value in before.items()} | imported
            extras[at] = _extras(own, ledger.state(at), names, renamed)
            if extras[at]["status"] == "conflict":
                extras[at] |= _choices(extras[at], ledger.state(at), ledger.imported_state(at), names)
    return replace(gold.corpus, sentence_extras=extras)


def corrected_file(project: Project, format: str) -> bytes:
    with phase(0, share := _share_of_correcting(project, 0.7)):
        corpus = corrected_corpus(project)
    with phase(share, 1):
        return render(corpus, format)


def _share_of_correcting(project: Project, most: float) -> float:
    """Of the time for a file. It is `most` if every sentence has a decision or a column of its own."""
    ledger = project.ledger
    return most * max(len(ledger.source.sentence_extras), len(ledger.decided())) / len(ledger.source.texts)


def _renamed(ledger: Ledger) -> dict[str, str]:
    """What each of the file's topics is called now."""
    with ledger.held() as gold:
        return {name: gold.corpus.topics[gold.merges(number)] for name, number in ledger.version.topic_numbers.items()}


def _keys(annotation: Annotation | None, names: Sequence[str]) -> Record:
    return said.as_keys(said.named(annotation, names) if annotation else None)


def _extras(extras: Record, state: State, names: Sequence[str], renamed: dict[str, str]) -> Record:
    for key in said.as_keys(said.pairs_of(extras)).keys() | {"labels"}:
        extras.pop(key, None)
    extras["status"] = state.status
    if state.status != "conflict":
        extras.pop(CHOICES, None)
    if state.status == SET_ASIDE and state.annotation:
        extras |= _keys(state.annotation, names)
    if state.proposed and state.status not in ("conflict", SET_ASIDE):  # whatever anyone's doubts
        extras |= _keys(state.proposed, names) | {"status": "predicted"}
    elif "change_probability" in extras:  # both were of a prediction that has been decided
        extras = without_probabilities(extras)
    if state.spans and (not state.proposed or extras["status"] == "predicted"):
        extras["spans"] = _named_spans(state.spans, names)
    elif extras.get("spans"):
        del extras["spans"]
    if extras.get("votes"):
        votes = {annotator: said.renamed(said.pairs_of(vote), renamed) for annotator, vote in extras["votes"].items()}
        extras["votes"] = {annotator: said.as_vote(pairs) for annotator, pairs in votes.items()}
    if state.comments:
        earlier = [] if extras.get("comment") in (None, "") else [str(extras["comment"])]
        added = [decision.comment for _, decision in state.comments]
        extras["comment"] = "\n".join([*earlier, *(one for one in added if not (earlier and one in earlier[0]))])
    return extras


def _choices(extras: Record, state: State, imported: State, names: Sequence[str]) -> Record:
    """Who chose what in a conflict. Their labels also join the `votes`, and `vote_spans` has their splits."""
    chosen = {batch.reviewer: opinion(imported, one) for batch, one in state.standing if one.action == "label"}
    if not chosen:  # it was imported as a conflict
        return {}
    votes = {name: said.as_vote(said.named(one, names)) for name, one in chosen.items() if one}
    votes = {**(extras.get("votes") or {}), **votes}
    splits = {name: _named_spans(one.spans, names) for name, one in chosen.items() if one and one.spans}
    choices = [
        {"reviewer": name, **_keys(one, names)} | ({"spans": splits[name]} if name in splits else {})
        for name, one in chosen.items()
    ]
    choices += [
        {"reviewer": batch.reviewer, "status": SET_ASIDE} for batch, one in state.standing if one.action == "aside"
    ]
    return {CHOICES: choices, "votes": votes} | ({"vote_spans": splits} if splits else {})


def _named_spans(spans: Sequence[Span], names: Sequence[str]) -> list[list[int | str]]:
    return [[start, end, names[topic]] for start, end, topic in spans]


def came_from_table(project: Project) -> bool | None:
    """Whether the latest file was one table. None if it was stored before files were kept."""
    with project.workspace.database.reading() as db:
        is_table = originals.is_table(db, project.version.id)
    return bool(is_table) if project.stored.is_sample else is_table


def original_of(project: Project) -> Original:
    """The imported table, for those who may have all of it: it can have columns and sheets that no page shows."""
    project.reviewer.require(Right.EXPORT_ORIGINAL)
    with project.workspace.database.reading() as db:
        original = originals.load(db, project.version.id)
    if original:
        return original
    if came_from_table(project) is None:
        raise TopicLensError(NOT_KEPT)
    raise TopicLensError(
        "This corpus did not come from one table (CSV, TSV, a workbook, Parquet or flat JSON) or SemEval file, "
        "so there is none to give back. Choose another format."
    )


def corrected_table(project: Project, original: Original) -> bytes:
    """The imported file with the labels that were corrected, and with our own columns at the right."""
    with phase(0, share := _share_of_correcting(project, 0.3)):
        corrected = corrected_corpus(project)
    with phase(share, 1):
        return rewriting.rewrite(original, project.ledger.source, corrected, _renamed(project.ledger))


def table_notes(project: Project) -> list[str]:
    """What to say before `corrected_table` is handed over."""
    project.reviewer.require(Right.EXPORT_ORIGINAL)
    return _fit_of_table(project).notes


class _Fit(NamedTuple):
    loses_nothing: bool
    notes: list[str]


@remembered
def _fit_of_table(project: Project) -> _Fit:
    original = original_of(project)
    is_workbook = original.format == "xlsx"
    with phase(0, share := _share_of_correcting(project, 0.2) if is_workbook else 0.9):
        corrected = corrected_corpus(project)
    with phase(share, 1):
        is_apart = is_workbook and not rewriting.sorts_as_one(original, project.ledger.source, corrected)
    notes = rewriting.notes(original, corrected) + [_APART] * is_apart
    return _Fit(rewriting.holds_all(original, corrected) and not is_apart, notes)


def usual_format(project: Project, uploaded_as: str | None = None) -> str:
    """The format that the corpus came in, unless a download in it would lose work."""
    if project.reviewer.may(Right.EXPORT_ORIGINAL) and came_from_table(project):
        if _fit_of_table(project).loses_nothing:
            return ORIGINAL
        original = original_of(project)
        uploaded_as = "csv" if original.format == "tsv" else original.format
    is_marked = project.gold.has_status("predicted", "conflict", SET_ASIDE).any()
    is_marked |= not project.gold.corpus.annotations.is_plain
    return uploaded_as if uploaded_as in WRITABLE and (keeps_marks(uploaded_as) or not is_marked) else "jsonl"


def changes_csv(project: Project) -> bytes:
    with phase(0, 0.75):
        header, rows = _changes(project)
    with phase(0.8, 1):
        return protected_csv(header, tracked(rows, len(rows)))


def changes_workbook(project: Project) -> bytes:
    with phase(0, 0.3):
        header, rows = _changes(project)
    with phase(0.3, 1):
        return xlsx.write_rows(tracked([header, *rows], len(rows), 0, 0.4), len(rows))


def _changes(project: Project) -> tuple[list[str], list[list[str | int]]]:
    """The header and the rows. Only a corpus that has sets or sentiments gets columns for them."""
    rows, corpus = _changed_rows(project), project.gold.corpus
    has_sentiment = corpus.has_sentiment or project.ledger.source.has_sentiment
    header = [*_CHANGE_COLUMNS, *_OF_SETS * corpus.allows_several, *_OF_SENTIMENTS * has_sentiment]
    return header, [[row[name] for name in header] for row in rows]


def _beyond_main(delivered: Record, gold: Record, renamed: dict[str, str]) -> Record:
    """The cells that tell a sentence's topics and sentiments, as delivered and now."""
    old, new = said.pairs_of(delivered), said.pairs_of(gold)
    before, after = dict(said.renamed(old, renamed) or ()), dict(new or ())
    cells = {
        "original_labels": None if old is None else list(dict(old)),
        "labels": None if new is None else list(after),
        "added": [name for name in after if name not in before] or None,
        "removed": [name for name in before if new is not None and name not in after] or None,
        "original_sentiment": delivered.get("sentiment"),
        "sentiment": gold.get("sentiment"),
    }
    return {name: as_text(cell) for name, cell in cells.items()}


def _changed_rows(project: Project) -> list[Record]:
    """A row for each sentence that is set aside or has not the delivered label or spans, in reading order."""
    rows = []
    with project.held() as project:
        ledger, corpus, changed = project.ledger, project.gold.corpus, changes(project)
        names, topic_edits, renamed = [*changed.names, ""], _topic_edits(project), _renamed(ledger)
        listed = np.flatnonzero(changed.relabelled | changed.respanned | changed.renamed | changed.set_aside)
        for at in tracked(listed.tolist(), len(listed)):
            state, document = ledger.state(at), corpus.document_of[at]
            standing = [one for one in state.standing if one.decision.action == "aside" or not changed.set_aside[at]]
            batch, decision = next(
                (one for one in reversed(standing) if main_of(one.decision.new) == state.label), (None, None)
            )
            how = "earlier" if batch is None else "bulk" if batch.origin == BULK else "read"
            if changed.renamed[at]:
                named = (
                    changed.numbers.get(names[changed.delivered[at]]),
                    *(one for *_, one in ledger.unmerged(at).spans),
                )
                how, batch = next((topic_edits[one] for one in named if one in topic_edits), ("earlier", None))
                decision = None
            row = (
                corpus.ids[document],
                at - int(corpus.starts[document]) + 1,
                names[changed.delivered[at]],
                "" if changed.set_aside[at] else names[state.label],
                json.dumps(_named_spans(state.spans, names), ensure_ascii=False)
                if state.spans and not changed.set_aside[at]
                else "",
                state.status,
                batch.reviewer if batch else "",
                batch.made_at if batch else "",
                "\n".join(one.comment for _, one in state.comments),
                names[main_of(decision.suggested)] if decision else "",
                "yes" if decision and decision.suggestion_visible else "no",
                corpus.texts[at],
                how,
                names[state.label] if changed.set_aside[at] else "",
            )
            delivered = marks.original_of(ledger.source.sentence_extras.get(at, {}))
            delivered = delivered or _keys(ledger.source_annotations[at], ledger.source.topics)
            gold = _keys(None if changed.set_aside[at] else state.annotation, names)
            rows.append(dict(zip(_CHANGE_COLUMNS, row, strict=True)) | _beyond_main(delivered, gold, renamed))
    return rows


def _topic_edits(project: Project) -> dict[int | None, tuple[str, Batch]]:
    """For each topic that has been merged or renamed, which of the two, and by which batch."""
    ledger = project.ledger
    found: dict[int | None, tuple[str, Batch]] = {
        one.topic: ("rename", batch) for batch in ledger.topic_batches() for one in batch.topic_edits if one.offered
    }
    return found | {topic: ("merge", batch) for topic, batch in ledger.merges.batches.items()}
