"""Changes inside sentences, against the gold spans."""

import streamlit as st

from pages.widgets import components
from pages.widgets.section import section
from pages.widgets.text import counted
from topiclens.analysis.evaluation.change_scores import ChangeTruth, Finding
from topiclens.arrays import Bools
from topiclens.models.registry import MODELS
from topiclens.project import Project
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.predictions.judging import came_judged, judged_corpus


def changes_section(project: Project, in_use: PredictionsInUse) -> None:
    if not in_use.results.sequential or (predictions := in_use.predictions()) is None:
        return
    truth = _truth(project, as_delivered=True)
    section("Changes inside sentences", "How well the sentences that hold a change are found.")
    if not truth.is_mixed.any():
        st.caption(_judged_here(project, predictions.changes > 0))
        return

    def card(title: str, finding: Finding, note: str) -> dict[str, object]:
        rows = [[name, f"{share:.1%}", ""] for name, share in zip(("Precision", "Recall", "F1"), finding, strict=True)]
        return {"title": title, "rows": rows, "note": note}

    cards = [
        card(MODELS[in_use.model].title, truth.of_model(predictions.changes > 0), "It sees no label of the document."),
        card("Split at every clause", truth.of_every_clause(), "No model: cut at each comma or conjunction."),
    ]
    components.show("evidence", {"cards": cards}, key="change-scores")
    judged, mixed = counted(len(truth.is_mixed), "sentence"), int(truth.is_mixed.sum())
    st.caption(f"Against the {judged} that came with spans, {mixed:,} of them with a change.")


@remembered
def _truth(project: Project, as_delivered: bool) -> ChangeTruth:
    return ChangeTruth.of(judged_corpus(project), came_judged(project) if as_delivered else None)


def _judged_here(project: Project, is_split: Bools) -> str:
    truth = _truth(project, as_delivered=False)
    if not len(offered := truth.is_mixed[is_split[truth.is_judged]]):
        return "No change has been judged yet. Accept and reject some under Audit, Correct, Changes inside sentences."
    return (
        f"Reviewers have judged {counted(len(offered), 'sentence')} in which the model sees a change, and found one in "
        f"{int(offered.sum()):,}. To score what it misses, import sentences with spans."
    )
