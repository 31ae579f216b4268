"""The server's end of the outbox: record the browser's edits in order, and acknowledge those that are durable."""

from typing import Any

from pages.server.states import state_data
from pages.server.visit import Visit
from topiclens.corpus import UNLABELLED
from topiclens.corpus.annotation import Annotation, single
from topiclens.corpus.keys import Key
from topiclens.corpus.spans import Run
from topiclens.errors import NotSignedInError, TopicLensError
from topiclens.project import Project
from topiclens.project.labels import editing
from topiclens.project.labels.editing import Edit, Seen, StaleEditError
from topiclens.project.labels.sets import Amendment
from topiclens.project.origins import BY_KEYS
from topiclens.project.visibility import Shown
from topiclens.store.database import WorkspaceError

TOO_LARGE = "An id or a number in the request is too large. Reload the page."

_LONGEST_RECEIPT = 200
_ACTIONS = ("label", "spans", "unsure", "aside", "comment", "clear")
_MOST_STATES = 5000  # an undone bulk edit can touch far more sentences than any page shows


def save_edits(visit: Visit, message: dict[str, Any]) -> dict[str, Any]:
    """A result for each edit that is settled: saved, or refused for good. After a `fault` the rest is sent again."""
    if message["scope"] != visit.scope:
        raise TopicLensError("They were made in another workspace or under another name.")
    results: list[dict[str, Any]] = []
    for edit in message["edits"]:
        idempotency_key = str(edit["receipt"])
        try:
            result = _save(visit, edit, idempotency_key)
        except (WorkspaceError, NotSignedInError) as error:
            return {"results": results, "fault": str(error)}
        except TopicLensError as error:
            result = {"error": str(error)}
        except OverflowError:
            result = {"error": TOO_LARGE}
        except (LookupError, TypeError, ValueError):
            result = {"error": "It does not fit this corpus. Reload the page."}
        results.append({"receipt": idempotency_key, **result})
    return {"results": results, "fault": None}


def _save(visit: Visit, edit: dict[str, Any], idempotency_key: str) -> dict[str, Any]:
    if len(idempotency_key) > _LONGEST_RECEIPT:
        raise TopicLensError(TOO_LARGE)
    project, origin = visit.open(edit["corpus"]), BY_KEYS[BY_KEYS.index(edit["origin"])]
    refusal = {}
    if edit["kind"] in ("undo", "redo"):
        batch = (editing.undo if edit["kind"] == "undo" else editing.redo)(project, idempotency_key, origin)
        target = editing.switched_by(project, batch)
        keys = [project.keys.own(one.key) for one in target.decisions] if target else []
    else:
        keys, target = [Key(*one["key"]) for one in edit["sentences"]], None
        try:
            batch = editing.decide(project, [_edit(project, one) for one in edit["sentences"]], origin, idempotency_key)
        except StaleEditError as error:
            batch, refusal = None, {"error": str(error)}
    project = visit.open(project.id)  # the one above may remember the labels from before the edit
    found = [(key, at) for key in keys[:_MOST_STATES] if (at := project.keys.find(key)) is not None]
    return {
        "corpus": project.id,
        "origin": origin,
        "version": project.gold.batch,
        "states": [(key, state_data(project, origin, at)) for key, at in found],
        "said": batch.description if batch and batch.kind != "edit" else "",
        "isStale": not keys or len(keys) > _MOST_STATES or bool(target and target.topic_edits),
        **refusal,
    }


def _edit(project: Project, message: dict[str, Any]) -> Edit:
    key = Key(*message["key"])
    if (sentence := project.keys.find(key)) is None:
        raise TopicLensError(f"That sentence of {key.document} is not in the current version of the corpus.")
    if message["action"] not in _ACTIONS:
        raise ValueError(message["action"])
    return Edit(
        sentence,
        message["action"],
        None if message.get("topic") is None else int(message["topic"]),
        _runs(message),
        str(message.get("comment", "")).encode(errors="replace").decode(),
        _suggested(message.get("suggested", UNLABELLED)),
        bool(message.get("suggestionVisible")),
        None if message.get("amends") is None else int(message["amends"]),
        _seen(message["seen"]) if "seen" in message else None,
        _annotation(message.get("annotation") or {}),
        _amendment(message["amendment"]) if "amendment" in message else None,
    )


def _suggested(topics: int | list[int]) -> Annotation | None:
    return Annotation(tuple(map(int, topics))) if isinstance(topics, list) else single(int(topics))


def _amendment(message: dict[str, Any]) -> Amendment:
    add, remove = (tuple(map(int, message[part])) if part in message else () for part in ("add", "remove"))
    sentiment = (int(message["sentiment"][0]), int(message["sentiment"][1])) if "sentiment" in message else None
    return Amendment(add, remove, int(message["main"]) if "main" in message else None, sentiment)


def _seen(state: dict[str, Any]) -> Seen:
    said = state.get("decisions") or ()
    return Seen(
        _annotation(state), [Shown(one["reviewer"], one["action"], _annotation(one), _runs(one)) for one in said]
    )


def _annotation(message: dict[str, Any]) -> Annotation | None:
    if "label" in message:  # an edit that has waited in a browser's storage since a release with one label a sentence
        return single(int(message["label"]))
    if "topics" not in message:
        return None
    return Annotation(tuple(map(int, message["topics"])), tuple(map(int, message.get("sentiments") or ())))


def _runs(message: dict[str, Any]) -> tuple[Run, ...]:
    return tuple((int(first), int(topic)) for first, topic in message.get("runs") or ())
