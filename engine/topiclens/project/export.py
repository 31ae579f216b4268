"""The corrected corpus, the imported table with its corrections, and the list of what changed."""

import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from topiclens.corpus import UNLABELLED, Corpus, Record
from topiclens.corpus.annotation import main_of
from topiclens.corpus.marks import CHOICES, without_probabilities
from topiclens.corpus.records import SET_ASIDE
from topiclens.corpus.spans import Span
from topiclens.errors import TopicLensError
from topiclens.formats import WRITABLE, rewriting
from topiclens.formats.carrying import keeps_marks
from topiclens.formats.options import Original
from topiclens.formats.tables import xlsx
from topiclens.formats.tables.cells import protected_csv
from topiclens.project.labels.changes import changes
from topiclens.project.memo import remembered
from topiclens.project.origins import BULK
from topiclens.project.project import Project
from topiclens.project.team.roles import Right
from topiclens.store import originals
from topiclens.store.layers import State, opinion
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


def corrected_corpus(project: Project) -> Corpus:
    """The imported documents in their order and with all their keys, under the current labels.

    Each sentence gets a `status` and an `original_label`. The same workspace always gives the same corpus.
    """
    ledger = project.ledger
    with ledger.held() as gold:
        names, original_names = gold.corpus.topics, [*ledger.source.topics, None]
        renamed = {name: names[gold.merges(number)] for name, number in ledger.version.topic_numbers.items()}
        # Most sentences have nothing of their own, and share one record for each original label.
        untouched = {
            label: {"status": "unreviewed", "original_label": original_names[label]}
            for label in range(UNLABELLED, len(ledger.source.topics))
        }
        extras = {at: untouched[label] for at, label in enumerate(ledger.source_annotations.main.tolist())}
        for at in {*ledger.source.sentence_extras, *ledger.decided()}:
            imported = ledger.source.sentence_extras.get(at, {})
            extras[at] = _extras({**extras[at], **imported}, ledger.state(at), names, renamed)
            if extras[at]["status"] == "conflict":
                extras[at] |= _choices(extras[at], ledger.state(at), ledger.imported_state(at), names)
    return replace(gold.corpus, sentence_extras=extras)


def _extras(extras: Record, state: State, names: Sequence[str], renamed: dict[str, str]) -> Record:
    extras["status"] = state.status
    extras.pop("label", None)
    if state.status != "conflict":
        extras.pop(CHOICES, None)
    if state.status == SET_ASIDE and state.label != UNLABELLED:
        extras["label"] = names[state.label]
    if state.proposed and state.status not in ("conflict", SET_ASIDE):  # whatever anyone's doubts
        extras |= {"label": names[state.proposed.main], "status": "predicted"}
    elif "change_probability" in extras:  # both were of a prediction that has been decided
        extras = without_probabilities(extras)
    if state.spans and (not state.proposed or extras["status"] == "predicted"):
        extras["spans"] = _named_spans(state.spans, names)
    elif extras.get("spans"):
        del extras["spans"]
    if extras.get("votes"):
        extras["votes"] = {annotator: renamed.get(label, label) for annotator, label in extras["votes"].items()}
    if state.comments:
        earlier = [] if extras.get("comment") in (None, "") else [str(extras["comment"])]
        added = [decision.comment for _, decision in state.comments]
        extras["comment"] = "\n".join([*earlier, *(one for one in added if not (earlier and one in earlier[0]))])
    return extras


def _choices(extras: Record, state: State, imported: State, names: Sequence[str]) -> Record:
    """Who chose what in a conflict. Their labels also join the `votes`, and `vote_spans` has their splits."""
    said = {batch.reviewer: opinion(imported, one) for batch, one in state.standing if one.action == "label"}
    if not said:  # it was imported as a conflict
        return {}
    votes = {**(extras.get("votes") or {}), **{name: names[one.main] for name, one in said.items() if one}}
    splits = {name: _named_spans(one.spans, names) for name, one in said.items() if one and one.spans}
    choices = [
        {"reviewer": name, "label": votes[name]} | ({"spans": splits[name]} if name in splits else {}) for name in said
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
        "This corpus did not come from one table (CSV, TSV, a workbook, Parquet or flat JSON), so there is none to "
        "give back. Choose another format."
    )


def corrected_table(project: Project, original: Original) -> bytes:
    """The imported file with the labels that were corrected, and with our own columns at the right."""
    return rewriting.rewrite(original, project.ledger.source, corrected_corpus(project))


def table_notes(project: Project, original: Original) -> list[str]:
    """What to say before `corrected_table` is handed over."""
    is_apart = original.format == "xlsx" and not _sorts_as_one(project, original)
    return rewriting.notes(original, corrected_corpus(project)) + [_APART] * is_apart


@remembered
def _sorts_as_one(project: Project, original: Original) -> bool:
    return rewriting.sorts_as_one(original, project.ledger.source, corrected_corpus(project))


def usual_format(project: Project, uploaded_as: str | None = None) -> str:
    """The format that the corpus came in, unless a download in it would lose work."""
    if project.reviewer.may(Right.EXPORT_ORIGINAL) and came_from_table(project):
        original = original_of(project)
        if rewriting.holds_all(original, corrected_corpus(project)) and _sorts_as_one(project, original):
            return ORIGINAL
        uploaded_as = "csv" if original.format == "tsv" else original.format
    is_marked = project.gold.has_status("predicted", "conflict", SET_ASIDE).any()
    return uploaded_as if uploaded_as in WRITABLE and (keeps_marks(uploaded_as) or not is_marked) else "jsonl"


def changes_csv(project: Project) -> bytes:
    return protected_csv(_CHANGE_COLUMNS, _changed_rows(project))


def changes_workbook(project: Project) -> bytes:
    rows = _changed_rows(project)
    return xlsx.write_rows([_CHANGE_COLUMNS, *rows], len(rows))


def _changed_rows(project: Project) -> list[Sequence[str | int]]:
    """A row for each sentence that is set aside or has not the delivered label or spans, in reading order."""
    rows: list[Sequence[str | int]] = []
    with project.held() as project:
        ledger, corpus, changed = project.ledger, project.gold.corpus, changes(project)
        names, topic_edits = [*changed.names, ""], _topic_edits(project)
        for at in np.flatnonzero(changed.relabelled | changed.respanned | changed.renamed | changed.set_aside).tolist():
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
            rows.append(row)
    return rows


def _topic_edits(project: Project) -> dict[int | None, tuple[str, Batch]]:
    """For each topic that has been merged or renamed, which of the two, and by which batch."""
    ledger = project.ledger
    found: dict[int | None, tuple[str, Batch]] = {
        one.topic: ("rename", batch) for batch in ledger.topic_batches() for one in batch.topic_edits if one.offered
    }
    return found | {topic: ("merge", batch) for topic, batch in ledger.merges.batches.items()}
