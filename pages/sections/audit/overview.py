"""The Overview: how good the labels are, where they are bad, and what to do next."""

import streamlit as st

from pages.sections.audit.links import HANDLERS, Data, link, share_data
from pages.widgets import components, url_state
from pages.widgets.filters import filter_row, slice_filter
from pages.widgets.progress import awaited
from pages.widgets.sentence_list import sentence_row
from topiclens.analysis.intervals import CONFIDENCE
from topiclens.analysis.quality.findings import Confusion, HabitFound
from topiclens.analysis.quality.shares import clearest
from topiclens.corpus import UNLABELLED
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.quality.overview import Overview, Step, overview
from topiclens.project.quality.verdict import next_step, verdict
from topiclens.project.queues.filters import EVERYTHING, Filter
from topiclens.project.reviewed import REVIEWED
from topiclens.project.switches import shows_sentiment

_ROWS = 5
_TOOLS = {Step.SUSPECTS: "errors", Step.SAMPLE: "sample", Step.RETRAIN: "retrain", Step.DELIVER: "export"}


def overview_tool(project: Project, in_use: PredictionsInUse) -> None:
    with filter_row():  # only where a link has brought a filter, as those of Breakdown do
        chosen = slice_filter(project) if url_state.get("by") else EVERYTHING
    if (found := awaited(overview(project, in_use, chosen))) is None:
        return
    in_use.results.job.ensure()
    if (total := found.findings.total) is None:
        st.info("No sentence here has a label. Give some on the **Label** page.", icon=":material/info:")
        return
    data = {
        "topics": components.topics_data(project),
        "confidence": f"{CONFIDENCE:.0%}",
        "verdict": verdict(project, found).sentence,
        "total": {
            **share_data(total),
            "changed": found.changed,
            "link": link("errors", chosen),
            "reviewedLink": link("errors", chosen, status=REVIEWED),
        },
        "sample": {"link": link("sample", chosen), "estimates": _estimates(found)},
        "step": _step(found, chosen),
        "worst": _worst_topics(project, found, chosen),
        "tooRare": [{"topic": one, "link": link("errors", chosen, gold=one)} for one in found.findings.too_rare],
        "pairs": [
            {
                **one._asdict(),
                "example": sentence_row(project, one.examples[0]),
                "link": _to_confusion(one, chosen),
            }
            for one in found.findings.confusions(_ROWS)
        ],
        "kinds": [
            {"kind": kind, "suspects": count, "link": link("errors", chosen, kind=kind)}
            for kind, count in found.findings.kinds.items()
        ],
        "sentiments": link("sentiment", chosen)
        if in_use.trained_corpus.has_sentiment and shows_sentiment(project)
        else None,
        "habits": [_habit(habit, chosen) for habit in found.findings.habits[:1]],
        "otherHabits": [habit.topic for habit in found.findings.habits[1:]],
        "twins": _twins(project, found, chosen),
        "slices": _slices(found, chosen),
    }
    components.show("overview", data, on=HANDLERS)


def _to_confusion(one: Confusion, chosen: Filter) -> Data:
    if one.topic == UNLABELLED:
        return link("errors", chosen, kind="missing", suggested=one.suggested)
    if one.suggested == UNLABELLED:
        return link("errors", chosen, kind="extra", gold=one.topic)
    return link("errors", chosen, gold=one.topic, suggested=one.suggested)


def _estimates(found: Overview) -> Data | None:
    if (rates := found.rates) is None:
        return None
    return {
        name: {**one._asdict(), "rate": one.rate}
        for name, one in (("current", rates.current), ("imported", rates.imported))
    }


def _step(found: Overview, chosen: Filter) -> Data:
    if found.next_step == Step.HABIT:
        to = _to_habit(next(one for one in found.findings.habits if one.is_open), chosen)
    else:
        to = link(_TOOLS[found.next_step], chosen)
    return {**next_step(found)._asdict(), "link": to}


def _worst_topics(project: Project, found: Overview, chosen: Filter) -> list[Data]:
    number = {one: topic for topic, one in found.findings.topics.items() if one.suspects}
    return [
        {
            **share_data(one),
            "topic": number[one],
            "example": sentence_row(project, example := found.findings.examples_of(number[one])[0]),
            "suggested": int(found.findings.suspicion.suggested[example]),
            "link": link("errors", chosen, gold=number[one]),
        }
        for one in clearest(list(number), _ROWS)
    ]


def _habit(habit: HabitFound, chosen: Filter) -> Data:
    evidence = link("pair", chosen, first=habit.topic, second=habit.suggested)
    listed = link("errors", chosen, gold=habit.topic, suggested=habit.suggested)
    return {**habit._asdict(), "link": listed, "evidence": evidence}


def _to_habit(habit: HabitFound, chosen: Filter) -> Data:
    if habit.opens:
        return link("openings", chosen, first=habit.topic, second=habit.suggested)
    return link("errors", chosen, gold=habit.topic, suggested=habit.suggested)


def _twins(project: Project, found: Overview, chosen: Filter) -> Data | None:
    if not (odd := found.odd_twins):
        return None
    annotations = found.findings.corpus.annotations
    labels = [one.topics for at in (odd[0].sentence, odd[0].twin) if (one := annotations[at])]
    example = sentence_row(project, odd[0].sentence)
    return {"count": len(odd), "example": example, "labels": labels, "link": link("twins", chosen)}


def _slices(found: Overview, chosen: Filter) -> Data:
    flagged = [] if chosen.value else found.standing_out
    rows = [
        {**share_data(one), "column": column, "link": link("errors", Filter(column, one.value))}
        for column, one in flagged[:2]
    ]
    column = chosen.column or (flagged[0][0] if flagged else None)
    data = {"rows": rows, "count": len(flagged), "link": link("slices", Filter(column)), "within": chosen.value}
    return {**data, "compared": found.compared}
