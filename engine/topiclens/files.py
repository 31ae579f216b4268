"""Where the app's own files are, and how a file is written whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from topiclens.errors import TopicLensError


def app_folder() -> Path:
    """The folder of `app.py` and `data/`: inside the package when installed, else the clone."""
    package = Path(__file__).parent
    return package / "_app" if (package / "_app").is_dir() else package.parents[1]


def sample_folder() -> Path:
    return app_folder() / "data" / "reviews"


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Open `path` for writing. It appears, or is replaced, only if the block finishes."""
    partial = path.parent / f".{uuid.uuid4().hex}.partial"
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise TopicLensError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if partial.exists():
            partial.unlink()
