"""Where the app's own files are, how its folders are made, and how a file is written whole or not at all."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from topiclens.errors import TopicLensError

_CACHE_MEGABYTES = 2000
_JANITOR = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"
_OPEN_FILES = Path("/proc/self/fd")
_WAITS_FOR_READERS = (0.001, 0.01, 0.05, 0.2, 0.5, 1, 2) if sys.platform == "win32" else ()  # in seconds
IN_USE_SECONDS = 600  # or a corpus whose results exceed the limit would be trained over and over


def most_cache_bytes() -> int:
    """The limit of each cache: a workspace's, and that of sentence vectors."""
    given = os.environ.get("TOPICLENS_CACHE_MB", "").strip() or str(_CACHE_MEGABYTES)
    if not given.isdecimal():
        raise TopicLensError(f"TOPICLENS_CACHE_MB must be a whole number of megabytes, such as 500, not {given!r}.")
    return int(given) * 10**6


def app_folder() -> Path:
    """The folder of `app.py` and `data/`: inside the package when installed, else the clone."""
    package = Path(__file__).parent
    return package / "_app" if (package / "_app").is_dir() else package.parents[1]


def sample_file() -> Path:
    return app_folder() / "data" / "sample.csv"


def make_private_folder(folder: Path) -> None:
    """Make it, and any that are missing above it, for this user alone. One that exists keeps its permissions."""
    for one in [*reversed([above for above in folder.parents if not above.exists()]), folder]:
        one.mkdir(mode=0o700, exist_ok=True)


def despite_readers(change: Callable[[], object]) -> None:
    """Replace or remove a file. Windows refuses that for as long as any process has it open."""
    for seconds in _WAITS_FOR_READERS:
        try:
            change()
        except PermissionError:
            time.sleep(seconds)
        else:
            return
    change()


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Open `path` for writing. It appears, or is replaced, only if the block finishes."""
    with _whole(path) as partial:
        unnamed = _unnamed_file(partial.parent)
        with unnamed or partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if unnamed:  # without a `src_dir_fd`, Python would link the symbolic link itself
                os.link(_OPEN_FILES / str(file.fileno()), partial, src_dir_fd=file.fileno())


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """Where to make a folder. It becomes `path` only if the block finishes."""
    with _whole(path) as partial, watched(partial):
        yield partial


@contextmanager
def watched(folder: Path) -> Iterator[None]:
    """If this process is killed within the block, another one, which only waits for that, removes `folder`."""
    command, quiet = [sys.executable, "-I", "-S", "-c", _JANITOR, str(folder)], subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True) as other:
        try:
            yield
        finally:
            other.kill()


@contextmanager
def _whole(path: Path) -> Iterator[Path]:
    partial = path.absolute().parent / f".{uuid.uuid4().hex}.partial"

    def remove() -> None:
        shutil.rmtree(partial, ignore_errors=True)
        with suppress(OSError):
            partial.unlink()

    with _before_terminating(remove):
        try:
            yield partial
            despite_readers(lambda: partial.replace(path))
        except OSError as error:
            raise TopicLensError(f"Cannot write {path}: {error.strerror or error}.") from error
        finally:
            remove()


@contextmanager
def _before_terminating(clean_up: Callable[[], None]) -> Iterator[None]:
    """By default these signals end Python without running `finally`. A program's own handlers are left alone."""

    def terminate(number: int, _: object) -> None:
        clean_up()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    may_handle = threading.current_thread() is threading.main_thread()
    numbers = [signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)] if may_handle else []
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, terminate)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _unnamed_file(folder: Path) -> BinaryIO | None:
    """A file that vanishes with its process, however that ends. Only Linux has them, and not on every file system."""
    if sys.platform == "linux" and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None
