"""A change inside a sentence, a likely error, and what reviewers like and dislike: each a way to more of its kind."""

from typing import Any

import streamlit as st

from pages.server.cells import place_of
from pages.server.rows import word_pieces
from pages.server.states import annotation_data
from pages.widgets import components
from pages.widgets.progress import awaited, working
from topiclens.analysis.insights.selection import Question, Selection
from topiclens.project import Project, highlights
from topiclens.project.insights import has_mentions, select
from topiclens.project.predictions.in_use import Pending, PredictionsInUse

_Data = dict[str, Any]


def found_section(project: Project, in_use: PredictionsInUse) -> None:
    """The cards fill in one by one, under one progress bar."""
    with working("Choosing an example"):
        change, error = highlights.change(project, in_use), highlights.error(project, in_use)
    selection = select(project, in_use, Question()) if has_mentions(project) else None
    pending = [one for one in (change, error, selection) if isinstance(one, Pending)]
    awaiting = [one for one in pending if not one.job.ensure().needs_labels]
    awaited(next(iter(awaiting), None))
    data = {
        "topics": components.topics_data(project),
        "change": _change(project, change) if isinstance(change, highlights.Change) else None,
        "error": _error(project, error) if isinstance(error, highlights.Error) else None,
        "opinions": _opinions(selection) if isinstance(selection, Selection) else None,
    }
    if data["change"] or data["error"] or data["opinions"]:
        components.show("highlights", data, on=components.PAGE_HANDLERS)
    elif awaiting:
        st.caption("Changes inside sentences, wrong labels and opinions appear here as they are found.")
    elif not pending:
        st.info("Nothing stands out in this corpus yet. Read it under **Review**.", icon=":material/info:")
    if len(awaiting) < len(pending):
        st.info("To find wrong labels, a model needs some to learn from. Give them under **Label**, and then retrain.")


def _source(project: Project, sentence: int) -> _Data:
    place = place_of(project.corpus, sentence)
    return {"name": place["document"], "link": components.page_link("review", **place)}


def _change(project: Project, change: highlights.Change) -> _Data:
    words = word_pieces(project.corpus.texts[change.sentence])
    stops = [run.first_word for run in change.runs[1:]]
    return {
        "runs": [
            {"topic": run.topic, "text": "".join(words[run.first_word : stop])}
            for run, stop in zip(change.runs, [*stops, len(words)], strict=True)
        ],
        "source": _source(project, change.sentence),
        "count": change.queued,
        "link": components.page_link("audit", tool="mixed"),
    }


def _error(project: Project, error: highlights.Error) -> _Data:
    return {
        "text": project.corpus.texts[error.sentence],
        "judged": annotation_data(error.judged),
        "offered": annotation_data(error.offered),
        "source": _source(project, error.sentence),
        "count": error.queued,
        "link": components.page_link("audit", tool="errors"),
    }


def _opinions(selection: Selection) -> _Data | None:
    def row(opinion: highlights.Opinion) -> _Data:
        (subject, *_), quote = opinion.share.part, opinion.quote
        assert subject
        return {
            "name": subject.name,
            "topic": quote.topic,
            "quote": " ".join(["…"] * bool(quote.before) + [quote.clause.strip(" ,;:")] + ["…"] * bool(quote.after)),
            "counted": opinion.share.counted,
            "mentions": opinion.share.mentions,
            "link": components.page_link("insights", quotes="1", row=subject.key, sentiment=quote.kind),
        }

    if not selection.has_sentiment or not any(found := highlights.opinions(selection)):
        return None
    likes, dislikes = ([row(one) for one in some] for some in found)
    is_guessed = bool((selection.mentions.is_sentiment_guessed | selection.mentions.is_topic_guessed).any())
    return {"likes": likes, "dislikes": dislikes, "isGuessed": is_guessed, "link": components.page_link("insights")}
