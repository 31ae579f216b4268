"""What leaves an audit: the corrected corpus, the changes, the report and the model."""

import streamlit as st

from pages.widgets.downloads import choose_format, download_button
from pages.widgets.progress import awaited, watch, working
from pages.widgets.section import section
from pages.widgets.text import counted, plain
from topiclens.progress import phase
from topiclens.project import Project, Right
from topiclens.project.export import (
    NOT_KEPT,
    ORIGINAL,
    came_from_table,
    corrected_corpus,
    original_of,
    table_notes,
    usual_format,
)
from topiclens.project.labels.counts import Totals, totals
from topiclens.project.predictions.guessing import exact_guess, shows_guess
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.visibility import why_downloads_wait

EXPORT_PURPOSE = "Download the corrected corpus, and what else you want to pass on."


def export_tool(project: Project, in_use: PredictionsInUse) -> None:
    if why := why_downloads_wait(project):
        st.info(why, icon=":material/visibility_off:")
        return
    total = totals(project)
    st.markdown(" ".join(_summary(total)))
    corpus, changes, report, model = st.columns([4, 3, 3, 3], border=True)
    with corpus:
        section("Corrected corpus", "In the original order, with each sentence's status and original label.")
        uploaded_as = st.session_state.get(f"uploaded-as-{project.id}")
        has_table = project.reviewer.may(Right.EXPORT_ORIGINAL) and came_from_table(project)
        with working("Checking the table"):
            usual = usual_format(project, uploaded_as)
        with working("Checking the format"), phase():
            chosen = choose_format(lambda: corrected_corpus(project), f"export-{project.id}", usual, bool(has_table))
        if chosen == ORIGINAL:
            _describe_table(project)
        download_button(project, in_use, chosen, "Download the corpus")
        if has_table is None:
            st.caption(NOT_KEPT)
    with changes:
        rows = counted(total.changed + total.renamed + total.set_aside, "row")
        section("Changes", f"A spreadsheet (CSV) of {rows}, one for each sentence: old, new, who, when, why and how.")
        download_button(project, in_use, "changes", "Download the changes")
    with report:
        section("Report", "One HTML file that prints to PDF: a page with the verdict, and then the details.")
        _offer_report(project, in_use)
    with model:
        offer_model(project, in_use, is_guess=shows_guess(project, in_use))


def offer_model(project: Project, in_use: PredictionsInUse, is_guess: bool) -> None:
    section("Model", "One file, for `topiclens predict --using` and for `topiclens.load` in Python.")
    if is_guess:
        if awaited(exact_guess(project), place="-model"):
            download_button(project, in_use, "guess", "Download the model")
        return
    watch(in_use.results.job, in_use.results.whole_model, place="model-")
    if in_use.results.whole_model():
        download_button(project, in_use, "model", "Download the model")
        if edits := in_use.edits_since_training:
            st.caption(f"It has not learned from the last {counted(edits, 'edit')}. Retrain first to include them.")


def _offer_report(project: Project, in_use: PredictionsInUse) -> None:
    watch(in_use.audit.job, in_use.audit.suspicion, place="report-")
    if in_use.audit.suspicion() is None:
        if in_use.audit.job.status().state in ("idle", "running"):
            st.caption("The report waits for the audit.")
            return
        st.caption("Without the audit, the report names no likely errors.")
    download_button(project, in_use, "report", "Download the report")


def _describe_table(project: Project) -> None:
    original = original_of(project)
    if original.format == "semeval":
        st.caption(f"{plain(original.name)} as it came, but for the opinions that were corrected.")
    else:
        st.caption(f"{plain(original.name)} with all its columns, its labels corrected and their status added.")
    if notes := table_notes(project):
        st.info("\n\n".join(map(plain, notes)))


def _summary(total: Totals) -> list[str]:
    said = [f"**{total.reviewed:,} of {counted(total.sentences, 'sentence')} reviewed, {total.changed:,} changed.**"]
    if total.in_bulk:
        said.append(f"Of those reviewed, {total.in_bulk:,} were decided in bulk.")
    if total.set_aside:
        said.append(f"{counted(total.set_aside, 'sentence')} will be marked as set aside, with no label.")
    if predicted := total.statuses["predicted"]:
        said.append(f"{counted(predicted, 'prediction')} will be marked as such.")
    if total.newly_labelled:
        said.append(f"Of those changed, {total.newly_labelled:,} came without a label.")
    if total.respanned:
        said.append(f"Of those changed, {total.respanned:,} kept their label and have other spans.")
    if total.renamed:
        said.append(f"Merges and renames alone change the label or a span of {counted(total.renamed, 'sentence')}.")
    if conflicts := total.statuses["conflict"]:
        said.append(f"{counted(conflicts, 'open conflict')} will be marked as such, with who chose what.")
    return said
