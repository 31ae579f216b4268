"""The workspace: any number of corpora, each with its versions, guidelines and log."""

import json
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, TypeAlias

from topiclens.corpus import Corpus
from topiclens.errors import DeletedError, TopicLensError
from topiclens.files import sample_file
from topiclens.store import imports, originals, sources, switches, version_mapping, version_plan
from topiclens.store.database import Database, workspace_folder
from topiclens.store.imports import Version
from topiclens.store.ledger import Ledger
from topiclens.store.version_plan import VersionPlan

if TYPE_CHECKING:
    from topiclens.formats.options import Original

SAMPLE_NAME = "Sample laptop reviews"

_LEDGERS_IN_MEMORY = 4
_LONGEST_NAME = 120

Guard: TypeAlias = Callable[[Connection], None]
"""Runs first in a write's transaction, and raises if the write must not happen."""


def _anyone(_: Connection) -> None:
    pass


@dataclass(frozen=True)
class StoredCorpus:
    id: int
    name: str
    is_sample: bool
    version: Version
    """The latest."""


class Workspace:
    def __init__(self, folder: Path | None = None, cache: Path | None = None, create: bool = True) -> None:
        """Open the workspace in `folder`, by default in the user's data folder. It is created on first use."""
        self.folder = workspace_folder(folder)
        self.cache = cache or self.folder / "cache"
        self.database = Database(self.folder, create)
        self._ledgers: OrderedDict[int, Ledger] = OrderedDict()
        self._lock = threading.Lock()

    def corpora(self) -> list[StoredCorpus]:
        """Oldest first."""
        with self.database.reading() as db:
            rows = db.execute("SELECT id, name, is_sample FROM corpora ORDER BY id").fetchall()
            return [StoredCorpus(id_, name, bool(sample), imports.versions(db, id_)[-1]) for id_, name, sample in rows]

    def stored(self, corpus_id: int) -> StoredCorpus:
        if (stored := next((one for one in self.corpora() if one.id == corpus_id), None)) is None:
            raise DeletedError("This corpus has been deleted.")
        return stored

    def named(self, name: str) -> StoredCorpus:
        corpora = self.corpora()
        for stored in corpora:
            if stored.name == name.strip() or (name == "sample" and stored.is_sample):
                return stored
        known = f"It has: {', '.join(repr(stored.name) for stored in corpora)}." if corpora else "It is empty."
        raise TopicLensError(f"The workspace {self.folder} has no corpus called {name!r}. {known}")

    def ledger(self, corpus_id: int) -> Ledger:
        """The latest version of a corpus, with its log."""
        with self._lock, self.database.reading() as db:
            # First: the view of the workspace begins with the first query, and must not be older than the ledger.
            if corpus_id in self._ledgers and self._ledgers[corpus_id].is_outdated(db):
                del self._ledgers[corpus_id]
            if not (versions := imports.versions(db, corpus_id)):
                raise DeletedError("This corpus has been deleted.")
            latest = versions[-1]
            if corpus_id not in self._ledgers or self._ledgers[corpus_id].version != latest:
                corpus = imports.load_version(db, latest)
                if not corpus.allows_several and switches.is_on(db, corpus_id, "allows_several_topics"):
                    corpus = corpus.with_several()
                self._ledgers[corpus_id] = Ledger(self.database, latest, corpus, version_mapping.load(db, latest.id))
            self._ledgers.move_to_end(corpus_id)
            if len(self._ledgers) > _LEDGERS_IN_MEMORY:
                self._ledgers.popitem(last=False)
            return self._ledgers[corpus_id]

    def share(self, ledger: Ledger) -> None:
        """For a fresh copy of `ledger`'s workspace: use the corpus that it has in memory, which never changes."""
        self._ledgers[ledger.version.corpus] = Ledger(self.database, ledger.version, ledger.source, ledger.mapping)

    def import_corpus(
        self, corpus: Corpus, name: str, guard: Guard = _anyone, original: "Original | None" = None
    ) -> int:
        """Store `corpus` under `name`, whole or not at all, and return its id.

        If the name is taken, this is a newer version: decisions on unchanged sentences carry over.
        """
        name = _checked(name)
        if stored := next((one for one in self.corpora() if one.name == name), None):
            self.add_version(version_plan.of_file(self.ledger(stored.id), corpus), guard, original)
            return stored.id
        records = imports.records_of(corpus)
        with self.database.writing() as db:
            guard(db)
            if db.execute("SELECT 1 FROM corpora WHERE name = ?", [name]).fetchone():
                raise TopicLensError(f"There is already a corpus called {name!r}. Choose another name.")
            corpus_id = _add_corpus(db, name, is_sample=False)
            _add_first_version(db, corpus_id, corpus, records, original)
        return corpus_id

    def add_version(self, planned: VersionPlan, guard: Guard = _anyone, original: "Original | None" = None) -> None:
        """Store the next version of a corpus, unless it would change nothing. Its file is kept in either case."""
        corpus_id, records = planned.after.corpus, imports.records_of(planned.corpus)
        ledger = self.ledger(corpus_id)
        is_same = planned.after.content_hash == imports.content_hash(records)
        names = ledger.gold().corpus.topics
        with self.database.writing() as db:
            guard(db)
            ledger.require_stored(db)
            if imports.versions(db, corpus_id)[-1] != planned.after:
                raise TopicLensError("Another version of this corpus has come in meanwhile. Try again.")
            version = planned.after.id
            if not is_same or planned.mapping.aliases != ledger.mapping.aliases:
                version = _add_version(db, corpus_id, planned.corpus, records, names)
                version_mapping.save(db, version, planned.mapping)
                sources.follow(db, planned.after, version, planned.corpus, planned.places)
                if planned.is_from_file and not is_same:
                    sources.add_columns(db, corpus_id, version, planned.corpus, names)
                    originals.forget(db, planned.after.id)
                originals.pass_on(db, planned.after.id, version)
            if planned.is_from_file:
                originals.save(db, version, original)

    def import_once(
        self,
        corpus: Corpus,
        name: str,
        is_sample: bool = False,
        guard: Guard = _anyone,
        original: "Original | None" = None,
    ) -> int:
        """The id of the corpus that has or had this content. If there is none, import it under a free name."""
        records = imports.records_of(corpus)
        with self.database.reading() as db:  # resuming must work on a full disk
            guard(db)
            if found := imports.corpus_with(db, corpus, records):
                return found
        with self.database.writing() as db:
            guard(db)
            if found := imports.corpus_with(db, corpus, records):
                return found
            corpus_id = _add_corpus(db, _free(db, name), is_sample)
            _add_first_version(db, corpus_id, corpus, records, original)
            if is_sample:
                guidelines = json.loads(sample_file().with_name("guidelines.json").read_text(encoding="utf-8"))
                db.executemany(
                    "UPDATE topics SET guideline = ? WHERE corpus = ? AND first_name = ?",
                    ((text, corpus_id, topic) for topic, text in guidelines.items()),
                )
        return corpus_id

    def import_sample(self) -> int:
        """The id of the sample. One that an earlier release stored stays the sample, though its labels differ."""
        from topiclens.formats import read_corpus

        if stored := next((one for one in self.corpora() if one.is_sample), None):
            return stored.id
        return self.import_once(read_corpus("sample"), SAMPLE_NAME, is_sample=True)

    def rename(self, corpus_id: int, name: str, guard: Guard = _anyone) -> None:
        name = _checked(name)
        with self.database.writing() as db:
            guard(db)
            if db.execute("SELECT 1 FROM corpora WHERE name = ? AND id != ?", [name, corpus_id]).fetchone():
                raise TopicLensError(f"There is already a corpus called {name!r}.")
            if not db.execute("UPDATE corpora SET name = ? WHERE id = ?", [name, corpus_id]).rowcount:
                raise DeletedError("This corpus has been deleted.")

    def delete(self, corpus_id: int, guard: Guard = _anyone) -> None:
        """Remove a corpus with all its versions and decisions, from the backups of upgrades too."""
        with self.database.writing() as db:
            guard(db)
            db.execute("DELETE FROM corpora WHERE id = ?", [corpus_id])
        with self._lock:
            self._ledgers.pop(corpus_id, None)
        self.database.erase_deleted()

    def guidelines(self, corpus_id: int) -> list[str]:
        """By topic number."""
        with self.database.reading() as db:
            rows = db.execute("SELECT guideline FROM topics WHERE corpus = ? ORDER BY number", [corpus_id])
            return [text for [text] in rows]


def _add_corpus(db: Connection, name: str, is_sample: bool) -> int:
    corpus_id = db.execute("INSERT INTO corpora (name, is_sample) VALUES (?, ?)", [name, is_sample]).lastrowid
    assert corpus_id
    return corpus_id


def _add_first_version(
    db: Connection, corpus_id: int, corpus: Corpus, records: Sequence[str], original: "Original | None"
) -> None:
    version = _add_version(db, corpus_id, corpus, records, ())
    originals.save(db, version, original)
    sources.add_columns(db, corpus_id, version, corpus)


def _add_version(db: Connection, corpus_id: int, corpus: Corpus, records: Sequence[str], names: Sequence[str]) -> int:
    if corpus.allows_several:
        switches.turn(db, corpus_id, "allows_several_topics", True)
    return imports.add_version(db, corpus_id, corpus, records, names)


def _checked(name: str) -> str:
    if not 0 < len(name.strip()) <= _LONGEST_NAME:
        raise TopicLensError(f"A corpus needs a name of 1 to {_LONGEST_NAME} characters.")
    return name.strip()


def _free(db: Connection, name: str) -> str:
    name = name.strip()[: _LONGEST_NAME - 10] or "Corpus"
    taken = {taken for [taken] in db.execute("SELECT name FROM corpora")}
    candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)
