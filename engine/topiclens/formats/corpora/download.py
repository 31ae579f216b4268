"""One file of a published corpus, downloaded into memory."""

import http.client
import urllib.error
import urllib.request
from collections.abc import Callable

_MOST_BYTES = 100_000_000
_TIMEOUT_SECONDS = 30


def download(url: str, progress: Callable[[float], None]) -> bytes:
    """`progress` is told the share downloaded, from 0 to 1. Any failure is an OSError that reads as its cause."""
    content = bytearray()
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            size = response.length
            while chunk := response.read(1 << 16):
                content += chunk
                if len(content) > _MOST_BYTES:
                    raise OSError("the server sends far more than the corpus")
                if size:
                    progress(len(content) / size)
    except (urllib.error.URLError, http.client.HTTPException) as error:
        raise OSError(str(error.reason if type(error) is urllib.error.URLError else error)) from error
    if size and len(content) < size:
        raise OSError(f"the connection ended after {len(content):,} of {size:,} bytes")
    progress(1.0)
    return bytes(content)
