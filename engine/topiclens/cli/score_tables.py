"""The results of `topiclens evaluate` as plain text."""

from typing import Any

from topiclens.analysis.evaluation.published import MEASURES
from topiclens.cli.plain_text import aligned, printable

_Data = dict[str, Any]

_SET_MEASURES = {
    "micro_f1": "micro-f1",
    "micro_precision": "precision",
    "micro_recall": "recall",
    "macro_f1": "macro-f1",
    "accuracy": "exact set",
    "first_choice": "first choice",
}


def score_tables(table: _Data) -> str:
    results = table["results"]
    overall = _of_sets(results) if _has_sets(table) else _overall(results)
    parts = [overall, _by_topic(table), _differences(table), _ties(results), _cautions(table)]
    return "\n\n".join(filter(None, parts))


def _overall(results: list[_Data]) -> str:
    lines = [["model", "decoder", *MEASURES, "sd over folds", "macro-f1"]]
    for row in results:
        more = f"{100 * row['fold_sd']:.2f}", f"{row['macro_f1']:.2%}"
        lines.append([row["model"], row["decoder"] or "", *(f"{row[measure]:.2%}" for measure in MEASURES), *more])
        if published := row.get("published"):
            lines.append(["  published", "", *(f"{published[measure]:.2%}" for measure in MEASURES), "", ""])
    return aligned(lines, names=2)


def _has_sets(table: _Data) -> bool:
    return "micro_f1" in table["results"][0]


def _of_sets(results: list[_Data]) -> str:
    lines = [["model", "decoder", *_SET_MEASURES.values(), "sd of micro-f1"]]
    for row in results:
        figures = (f"{row[measure]:.2%}" for measure in _SET_MEASURES)
        lines.append([row["model"], row["decoder"] or "", *figures, f"{100 * row['fold_micro_f1_sd']:.2f}"])
    note = "First choice: of the sentences with a topic, those that have the model's likeliest one."
    if single := dict.fromkeys(row["model"] for row in results if not row["predicts_sets"]):
        note += f"\nOnly that is a like-for-like test of a model that always gives one topic: {', '.join(single)}."
    return f"{aligned(lines, names=2)}\n\n{note}"


def _by_topic(table: _Data) -> str:
    results = table["results"]
    lines = [[f"{'f1' if _has_sets(table) else 'accuracy'} by topic", "sentences", *(row["model"] for row in results)]]
    if any(row["decoder"] for row in results):
        lines.append(["", "", *(row["decoder"] or "" for row in results)])
    for topic, size in table["topic_sentences"].items():
        own = (
            row["topic_scores"][topic]["f1"] if _has_sets(table) else row["topic_accuracy"][topic] for row in results
        )
        lines.append([printable(topic), f"{size:,}", *(f"{share:.1%}" for share in own)])
    return aligned(lines, names=1)


def _differences(table: _Data) -> str:
    if not (differences := table["differences"]):
        return ""
    lines = [
        [
            f"lead of {_name(differences[0])} over",
            "points" + " of micro-f1" * _has_sets(table),
            "95% interval, paired by document",
        ]
    ]
    for row in differences:
        difference, low, high = (f"{100 * row[key]:+.2f}" for key in ("difference", "low", "high"))
        lines.append([_name(row["over"]), difference, f"{low} to {high}"])
    return aligned(lines, names=1)


def _ties(results: list[_Data]) -> str:
    return "\n".join(
        f"{row['model']}: {row['ties']:.2%} of the sentences are ties, which go to the largest of the tied topics."
        for row in results
        if "ties" in row
    )


def _cautions(table: _Data) -> str:
    """What accuracy alone would hide."""
    from topiclens.analysis.evaluation.table import rarely_predicted_text

    results, sizes = table["results"], table["topic_sentences"]
    largest, accuracy = max(sizes, key=sizes.get), results[0]["majority_accuracy"]
    has = f"a micro-F1 of {table['majority']['micro_f1']:.2%}" if _has_sets(table) else f"an accuracy of {accuracy:.2%}"
    lines = [f"Always guessing the largest topic, {largest}, has {has}."]
    for row in results:
        if rare := row["rarely_predicted"]:
            lines.append(f"{_name(row)} almost never predicts {rarely_predicted_text(rare)}.")
    return "\n".join(map(printable, lines))


def _name(row: _Data) -> str:
    return f"{row['model']} ({row['decoder']})" if row["decoder"] else str(row["model"])
