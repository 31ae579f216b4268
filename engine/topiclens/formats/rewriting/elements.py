"""Finding the elements of XML in its text, so that everything else keeps its bytes."""

import re

_ATTRIBUTES = r"""((?:[^>/"']++|"[^"]*+"|'[^']*+')*+)"""


def element(name: str) -> re.Pattern[str]:
    """Its groups are the namespace's prefix, the attributes and the content."""
    return re.compile(rf"<((?:\w+:)?){name}(?=[\s/>]){_ATTRIBUTES}(?:/>|>(.*?)</\1{name}\s*>)", re.DOTALL)


def find_attribute(attributes: str, name: str) -> re.Match[str] | None:
    """Its groups are the quotation mark and the value."""
    return re.search(rf"""\s{name}\s*=\s*(["'])(.*?)\1""", attributes, re.DOTALL)


def attribute(attributes: str, name: str) -> str | None:
    return match[2] if (match := find_attribute(attributes, name)) else None
