"""Sharing out work among reviewers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from topiclens.errors import TopicLensError
from topiclens.project.project import Project
from topiclens.project.reviewed import has_decided
from topiclens.project.team.roles import Right
from topiclens.store import assignments as stored
from topiclens.store.assignments import Assignment, QueueItem, Share
from topiclens.store.tokens import holders, names_with_tokens, reviewer_name
from topiclens.store.workspace import Workspace


def deal(items: int, reviewers: int, overlap: float) -> list[tuple[int, ...]]:
    """Who gets each item. A share `overlap` of them, spread evenly, goes to two reviewers, in pairs that take turns."""
    pairs, loads = list(combinations(range(reviewers), 2)), [0] * reviewers
    doubles = round(items * overlap) if pairs else 0
    is_double = [(at + 1) * doubles // items > at * doubles // items for at in range(items)]
    turns = dict.fromkeys(pairs, 0)
    dealt: list[tuple[int, ...]] = []
    for double in is_double:
        if double:
            pair = min(pairs, key=lambda pair: (loads[pair[0]] + loads[pair[1]], turns[pair]))
            turns[pair] += 1
        dealt.append(pair if double else (loads.index(min(loads)),))
        for reviewer in dealt[-1]:
            loads[reviewer] += 1
    return dealt


def not_given(project: Project, items: Sequence[QueueItem]) -> list[QueueItem]:
    """The items that share no sentence with anyone's assignment."""
    taken = {at for one in assignments(project) for at in one.item.sentences}
    return [item for item in items if taken.isdisjoint(item.sentences)]


def share_out(
    project: Project, title: str, items: Sequence[QueueItem], most: int, reviewers: Sequence[str], overlap: float
) -> int:
    """Deal out the first `most` of the `items` that nobody has been given, and return how many those were."""
    names = list(dict.fromkeys(map(reviewer_name, reviewers)))
    with project.writing(Right.SHARE_OUT) as db:
        if not names or (overlap and len(names) < 2):
            raise TopicLensError("Choose at least two reviewers for an overlap." if names else "Choose a reviewer.")
        if project.reviewer.token and (shut_out := set(names) - names_with_tokens(db)):
            raise TopicLensError(f"{min(shut_out)} cannot sign in, and so cannot be given work.")
        if not (free := not_given(project, items)[:most]):
            raise TopicLensError("There is nothing here that is not shared out already.")
        dealt = [[names[one] for one in chosen] for chosen in deal(len(free), len(names), overlap)]
        stored.add_share(db, project.ledger, title, project.reviewer.name, zip(free, dealt, strict=True))
    return len(free)


def withdraw(project: Project, share: int) -> None:
    """Take back a share. Its decisions stay."""
    with project.writing(Right.SHARE_OUT) as db:
        stored.remove_share(db, project.id, share)


def shares(project: Project) -> list[Share]:
    return stored.shares(project.ledger)


def assignments(project: Project) -> list[Assignment]:
    return stored.assignments(project.ledger)


class Progress(NamedTuple):
    """In sentences."""

    reviewer: str
    assigned: int
    done: int
    decided: int
    """Assigned or not."""
    last_active: str | None


def progress(project: Project) -> list[Progress]:
    ledger = project.ledger
    assigned, done, decided = Counter[str](), Counter[str](), Counter[str]()
    with ledger.held():
        given = defaultdict[tuple[str, bool], Counter[int]](Counter)
        for one in assignments(project):
            given[one.reviewer, one.is_blind].update(one.item.sentences)
        touched = set(ledger.decided())
        for (name, is_blind), times in given.items():
            assigned[name] += times.total()
            for group in ledger.alike(touched.intersection(times)):
                done[name] += has_decided(ledger, name, group[0], is_blind) * sum(map(times.__getitem__, group))
        for group in ledger.alike():
            for name in {entry.batch.reviewer for entry in ledger.entries(group[0])}:
                decided[name] += has_decided(ledger, name, group[0]) * len(group)
        last = dict(zip(ledger.batches.heads.reviewers, ledger.batches.heads.times, strict=True))
    everyone = sorted({*assigned, *last}, key=str.casefold)
    return [Progress(name, assigned[name], done[name], decided[name], last.get(name)) for name in everyone]


def known_reviewers(project: Project) -> list[str]:
    """Who can be given work. Where people sign in, that is whoever still has a token."""
    database = project.workspace.database
    names = [holder.name for holder in holders(database)] or stored.reviewers(database)
    return sorted({project.reviewer.name, *names}, key=str.casefold)


def has_a_team(workspace: Workspace) -> bool:
    """Whether the workspace holds the work of more than one person."""
    return stored.has_several_people(workspace.database)
