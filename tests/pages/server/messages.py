"""Edits as the browser's outbox sends them."""

from pages.server.edits import save_edits


def label_edit(ledger, idempotency_key, sentences, topic, origin="reader"):
    labelled = [{"key": ledger.keys.key(at), "action": "label", "topic": topic} for at in sentences]
    corpus = ledger.version.corpus
    return {"receipt": idempotency_key, "corpus": corpus, "origin": origin, "kind": "edit", "sentences": labelled}


def send(visit, *edits):
    return save_edits(visit, {"scope": visit.scope, "edits": edits})
