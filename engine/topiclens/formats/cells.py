"""Keep text from running as a formula when a spreadsheet opens a CSV file."""

import re

# Text that already has apostrophes before the sign gets one more, so that `restore` is an exact inverse.
_RISKY = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def protect(text: str) -> str:
    return "'" + text if _RISKY.match(text) else text


def restore(text: str) -> str:
    """Undo `protect`."""
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text
