"""A topic's group, as its name gives it: `BATTERY#QUALITY` is in `BATTERY`, and `Food > Soup` is in `Food`."""

import re
from collections.abc import Sequence

import numpy as np

from topiclens.arrays import Ints

# Not a slash, a dash or a single colon: `Build/Case` is one topic. Nor the marks in `C# tips`, `Bug #12` or `Age > 60`.
_GROUPED = re.compile(r"(?P<group>.+?)(?:(?<=\S)#(?=\S)|\s#\s|\s*(?:::|->|[→›»]|>+(?![\s>]*[=\d$€£]))\s*)(?P<rest>.+)")


def split_name(name: str) -> tuple[str, str]:
    """The group and the rest of the name. The group is empty if the name gives none."""
    found = _GROUPED.fullmatch(name.strip())
    return (found["group"].strip(), found["rest"].strip()) if found else ("", name)


def topic_groups(names: Sequence[str]) -> list[str]:
    """The group of each topic, or "". A topic that is named as a group, like `Food` beside `Food > Soup`, is in it."""
    given = [split_name(name)[0] for name in names]
    spelling = {group.casefold(): group for group in reversed(given) if group}
    return [spelling.get((group or name).casefold(), "") for name, group in zip(names, given, strict=True)]


def group_numbers(groups: Sequence[str]) -> Ints:
    """For each topic, its group's number, in order of first appearance. A topic without one is a group by itself."""
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(group or at, len(numbers)) for at, group in enumerate(groups)], dtype=np.int64)
