"""`topiclens check`"""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from topiclens.cli.common import CorpusArgument, progress_bar, warn
from topiclens.cli.encoding import EncoderOption, encode, load_encoder
from topiclens.cli.plain_text import aligned, printable
from topiclens.cli.reading import ReadFlags, reading_of, with_read_flags
from topiclens.errors import TopicLensError

if TYPE_CHECKING:
    from topiclens.analysis.quality.shares import Slice
    from topiclens.analysis.quality.slicing import Slicing
    from topiclens.formats import ParsedFile

TOO_MANY_SUSPECTS = 3
"""The exit code."""

_TOPIC = "topic"
_ROWS = 10


@with_read_flags
def check(
    source: CorpusArgument,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Compare by a column, annotator, document or topic. Repeatable."),
    ] = None,
    max_suspects: Annotated[
        str | None, typer.Option(metavar="SHARE", help="Exit with code 3 above this share, such as 0.05 or 5%.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON for a program.")] = False,
    encoder: EncoderOption = None,
    *,
    flags: ReadFlags,
) -> None:
    """Say how many labels are likely errors (suspect), and where.

    --json prints sentences, suspect_share with its low and high, and slices, all as fractions. slices has a list for
    each --by column, of value, sentences, suspect_share, low, high, expected_share and stands_out. With several
    topics, kinds counts the likely errors of each kind.
    """
    import numpy as np

    from topiclens.analysis.audit import rank_errors
    from topiclens.analysis.quality.findings import Findings
    from topiclens.project.reviewed import SETTLED

    most = None if max_suspects is None else _share(max_suspects)
    reading = reading_of(source, flags)
    corpus, slicings = reading.corpus, _slicings(reading, by or [])
    encoder = encode(load_encoder(encoder), [corpus], with_clauses=False)
    with progress_bar("Judging labels") as progress:
        suspicion = rank_errors(corpus, progress, encoder=encoder)
    is_settled = np.zeros(len(corpus.texts), bool)
    is_settled[[at for at, extras in corpus.sentence_extras.items() if extras.get("status") in SETTLED]] = True
    findings = Findings(corpus, suspicion, is_settled, is_settled=is_settled)
    total = findings.total
    assert total is not None  # the audit has refused a corpus without labels
    slices = {
        name: [*findings.topics.values()] if one is None else findings.slices(one) for name, one in slicings.items()
    }
    if rare := [repr(corpus.topics[topic]) for topic in findings.too_rare]:
        warn(f"Too rare to judge, and so never suspect: {', '.join(rare)}.")
    kinds = findings.kinds
    data = _data(total, slices) | ({"kinds": kinds} if kinds else {}) | {"encoder": encoder}
    print(json.dumps(data, indent=2) if as_json else _text(total, slices, kinds))
    if most is not None and total.share > most:
        warn(f"{total.share:.2%} of the labels are suspect, which is above {100 * most:g}%.")
        raise typer.Exit(TOO_MANY_SUSPECTS)


def _share(text: str) -> float:
    number = text.strip().replace(",", ".")
    try:
        share = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise TopicLensError(f"--max-suspects takes a share from 0 to 1, such as 0.05 or 5%, and not {text!r}.")
    return share


def _slicings(reading: "ParsedFile", names: list[str]) -> dict[str, "Slicing | None"]:
    """By the names as they were typed. None stands for the topics. A column that has a role is known by both names."""
    from topiclens.analysis.quality.slicing import Slicer, column_named

    slicer, found = Slicer(reading.corpus), dict[str, "Slicing | None"]()
    roles = {**{role: role for role in slicer.columns}, "label": _TOPIC}
    known = {column: roles[role] for role, column in reading.mapping.items() if role in roles}
    known |= {column: column for column in (*slicer.columns, _TOPIC)}
    for name in names:
        column = known[column_named(name, list(known))]
        found[name] = slicing = slicer.by(column) if column in slicer.columns else None
        if slicing and slicing.caveat:
            warn(slicing.caveat)
    return found


def _data(total: "Slice", slices: dict[str, list["Slice"]]) -> dict[str, Any]:
    def figures(one: "Slice") -> dict[str, Any]:
        return {"sentences": one.sentences, "suspect_share": one.share, "low": one.low, "high": one.high}

    def row(one: "Slice") -> dict[str, Any]:
        return {"value": one.value, **figures(one), "expected_share": one.expected, "stands_out": one.stands_out}

    rows = {name: [row(one) for one in own] for name, own in slices.items()}
    return {"sentences": total.sentences, "suspect_share": total.share, "slices": rows} | figures(total)


def _text(total: "Slice", slices: dict[str, list["Slice"]], kinds: dict[str, int]) -> str:
    from topiclens.analysis.intervals import CONFIDENCE
    from topiclens.analysis.quality.shares import clearest

    by_kind = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
    parts = [
        f"{total.suspects:,} of {total.sentences:,} labels are suspect: {total.share:.1%}."
        f"{by_kind and f' By the kind of error: {by_kind}.'}\n"
        "That is a model's opinion, and not an error rate. Only a blind sample can give one."
    ]
    for name, own in slices.items():
        lines = [[printable(name), "labels", "suspect", f"{CONFIDENCE:.0%} interval", ""]]
        for one in clearest(own, _ROWS):
            figures = f"{one.sentences:,}", f"{one.share:.1%}", f"{one.low:.1%} to {one.high:.1%}"
            lines.append([printable(one.value)[:60], *figures, "stands out" * one.stands_out])
        more = f"\nand {len(own) - _ROWS:,} more, which --json lists" * (len(own) > _ROWS)
        parts += [aligned(lines, names=1) + more] * bool(own)
    return "\n\n".join(parts)
