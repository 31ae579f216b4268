"""Looking in earlier versions of a corpus for the sentences whose keys a later version does not know."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from sqlite3 import Connection
from typing import NamedTuple

from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.keys import Key
from topiclens.corpus.matching import NOWHERE, Match
from topiclens.store import imports, version_mapping
from topiclens.store.imports import Version
from topiclens.store.version_mapping import VersionMapping


class Trace(NamedTuple):
    """A sentence in the last version that had it, and where it may be now."""

    key: Key
    corpus: Corpus
    sentence: int
    place: int
    """`NOWHERE` unless it is certain."""
    candidates: list[int]


def traces(
    db: Connection, versions: list[Version], lost: Collection[Key], new: Corpus, has: VersionMapping
) -> Iterator[Trace]:
    """Seek the `lost` keys in `versions`, the latest first, and match their sentences to `new`, which `has` others."""
    left, index, aliases = dict.fromkeys(lost), has.index(new), defaultdict(list)
    for key, at in has.aliases.items():
        aliases[at].append(key)
    for version in reversed(versions):
        if not left:
            return
        old = imports.load_version(db, version)
        keys = version_mapping.load(db, version.id).index(old)
        found = {key: sentence for key in left if (sentence := keys.find(key)) is not None}
        if not found:
            continue
        match = Match(old, new)
        for key, at in found.items():
            del left[key]
            place = match.places[at]
            # Two sentences that stood side by side in one version are never the same sentence.
            free = [
                one
                for one in (match.candidates(at) if place == NOWHERE else [place])
                if all(keys.find(other) in (None, at) for other in (index.key(one), *aliases[one]))
            ]
            if place != NOWHERE and free:
                aliases[place].append(key)
                yield Trace(key, old, at, place, [])
            else:
                yield Trace(key, old, at, NOWHERE, free)


def carried_into(db: Connection, versions: list[Version], corpus: Corpus) -> VersionMapping:
    """What the last of `versions` took over. Format 1 stored none of that, so there it is worked out."""
    has = version_mapping.load(db, versions[-1].id)
    if has.is_stored or len(versions) == 1:
        return has
    index, labels = has.index(corpus), _keys_in_use(db, versions[-1].corpus)
    lost = [key for key in labels if index.find(key) is None]
    aliases = {
        one.key: one.place
        for one in traces(db, versions[:-1], lost, corpus, has)
        # Nobody is here to be told that the file contradicts a decision, so that one waits to be asked about.
        if one.place != NOWHERE
        and (labels[one.key] is None or corpus.labels[one.place] in (one.corpus.labels[one.sentence], labels[one.key]))
    }
    return replace(has, aliases=aliases, added=_appended_predictions(versions, corpus))


def _keys_in_use(db: Connection, corpus_id: int) -> dict[Key, int | None]:
    """Those of assignments and of decisions, with the label last decided."""
    ends = db.execute(
        "SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]'), NULL"
        " FROM assignments JOIN shares ON share = shares.id, json_each(ends) WHERE corpus = ?",
        [corpus_id],
    ).fetchall()
    decided = db.execute(
        "SELECT document, text_hash, occurrence, new_label FROM decisions JOIN batches ON batch = batches.id"
        " WHERE corpus = ? ORDER BY decisions.id",
        [corpus_id],
    )
    return {Key(*key): label for *key, label in (*ends, *decided)}


def _appended_predictions(versions: list[Version], corpus: Corpus) -> list[str]:
    """The documents that Label new text added: the latest versions grew by nothing but predicted sentences."""
    first = len(corpus.ids)
    for version in reversed(versions[:-1]):
        if version.documents >= first or corpus.starts[version.documents] != version.sentences:
            break
        if not all(_is_predicted(corpus, at) for at in range(version.sentences, corpus.starts[first])):
            break
        first = version.documents
    return corpus.ids[first:]


def _is_predicted(corpus: Corpus, at: int) -> bool:
    return bool(corpus.labels[at] == UNLABELLED) and corpus.sentence_extras.get(at, {}).get("status") == "predicted"
