"""Finding the elements of a workbook's XML in its text, so that everything else keeps its bytes."""

import re


def element(name: str) -> re.Pattern[str]:
    """Its groups are the namespace's prefix, the attributes and the content."""
    return re.compile(rf"<((?:\w+:)?){name}(?=[\s/>])([^>]*?)(?:/>|>(.*?)</\1{name}\s*>)", re.DOTALL)


def attribute(attributes: str, name: str) -> str | None:
    match = re.search(rf"""\s{name}\s*=\s*["']([^"']*)""", attributes)
    return match[1] if match else None
