"""One file of a published corpus, downloaded into memory."""

from collections.abc import Callable

_MOST_BYTES = 100_000_000
_TIMEOUT_SECONDS = 30


def download(url: str, progress: Callable[[float], None]) -> bytes:
    """`progress` is told the share downloaded, from 0 to 1. Any failure is an OSError that reads as its cause."""
    import httpx2

    content = bytearray()
    try:
        with httpx2.stream("GET", url, timeout=_TIMEOUT_SECONDS, follow_redirects=True) as response:
            if not response.is_success:
                raise OSError(f"HTTP Error {response.status_code}: {response.reason_phrase}")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > _MOST_BYTES:
                    raise OSError("the server sends far more than the corpus")
                if size := int(response.headers.get("Content-Length", 0)):
                    progress(response.num_bytes_downloaded / size)
    except httpx2.HTTPError as error:
        raise OSError(str(error)) from error
    progress(1.0)
    return bytes(content)
