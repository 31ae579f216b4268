"""The few requests that components make without a rerun of the page, such as edits, word details and downloads.

A rerun takes too long for thirty keys a second, and Streamlit drops events that arrive during one.
"""

from collections.abc import Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from pages.server.assets import WEB, WEB_PATH
from pages.server.cells import answer_click
from pages.server.downloads import download
from pages.server.edits import TOO_LARGE, save_edits
from pages.server.moves import take_move
from pages.server.rows import add_advice, add_guesses, add_readings, row_data
from pages.server.states import hits_data, sentence_data
from pages.server.visit import Visit, identify, server_mode
from pages.server.waits import report_foreground, report_progress
from topiclens.analysis.certainty import certainty, rank
from topiclens.analysis.sentence_predictions import explain_sentence, explain_words
from topiclens.corpus.keys import Key
from topiclens.errors import NotSignedInError, TopicLensError
from topiclens.jobs.document_predictions import held_out_context
from topiclens.models.base import Model
from topiclens.models.registry import DEFAULT_MODEL
from topiclens.models.settings import ALPHAS, DECODERS
from topiclens.project import Project
from topiclens.project.labels.topics import set_guideline
from topiclens.project.news import news_since
from topiclens.project.origins import BY_KEYS, READER
from topiclens.project.predictions.advice import advice
from topiclens.project.predictions.guessing import latest_guess
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.predictions.merged import merged_evidence
from topiclens.project.predictions.sentiments import guesses_to_show
from topiclens.project.queues.contents import queue_at
from topiclens.project.queues.places import hit_rate
from topiclens.project.visibility import require_in_sight, withheld
from topiclens.store.database import one_connection

_LARGEST_REQUEST = 16_000_000
_LARGEST_DEMO_REQUEST = 1_000_000
_MOST_ROWS_AHEAD = 1000

Message = dict[str, Any]


def _hits(visit: Visit, message: Message) -> Message:
    project = visit.open(message["corpus"])
    queue = queue_at(project, message["origin"], message["address"])
    return {"rate": None if isinstance(queue, Pending) else hits_data(hit_rate(project, queue))}


def _news(visit: Visit, message: Message) -> Message:
    """What has changed after the batch `since`. Sentences are named by their place in `keys`."""
    origin = BY_KEYS[BY_KEYS.index(message["origin"])]
    with visit.open(message["corpus"]).held() as project:
        shown = [project.keys.find(Key(*key)) for key in message["keys"]]
        news = news_since(project, int(message["since"]), [at for at in shown if at is not None])
        changed = [(place, at) for place, at in enumerate(shown) if at is not None and at in news.sentences]
        return {
            "version": project.gold.batch,
            "imported": project.version.id,
            "withheld": len(withheld(project)),
            "hasNewTopics": news.has_new_topics,
            "sentences": [(place, sentence_data(project, origin, at)) for place, at in changed],
        }


def _guideline(visit: Visit, message: Message) -> Message:
    set_guideline(visit.open(message["corpus"]), int(message["topic"]), str(message["text"]))
    return {}


def _move(visit: Visit, message: Message) -> Message:
    take_move(message["move"])
    return {}


def _prepare(visit: Visit, message: Message) -> Message:
    """Decode the next document while the visitor reads this one. With `wantsRows`, also give its rows.

    They have the gold labels alone if no model is named, or if the one that never saw the document is still training.
    """
    project, decoder = visit.open(message["corpus"]), DECODERS[DECODERS.index(message.get("decoder", DECODERS[0]))]
    in_use = PredictionsInUse.numbered(project, int(message["training"]), message["model"] or DEFAULT_MODEL, decoder)
    document = range(len(project.corpus.ids)).index(message["document"])
    readings = in_use.readings(document, in_use.model) if message["model"] else None
    if not message.get("wantsRows") or len(sentences := project.corpus.sentences_of(document)) > _MOST_ROWS_AHEAD:
        return {}
    with project.held() as held:
        rows, version = [row_data(held, at, READER) for at in sentences], held.gold.batch
    if readings:
        add_readings(rows, readings)
    add_advice(rows, sentences, advice(in_use))
    add_guesses(rows, sentences, guesses_to_show(project, in_use))
    return {"rows": rows, "version": version, "isRead": bool(readings)}


def _words(visit: Visit, message: Message) -> Message:
    """The evidence for each word of a sentence: of a stored `document`, or of new `texts`."""
    project = visit.open(message["corpus"])
    results = PredictionsInUse.numbered(project, int(message["training"]), message["model"]).results
    sentence = int(message["sentence"])
    model: Model | None
    if "texts" in message:
        model = _guessing_model(project) if message.get("guess") else results.whole_model()
        texts = [str(text) for text in message["texts"]]
    else:
        sentences = project.corpus.sentences_of(project.keys.document_numbers[message["document"]])
        require_in_sight(project, [sentences[sentence]])
        if message.get("guess"):
            model, texts = _guessing_model(project), project.corpus.texts[sentences.start : sentences.stop]
        else:
            model, texts, sentence = held_out_context(results, project.corpus, sentences[sentence])
    if model is None:
        raise TopicLensError("The model is still being trained.")
    alpha, merges = ALPHAS[int(message["step"])], project.gold.merges
    words = (merged_evidence(word, merges) for word in explain_words(model, texts, sentence, alpha))
    whole = explain_sentence(
        model, texts, sentence, alpha, DECODERS[DECODERS.index(message.get("decoder", DECODERS[0]))]
    )
    return {
        "words": [[(*one, rank(100 * one.probability)) for one in word] for word in words],
        "topic": merges(whole.topic),
        "certainty": None if whole.percent is None else certainty(whole.percent, is_calibrated=True),
        "encoderShare": whole.encoder_share,
    }


def _guessing_model(project: Project) -> Model | None:
    guess = latest_guess(project).guess
    return guess.model if guess else None


def _route(name: str, answer: Callable[[Visit, Message], Message | Response]) -> Route:
    def in_thread(request: Request, message: Message) -> Message | Response:
        with one_connection():
            return answer(identify(request.cookies), message)

    async def endpoint(request: Request) -> Response:
        # Another site can send a form here, but not JSON: the browser would ask first, and be refused.
        if request.headers.get("content-type") != "application/json":
            return JSONResponse({"error": "The request must be JSON."}, 415)
        largest = _LARGEST_DEMO_REQUEST if server_mode() == "demo" else _LARGEST_REQUEST
        if int(request.headers.get("content-length", largest + 1)) > largest:
            return JSONResponse({"error": f"The request is over the limit of {largest // 10**6} MB."}, 413)
        try:
            message = await request.json()
            answered = await run_in_threadpool(in_thread, request, message)
            return answered if isinstance(answered, Response) else JSONResponse(answered)
        except NotSignedInError as error:
            return JSONResponse({"error": str(error)}, 401)
        except TopicLensError as error:
            return JSONResponse({"error": str(error)}, 409)
        except OverflowError:
            return JSONResponse({"error": TOO_LARGE}, 400)
        except (LookupError, TypeError, ValueError):
            return JSONResponse({"error": "The request does not fit this corpus. Reload the page."}, 400)

    return Route(f"/api/{name}", endpoint, methods=["POST"])


ROUTES: list[BaseRoute] = [
    _route("cell", answer_click),
    _route("download", download),
    _route("edits", save_edits),
    _route("guideline", _guideline),
    _route("hits", _hits),
    _route("move", _move),
    _route("news", _news),
    _route("prepare", _prepare),
    _route("progress", report_progress),
    _route("visit", lambda visit, _: {"scope": visit.scope}),
    _route("words", _words),
    _route("working", report_foreground),
    Mount(WEB_PATH, StaticFiles(directory=WEB)),
]
