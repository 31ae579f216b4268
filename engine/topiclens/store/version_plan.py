"""Working out what a newer version takes over from the current one. Nothing is stored here."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from topiclens.corpus import Corpus, Record
from topiclens.corpus.annotation import Annotation
from topiclens.corpus.keys import Key, KeyIndex, spelt_keys
from topiclens.corpus.marks import prediction_of, with_prediction
from topiclens.corpus.matching import NOWHERE, Match
from topiclens.corpus.said import as_keys, pairs_of, renamed
from topiclens.corpus.tracing import Trace
from topiclens.errors import TopicLensError
from topiclens.store import assignments, imports
from topiclens.store.assignments import Assignment
from topiclens.store.layers import Entry, State, in_force, resolve
from topiclens.store.ledger import Ledger
from topiclens.store.log import SAMPLES
from topiclens.store.version_mapping import VersionMapping


class Contradiction(NamedTuple):
    """A sentence of the newer version, to which the file gives a new label that is not the decided one."""

    sentence: int
    decided: Annotation
    file_wins: bool
    """True if reviewers had only kept the file's old label."""


@dataclass(frozen=True, eq=False)
class VersionPlan:
    after: imports.Version
    corpus: Corpus
    """The file, and then the added documents that are kept."""
    places: list[int]
    """For each sentence of the current version, its number in `corpus`, or `NOWHERE`."""
    mapping: VersionMapping
    unplaced: list[Trace]
    """The sentences in the log that have no certain place, also if an answer has given them one."""
    contradictions: list[Contradiction]
    missing_added: list[str]
    """The documents from Label new text that the file lacks."""
    emptied: list[Assignment]
    is_from_file: bool = False


def of_file(
    ledger: Ledger, file: Corpus, answers: Mapping[Key, int] | None = None, keeps_added: bool = True
) -> VersionPlan:
    """`answers` has the chosen candidate for any of the unplaced sentences."""
    if ledger.source.allows_several and not file.allows_several:
        file = file.with_several()
    source, corpus = ledger.source, file
    places = list(Match(source, file).places)
    missing = [
        document
        for document in map(ledger.keys.document_numbers.__getitem__, ledger.mapping.added)
        if 2 * sum(places[at] != NOWHERE for at in source.sentences_of(document)) <= len(source.sentences_of(document))
    ]
    if missing and keeps_added:
        corpus = _appended(file.documents(), file.ids, source.select(missing).documents(), file.topics)
        for place, at in enumerate(chain.from_iterable(map(source.sentences_of, missing)), start=len(file.texts)):
            places[at] = place
    corpus = _with_predictions(ledger, corpus, places)
    found = _version_plan(ledger, corpus, places, corpus.ids[len(file.ids) :], answers or {})
    return replace(found, missing_added=[source.ids[document] for document in missing], is_from_file=True)


def of_same(ledger: Ledger, more: Iterable[Record] = (), answers: Mapping[Key, int] | None = None) -> VersionPlan:
    """The current version again, with `more` documents that count as added."""
    source = ledger.source
    corpus = _appended(source.documents(), source.ids, more, list(ledger.version.topic_numbers))
    added = [*ledger.mapping.added, *corpus.ids[len(source.ids) :]]
    return _version_plan(ledger, corpus, list(range(len(source.texts))), added, answers or {})


def of_revised(ledger: Ledger, documents: Iterable[Record]) -> VersionPlan:
    """The current version's sentences again, with other keys beside their texts."""
    corpus = Corpus.from_documents(documents, list(ledger.version.topic_numbers))
    return _version_plan(ledger, corpus, list(range(len(corpus.texts))), list(ledger.mapping.added), {})


def _with_predictions(ledger: Ledger, corpus: Corpus, places: list[int]) -> Corpus:
    """`corpus` with the stored predictions of those sentences to which it gives no label or prediction itself."""
    source = ledger.source
    stored = {at: found for at, extras in source.sentence_extras.items() if (found := prediction_of(extras))}
    if not stored:
        return corpus
    numbers = _topic_numbers(ledger)
    spellings = {numbers[name]: name for name in corpus.topics if name in numbers}
    spelt = {name: spellings.get(number, name) for name, number in ledger.version.topic_numbers.items()}
    earlier = {place: at for at, place in enumerate(places)}
    # Which of several equal sentences is which does not matter enough to ask.
    unplaced = {source.texts[at]: at for at in stored if places[at] == NOWHERE}
    extras, is_changed = dict(corpus.sentence_extras), False
    for place, is_labelled in enumerate(corpus.annotations.is_labelled.tolist()):
        own, at = extras.get(place, {}), earlier.get(place, unplaced.get(corpus.texts[place], NOWHERE))
        is_open = own.get("status", "unreviewed") in ("unreviewed", "predicted")
        if at in stored and not is_labelled and is_open and not (own.get("label") or own.get("spans")):
            prediction: Record = stored[at] | as_keys(renamed(pairs_of(stored[at]), spelt))
            if (spans := prediction.pop("spans", None)) and source.texts[at] == corpus.texts[place]:
                prediction["spans"] = [[start, end, spelt[topic]] for start, end, topic in spans]
            extras[place], is_changed = with_prediction(own, prediction), True
    if not is_changed:
        return corpus
    return Corpus.from_documents(replace(corpus, sentence_extras=extras).documents(), corpus.topics)


def _topic_numbers(ledger: Ledger) -> dict[str, int]:
    """The topic that each name in a newer file would mean."""
    current = {name: number for number, name in enumerate(ledger.gold().corpus.topics)}
    with ledger.database.reading() as db:
        return imports.imported_names(db, ledger.version.corpus) | current


def _appended(documents: Iterable[Record], ids: list[str], more: Iterable[Record], topics: Sequence[str]) -> Corpus:
    """An id in `more` that is taken gets a number."""
    taken, added = set(ids), list(more)
    for document in added:
        names = (document["id"] if number == 1 else f"{document['id']} ({number})" for number in count(1))
        document["id"] = next(name for name in names if name not in taken)
        taken.add(document["id"])
    return Corpus.from_documents(chain(documents, added), topics)


def _version_plan(
    ledger: Ledger, corpus: Corpus, places: list[int], added: list[str], answers: Mapping[Key, int]
) -> VersionPlan:
    with ledger.held():
        entries = [Entry(batch, decision) for batch in ledger.history() for decision in batch.decisions]
    aliases = {key: places[at] for key, at in ledger.mapping.aliases.items() if places[at] != NOWHERE}
    mapping = VersionMapping(_keys(ledger, corpus, places), aliases, added=added)
    index = mapping.index(corpus)
    lost = [key for key in dict.fromkeys(decision.key for _, decision in entries) if index.find(key) is None]
    with ledger.database.reading() as db:
        versions = [one for one in imports.versions(db, ledger.version.corpus) if one.id <= ledger.version.id]
        traced = mapping.trace(db, versions, lost, corpus)
    unplaced = [one for one in traced if one.place == NOWHERE]
    certain = {one.key: one.place for one in traced if one.place != NOWHERE}
    mapping = replace(mapping, aliases=aliases | certain | _answered(unplaced, answers))
    index = mapping.index(corpus)
    for key in answers:
        if (at := ledger.keys.find(key)) is not None and (place := index.find(key)) is not None:
            places[at] = place
    lapsed, contradictions = _contradictions(ledger, corpus, index, entries)
    items, emptied = assignments.moved(ledger, corpus, places)
    mapping = replace(mapping, lapsed=lapsed, items=items)
    return VersionPlan(ledger.version, corpus, places, mapping, unplaced, contradictions, [], emptied)


def _keys(ledger: Ledger, corpus: Corpus, places: list[int]) -> dict[int, Key]:
    """A sentence keeps its key. A new one gets a key that no earlier version can have given to another."""
    keys, inherited = {}, dict(zip(places, spelt_keys(ledger.source), strict=True))
    inherited |= {places[at]: key for at, key in ledger.mapping.keys.items()}
    for at, key in enumerate(spelt_keys(corpus)):
        own = inherited.get(at) or key._replace(text_hash=f"{key.text_hash}+{ledger.version.id}")
        if own != key:
            keys[at] = own
    return keys


def _answered(unplaced: list[Trace], answers: Mapping[Key, int]) -> dict[Key, int]:
    chosen = {(id(one.corpus), one.sentence): answers[one.key] for one in unplaced if one.key in answers}
    aliases: dict[Key, int] = {}
    sources: dict[tuple[int, int], int] = {}
    for one in unplaced:  # several keys can name one sentence
        if (place := chosen.get((id(one.corpus), one.sentence))) is None:
            continue
        if place not in one.candidates:
            raise TopicLensError(f"The place chosen for “{one.corpus.texts[one.sentence]}” is not one of its own.")
        if sources.setdefault((id(one.corpus), place), one.sentence) != one.sentence:
            raise TopicLensError(
                f"Two sentences that read “{one.corpus.texts[one.sentence]}” were given one place. Choose it once."
            )
        aliases[one.key] = place
    return aliases


def _contradictions(
    ledger: Ledger, corpus: Corpus, index: KeyIndex, entries: list[Entry]
) -> tuple[frozenset[int], list[Contradiction]]:
    """The decisions that lapse, and the sentences whose new label in the file goes against their decisions."""
    gold, numbers = ledger.gold(), _topic_numbers(ledger)
    unknown = count(len(gold.corpus.topics))
    in_file = np.array([numbers[name] if name in numbers else next(unknown) for name in corpus.topics], np.int64)
    labels = corpus.annotations.renumbered(in_file)

    def counts_as(annotation: Annotation | None) -> Annotation | None:
        """Without spans, and without the order of the topics after the main one."""
        if annotation is None:
            return None
        pairs = Annotation.of((gold.merges(topic), sentiment) for topic, sentiment in annotation.pairs()).pairs()
        return Annotation.of([*pairs[:1], *sorted(pairs[1:])])

    by_sentence = defaultdict(list)
    for entry in entries:
        is_decision = entry.batch.origin not in SAMPLES and entry.decision.action != "comment"
        if is_decision and (at := index.find(entry.decision.key)) is not None:
            by_sentence[at].append(entry)

    lapsed, found = set(ledger.mapping.lapsed), []
    for at, own in sorted(by_sentence.items()):
        label, before = counts_as(labels[at]), {ledger.keys.find(decision.key) for _, decision in own}
        if all(one is not None and counts_as(ledger.source.annotations[one]) == label for one in before):
            continue
        if all(decision.id in lapsed for _, decision in own):  # they count again if the file has gone back
            lapsed.difference_update(decision.id for _, decision in own)
        own = [entry for entry in own if entry.decision.id not in lapsed]
        if label is None:
            continue
        keeps = _keeps(own, counts_as)
        state = resolve(State(), in_force([entry for entry in own if entry.batch.id not in ledger.undone]))
        against = [one for _, one in state.standing if counts_as(one.new) not in (label, None)]
        is_contradicted = bool(against) and len(against) == len(state.standing)
        if file_wins := is_contradicted and all(one.id in keeps for one in against):
            lapsed.update(decision.id for _, decision in own)
        else:  # an undo or a redo could bring back a Keep that does not stand now
            standing = {one.id for _, one in state.standing}
            lapsed.update(
                one.id
                for _, one in own
                if one.id in keeps and one.id not in standing and not one.overrules and counts_as(one.new) != label
            )
        if is_contradicted and (decided := counts_as(against[-1].new)):
            found.append(Contradiction(at, decided, file_wins))
    return frozenset(lapsed), found


def _keeps(entries: list[Entry], counts_as: Callable[[Annotation | None], Annotation | None]) -> set[int]:
    """The decisions on one sentence that left the file's label as it was, and not someone's correction."""
    chosen, keeps = set(), set()
    for _, decision in entries:
        label = counts_as(decision.new)
        if decision.action in ("clear", "aside"):  # another label is no reason to bring a sentence back
            continue
        is_relabelled = decision.action == "label" and counts_as(decision.old) != label
        if is_relabelled or (decision.new and decision.new.spans):
            chosen.add(label)
        elif label not in chosen:
            keeps.add(decision.id)
    return keeps
