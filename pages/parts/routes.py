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

from pages.parts.components import WEB, WEB_PATH
from pages.parts.downloads import download
from pages.parts.edits import save_edits
from pages.parts.progress import report_progress
from pages.parts.visit import NotSignedInError, Visit, identify, server_mode
from topiclens.analysis.reading import explain_words
from topiclens.errors import TopicLensError
from topiclens.jobs.readings import readings_of
from topiclens.jobs.results import Results
from topiclens.models.settings import ALPHAS, DECODERS
from topiclens.store.ledger import Ledger
from topiclens.store.trainings import training_with

_LARGEST_REQUEST = 16_000_000
_LARGEST_DEMO_REQUEST = 1_000_000
_LONGEST_GUIDELINE = 5000

Message = dict[str, Any]


def _guideline(visit: Visit, message: Message) -> Message:
    if len(text := str(message["text"]).strip()) > _LONGEST_GUIDELINE:
        raise TopicLensError(f"A guideline can have at most {_LONGEST_GUIDELINE:,} characters.")
    visit.workspace.set_guideline(int(message["corpus"]), int(message["topic"]), text)
    return {}


def _results(visit: Visit, message: Message) -> tuple[Ledger, Results]:
    ledger = visit.workspace.ledger(int(message["corpus"]))
    return ledger, Results(visit.workspace, ledger, training_with(ledger, message["training"]), message["model"])


def _prepare(visit: Visit, message: Message) -> Message:
    """Decode the next document while the visitor reads this one."""
    ledger, results = _results(visit, message)
    document = range(len(ledger.source.ids)).index(message["document"])
    readings_of(results, ledger.source, document, DECODERS[DECODERS.index(message["decoder"])])
    return {}


def _words(visit: Visit, message: Message) -> Message:
    """The evidence for each word of a sentence: of a stored `document`, or of new `texts`."""
    ledger, results = _results(visit, message)
    if "texts" in message:
        model, texts = results.whole_model(), [str(text) for text in message["texts"]]
    else:
        document = ledger.keys.document_numbers[message["document"]]
        model, texts = results.model_without(document), ledger.source.texts_of(document)
    if model is None:
        raise TopicLensError("The model is still being trained.")
    return {"words": explain_words(model, texts, int(message["sentence"]), ALPHAS[int(message["step"])])}


def _route(name: str, answer: Callable[[Visit, Message], Message | Response]) -> Route:
    async def endpoint(request: Request) -> Response:
        # Another site can send a form here, but not JSON: the browser would ask first, and be refused.
        if request.headers.get("content-type") != "application/json":
            return JSONResponse({"error": "The request must be JSON."}, 415)
        largest = _LARGEST_DEMO_REQUEST if server_mode() == "demo" else _LARGEST_REQUEST
        if int(request.headers.get("content-length", largest + 1)) > largest:
            return JSONResponse({"error": "The request is too large."}, 413)
        try:
            message = await request.json()
            answered = await run_in_threadpool(lambda: answer(identify(request.cookies), message))
            return answered if isinstance(answered, Response) else JSONResponse(answered)
        except NotSignedInError as error:
            return JSONResponse({"error": str(error)}, 401)
        except TopicLensError as error:
            return JSONResponse({"error": str(error)}, 409)
        except (LookupError, TypeError, ValueError):
            return JSONResponse({"error": "The request does not fit this corpus. Reload the page."}, 400)

    return Route(f"/api/{name}", endpoint, methods=["POST"])


ROUTES: list[BaseRoute] = [
    _route("download", download),
    _route("edits", save_edits),
    _route("guideline", _guideline),
    _route("prepare", _prepare),
    _route("progress", report_progress),
    _route("visit", lambda visit, _: {"scope": visit.scope}),
    _route("words", _words),
    Mount(WEB_PATH, StaticFiles(directory=WEB)),
]
