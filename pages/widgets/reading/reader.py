"""The reader component: from sentences of the corpus to the plain data that `web/reader.js` draws."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from pages.server.rows import add_advice, add_guesses, add_readings, add_sides, row_data, word_pieces
from pages.widgets import components, url_state
from pages.widgets.progress import rerun_when_ready
from pages.widgets.reading.guess import guess_source
from topiclens.analysis.active_learning.guess import Guess
from topiclens.analysis.search import words_found
from topiclens.analysis.sentence_predictions import SentencePrediction, decode_document
from topiclens.analysis.sentiment.mentions import Mentions
from topiclens.arrays import Bools
from topiclens.corpus import UNLABELLED
from topiclens.jobs.results import Results
from topiclens.models.registry import DEFAULT_MODEL, MODELS
from topiclens.models.settings import ALPHAS, PAPER_ALPHA, Decoder
from topiclens.project import Project, Right, switches
from topiclens.project.compare.settling import offer
from topiclens.project.labels import topics
from topiclens.project.memo import remembered
from topiclens.project.origins import READER
from topiclens.project.predictions.advice import Advice, advice
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.predictions.judging import why_ranked
from topiclens.project.predictions.merged import merged_predictions
from topiclens.project.predictions.sentiments import guesses_for_text, guesses_to_show
from topiclens.project.team.sources import Source, annotations_of
from topiclens.project.visibility import is_blind, withheld

Data = dict[str, Any]

_MOST_AHEAD = 50
"""How many documents `n` can turn through without a pause, before it needs a run of the page."""


def show_document(
    project: Project,
    in_use: PredictionsInUse,
    document: int,
    cursor: int | None,
    compared: str | None = None,
    on: components.Handlers | None = None,
    search: str = "",
    among: Bools | None = None,
    guess: Guess | None = None,
    upcoming: Sequence[int] = (),
    beside: Source | None = None,
    **more: Any,
) -> None:
    """A stored document under its out-of-fold predictions, or under its gold labels alone until they are ready.

    The words that `search` finds in the sentences `among` are marked. Without a `cursor`, the first such is selected.
    A `guess` stands in for the predictions. The browser fetches the `upcoming` documents ahead, one by one.
    What the source `beside` says stands under each sentence.
    """
    sentences = project.corpus.sentences_of(document)
    rows = [row_data(project, at, READER) for at in sentences]
    passing = [at for at in sentences if among is None or among[at]]
    for at in passing:
        if found := words_found(project.corpus.texts[at], search):
            row = rows[at - sentences.start]
            row["found"], cursor = found, cursor or row["number"]
    if beside:
        said, more["sides"] = annotations_of(project, beside), 1
        for at, row in zip(sentences, rows, strict=True):
            add_sides(row, [None, offer(project, beside.title, said[at], at)])
    first = passing[0] - sentences.start + 1 if passing else 1
    models = []
    for name in () if guess else (in_use.model, compared):
        if name and (readings := in_use.readings(document, name)):
            add_readings(rows, readings)
            models.append(name)
        else:
            break
    advised = awaited_advice(in_use, is_due=bool(models))
    add_advice(rows, sentences, advised)
    add_guesses(rows, sentences, awaited_guesses(project, in_use))
    if guess:
        add_readings(rows, merged_predictions(guess.predictions(document), project.gold.merges))
        more |= guess_data(guess)
    data = {
        **common_data(project, in_use, READER, models),
        **_names(project, document, search, first, compared),
        "alpha": _alpha_data(in_use, models) if models else None,
        "cards": [{"number": 0, "rows": rows}],
        "cursor": cursor or first,
        "isAudited": advised is not None,
        "upcoming": [{"document": one} for one in upcoming[:1]],
        "heard": url_state.heard(),
        **more,
    }
    if not (search or compared or beside or guess or project.shows_imported) and among is None:
        data["upcoming"] = [
            {"document": one, "hasNext": one != upcoming[-1], **_names(project, one)} for one in upcoming[:_MOST_AHEAD]
        ]
    show(data, "document", on)


def _alpha_data(in_use: PredictionsInUse, models: Sequence[str]) -> Data:
    """An α that was set on another page can always be set back."""
    is_set = in_use.step > 0 and any(MODELS[name].sequential for name in models)
    return {**components.alpha_data(in_use), "applies": is_set or any(map(in_use.follows_chain, models))}


def _names(project: Project, document: int, search: str = "", first: int = 1, compared: str | None = None) -> Data:
    link = url_state.link_to(project.corpus, project.corpus.sentences_of(document).start)
    return {
        "id": f"{project.version.id} {document} {search} {first}",
        "title": project.corpus.ids[document],
        "link": link + (f"&compare={compared}" if compared else ""),
    }


def show_new_text(
    project: Project,
    in_use: PredictionsInUse,
    title: str,
    texts: Sequence[str],
    key: str = "new-text",
    guess: Guess | None = None,
) -> None:
    """Sentences from outside the corpus, labelled by the model that was trained on all of it, or by the `guess`."""
    blank = {"label": UNLABELLED, "status": "unreviewed"}
    rows = [{"number": number, "words": word_pieces(text), "state": blank} for number, text in enumerate(texts, 1)]
    if model := guess.model if guess else in_use.results.whole_model():
        if guess:
            readings = decode_document(model, texts, [PAPER_ALPHA], "posterior")
        else:
            readings = _read_new(in_use.results, texts, in_use.decoder)
        add_readings(rows, readings := merged_predictions(readings, project.gold.merges))
        add_guesses(rows, range(len(rows)), guesses_for_text(project, model, texts, readings))
    data = {
        **common_data(project, in_use, READER, [in_use.model] if model else []),
        "id": f"new {hash((title, *texts))}",
        "title": title,
        "alpha": _alpha_data(in_use, [in_use.model]) if model and not guess else None,
        "cards": [{"number": 0, "rows": rows}],
        "cursor": 1,
        "hasGold": False,
        "isEditable": False,
        "readOnlyReason": "This text is not in the corpus, so it cannot be labelled here.",
        **(guess_data(guess) if guess else {}),
    }
    show(data, key)


def show(data: Data, key: str, on: components.Handlers | None = None) -> None:
    own: components.Handlers = {"refresh": lambda _: None, "topics": lambda _: url_state.go("audit", tool="topics")}
    handlers = {**components.ALPHA_HANDLERS, **components.LINK_HANDLERS, **own, **(on or {})}
    components.show("reader", data, key=f"reader-{key}", on=handlers)


def common_data(project: Project, in_use: PredictionsInUse, origin: str, models: Sequence[str]) -> Data:
    details = zip(components.topics_data(project), topics.guidelines(project), strict=False)
    return {
        "corpus": project.id,
        "version": project.gold.batch,
        "imported": project.version.id,
        "training": in_use.training.id,
        "reviewer": project.reviewer.name,
        "amendsAnyComment": project.reviewer.may(Right.OVERRULE),
        "origin": origin,
        "topics": [{**topic, "guideline": guideline} for topic, guideline in details],
        "models": [MODELS[name].title for name in models],
        "modelNames": list(models),
        "step": in_use.step,
        "whyRanked": why_ranked(project, in_use) if models else "",
        "hasGold": True,
        "allowsSeveral": project.corpus.allows_several,
        "showsSentiment": switches.shows_sentiment(project),
        "isBlind": is_blind(origin),
        "withheld": len(withheld(project)),
        "isEditable": not project.shows_imported,
        "readOnlyReason": "These are the imported labels. To edit, switch them off under Settings.",
    }


def guess_data(guess: Guess, **more: Any) -> Data:
    """What marks the readings as a guess. They are of one step of α."""
    models = {"models": [MODELS[DEFAULT_MODEL].title], "modelNames": [DEFAULT_MODEL], "step": 0}
    return {"guess": {"source": guess_source(guess), **more}, **models, "isAudited": None}


def awaited_advice(in_use: PredictionsInUse, is_due: bool) -> Advice | None:
    """The advice, or None. If it `is_due`, the audit then starts, and the page runs again after it."""
    advised = advice(in_use)
    with st.container(key="progress-advice"):  # always there, to keep the reader in its place
        job = in_use.audit.job
        if advised is None and is_due and job.ensure().state in ("running", "done"):
            rerun_when_ready(job, in_use.audit.suspicion, "advice-wait")
    return advised


def awaited_guesses(project: Project, in_use: PredictionsInUse) -> Mentions | Pending | None:
    """The guessed sentiments, if the corpus shows any. If they are not there, the page runs again once they are."""
    found = guesses_to_show(project, in_use)
    with st.container(key="progress-guesses"):
        if isinstance(found, Pending) and found.job.ensure().state in ("running", "done"):
            rerun_when_ready(found.job, found.needed, "guesses-wait")
    return found


@remembered
def _read_new(results: Results, texts: Sequence[str], decoder: Decoder) -> list[SentencePrediction]:
    model = results.whole_model()
    return decode_document(model, texts, ALPHAS, decoder) if model else []
