"""Answers that are slow to work out, kept in memory. All visitors share them, so none may change one.

`@remembered` keeps a function's answer in memory under its arguments, so the function must read nothing else. Plain
values and arrays count by content, and a `Corpus` by identity. These have a `cache_key`, and their answers are worked
out again after the following.

- `Project`: any batch of the log, or a change of its sources.
- `Project.imported`: a merge, a new topic or a newer version.
- `PredictionsInUse`: a retraining, a change of topics or settings, or an undo of what the training saw. Later
  decisions leave it, so a queue holds still.
- `Results`: a change of topics, and each part that the worker finishes.

`tests/project/test_memo.py` compares remembered answers with fresh ones after each kind of change.
"""

import hashlib
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

_KEPT = 96

_Answer = TypeVar("_Answer")
_Arguments = ParamSpec("_Arguments")

_answers: OrderedDict[Hashable, Any] = OrderedDict()
_lock = threading.Lock()


def remembered(function: Callable[_Arguments, _Answer]) -> Callable[_Arguments, _Answer]:
    """`function`, worked out once for each `key_of` its arguments. It must depend on nothing else.

    Use it as a decorator, or at the call: `remembered(find_habits)(corpus, topic)`.
    """
    if getattr(function, "__closure__", None):
        raise TypeError(f"{function.__qualname__} reads variables that are not among its arguments.")

    @wraps(function, updated=())
    def recall(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Answer:
        key = function, key_of(args), key_of(kwargs)
        with _lock:
            if key in _answers:
                _answers.move_to_end(key)
                known: _Answer = _answers[key]
                return known
        answer = function(*args, **kwargs)
        with _lock:
            _answers[key] = answer
            if len(_answers) > _KEPT:
                _answers.popitem(last=False)
        return answer

    return recall


def key_of(value: Any) -> Hashable:
    """What identifies an argument: its `cache_key` if it has one, or else its content."""
    if (own := getattr(value, "cache_key", None)) is not None:
        return type(value).__name__, key_of(own)
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, tuple | list):
        return tuple(map(key_of, value))
    if isinstance(value, dict):
        return key_of(list(value.items()))
    if is_dataclass(value) and type(value).__eq__ is object.__eq__:
        return weakref.ref(value)  # such as a corpus, which never changes, and is too large to keep or to read
    hashable: Hashable = value
    return hashable


class Once(Generic[_Answer]):
    """A `cached_property` without its lock, for what may wait for the ledger or the database.

    In Python 3.11 that lock is one for all instances, so it deadlocks with a thread that holds theirs.
    """

    def __init__(self, compute: Callable[[Any], _Answer]) -> None:
        self._compute = compute

    def __get__(self, instance: object, _: type | None = None) -> _Answer:
        if instance is None:
            raise AttributeError(self._compute.__name__)
        answer: _Answer = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return answer
