"""The results of `topiclens evaluate` as plain text."""

from typing import Any

from topiclens.analysis.evaluation.published import MEASURES
from topiclens.cli.plain_text import aligned, printable

_Data = dict[str, Any]


def score_tables(table: _Data) -> str:
    results = table["results"]
    parts = [_overall(results), _by_topic(table), _differences(table["differences"]), _ties(results), _cautions(table)]
    return "\n\n".join(filter(None, parts))


def _overall(results: list[_Data]) -> str:
    lines = [["model", "decoder", *MEASURES, "sd over folds", "macro-f1"]]
    for row in results:
        more = f"{100 * row['fold_sd']:.2f}", f"{row['macro_f1']:.2%}"
        lines.append([row["model"], row["decoder"] or "", *(f"{row[measure]:.2%}" for measure in MEASURES), *more])
        if published := row.get("published"):
            lines.append(["  published", "", *(f"{published[measure]:.2%}" for measure in MEASURES), "", ""])
    return aligned(lines, names=2)


def _by_topic(table: _Data) -> str:
    results = table["results"]
    lines = [["accuracy by topic", "sentences", *(row["model"] for row in results)]]
    if any(row["decoder"] for row in results):
        lines.append(["", "", *(row["decoder"] or "" for row in results)])
    for topic, size in table["topic_sentences"].items():
        lines.append([printable(topic), f"{size:,}", *(f"{row['topic_accuracy'][topic]:.1%}" for row in results)])
    return aligned(lines, names=1)


def _differences(differences: list[_Data]) -> str:
    if not differences:
        return ""
    lines = [[f"lead of {_name(differences[0])} over", "points", "95% interval, paired by document"]]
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
    lines = [f"Always guessing the largest topic, {largest}, has an accuracy of {accuracy:.2%}."]
    for row in results:
        if rare := row["rarely_predicted"]:
            lines.append(f"{_name(row)} almost never predicts {rarely_predicted_text(rare)}.")
    return "\n".join(map(printable, lines))


def _name(row: _Data) -> str:
    return f"{row['model']} ({row['decoder']})" if row["decoder"] else str(row["model"])
