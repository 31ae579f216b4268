"""Changes of the address that the browser makes by itself, and tells a route of, with no run of the page."""

import secrets
import threading
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

_MOVABLE = ("cell", "page", "document", "sentence")


@dataclass
class Moves:
    """The browser can change these `parameters`, by the token, for as long as someone holds on to this."""

    parameters: dict[str, str]
    count: int = 0
    """The number of the latest move that has arrived."""
    token: str = field(default_factory=lambda: secrets.token_hex(12))

    def __post_init__(self) -> None:
        _known[self.token] = self


_known: WeakValueDictionary[str, Moves] = WeakValueDictionary()
_taking = threading.Lock()


def take_move(move: dict[str, Any] | None) -> None:
    """As `address.js` sends it. One that a later move, or Back, has overtaken does nothing."""
    with _taking:
        if move and (moves := _known.get(move["token"])) and (count := int(move["count"])) > moves.count:
            for name, value in dict(move["values"]).items():
                if value is None:
                    moves.parameters.pop(name, None)
                elif name in _MOVABLE:
                    moves.parameters[name] = str(value)
            moves.count = count
