"""What counts as reviewed.

A sentence is *reviewed* once anyone has decided it, even if they were unsure or disagree. It is *settled* once it is
confirmed, changed or set aside. It is *done* in a queue once that queue asks nothing more of this reviewer.
"""

import numpy as np

from topiclens.arrays import Bools, Ints
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.comparison import all_agree
from topiclens.corpus.records import SET_ASIDE, STATUSES
from topiclens.project.origins import ADJUDICATION, ASSIGNED, BLIND, SAMPLES
from topiclens.project.project import Project
from topiclens.store.gold import Gold
from topiclens.store.layers import Entry, State, in_force, resolve
from topiclens.store.ledger import Ledger

REVIEWED = "reviewed"
"""In a filter, it stands for every status that counts as reviewed."""

SETTLED = ("confirmed", "changed", SET_ASIDE)
_REVIEWED = (*SETTLED, "unsure", "conflict")


def reviewed(gold: Gold) -> Bools:
    return gold.has_status(*_REVIEWED)


def settled(gold: Gold) -> Bools:
    return gold.has_status(*SETTLED)


def statuses_by(ledger: Ledger, last_batch: int) -> Ints:
    """The status that each sentence had by then, as an index into `STATUSES`."""
    with ledger.held() as gold:
        statuses = gold.statuses.copy()
        for group, state in _states_by(ledger, last_batch):
            statuses[group] = STATUSES.index(state.status)
    return statuses


def annotations_by(ledger: Ledger, last_batch: int) -> Annotations:
    """What each sentence had by then, under today's merges."""
    with ledger.held() as gold:
        then = ((at, state.annotation) for group, state in _states_by(ledger, last_batch) for at in group)
        return gold.kept.replaced({at: one and one.with_spans(None) for at, one in then})


def _states_by(ledger: Ledger, last_batch: int) -> list[tuple[list[int], State]]:
    """The sentences that have been decided since, in groups, each with its state by then."""
    groups = ledger.alike(ledger.changed_since(last_batch), last_batch)
    return [(group, state_by(ledger, group[0], last_batch)) for group in groups]


def state_by(ledger: Ledger, sentence: int, last_batch: int) -> State:
    return resolve(ledger.imported_state(sentence), entries_by(ledger, sentence, last_batch))


def entries_by(ledger: Ledger, sentence: int, last_batch: int) -> list[Entry]:
    """Those that were in force by then."""
    return in_force([entry for entry in ledger.logged(sentence) if entry.batch.id <= last_batch])


def settled_by(ledger: Ledger, last_batch: int) -> Bools:
    """The sentences that had been settled by then."""
    return has_status(statuses_by(ledger, last_batch), *SETTLED)


def has_status(statuses: Ints, *names: str) -> Bools:
    """A name is one of `STATUSES`, or `REVIEWED`."""
    spelt_out = (one for name in names for one in (_REVIEWED if name == REVIEWED else (name,)))
    return np.isin(statuses, [STATUSES.index(one) for one in spelt_out])


def has_decided(ledger: Ledger, reviewer: str, sentence: int, is_blind: bool = False) -> bool:
    """Whether `reviewer` has decided a sentence, even if a lead has ruled on it since."""
    own = (entry for entry in ledger.entries(sentence) if entry.batch.reviewer == reviewer and not entry.is_remark)
    actions = [one.action for batch, one in own if one.action != "comment" and (batch.origin == BLIND or not is_blind)]
    return bool(actions) and actions[-1] != "clear"


def is_disputed(ledger: Ledger, sentence: int) -> bool:
    """Whether a lead has to settle it: reviewers decided differently, or imported votes differ and it is open."""
    status = ledger.state(sentence).status
    return status == "conflict" or (status not in SETTLED and not all_agree(ledger.votes(sentence).values()))


def disputes(project: Project) -> list[int]:
    """Reviewers' conflicts, then the sentences whose imported votes differ."""
    ledger = project.ledger
    with ledger.held() as gold:
        is_conflict = gold.has_status("conflict")
        voted = (at for at, extras in ledger.source.sentence_extras.items() if extras.get("votes"))
        split = sorted(at for at in voted if not is_conflict[at] and is_disputed(ledger, at))
    return [*np.flatnonzero(is_conflict).tolist(), *split]


def is_done(project: Project, origin: str, sentence: int) -> bool:
    ledger = project.ledger
    state = ledger.state(sentence)
    # One reviewer's word can still get a second opinion. The file's, a lead's or a bulk edit's needs none.
    if state.status == SET_ASIDE and (origin in SAMPLES or all(one.overrules for _, one in state.standing)):
        return True
    if origin in (ASSIGNED, BLIND):  # a second opinion is wanted, whatever others have decided
        return has_decided(ledger, project.reviewer.name, sentence, origin == BLIND)
    if origin == ADJUDICATION:
        return state.status in SETTLED
    return (ledger.answer(sentence, origin) if origin in SAMPLES else state).status in _REVIEWED
