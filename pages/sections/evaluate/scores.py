"""The paper's Table 2 for this corpus, and any two of its rows against each other."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from pages.sections.evaluate.baselines import more_baselines
from pages.sections.evaluate.contenders import Contender, quick_needs
from pages.widgets import components
from pages.widgets.figures.heatmap import shown_topics
from pages.widgets.progress import watch, watch_in_turn
from pages.widgets.section import section
from pages.widgets.text import plain
from topiclens.analysis.evaluation.comparison import PairedDifference, paired_difference
from topiclens.analysis.evaluation.metrics import score
from topiclens.analysis.evaluation.published import published_scores
from topiclens.analysis.evaluation.table import majority_data, rarely_predicted_text, row_data
from topiclens.corpus.counts import sentence_counts
from topiclens.formats.corpora.fetch import is_laptop_corpus
from topiclens.models.registry import MODELS, how_to_install
from topiclens.models.settings import PAPER_ALPHA, alpha_text
from topiclens.project import Project, Right
from topiclens.project.labels.topic_styles import chart_order
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.visibility import corpus_in_sight

BASELINE = "maxent"

_Data = dict[str, Any]


def scores_section(project: Project, in_use: PredictionsInUse, contenders: list[Contender]) -> None:
    corpus = corpus_in_sight(project)
    topics, has_sets = chart_order(project, shown_topics(sentence_counts(corpus))), corpus.allows_several
    if in_use.results.predictions() is None or not topics:
        return
    bar = "A bar is a topic's F1." if has_sets else "A bar is a topic's accuracy, and the line is MaxEnt's over all."
    section(
        "Scores",
        "In per cent, on documents that the model never saw.",
        f"They are at the paper's α of {alpha_text(PAPER_ALPHA)}, unless a row says otherwise. "
        f"{bar} Macro-F1 counts every topic the same.",
    )
    if (folds := in_use.results.folds()) and (notes := folds.notes()):
        st.info(" ".join(notes), icon=":material/info:")
    # Drawn below the table, but started before it is, so that a result which arrives in between is not missed.
    table, progress = st.container(), st.container(key="progress-requested")
    with progress:
        if in_use.results.sweep(in_use.decoder) and (needs := quick_needs(contenders)):
            watch_in_turn(*needs, place="scores-")
        for one in contenders:
            if one.is_on_request and one.is_under_way:
                watch(one.results.folds_job, one.predictions)
    more_baselines(project, in_use)
    by_id, described = {one.id: one for one in contenders}, components.topics_data(project)
    rows = [_row_data(project, in_use, one, topics) for one in contenders]
    baseline = next(row for row, one in zip(rows, contenders, strict=True) if one.results.model == BASELINE)
    data = {"topics": [described[topic] for topic in topics], "rows": rows, "hasSets": has_sets}
    viewed = next(row for row in rows if row["isViewed"])
    data["line"] = None if has_sets else baseline.get("accuracy")
    data["guess"] = remembered(majority_data)(corpus) if "accuracy" in viewed else None

    def run(chosen: Any) -> None:
        if one := by_id.get(chosen):
            one.results.folds_job.request()

    def remove(chosen: Any) -> None:
        if one := by_id.get(chosen):
            one.results.folds_job.withdraw(stop=project.reviewer.may(Right.DIRECT_TRAINING))

    with table:
        components.show("models", data, on={"run": run, "remove": remove})
        if has_sets:
            st.caption(
                "Compare a model that is marked “one topic” by First choice.",
                help="It can say neither several topics nor none. First choice counts, of the sentences with a topic, "
                "those that have the model's likeliest one.",
            )
        if rare := viewed.get("rarely_predicted"):
            said = plain(rarely_predicted_text(rare))
            st.warning(f"{viewed['title']} almost never predicts {said}.", icon=":material/visibility_off:")
    _pair(project, in_use, [one for one in contenders if one.is_under_way or one.predictions()])


def _row_data(project: Project, in_use: PredictionsInUse, contender: Contender, topics: list[int]) -> _Data:
    results, corpus = contender.results, corpus_in_sight(project)
    has_published = is_laptop_corpus(corpus) and not results.options
    data = {
        "id": contender.id,
        "title": MODELS[results.model].title,
        "summary": MODELS[results.model].summary,
        "detail": contender.detail,
        "isViewed": contender.is_viewed and contender.decoder in (None, in_use.decoder),
        "isAdded": contender.is_added,
        "published": published_scores(results.model, contender.decoder) if has_published else None,
    }
    # Read first: that removes a damaged file, whose absence would otherwise be remembered as if it were whole.
    if not (contender.predictions() and results.folds() and (scores := _scores(project, contender))):
        return {**data, "isUnderWay": contender.is_under_way, "missing": how_to_install(results.model)}
    names, of_sets = [corpus.topics[topic] for topic in topics], scores.get("topic_scores")
    bars = [of_sets[name]["f1"] if of_sets else scores["topic_accuracy"][name] for name in names]
    return {**data, **scores, "bars": bars}


@remembered
def _scores(project: Project, contender: Contender) -> _Data | None:
    if (row := contender.row()) is None or (folds := contender.results.folds()) is None:
        return None
    return row_data(corpus_in_sight(project), folds, row, with_published=False)


def _pair(project: Project, in_use: PredictionsInUse, contenders: list[Contender]) -> None:
    corpus = corpus_in_sight(project)
    measure = "micro-F1" if corpus.allows_several else "accuracy"
    section("One model against another", f"Whether a lead in {measure} is more than the luck of these documents.")
    by_id = {one.id: one for one in contenders}
    viewed = next(one for one in contenders if one.is_viewed and one.decoder in (None, in_use.decoder))
    rival = min((one for one in contenders if not one.is_viewed), key=lambda one: one.results.model != BASELINE)

    def choose(label: str, default: Contender) -> Contender:
        key = f"pair-{label}-{viewed.id}"
        if st.session_state.get(key) not in by_id:
            st.session_state[key] = default.id
        names = {one.id: replace(one, step=0).name for one in contenders}  # the same at every α, as a choice must be
        return by_id[
            st.selectbox(label, list(names), format_func=names.__getitem__, key=key, label_visibility="collapsed")
        ]

    with st.container(horizontal=True, vertical_alignment="center"):
        first = choose("First model", viewed)
        st.text("against", width="content")
        second = choose("Second model", rival)
    sizes, described = sentence_counts(corpus), components.topics_data(project)
    topics = np.flatnonzero(sizes).tolist()
    if corpus.allows_several:
        topics.sort(key=lambda topic: -sizes[topic])
    lead = _lead(project, first, second)
    data = {
        "topics": [{**described[topic], "sentences": int(sizes[topic])} for topic in topics],
        "models": [{"title": one.name, "byTopic": _by_topic(project, one, topics)} for one in (first, second)],
        "lead": lead and {**lead._asdict(), "isClear": lead.is_clear},
        "hasSets": corpus.allows_several,
    }
    components.show("scores", data)


@remembered
def _lead(project: Project, first: Contender, second: Contender) -> PairedDifference | None:
    if not ((ours := first.row()) and (theirs := second.row()) and (folds := first.results.folds())):
        return None
    return paired_difference(corpus_in_sight(project), ours.predicted, theirs.predicted, folds.groups)


@remembered
def _by_topic(project: Project, contender: Contender, topics: list[int]) -> list[list[float]] | None:
    if (row := contender.row()) is None:
        return None
    scores = score(corpus_in_sight(project).annotations, row.predicted, len(project.corpus.topics))
    table = np.column_stack([scores.topic_precision, scores.topic_recall, scores.topic_f1])
    return list(table[topics].tolist())
