"""How the page and the HTML file name and colour sentiments, and shade a cell."""

from typing import NamedTuple

from topiclens.analysis.insights.mentions import MIXED, NEGATIVE, NEUTRAL, POSITIVE, UNRATED
from topiclens.analysis.insights.selection import FEW
from topiclens.arrays import Ints


class Look(NamedTuple):
    title: str
    sign: str
    colour: str
    """It shows on a light page and on a dark one, and carries white text."""


LOOKS = {
    NEGATIVE: Look("Complaints", "−", "#cf4430"),
    POSITIVE: Look("Praise", "+", "#14836f"),
    MIXED: Look("Mixed", "±", "#a66a00"),
    NEUTRAL: Look("Neutral", "=", "#6f7787"),
    UNRATED: Look("Unrated", "", "#4f6bdf"),
}
"""In the order in which a bar has them."""
ALL = Look("Mentions", "", "#4f6bdf")

_DARKEST = 0.7


def look_of(sentiment: int | None) -> Look:
    return ALL if sentiment is None else LOOKS[sentiment]


def piece_text(sentiment: int, count: int) -> str:
    """The neutral sign is left out, since before a number it would read as a sum."""
    return f"{LOOKS[sentiment].sign * (sentiment != NEUTRAL)}{count:,}"


def full_length(totals: list[int]) -> int:
    """The mentions of a full bar. One that would dwarf all the others is longer than that, and is drawn as cut."""
    second, first = sorted([0, 1, *totals])[-2:]
    return round(1.2 * second) if len(totals) > 3 and second >= FEW and first > 2.5 * second else first


class Cell(NamedTuple):
    text: str
    shade: float
    is_uncertain: bool


def cell_of(counts: Ints, sentiment: int | None, largest: int) -> Cell:
    """Shaded by the share of its mentions that have the sentiment, or else by its size beside the `largest`."""
    total = int(counts.sum())
    if sentiment is None:
        return Cell(f"{total:,}", _DARKEST * total / max(largest, 1), False)
    count = int(counts[sentiment])
    return Cell(f"{count:,}/{total:,}", _DARKEST * count / total if total >= FEW else 0, total < FEW)


def grid_key(sentiment: int | None) -> str:
    if sentiment is None:
        return "Mentions in each cell."
    return (
        f"{LOOKS[sentiment].title} out of all mentions, in a stronger colour where that share is larger. "
        f"A dashed cell has fewer than {FEW} mentions, too few to be sure."
    )
