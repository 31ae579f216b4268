"""What a version of a corpus took over from those before it. It is settled at the import, and never changes."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from sqlite3 import Connection

from topiclens.corpus import Corpus
from topiclens.corpus.keys import Key, KeyIndex
from topiclens.corpus.tracing import Trace, traces
from topiclens.store import imports
from topiclens.store.log import Decision


@dataclass(frozen=True, eq=False)
class VersionMapping:
    keys: dict[int, Key] = field(default_factory=dict)
    """As `KeyIndex` takes them, and the aliases too."""
    aliases: dict[Key, int] = field(default_factory=dict)
    lapsed: frozenset[int] = frozenset()
    """The decisions that no longer count, because they kept a label that the file has changed since."""
    added: list[str] = field(default_factory=list)
    """The ids of the documents that came from Label new text, and from no file."""
    items: dict[str, list[tuple[int, int]]] = field(default_factory=dict)
    """The start and stop of each run of sentences that an item of shared work has become."""
    sample: list[int] | None = None
    """The blind sample, unless this version draws its own."""

    def index(self, corpus: Corpus) -> KeyIndex:
        return KeyIndex(corpus, self.keys, self.aliases)

    def trace(
        self, db: Connection, versions: list[imports.Version], lost: Collection[Key], corpus: Corpus
    ) -> list[Trace]:
        """Seek in the earlier `versions` the keys that `corpus`, under this mapping, has `lost`."""
        loaded = ((imports.load_version(db, one), load(db, one.id)) for one in reversed(versions))
        earlier = ((old, mapping.index(old)) for old, mapping in loaded)
        return list(traces(lost, earlier, corpus, self.index(corpus), self.aliases))

    def as_it_counts(self, decision: Decision) -> Decision:
        """Of a lapsed decision only the comment is left."""
        return replace(decision, action="comment") if decision.id in self.lapsed else decision


def save(db: Connection, version: int, mapping: VersionMapping) -> None:
    record = {
        "keys": [(at, *key) for at, key in mapping.keys.items()],
        "aliases": [(at, *key) for key, at in mapping.aliases.items()],
        "lapsed": sorted(mapping.lapsed),
        "added": mapping.added,
        "items": mapping.items,
        "sample": mapping.sample,
    }
    db.execute("UPDATE imports SET mapping = ? WHERE id = ?", [json.dumps(record), version])


def load(db: Connection, version: int) -> VersionMapping:
    if (
        row := db.execute("SELECT mapping FROM imports WHERE id = ? AND mapping NOT NULL", [version]).fetchone()
    ) is None:
        return VersionMapping()
    record = json.loads(row[0])
    return VersionMapping(
        {at: Key(*key) for at, *key in record["keys"]},
        {Key(*key): at for at, *key in record["aliases"]},
        frozenset(record["lapsed"]),
        record["added"],
        record["items"],
        record["sample"],
    )
