"""From bytes to text."""

import gzip
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from topiclens.errors import TopicLensError


def read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
        if content.startswith(b"\x1f\x8b"):
            content = gzip.decompress(content)
    except (OSError, EOFError, zlib.error) as error:
        raise TopicLensError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        if (guess := from_bytes(content).best()) is None:
            raise TopicLensError(f"{path} is not a text file.") from None
        return str(guess)
