"""How each topic is shown and chosen: its group, colour and key, and the order of lists and charts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count, groupby
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Ints
from topiclens.corpus.groups import group_numbers, split_name, topic_groups
from topiclens.formats.files.sources import natural_order
from topiclens.palette import group_colours
from topiclens.project.labels.topic_keys import KEYS, assign_keys
from topiclens.project.memo import remembered
from topiclens.project.project import Project
from topiclens.store import imports
from topiclens.store.gold import Gold
from topiclens.store.topic_settings import TopicSettings, topic_settings


class TopicStyle(NamedTuple):
    name: str
    group: str
    """Empty if it has none, as is the key."""
    key: str
    colour: str

    @property
    def short_name(self) -> str:
        """For use under its group's name."""
        group, rest = split_name(self.name)
        return rest if group.casefold() == self.group.casefold() else self.name

    @property
    def title(self) -> str:
        """For a list without headings: it names the group too, so that typing the group finds it."""
        is_named = self.group.casefold() in ("", self.name.casefold(), split_name(self.name)[0].casefold())
        return self.name if is_named else f"{self.group} › {self.name}"


def topic_styles(project: Project) -> list[TopicStyle]:
    """By topic number."""
    with project.workspace.database.reading() as db:
        return styles_in(db, project, project.gold)


def styles_in(db: Connection, project: Project, gold: Gold) -> list[TopicStyle]:
    """As a transaction sees them."""
    names = gold.corpus.topics
    settings = topic_settings(db, project.id)[: len(names)]
    settings += [
        TopicSettings(name, None, None, None, None) for name in names[len(settings) :]
    ]  # of a corpus just deleted
    first = next(iter(imports.versions(db, project.id)), project.version)
    ranked = list(range(len(first.topic_numbers)))
    if len(ranked) > len(KEYS):
        ranked = _largest_first(_FirstVersion(project, db, first))
    return _styles(names, settings, ranked)


class _FirstVersion(NamedTuple):
    """Keys go by its sizes, which no decision, merge or newer version changes, so they hold still for reviewers."""

    project: Project
    db: Connection
    version: imports.Version

    @property
    def cache_key(self) -> object:
        return self.project.workspace.database.uid, self.version.id, self.version.content_hash


@remembered
def _largest_first(first: _FirstVersion) -> list[int]:
    project, db, version = first
    corpus = project.ledger.source if version.id == project.version.id else imports.load_version(db, version)
    sizes = np.bincount(corpus.annotations.topics, minlength=len(version.topic_numbers))
    return list(map(int, np.argsort(-sizes, kind="stable")))


@remembered
def _styles(names: Sequence[str], settings: Sequence[TopicSettings], ranked: Sequence[int]) -> list[TopicStyle]:
    first_names = [one.first_name for one in settings]
    first_groups = topic_groups(first_names)
    named = zip(settings, topic_groups(names), first_groups, strict=True)
    groups = [now or first if one.group is None else one.group for one, now, first in named]
    spelling = {group.casefold(): group for group in reversed(groups)}
    groups = [spelling[group.casefold()] for group in groups]
    later = groupby(range(len(ranked), len(names)), lambda topic: settings[topic].first_batch or -topic)
    keys = assign_keys(first_names, [one.key for one in settings], [ranked, *(list(topics) for _, topics in later)])
    order = [*(ranked if any(first_groups[: len(ranked)]) else sorted(ranked)), *range(len(ranked), len(names))]
    coloured = _colours([groups[topic] for topic in order], [first_groups[topic] for topic in order])
    colours = [colour for _, colour in sorted(zip(order, coloured, strict=True))]
    rows = zip(names, groups, keys, colours, settings, strict=True)
    return [TopicStyle(name, group, key, one.colour or colour) for name, group, key, colour, one in rows]


def _colours(groups: Sequence[str], first_groups: Sequence[str]) -> list[str]:
    """The first get the most distinct ones. A group has the colour that its first topic came with, if that is free,
    so that regrouping some topics leaves the other groups' colours."""
    now, first = group_numbers(groups).tolist(), group_numbers(first_groups).tolist()
    numbers: dict[int, int] = {}
    spare = count(len(set(first)))
    for group, number in zip(now, first, strict=True):
        if group not in numbers:
            numbers[group] = next(spare) if number in numbers.values() else number
    return group_colours(numbers[group] for group in now)


def listed_order(styles: Sequence[TopicStyle]) -> list[int]:
    """For pickers: by group, and then by name. Topics without a group come last."""

    def place(topic: int) -> tuple[object, ...]:
        one = styles[topic]
        return not one.group, natural_order(one.group.casefold()), natural_order(one.short_name.casefold())

    return sorted(range(len(styles)), key=place)


def offered_titles(project: Project) -> dict[int, str]:
    """The topics that can be chosen, for a select box."""
    styles = topic_styles(project)
    return {topic: styles[topic].title for topic in listed_order(styles) if project.gold.offered[topic]}


def chart_order(project: Project, topics: Iterable[int], sizes: Ints | None = None) -> list[int]:
    """`topics` with each group's together: as they come or, given each topic's size, with the largest first."""
    groups = group_numbers([one.group for one in topic_styles(project)]).tolist()
    topics, totals = list(topics), Counter[int]()
    for topic in topics:
        totals[groups[topic]] += 0 if sizes is None else int(sizes[topic])
    places = {group: place for place, (group, _) in enumerate(totals.most_common())}
    return sorted(topics, key=lambda topic: (places[groups[topic]], 0 if sizes is None else -sizes[topic]))
