"""Access tokens. Only their hashes are stored, so neither the workspace nor a backup lets anyone in."""

import hashlib
import secrets
import unicodedata
from dataclasses import dataclass
from sqlite3 import Connection

from topiclens.errors import TopicLensError
from topiclens.store.database import Database, now
from topiclens.store.restored import IS_MARKED, MARK

LONGEST_NAME = 60


@dataclass(frozen=True)
class Holder:
    """A reviewer who has a token."""

    name: str
    is_lead: bool
    made_at: str
    is_confirmed: bool = True
    """False in a restored backup, where the token does not work until `confirm`."""


def reviewer_name(text: str) -> str:
    """One spelling of a name, so that a reviewer's decisions stay together."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(one) in ("Cc", "Cs") for one in name):
        raise TopicLensError(f"A reviewer needs a name of 1 to {LONGEST_NAME} printable characters.")
    return name


def issue(database: Database, name: str, is_lead: bool = False) -> str:
    """Make a reviewer's token. It takes the place of any that they had."""
    name, token = reviewer_name(name), f"tl_{secrets.token_hex(20)}"
    with database.writing() as db:
        for [other] in db.execute("SELECT reviewer FROM tokens WHERE reviewer != ?", [name]).fetchall():
            if other.casefold() == name.casefold():
                raise TopicLensError(f"{other!r} already has a token. Spell the name the same way, or choose another.")
        db.execute("INSERT OR REPLACE INTO tokens VALUES (?, ?, ?, ?)", [name, is_lead, now(), _hashed(token)])
    return token


def revoke(database: Database, name: str) -> None:
    with database.writing() as db:
        found = db.execute("DELETE FROM tokens WHERE reviewer = ?", [reviewer_name(name)]).rowcount
    if not found:
        known = ", ".join(repr(holder.name) for holder in holders(database)) or "nobody"
        raise TopicLensError(f"{name!r} has no token in {database.path.parent}. Tokens are held by: {known}.")


def holders(database: Database) -> list[Holder]:
    with database.reading() as db:
        rows = db.execute(f"SELECT reviewer, is_lead, made_at, {IS_MARKED} FROM tokens ORDER BY 1 COLLATE NOCASE")
        return [Holder(name, bool(is_lead), made_at, not is_marked) for name, is_lead, made_at, is_marked in rows]


def unconfirmed(database: Database) -> list[Holder]:
    return [holder for holder in holders(database) if not holder.is_confirmed]


def confirm(database: Database) -> None:
    """Let the tokens of a restored backup work again."""
    with database.writing() as db:
        db.execute("UPDATE tokens SET hash = replace(hash, ?, '')", [MARK])


def names_with_tokens(db: Connection) -> set[str]:
    return {name for [name] in db.execute("SELECT reviewer FROM tokens")}


def holder_of(database: Database, token: str) -> Holder | None:
    with database.reading() as db:
        return holder_in(db, token)


def holder_in(db: Connection, token: str) -> Holder | None:
    row = db.execute("SELECT reviewer, is_lead, made_at FROM tokens WHERE hash = ?", [_hashed(token)]).fetchone()
    return Holder(row[0], bool(row[1]), row[2]) if row else None


def _hashed(token: str) -> str:
    """A token is 160 random bits, so it needs neither a salt nor a slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
