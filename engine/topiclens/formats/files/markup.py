"""Tell XML and HTML from text that merely has tags in it."""

import re

_PROLOG = re.compile(r"\s*<(?:\?xml|!doctype|html)", re.IGNORECASE)
_INLINE = ("a", "b", "i", "u", "s", "em", "strong", "span")
_FIRST_TAG = re.compile(r"(?:\s|<!--.*?-->)*+<([^\W\d][\w.:-]*)(?:\s[^<>]*?)?(/?)>", re.DOTALL)


def matches(text: str) -> bool:
    """Whether a text has a prolog, or starts and ends with a tag and closes the first, unless that is inline."""
    if _PROLOG.match(text):
        return True
    tag = _FIRST_TAG.match(text)
    return bool(
        tag and tag[1].lower() not in _INLINE and text.rstrip().endswith(">") and (tag[2] or f"</{tag[1]}>" in text)
    )
