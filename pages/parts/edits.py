"""The server's end of the outbox: record the browser's edits in order, and acknowledge those that are durable."""

from typing import Any

from pages.parts.visit import Visit
from topiclens.corpus import UNLABELLED
from topiclens.corpus.keys import Key
from topiclens.corpus.spans import spans_to_runs
from topiclens.errors import TopicLensError
from topiclens.store.database import WorkspaceError
from topiclens.store.editing import Edit, Editor
from topiclens.store.layers import State, resolve
from topiclens.store.ledger import Ledger
from topiclens.store.log import ADJUDICATION, BLIND, SAMPLE

_ORIGINS = ("reader", "queue", "mixed", "openings", "assigned", SAMPLE, BLIND, ADJUDICATION)
_ACTIONS = ("label", "spans", "unsure", "comment", "clear")
_MOST_STATES = 5000  # an undone bulk edit can touch far more sentences than any page shows


def save_edits(visit: Visit, message: dict[str, Any]) -> dict[str, Any]:
    """A result for each edit that is settled: saved, or refused for good. After a `fault` the rest is sent again."""
    if message["scope"] != visit.scope:
        raise TopicLensError("They were made in another workspace or under another name.")
    results: list[dict[str, Any]] = []
    for edit in message["edits"]:
        receipt = str(edit["receipt"])
        try:
            result = _save(visit, edit, receipt)
        except WorkspaceError as error:
            return {"results": results, "fault": str(error)}
        except TopicLensError as error:
            result = {"error": str(error)}
        except (LookupError, TypeError, ValueError):
            result = {"error": "It does not fit this corpus. Reload the page."}
        results.append({"receipt": receipt, **result})
    return {"results": results, "fault": None}


def state_data(ledger: Ledger, sentence: int, state: State) -> dict[str, Any]:
    """A sentence's state as the reader takes it. What is empty is left out."""
    data: dict[str, Any] = {"label": state.label, "status": state.status}
    if any(topic != state.label for *_, topic in state.spans):  # spans that only repeat the label need no drawing
        data["runs"] = spans_to_runs(ledger.source.texts[sentence], state.spans)
    elif any(decision.spans == () for _, decision in state.standing):
        data["isWhole"] = True
    if state.proposed != UNLABELLED:
        data["proposed"] = state.proposed
    if state.comments:
        data["comments"] = [(batch.reviewer, decision.comment) for batch, decision in state.comments]
    if state.standing:
        data["decisions"] = [(batch.reviewer, one.new_label, one.action) for batch, one in state.standing]
    return data


def visible_state(ledger: Ledger, sentence: int, origin: str, reviewer: str) -> State:
    """A blind review shows nothing but the answers given in it."""
    if origin == SAMPLE:
        return ledger.answer(sentence)
    if origin == BLIND:
        entries = ledger.entries(sentence)
        own = [one for one in entries if (one.batch.reviewer, one.batch.origin) == (reviewer, BLIND)]
        state = resolve(State(UNLABELLED), own)
        return state._replace(label=UNLABELLED, standing=()) if state.status == "unsure" else state
    return ledger.state(sentence)


def _save(visit: Visit, edit: dict[str, Any], receipt: str) -> dict[str, Any]:
    ledger, origin = visit.workspace.ledger(int(edit["corpus"])), _ORIGINS[_ORIGINS.index(edit["origin"])]
    editor = Editor(ledger, visit.reviewer)
    if origin == ADJUDICATION:
        visit.require_lead("adjudicate")
    if edit["kind"] in ("undo", "redo"):
        batch = editor.undo(receipt) if edit["kind"] == "undo" else editor.redo(receipt)
        keys = [one.key for one in ledger.batches[batch.target].decisions] if batch and batch.target else []
    else:
        keys = [Key(*one["key"]) for one in edit["sentences"]]
        batch = editor.decide([_edit(ledger, one) for one in edit["sentences"]], origin, receipt)
    version = ledger.gold().batch
    found = [(key, at) for key in keys[:_MOST_STATES] if (at := ledger.keys.find(key)) is not None]
    states = [(key, state_data(ledger, at, visible_state(ledger, at, origin, visit.reviewer))) for key, at in found]
    target = ledger.batches[batch.target] if batch and batch.target else None
    return {
        "corpus": ledger.version.corpus,
        "origin": origin,
        "version": version,
        "states": states,
        "said": batch.description if batch and batch.kind != "edit" else "",
        "isStale": not keys or len(keys) > _MOST_STATES or bool(target and target.topic_edits),
    }


def _edit(ledger: Ledger, message: dict[str, Any]) -> Edit:
    key = Key(*message["key"])
    if (sentence := ledger.keys.find(key)) is None:
        raise TopicLensError(f"That sentence of {key.document} is not in the current version of the corpus.")
    if message["action"] not in _ACTIONS:
        raise ValueError(message["action"])
    return Edit(
        sentence,
        message["action"],
        None if message.get("topic") is None else int(message["topic"]),
        [(int(first), int(topic)) for first, topic in message.get("runs", ())],
        str(message.get("comment", "")).encode(errors="replace").decode(),
        int(message.get("suggested", UNLABELLED)),
        bool(message.get("suggestionVisible")),
    )
