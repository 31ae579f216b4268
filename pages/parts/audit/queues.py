"""The queues of likely errors and of likely mixed sentences."""

from functools import cache

import numpy as np
import streamlit as st

from pages.parts import reader, tables
from pages.parts.audit.export import EXPORT_BUTTON
from pages.parts.progress import watch
from pages.parts.queue import show_queue
from pages.parts.view import View
from topiclens.analysis.audit import Suspicion, queue_items
from topiclens.analysis.reading import SentenceReading, read_document
from topiclens.analysis.sweep import Predictions
from topiclens.jobs.auditing import Audit
from topiclens.models.settings import ALPHAS
from topiclens.store.queues import QueueItem, settled_by

LONGEST_QUEUE = 5000


def audit_of(view: View) -> Audit:
    return Audit(view.visit.workspace, view.ledger, view.training)


def error_items(view: View, suspicion: Suspicion) -> list[QueueItem]:
    """Most suspect first, without what had been settled when the model was trained."""

    def compute() -> list[QueueItem]:
        settled = settled_by(view.ledger, view.training.last_batch)
        items = queue_items(view.corpus, suspicion, LONGEST_QUEUE + int(settled.sum()))
        open_items = (one for one in items if not settled[one.start : one.stop].all())
        return [QueueItem(range(one.start, one.stop), one.reason, one.suggested) for one in open_items][:LONGEST_QUEUE]

    return tables.while_trained(view, ("errors", view.corpus.topics), compute)


def errors_tool(view: View) -> None:
    audit = audit_of(view)
    watch(audit.job, audit.suspicion)
    if (suspicion := audit.suspicion()) is None:
        return
    view.results.job.ensure()
    if items := error_items(view, suspicion):
        show_queue(view, "queue", f"{view.training.id}", items, hit="wrong", buttons=EXPORT_BUTTON)
    else:
        st.success("No label looks wrong. A blind sample, under More, can tell how many are.", icon=":material/check:")


def mixed_tool(view: View) -> None:
    results = view.results
    watch(results.job, results.predictions)
    if (predictions := results.predictions()) is None:
        return
    if not (items := mixed_items(view, predictions)):
        why = "No sentence looks mixed." if results.sequential else "This model gives each sentence one topic."
        st.info(why, icon=":material/info:")
        return

    def add_readings(document: int, sentences: range, rows: list[reader.Data]) -> None:
        if readings := decoded(document):
            for at, row in zip(sentences, rows, strict=True):
                row["readings"] = [reader.reading_data(readings[at - view.corpus.starts[document]])]

    @cache
    def decoded(document: int) -> list[SentenceReading] | None:
        model = results.model_without(document)
        return read_document(model, view.corpus.texts_of(document), ALPHAS[:1], "posterior") if model else None

    st.caption("**+** accepts a change, **−** rejects it, and **,** and **.** move it by a word.")
    identity = f"{view.training.id}-{view.model}"
    show_queue(view, "mixed", identity, items, hit="mixed", add_readings=add_readings, buttons=EXPORT_BUTTON)


def mixed_items(view: View, predictions: Predictions) -> list[QueueItem]:
    return tables.while_trained(view, ("mixed", view.model), lambda: _mixed_items(view, predictions))


def _mixed_items(view: View, predictions: Predictions) -> list[QueueItem]:
    is_open = (predictions.changes > 0) & ~settled_by(view.ledger, view.training.last_batch)
    is_open[[at for at, extras in view.ledger.source.sentence_extras.items() if extras.get("spans")]] = False
    found = np.flatnonzero(is_open)
    found = found[np.argsort(-predictions.change_percent[found].astype(int), kind="stable")][:LONGEST_QUEUE]
    reason = "The model gives a change of topic inside this sentence a probability of {}%."
    return [QueueItem(range(at, at + 1), reason.format(predictions.change_percent[at])) for at in found.tolist()]
