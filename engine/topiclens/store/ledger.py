"""A corpus with its log applied, kept in memory and up to date."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from sqlite3 import Connection

import numpy as np

from topiclens.arrays import Bools, Ints, run_starts
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotation, Annotations, Span
from topiclens.corpus.corpus import kept_annotations
from topiclens.corpus.records import SET_ASIDE, STATUSES
from topiclens.corpus.said import annotation_of
from topiclens.errors import DeletedError
from topiclens.memory import without_collection
from topiclens.progress import advance
from topiclens.store import log, sources, switches
from topiclens.store.database import Database
from topiclens.store.imports import Version
from topiclens.store.layers import Entry, State, in_force, resolve
from topiclens.store.log import BLIND, SAMPLE, SAMPLES, Batch, Decision
from topiclens.store.merges import Merges
from topiclens.store.version_mapping import VersionMapping

_UNMERGED = Merges()


@dataclass(frozen=True, eq=False)
class Gold:
    """The labels at one moment. In both corpora, topics are under their current names, and merges are applied."""

    corpus: Corpus
    """The imported labels with the decisions applied. A sentence that is set aside has no label here."""
    imported: Corpus
    kept: Annotations
    """The annotations of `corpus`, and those that set-aside sentences keep."""
    statuses: Ints
    """For each sentence, an index into `STATUSES`."""
    offered: Bools
    """For each topic, whether reviewers can choose it: it has sentences, or was not merged away."""
    batch: int
    """The last batch that is applied."""
    merges: Merges

    @property
    def merged_into(self) -> Ints:
        """For each topic, the topic that it counts as."""
        return self.merges.labels(np.arange(len(self.corpus.topics)))

    def has_status(self, *statuses: str) -> Bools:
        return np.isin(self.statuses, [STATUSES.index(status) for status in statuses])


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
        self.batches: dict[int, Batch] = {}
        self.undone: set[int] = set()
        self.merges = _UNMERGED
        self._lock = threading.RLock()
        self._last = 0
        self._models: set[str] = set()
        self._entries: defaultdict[int, list[Entry]] = defaultdict(list)
        self._answers = {origin: defaultdict[int, list[Entry]](list) for origin in SAMPLES}
        self._topic_batches: list[Batch] = []
        self._undo_stacks: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._redo_stacks: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._imported, self._kept = corpus.annotations, self.source_annotations
        self._statuses = np.zeros(len(corpus.texts), dtype=np.int8)
        self._changed_by = np.zeros(len(corpus.texts), np.int64)
        self._case_of = ~np.arange(len(corpus.texts))  # until it is decided, each sentence is a case of its own
        self._cases: dict[Hashable, int] = {}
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
        if (last := self.batches.get(self._last)) is None:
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
        return self._live(self._entries, sentence, self.merges)

    def ever_logged(self, sentence: int) -> list[Entry]:
        """As `logged`, with those that are undone."""
        with self._lock:
            text, entries = self.source.texts[sentence], self._entries.get(sentence, ())
            return [Entry(batch, self.merges.decision(decision, text)) for batch, decision in entries]

    def entries(self, sentence: int) -> list[Entry]:
        """The decisions on a sentence that are in force, oldest first."""
        return in_force(self.logged(sentence))

    def state(self, sentence: int) -> State:
        imported, entries = self.imported_state(sentence), self.entries(sentence)
        return resolve(imported, entries) if entries else imported

    def unmerged(self, sentence: int) -> State:
        """The sentence as it would stand if every merge were taken back."""
        entries = in_force(self._live(self._entries, sentence, _UNMERGED))
        return resolve(self._imported_state(sentence, _UNMERGED), entries)

    def answer(self, sentence: int, origin: str = SAMPLE) -> State:
        """What a blind sample says of a sentence. The latest answer counts, whoever gave it."""
        return resolve(State(), self.answers(sentence, origin))

    def answers(self, sentence: int, origin: str = SAMPLE) -> list[Entry]:
        return in_force(self._live(self._answers[origin], sentence, self.merges))

    def changed_since(self, batch: int) -> set[int]:
        """The sentences that a later batch has decided, or whose decisions it has undone or redone."""
        with self._lock:
            return set(np.flatnonzero(self._changed_by > batch).tolist())

    def spanned(self) -> set[int]:
        """The sentences of whose spans the file or any decision speaks, if only to say that there are none."""
        with self._lock:
            return set(self._spanned)

    def alike(self, sentences: Collection[int] | None = None, last_batch: int | None = None) -> list[list[int]]:
        """The `sentences`, or all that are decided, in groups of which any one can answer for the rest.

        They came with the same annotation, and the same people did the same to them in the same places, also by
        `last_batch`. Their texts, votes, comments, times and ids differ, and what a decision replaced or was offered.
        """
        with self._lock:
            numbers = np.fromiter(self._entries if sentences is None else sentences, np.int64)
            cases = self._case_of[numbers]
            if last_batch is not None:
                logs = (self._entries.get(at, ()) for at in numbers.tolist())
                made = [sum(one.id <= last_batch and one.id not in self.undone for one, _ in log) for log in logs]
                cases = cases * (max(made, default=0) + 1) + np.array(made, np.int64)
        order = np.argsort(cases, kind="stable")
        listed = numbers[order].tolist()
        return [listed[start:stop] for start, stop in pairwise(run_starts(cases[order]).tolist())]

    def topics_changed_since(self, batch: int) -> bool:
        """Whether a later batch has edited the list of topics, or undone or redone such an edit."""
        with self._lock:
            later = takewhile(lambda one: one.id > batch, reversed(self.batches.values()))
            return any(self.batches[one.target or one.id].topic_edits for one in later)

    def require_stored(self, db: Connection) -> None:
        if not db.execute("SELECT 1 FROM corpora WHERE id = ?", [self.version.corpus]).fetchone():
            raise DeletedError("This corpus has been deleted.")

    def decided(self) -> list[int]:
        """The sentences that any decision names, in order."""
        with self._lock:
            return sorted(self._entries)

    def answered(self, origin: str = SAMPLE) -> list[int]:
        with self._lock:
            return sorted(self._answers[origin])

    def history(self) -> list[Batch]:
        """Every batch, oldest first."""
        with self._lock:
            return list(self.batches.values())

    def next_undo(self, reviewer: str, origin: str = "") -> Batch | None:
        """What an undo that is asked for in `origin` would switch off."""
        with self._lock:
            return self.batches[stack[-1]] if (stack := self._undo_stacks[_stack(reviewer, origin)]) else None

    def next_redo(self, reviewer: str, origin: str = "") -> Batch | None:
        with self._lock:
            return self.batches[stack[-1]] if (stack := self._redo_stacks[_stack(reviewer, origin)]) else None

    def topic_batches(self) -> list[Batch]:
        """Those that changed the list of topics and are not undone, oldest first."""
        with self._lock:
            return [batch for batch in self._topic_batches if batch.id not in self.undone]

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

    def _live(self, layer: dict[int, list[Entry]], sentence: int, merges: Merges) -> list[Entry]:
        with self._lock:
            live = [entry for entry in layer.get(sentence, ()) if entry.batch.id not in self.undone]
        text = self.source.texts[sentence]
        return [Entry(batch, merges.decision(decision, text)) for batch, decision in live] if merges else live

    def _catch_up(self, db: Connection) -> Gold:
        with self._lock:
            rows = db.execute("SELECT first_name FROM topics WHERE corpus = ? ORDER BY number", [self.version.corpus])
            first_names = [name for [name] in rows]
            self.require_stored(db)
            self._models = {one.name for one in sources.listed(db, self.version.corpus) if one.is_model}
            touched: dict[int, int] = {}
            if log.has_after(db, self.version.corpus, self._last):
                with without_collection():
                    for batch in log.read_after(db, self.version.corpus, self._last):
                        self._apply(batch, touched)
                        self._last, self._gold = batch.id, None
                    self._changed_by[list(touched)] = list(touched.values())
                    self._sort_into_cases([at for at in touched if at in self._entries])
            stale: Collection[int] = touched
            if self._gold is None and (merges := Merges.of(self.topic_batches())) != self.merges:
                self._imported, self._kept = map(merges.annotations, (self.source.annotations, self.source_annotations))
                stale = touched.keys() | self._entries.keys()
            if self._gold is None:
                self.merges = merges
            changed: dict[int, Annotation | None] = {}
            for group in self.alike(stale) if stale else ():
                state = self.state(group[0])
                changed |= dict.fromkeys(group, state.annotation and state.annotation.with_spans(None))
                self._statuses[group] = STATUSES.index(state.status)
            self._kept = self._kept.replaced(changed)
            if self._gold is None:
                self._gold = self._snapshot(first_names)
            return self._gold

    def _sort_into_cases(self, sentences: list[int]) -> None:
        """A case holds all that `resolve` and the merges read of a sentence. A long log has few different ones."""
        extras, cases, undone, numbers = self.source.sentence_extras, self._cases, self.undone, []
        for at, came in zip(sentences, self.source_annotations.select(np.array(sentences, int)).listed(), strict=True):
            case: list[Hashable] = [came]
            if at in extras and (came is None or "status" in extras[at] or at in self._spanned):
                spans = self.source_spans(at)
                case += self._imported_state(at, _UNMERGED), spans, spans and at  # a merge of spans reads the text
            for batch, one in self._entries[at]:
                if batch.id not in undone:
                    case += batch.reviewer, batch.origin, one.action, one.overrules, one.cancels, one.new
                    if one.new and one.new.spans:
                        case.append(at)
            numbers.append(cases.setdefault(tuple(case), len(cases)))
        self._case_of[sentences] = numbers

    def _apply(self, batch: Batch, touched: dict[int, int]) -> None:
        """Take in one batch, and note its id in `touched` for the sentences whose state it may have changed."""
        self.batches[batch.id] = batch
        switched = self.batches[batch.target or batch.id]
        own = _stack(batch.reviewer, switched.origin)
        undo_stack, redo_stack = self._undo_stacks[own], self._redo_stacks[own]
        if batch.kind == "edit":
            undo_stack.append(batch.id)
            redo_stack.clear()
            if batch.topic_edits:
                self._topic_batches.append(batch)
            for decision in map(self.mapping.as_it_counts, batch.decisions):
                if (at := self.keys.find(decision.key)) is not None:
                    touched[at] = batch.id
                    if decision.new and decision.new.spans is not None:
                        self._spanned.add(at)
                    if batch.origin in SAMPLES:
                        self._answers[batch.origin][at].append(Entry(batch, decision))
                    else:
                        counted = self._with_topics_of_spans(at, decision) if self.source.allows_several else decision
                        self._entries[at].append(Entry(batch, counted))
        if batch.target is None:  # an edit, or there was nothing to undo or redo
            return
        if batch.kind == "undo":
            is_shared = switched.topic_edits or switched.reviewer != batch.reviewer  # as another lead's merge is
            for stack in self._undo_stacks.values() if is_shared else [undo_stack]:
                _remove(stack, batch.target)
            redo_stack.append(batch.target)
            self.undone.add(batch.target)
        else:
            _remove(redo_stack, batch.target)
            undo_stack.append(batch.target)
            self.undone.discard(batch.target)
        found = (self.keys.find(decision.key) for decision in switched.decisions)
        touched.update((at, batch.id) for at in found if at is not None)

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
        names = list(first_names)
        offered = np.isin(np.arange(len(names)), list(self.version.topic_numbers.values()))
        for batch in self.topic_batches():
            for edit in batch.topic_edits:
                if edit.into is None:
                    names[edit.topic], offered[edit.topic] = edit.name, edit.offered
        offered |= np.bincount(self._kept.topics, minlength=len(names)) > 0
        offered[list(self.merges.into.values())], offered[list(self.merges.into)] = True, False
        names = _distinct(names)
        corpus = self.source.with_annotations(self._kept.only(self._statuses != STATUSES.index(SET_ASIDE)), names)
        imported = self.source.with_annotations(self._imported, names)
        return Gold(corpus, imported, self._kept, self._statuses.copy(), offered, self._last, self.merges)


def _stack(reviewer: str, origin: str) -> tuple[str, str]:
    """Blind work has an undo of its own, which can neither touch other work nor tell of it."""
    return reviewer, origin if origin == BLIND or origin in SAMPLES else ""


def _remove(stack: list[int], batch: int) -> None:
    if stack and stack[-1] == batch:  # as it nearly always is
        stack.pop()
    elif batch in stack:
        stack.remove(batch)


def _distinct(names: list[str]) -> list[str]:
    """Undoing a rename can bring back a name that another topic has been given since."""
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name += " (2)"
        taken[name] = None
    return list(taken)
