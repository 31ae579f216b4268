"""How far slow work is, for whoever waits for it: a command's bar or a page's. With nobody listening, it costs nothing.

Slow code says which share of it each `phase` takes, and passes its long loops through `tracked`. Phases nest.
A listener stops the work by raising, so a phase must not begin after something has been stored.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

_Item = TypeVar("_Item")

_REPORTS_PER_LOOP = 100
_LEAST_DONE, _LEAST_SECONDS = 0.02, 1
"""Any earlier, an estimate would be noise."""


class _Scope(NamedTuple):
    listener: Callable[[float], None]
    start: float = 0
    size: float = 1
    is_phase: bool = False


_scope: ContextVar[_Scope | None] = ContextVar("progress", default=None)


@contextmanager
def _within(scope: _Scope | None) -> Iterator[None]:
    token = _scope.set(scope)
    try:
        yield
    finally:
        _scope.reset(token)


@contextmanager
def reporting(listener: Callable[[float], None] | None) -> Iterator[None]:
    """Tell `listener` the share of this block that is done, from 0 to 1, and never less than before."""
    most = 0.0

    def tell(done: float) -> None:
        nonlocal most
        if listener:
            listener(most := max(most, min(done, 1)))

    with _within(_Scope(tell) if listener else None):
        yield


@contextmanager
def phase(start: float = 0, stop: float = 1) -> Iterator[None]:
    """This block is that stretch of the work around it."""
    if outer := _scope.get():
        inner = _Scope(outer.listener, outer.start + start * outer.size, (stop - start) * outer.size, True)
        inner.listener(inner.start)
    with _within(inner if outer else None):
        yield


def advance(done: float) -> None:
    """This share of the current phase is done. Outside a phase, nobody knows what that is of the whole."""
    if (scope := _scope.get()) and scope.is_phase:
        scope.listener(scope.start + done * scope.size)


def tracked(items: Iterable[_Item], total: int, start: float = 0, stop: float = 1) -> Iterable[_Item]:
    """`items`, of which there are about `total`. Going through them is that stretch of the current phase."""
    if not ((scope := _scope.get()) and scope.is_phase and total):
        return items

    def each() -> Iterator[_Item]:
        every = max(1, total // _REPORTS_PER_LOOP)
        for at, item in enumerate(items):
            if not at % every:
                scope.listener(scope.start + (start + (stop - start) * min(at / total, 1)) * scope.size)
            yield item

    return each()


def time_left(done: float, took: float, since: float = 0) -> str:
    """In words, if `done` of the work `took` so many seconds, and nothing has been heard for `since` more."""
    if done < _LEAST_DONE or took + since < _LEAST_SECONDS:
        return ""
    seconds = took * (1 - done) / done - since
    if seconds < 1:
        return "nearly done" if done >= 0.9 else "taking longer than expected" if seconds < -2 else "about 1 s left"
    if seconds >= 90:
        return f"about {round(seconds / 60)} min left"
    return f"about {round(seconds) if seconds < 15 else 5 * round(seconds / 5)} s left"
