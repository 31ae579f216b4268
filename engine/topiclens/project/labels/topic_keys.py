"""The keys that give a sentence a topic."""

import re
from collections.abc import Iterable, Sequence

KEYS = tuple("1234567890bdefghilmoqrstvw")
"""Those that are none of the reader's commands, even with Shift. A test holds them to `web/reader/keys.js`."""


def assign_keys(names: Sequence[str], chosen: Sequence[str | None], arrivals: Iterable[Sequence[int]]) -> list[str]:
    """A key for as many topics as possible, or "": an initial of its name if that is free, else another letter of it.

    Args:
        chosen: The key that someone has set for each topic, or None.
        arrivals: The topics that came together, oldest first. No topic takes a key from one that came before it.
            Where keys run out, the first of an arrival get them.
    """
    keys = [key if key in KEYS else "" for key in chosen]
    free = [key for key in KEYS if key not in keys]
    for arrival in arrivals:
        waiting = [topic for topic in arrival if chosen[topic] != "" and not keys[topic]][: len(free)]
        for wish in (r"^.", r"(?<![a-z])[a-z]", r"[a-z]", None):
            for topic in waiting:
                wished = re.findall(wish, names[topic].lower()) if wish else free
                if not keys[topic] and (key := next((key for key in wished if key in free), "")):
                    keys[topic] = key
                    free.remove(key)
    return keys
