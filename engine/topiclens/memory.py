"""Making many objects at once, and giving their memory back."""

import atexit
import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MANY = 50_000


@contextmanager
def without_collection() -> Iterator[None]:
    """For work that makes many containers and no cycles. Searching them for cycles would take a third of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > _MANY:  # straight to the oldest generation, without a search in each on the way
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()


def skip_last_collection() -> None:
    """Python's last collection walks all of numba, for over half a second. For a command that leaves no file open."""
    atexit.register(gc.freeze)


def release_unused() -> None:
    """Give freed memory back to the system. Large arrays never reuse the holes that many small files have left."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):  # only glibc's hoards it
        libc.malloc_trim(0)
