"""CSV for spreadsheets, in which text must not run as a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

# Text that already has apostrophes before the sign gets one more, so that `restore` is an exact inverse.
_RISKY = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def protect(text: str) -> str:
    return "'" + text if _RISKY.match(text) else text


def restore(text: str) -> str:
    """Undo `protect`."""
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text


def as_text(value: Any) -> str:
    """A value for a cell that cannot hold a list."""
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def protected_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    buffer = io.StringIO()
    # All text is quoted, so a spreadsheet that splits at semicolons cannot start a formula inside it.
    quoting: Any = csv.QUOTE_ALL if re.search(r"[;\t|=+\-@]", "".join(header)) else csv.QUOTE_MINIMAL
    csv.writer(buffer, quoting=quoting).writerow(map(protect, header))
    csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [protect(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return buffer.getvalue().encode("utf-8-sig")
