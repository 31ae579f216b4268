"""Who may do what. Everyone may read, label, comment, add a topic, undo, retrain and export."""

from dataclasses import dataclass, field, replace
from enum import Enum
from sqlite3 import Connection
from typing import Literal, TypeAlias

from topiclens.errors import NotSignedInError, TopicLensError
from topiclens.store import tokens
from topiclens.store.database import Database
from topiclens.store.tokens import LONGEST_NAME, reviewer_name

__all__ = ["LONGEST_NAME", "reviewer_name"]

Role: TypeAlias = Literal["owner", "lead", "reviewer", "visitor"]
"""An owner sits at the server's machine. Leads and reviewers sign in. A visitor has a scratch copy in the demo."""


class Right(Enum):
    """Each value completes "Only a lead can …"."""

    OVERRULE = "relabel over, or revert, other reviewers' decisions"
    EDIT_TOPICS = "rename and merge topics"
    SHARE_OUT = "share out work"
    ADJUDICATE = "adjudicate"
    MANAGE_CORPORA = "import, rename and delete corpora"
    EXPORT_ORIGINAL = "download the imported file, which may hold more than reviewers are shown"
    DIRECT_TRAINING = "stop training, or train with other options"
    SWITCH_ENCODER = "switch the sentence encoder on or off"
    USE_THE_MACHINE = "have the server read a path or fetch an address, and only at its own machine"


_LEADING = {Right.OVERRULE, Right.EDIT_TOPICS, Right.SHARE_OUT, Right.ADJUDICATE}
_RIGHTS: dict[Role, set[Right]] = {
    "owner": set(Right),
    "lead": {*_LEADING, Right.MANAGE_CORPORA, Right.EXPORT_ORIGINAL, Right.DIRECT_TRAINING, Right.SWITCH_ENCODER},
    "reviewer": {Right.DIRECT_TRAINING},
    "visitor": _LEADING,  # visitors share the machine and its trained models
}


@dataclass(frozen=True)
class Reviewer:
    name: str
    role: Role = "reviewer"
    token: str | None = field(default=None, repr=False)
    """Of someone who signed in."""

    def may(self, right: Right) -> bool:
        return right in _RIGHTS[self.role]

    def require(self, right: Right | None) -> None:
        if right and not self.may(right):
            who = "A visitor to the demo cannot" if self.role == "visitor" else "Only a lead can"
            raise TopicLensError(f"{who} {right.value}.")

    def check(self, db: Connection, right: Right | None = None) -> None:
        """`require`, inside a write's transaction, where a token that has just been revoked no longer counts."""
        (self if self.token is None else replace(self, role=_holder(db, self.token).role)).require(right)


OWNER = Reviewer("", "owner")
"""Whoever runs a command. Commands record no decision, so they need no name."""


def signed_in(database: Database, token: str) -> Reviewer:
    with database.reading() as db:
        return _holder(db, token)


def _holder(db: Connection, token: str) -> Reviewer:
    if (holder := tokens.holder_in(db, token)) is None:
        raise NotSignedInError("You are no longer signed in. Reload the page to sign in again.")
    return Reviewer(holder.name, "lead" if holder.is_lead else "reviewer", token)
