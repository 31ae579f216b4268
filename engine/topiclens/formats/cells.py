"""Keeping text as text in a spreadsheet, which would run a cell that starts with = + - or @ as a formula."""

import re

# Spreadsheets skip white space before a formula. Apostrophes are skipped here so that text which
# already looks protected gains one more, and `restore` can tell the two apart.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")


def protect(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def restore(text: str) -> str:
    """Undo `protect`: `restore(protect(text)) == text` for any text."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
