"""A corpus with its log applied, kept in memory and up to date."""

import threading
from bisect import bisect_right
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from sqlite3 import Connection

import numpy as np

from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotation, Span
from topiclens.corpus.corpus import kept_annotations
from topiclens.corpus.records import SET_ASIDE, STATUSES
from topiclens.corpus.said import annotation_of
from topiclens.errors import DeletedError
from topiclens.memory import without_collection
from topiclens.progress import advance
from topiclens.store import log, sources, switches
from topiclens.store.batches import Batches
from topiclens.store.database import Database
from topiclens.store.gold import Gold, topics_after
from topiclens.store.imports import Version
from topiclens.store.layers import Entry, State, in_force, resolve
from topiclens.store.log import SAMPLE, Batch, Decision
from topiclens.store.log_index import GOLD, LogIndex
from topiclens.store.merges import Merges
from topiclens.store.undo import UndoStacks
from topiclens.store.version_mapping import VersionMapping

_UNMERGED = Merges()


class Ledger:
    """All visitors of one process share a ledger. It catches up with other processes through the log.

    Every label that it gives out has gone through the `merges`, but for those of `source`, the batches and `unmerged`.
    """

    def __init__(self, database: Database, version: Version, corpus: Corpus, mapping: VersionMapping) -> None:
        self.database, self.version, self.mapping = database, version, mapping
        self.source = corpus
        """As imported: its topics are numbered as in the workspace, under the names that the file had."""
        self.source_annotations = kept_annotations(corpus, version.topic_numbers)
        """Those of `source`, also of the sentences that came set aside."""
        self.keys = mapping.index(corpus)
        self.batches = Batches()
        self.index = LogIndex(self.batches, self.keys, mapping.lapsed, len(corpus.texts))
        """Like the columns of `batches`, it is read while the ledger is `held`."""
        self.undone = self.index.undone
        self.merges = _UNMERGED
        self._lock = threading.RLock()
        self._models: set[str] = set()
        self._stacks = UndoStacks(self.batches)
        self._entries: dict[int, Entry] = {}  # by row
        self._imported, self._kept = corpus.annotations, self.source_annotations
        self._statuses = np.zeros(len(corpus.texts), dtype=np.int8)
        self._spanned: set[int] = set()
        for at, extras in corpus.sentence_extras.items():
            if extras.get("spans") is not None:
                self._spanned.add(at)
            if extras.get("status") in STATUSES:
                self._statuses[at] = STATUSES.index(extras["status"])
        self._gold: Gold | None = None

    def gold(self) -> Gold:
        """The labels as they are now."""
        with self.database.reading() as db:
            return self._catch_up(db)

    @contextmanager
    def held(self) -> Iterator[Gold]:
        """The labels as they are now. Until the block ends, every question gets an answer of that same moment."""
        with self._lock:
            yield self.gold()

    def record(self, compose: Callable[[Gold, Connection], Batch], idempotency_key: str | None = None) -> Batch | None:
        """Append the batch that `compose` makes of the labels as they are now, and return it once it is durable.

        Nobody else writes in between. A `idempotency_key` that is already in the log appends nothing.
        """
        with self.database.writing() as db:
            if idempotency_key is not None and log.is_recorded(db, idempotency_key):
                return None
            batch = compose(self._catch_up(db), db)
            log.append(db, self.version.corpus, batch, idempotency_key)
            advance(0.8)  # the last moment at which a bulk edit can be cancelled
        return batch

    def is_outdated(self, db: Connection) -> bool:
        """Whether the log has lost what this ledger applied, as when a backup is restored under a running app.

        It is also outdated once several topics are switched on or off.
        """
        if switches.is_on(db, self.version.corpus, "allows_several_topics") != self.source.allows_several:
            return True
        if (last := self.batches.get(self.batches.last)) is None:
            return False
        row = db.execute("SELECT reviewer, made_at, description FROM batches WHERE id = ?", [last.id]).fetchone()
        return bool(row != (last.reviewer, last.made_at, last.description))

    def imported_state(self, sentence: int) -> State:
        return self._imported_state(sentence, self.merges)

    def source_spans(self, sentence: int) -> tuple[Span, ...] | None:
        """As the file has them, before any merge."""
        spans, number = self.source.sentence_extras.get(sentence, {}).get("spans"), self.version.topic_numbers
        return None if spans is None else tuple((start, end, number[name]) for start, end, name in spans)

    def votes(self, sentence: int) -> dict[str, Annotation]:
        """What each imported annotator said of it, but for those that are marked as models."""
        votes, number = self.source.sentence_extras.get(sentence, {}).get("votes") or {}, self.version.topic_numbers
        said = ((name, self.merges.annotation(annotation_of(vote, number), "")) for name, vote in votes.items())
        return {name: vote for name, vote in said if vote and name not in self._models}

    def logged(self, sentence: int) -> list[Entry]:
        """The decisions on a sentence that are not undone, oldest first, whether they are in force or not."""
        return self._live(GOLD, sentence, self.merges)

    def ever_logged(self, sentence: int) -> list[Entry]:
        """As `logged`, with those that are undone."""
        text, entries = self.source.texts[sentence], self._logged(GOLD, sentence)
        return [Entry(batch, self.merges.decision(decision, text)) for batch, decision in entries]

    def times_logged(self, sentence: int) -> int:
        """How many `ever_logged` would give."""
        with self._lock:
            return sum(1 for _ in self.index.rows(GOLD, sentence))

    def entries(self, sentence: int) -> list[Entry]:
        """The decisions on a sentence that are in force, oldest first."""
        return in_force(self.logged(sentence))

    def state(self, sentence: int) -> State:
        imported, entries = self.imported_state(sentence), self.entries(sentence)
        return resolve(imported, entries) if entries else imported

    def unmerged(self, sentence: int) -> State:
        """The sentence as it would stand if every merge were taken back."""
        entries = in_force(self._live(GOLD, sentence, _UNMERGED))
        return resolve(self._imported_state(sentence, _UNMERGED), entries)

    def answer(self, sentence: int, origin: str = SAMPLE) -> State:
        """What a blind sample says of a sentence. The latest answer counts, whoever gave it."""
        return resolve(State(), self.answers(sentence, origin))

    def answers(self, sentence: int, origin: str = SAMPLE) -> list[Entry]:
        return in_force(self._live(origin, sentence, self.merges))

    def changed_since(self, batch: int, among: Collection[int] | None = None) -> set[int]:
        """The sentences that a later batch has decided, or whose decisions it has undone or redone."""
        with self._lock:
            if among is None:
                return set(np.flatnonzero(self.index.changed_by > batch).tolist())
            numbers = np.fromiter(among, np.int64)
            return set(numbers[self.index.changed_by[numbers] > batch].tolist())

    def spanned(self) -> set[int]:
        """The sentences of whose spans the file or any decision speaks, if only to say that there are none."""
        with self._lock:
            return self._spanned | self.index.spanned

    def alike(self, sentences: Collection[int] | None = None, last_batch: int | None = None) -> list[list[int]]:
        """The `sentences`, or all that are decided, in groups of which any one can answer for the rest.

        They came with the same annotation, and the same people did the same to them in the same places, also by
        `last_batch`. Their texts, votes, comments, times and ids differ, and what a decision replaced or was offered.
        """
        with self._lock:
            return self.index.alike(self.index.latest[GOLD] if sentences is None else sentences, last_batch)

    def topics_changed_since(self, batch: int) -> bool:
        """Whether a later batch has edited the list of topics, or undone or redone such an edit."""
        with self._lock:
            heads, edited = self.batches.heads, self.batches.topic_edits
            switched = heads.targets[bisect_right(heads.ids, batch) :] if edited else []
            return max(edited, default=0) > batch or not edited.keys().isdisjoint(switched)

    def require_stored(self, db: Connection) -> None:
        if not db.execute("SELECT 1 FROM corpora WHERE id = ?", [self.version.corpus]).fetchone():
            raise DeletedError("This corpus has been deleted.")

    def decided(self) -> list[int]:
        """The sentences that any decision names, in order."""
        with self._lock:
            return sorted(self.index.latest[GOLD])

    def answered(self, origin: str = SAMPLE) -> list[int]:
        with self._lock:
            return sorted(self.index.latest[origin])

    def history(self, origin: str | None = None) -> list[Batch]:
        """Every batch, or those of one `origin`, oldest first. The first time, all of a long log takes a while."""
        with self._lock, without_collection():
            heads = zip(self.batches.heads.ids, self.batches.heads.origins, strict=True)
            return [self.batches[one] for one, its_origin in heads if origin in (None, its_origin)]

    def next_undo(self, reviewer: str, origin: str = "") -> Batch | None:
        """What an undo that is asked for in `origin` would switch off."""
        with self._lock:
            return self._stacks.next_undo(reviewer, origin)

    def next_redo(self, reviewer: str, origin: str = "") -> Batch | None:
        with self._lock:
            return self._stacks.next_redo(reviewer, origin)

    def topic_batches(self) -> list[Batch]:
        """Those that changed the list of topics and are not undone, oldest first."""
        with self._lock:
            return [self.batches[one] for one in self.batches.topic_edits if one not in self.undone]

    def _imported_state(self, sentence: int, merges: Merges) -> State:
        text = self.source.texts[sentence]
        annotation = merges.annotation(self.source_annotations[sentence], text)
        if (extras := self.source.sentence_extras.get(sentence)) is None:
            return State(annotation)
        spans = (spans := self.source_spans(sentence)) and merges.spans(spans, text)
        status = extras["status"] if extras.get("status") in STATUSES else "unreviewed"
        if annotation:
            return State(annotation.with_spans(spans), status)
        proposed = merges.annotation(annotation_of(extras, self.version.topic_numbers), text)
        return State(None, status, proposed, loose_spans=spans or ())

    def _logged(self, layer: str, sentence: int) -> list[Entry]:
        """Oldest first, each as it counts."""
        with self._lock:
            return [self._entry(layer, sentence, row) for row in self.index.rows(layer, sentence)][::-1]

    def _entry(self, layer: str, sentence: int, row: int) -> Entry:
        if (entry := self._entries.get(row)) is None:
            batch, decision = self.batches.at_row(row)
            decision = self.mapping.as_it_counts(decision)
            if layer == GOLD and self.source.allows_several:
                decision = self._with_topics_of_spans(sentence, decision)
            entry = self._entries[row] = Entry(batch, decision)
        return entry

    def _live(self, layer: str, sentence: int, merges: Merges) -> list[Entry]:
        with self._lock:
            live = [entry for entry in self._logged(layer, sentence) if entry.batch.id not in self.undone]
        text = self.source.texts[sentence]
        return [Entry(batch, merges.decision(decision, text)) for batch, decision in live] if merges else live

    def _catch_up(self, db: Connection) -> Gold:
        with self._lock:
            rows = db.execute("SELECT first_name FROM topics WHERE corpus = ? ORDER BY number", [self.version.corpus])
            first_names = [name for [name] in rows]
            self.require_stored(db)
            self._models = {one.name for one in sources.listed(db, self.version.corpus) if one.is_model}
            with without_collection():
                touched: list[int] = []
                if self.batches.read_tail(db, self.version.corpus):
                    self._gold, decided = None, self.index.latest[GOLD]
                    touched = [at for at in self.index.follow().tolist() if at in decided]
                    self.index.sort_into_cases(touched, self._beginnings(touched))
                if self._gold is None:
                    self._resolve(touched)
                    self._gold = self._snapshot(first_names)
            return self._gold

    def _beginnings(self, sentences: list[int]) -> list[Hashable]:
        """What `resolve` and the merges read of each as it was imported. A merge of spans reads the text."""
        extras, came = self.source.sentence_extras, self.source_annotations.select(np.array(sentences, int)).listed()
        found: list[Hashable] = list(came)
        for place, at in enumerate(sentences if extras else ()):
            if at in extras and (came[place] is None or "status" in extras[at] or at in self._spanned):
                spans = self.source_spans(at)
                found[place] = came[place], self._imported_state(at, _UNMERGED), spans, spans and at
        return found

    def _resolve(self, touched: Collection[int]) -> None:
        """Bring the labels and statuses up to date: those of the `touched` sentences, or after a merge all."""
        if (merges := Merges.of(self.topic_batches())) != self.merges:
            self._imported, self._kept = map(merges.annotations, (self.source.annotations, self.source_annotations))
            touched = self.index.latest[GOLD].keys()
        self.merges, is_as_imported = merges, self._kept is self.source_annotations
        changed: dict[int, Annotation | None] = {}
        for group in self.alike(touched):
            state = self.state(group[0])
            annotation = state.annotation and state.annotation.with_spans(None)
            if not is_as_imported or annotation != self._kept[group[0]]:
                changed |= dict.fromkeys(group, annotation)
            self._statuses[group] = STATUSES.index(state.status)
        self._kept = self._kept.replaced(changed)

    def _with_topics_of_spans(self, sentence: int, decision: Decision) -> Decision:
        """Where several topics are allowed, a span's topic is in the set, also in a decision from before they were."""
        if (new := decision.new) is None:
            return decision
        spans = new.spans
        if spans is None and self.source_annotations.is_labelled[sentence]:
            spans = self.source_spans(sentence)
        if not spans:
            return decision
        return replace(decision, new=new.with_topics([*new.topics, *(topic for *_, topic in spans)]))

    def _snapshot(self, first_names: list[str]) -> Gold:
        numbers = self.version.topic_numbers.values()
        names, offered = topics_after(self.topic_batches(), first_names, numbers, self._kept, self.merges)
        corpus = self.source.with_annotations(self._kept.only(self._statuses != STATUSES.index(SET_ASIDE)), names)
        imported = self.source.with_annotations(self._imported, names)
        return Gold(corpus, imported, self._kept, self._statuses.copy(), offered, self.batches.last, self.merges)
