"""A corpus as one reviewer has it open."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import NamedTuple, Self

from topiclens.corpus import Corpus
from topiclens.corpus.keys import KeyIndex
from topiclens.jobs import cache
from topiclens.project.memo import Once
from topiclens.project.team.roles import Reviewer, Right
from topiclens.store.assignments import blind_sentences
from topiclens.store.gold import Gold
from topiclens.store.imports import Version
from topiclens.store.ledger import Ledger
from topiclens.store.log import Batch
from topiclens.store.sources import StoredSource, listed
from topiclens.store.workspace import StoredCorpus, Workspace


class Imported(NamedTuple):
    """What the file said, under today's merges. Ask it nothing that a decision or a rename can change."""

    ledger: Ledger
    gold: Gold

    @property
    def cache_key(self) -> object:
        version, several = self.ledger.version, self.ledger.source.allows_several
        return self.ledger.database.uid, version.id, version.content_hash, self.gold.merged_into, several


@dataclass(frozen=True, eq=False)
class Project:
    """Cheap to make: open one for each run of a page, request or command."""

    workspace: Workspace
    ledger: Ledger
    """For this package. Pages ask its functions."""
    reviewer: Reviewer
    shows_imported: bool = False
    """Whether the reviewer has chosen to look at the labels as they were imported."""

    @classmethod
    def open(cls, workspace: Workspace, corpus_id: int, reviewer: Reviewer, shows_imported: bool = False) -> Self:
        """The latest version of a corpus."""
        ledger = workspace.ledger(corpus_id)
        ledger.gold()  # catches up with the log
        return cls(workspace, ledger, reviewer, shows_imported)

    @property
    def id(self) -> int:
        return self.version.corpus

    @property
    def version(self) -> Version:
        return self.ledger.version

    @property
    def keys(self) -> KeyIndex:
        return self.ledger.keys

    @Once
    def stored(self) -> StoredCorpus:
        return self.workspace.stored(self.id)

    @Once
    def gold(self) -> Gold:
        """The labels when they were first asked for, so that everything on one page is of one moment."""
        return self.ledger.gold()

    @Once
    def blind_work(self) -> frozenset[int]:
        """The sentences that the reviewer has been given to label blind, answered or not."""
        return blind_sentences(self.ledger, self.reviewer.name)

    @Once
    def sources(self) -> list[StoredSource]:
        """The further sets of labels that were brought, oldest first."""
        with self.workspace.database.reading() as db:
            return listed(db, self.id)

    @property
    def corpus(self) -> Corpus:
        """Under the labels that the reviewer has chosen to see."""
        return self.gold.imported if self.shows_imported else self.gold.corpus

    @contextmanager
    def held(self) -> Iterator[Self]:
        """The project as it is now. No other visitor's question brings in later decisions until the block ends."""
        with self.ledger.held():
            yield replace(self)

    def tokenised(self) -> Corpus:
        """`corpus`, with its words from the cache."""
        return cache.tokenised(self.corpus, cache.corpus_folder(self.workspace, self.version.content_hash))

    def searchable(self, text: str) -> Corpus:
        """`corpus`, ready for a search for `text`. An empty one needs no words, which are slow to load."""
        return self.tokenised() if text else self.corpus

    @property
    def imported(self) -> Imported:
        return Imported(self.ledger, self.gold)

    @property
    def cache_key(self) -> object:
        """Every batch of the log changes it, and so does a source. Blind work makes an answer one reviewer's own."""
        labels = self.workspace.database.uid, self.version.id, self.version.content_hash, self.gold.batch
        own = (self.reviewer.name, self.blind_work) if self.blind_work else None
        return labels, self.ledger.source.allows_several, self.shows_imported, own, self.sources

    def record(
        self,
        compose: Callable[[Gold, Connection], Batch],
        right: Right | None = None,
        idempotency_key: str | None = None,
    ) -> Batch | None:
        """`Ledger.record`, if the reviewer has the `right`."""

        def checked(gold: Gold, db: Connection) -> Batch:
            self.reviewer.check(db, right)
            return compose(gold, db)

        batch = self.ledger.record(checked, idempotency_key)
        self.ledger.gold()
        return batch

    @contextmanager
    def writing(self, right: Right | None = None) -> Iterator[Connection]:
        """A transaction for what the log does not hold, if the reviewer has the `right`."""
        with self.workspace.database.writing() as db:
            self.reviewer.check(db, right)
            self.ledger.require_stored(db)
            yield db
