"""The audit report: one HTML file with no scripts and nothing to fetch."""

from collections import Counter
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from topiclens.analysis.audit import find_habits
from topiclens.analysis.error_rate import CONFIDENCE
from topiclens.analysis.folds import FOLDS
from topiclens.analysis.metrics import confusion_matrix
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.records import STATUSES
from topiclens.models.registry import DEFAULT_MODEL, MODELS
from topiclens.models.settings import PAPER_ALPHA, Decoder
from topiclens.palette import topic_colour
from topiclens.store.ledger import Gold, Ledger
from topiclens.store.log import SAMPLE
from topiclens.store.sampling import error_rates
from topiclens.store.workspace import StoredCorpus

_PAIRS_SHOWN = 20


def render_report(
    stored: StoredCorpus,
    ledger: Ledger,
    model: str = DEFAULT_MODEL,
    decoder: Decoder = "posterior",
    alpha: float = PAPER_ALPHA,
) -> bytes:
    """The settings are only stated: every figure comes from the labels and the log."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    environment.filters |= {"n": "{:,}".format, "percent": "{:.1%}".format}
    with ledger.held() as gold:
        pairs = _changes_by_pair(gold)
        html = environment.get_template("report.html").render(
            stored=stored,
            imported=ledger.version,
            sentences=len(gold.corpus.texts),
            reviewed=int(gold.reviewed.sum()),
            relabelled=sum(pair["count"] for pair in pairs),
            statuses={status: count for status in STATUSES if (count := int(gold.has_status(status).sum()))},
            topics=_coverage(gold),
            pairs=pairs[:_PAIRS_SHOWN],
            other_pairs=pairs[_PAIRS_SHOWN:],
            habits={"imported": _habits(gold.imported), "current": _habits(gold.corpus)},
            rates=error_rates(ledger),
            confidence=f"{CONFIDENCE:.0%}",
            work=_work(ledger),
            settings={
                "Model": MODELS[model].title,
                "Decoder": decoder,
                "α": f"{alpha:g}",
                "Folds": f"{FOLDS}, by document",
            },
            release=_release(),
        )
    return html.encode()


def _topic(corpus: Corpus, topic: int) -> dict[str, str]:
    if topic == UNLABELLED:
        return {"name": "no label", "colour": "#c5cad3"}
    return {"name": corpus.topics[topic], "colour": topic_colour(topic)}


def _coverage(gold: Gold) -> list[dict[str, Any]]:
    """By imported label, so that a topic's bar shows how much of what was delivered has been looked at."""
    rows = []
    for topic in np.unique(gold.imported.labels).tolist():
        has = gold.imported.labels == topic
        counts = {"sentences": has, "reviewed": has & gold.reviewed, "relabelled": has & (gold.corpus.labels != topic)}
        rows.append({"topic": _topic(gold.corpus, topic), **{name: int(one.sum()) for name, one in counts.items()}})
    return sorted(rows, key=lambda row: -row["sentences"])


def _changes_by_pair(gold: Gold) -> list[dict[str, Any]]:
    counts = confusion_matrix(gold.imported.labels + 1, gold.corpus.labels + 1, len(gold.corpus.topics) + 1)
    np.fill_diagonal(counts, 0)
    pairs: list[dict[str, Any]] = [
        {"old": _topic(gold.corpus, old - 1), "new": _topic(gold.corpus, new - 1), "count": int(counts[old, new])}
        for old, new in np.argwhere(counts).tolist()
    ]
    return sorted(pairs, key=lambda pair: -pair["count"])


def _habits(corpus: Corpus) -> list[str]:
    return [habit.sentence for topic in range(len(corpus.topics)) for habit in find_habits(corpus, topic)]


def _work(ledger: Ledger) -> dict[str, Any]:
    batches = [one for one in ledger.history() if one.decisions and one.id not in ledger.undone]
    by_reviewer: Counter[str] = Counter()
    for batch in batches:
        by_reviewer[batch.reviewer] += len(batch.decisions)
    changes = [
        decision
        for batch in batches
        if batch.origin != SAMPLE
        for decision in batch.decisions
        if decision.action == "label" and decision.new_label != decision.old_label
    ]
    return {
        "reviewers": by_reviewer.most_common(),
        "last": batches[-1].made_at if batches else None,
        "changes": len(changes),
        "as_suggested": sum(one.suggestion_visible and one.suggested == one.new_label for one in changes),
    }


def _release() -> str:
    try:
        return version("topiclens")
    except PackageNotFoundError:
        return "(from a clone)"
