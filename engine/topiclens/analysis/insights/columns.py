"""The columns that topics can be compared by, each with its values in the order that people expect."""

import re
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np

from topiclens.analysis.quality.slicing import ANNOTATOR, DOCUMENT, EMPTY, Slicer, Slicing, column_named
from topiclens.arrays import Ints
from topiclens.errors import TopicLensError

_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(?:\d\d){1,2}\b.*")
_WITH_A_YEAR = re.compile(r"(?:19|20)\d\d[-/.]\d\d?\b.*|.{3,30}[ ,/-](?:19|20)\d\d(?:,? \d\d?:.*)?")
_SECONDS = re.compile(r"\d{9,10}(?:\d{3})?")
_OF_TIME = re.compile(r"date|time|created", re.IGNORECASE)
_WHAT_IS_REVIEWED = re.compile(r"product|brand|model|item|asin|hotel|restaurant|business", re.IGNORECASE)
_OWN = ("probability", "change_probability", ANNOTATOR)
_DATED_SHARE = 0.9
_MOST_DAYS = 62
_MOST_PERIODS = 1200


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: list[str]
    of_sentence: Ints
    """Indices into `values`."""
    kind: Literal["names", "numbers", "dates"] = "names"
    """Numbers and dates are in their own order. Dates are periods, with none left out in between."""
    caveat: str = ""

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {value: number for number, value in enumerate(self.values)}

    @property
    def unit(self) -> str:
        """What one value is called."""
        return self.name if self.kind != "dates" else "day" if self.values[0].count("-") == 2 else "month"

    def title(self, value: int) -> str:
        """A bare number says little, so it comes with its column, as in "rating 5"."""
        text = self.values[value]
        return f"{self.name} {text}" if self.kind == "numbers" or text == EMPTY or text.isdecimal() else text


class Columns:
    """Those of one corpus."""

    def __init__(self, slicer: Slicer) -> None:
        self._slicer, self._made = slicer, dict[str, Column]()

    def __getitem__(self, name: str) -> Column:
        """In any letter case. An unknown name raises an error that lists the columns."""
        if (name := column_named(name, self._slicer.columns)) not in self._made:
            self._made[name] = _column(self._slicer.by(name))
        return self._made[name]

    @cached_property
    def offered(self) -> list[str]:
        """Those that have something to compare. What names the thing reviewed is first, and the document is last."""
        names = [name for name in self._slicer.columns if name not in (*_OWN, DOCUMENT)]
        useful = [name for name in names if self[name].kind == "dates" or not self._slicer.by(name).caveat]
        return [*sorted(useful, key=lambda name: not _WHAT_IS_REVIEWED.search(name)), DOCUMENT]

    @property
    def usual(self) -> str | None:
        return next(iter(self.offered[:-1]), None)


def _column(slicing: Slicing) -> Column:
    name, values = slicing.column, slicing.values
    if name == DOCUMENT:
        return Column(name, values, slicing.slices)
    if not np.array_equal(slicing.sentences, np.arange(len(slicing.sentences))):
        raise TopicLensError(f"A sentence can have several values of {name!r}, so its mentions would count twice.")
    filled = [value for value in values if value != EMPTY]
    if _is_ambiguous(filled):
        caveat = f"The dates in {name!r} may have the day or the month first. Write them as 2025-03-31 to get a trend."
        return Column(name, values, slicing.slices, caveat=caveat)
    if periods := _periods(name, filled):
        return _reordered(slicing, *periods, "dates")
    if filled and all(map(_NUMBER.fullmatch, filled)):
        ordered = sorted(filled, key=lambda value: float(value.replace(",", ".")))
        return _reordered(slicing, ordered, {value: value for value in filled}, "numbers")
    return Column(name, values, slicing.slices)


def _reordered(
    slicing: Slicing, ordered: list[str], renamed: dict[str, str], kind: Literal["numbers", "dates"]
) -> Column:
    numbers = {value: number for number, value in enumerate(ordered)}
    moved = np.array([numbers.get(renamed.get(value, EMPTY), len(ordered)) for value in slicing.values])
    values = [*ordered, EMPTY] if moved.max() == len(ordered) else ordered
    return Column(slicing.column, values, moved[slicing.slices], kind)


def _is_day_first(values: list[str]) -> bool | None:
    """None if dates such as 03/04/2025 leave it open."""
    found = [match for value in values if (match := _DAY_AND_MONTH.fullmatch(value))]
    if any(int(match[1]) > 12 or match[2] == "." for match in found):
        return True
    return None if found and all(int(match[3]) <= 12 for match in found) else False


def _is_ambiguous(values: list[str]) -> bool:
    return all(map(_DAY_AND_MONTH.fullmatch, values)) and _is_day_first(values) is None


def _periods(name: str, values: list[str]) -> tuple[list[str], dict[str, str]] | None:
    """If the values are dates: every month from the first to the last, or day if they are close, and that of each."""
    import pandas as pd

    dated = [value for value in values if _WITH_A_YEAR.fullmatch(value) or _DAY_AND_MONTH.fullmatch(value)]
    if values and _OF_TIME.search(name) and all(map(_SECONDS.fullmatch, values)):
        dated, times = values, pd.to_datetime([int(value[:10]) for value in values], unit="s")
    elif dated and len(dated) >= _DATED_SHARE * len(values):
        read = partial(pd.to_datetime, format="mixed", errors="coerce", utc=True)
        is_day_first = np.array([bool(_DAY_AND_MONTH.fullmatch(value)) for value in dated]) & bool(_is_day_first(dated))
        times = read(dated).where(~is_day_first, read(dated, dayfirst=True)) if is_day_first.any() else read(dated)
        times = times.tz_localize(None)
    else:
        return None
    if times.notna().sum() < _DATED_SHARE * len(values):
        return None
    is_daily = (times.max() - times.min()).days <= _MOST_DAYS and (times.dropna().day != 1).any()
    periods = times.to_period("D" if is_daily else "M")
    every = pd.period_range(periods.min(), periods.max())
    every = every if len(every) <= _MOST_PERIODS else periods.dropna().unique().sort_values()
    return list(every.astype(str)), dict(zip(dated, periods.astype(str), strict=True))
