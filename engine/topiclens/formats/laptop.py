"""The laptop corpus's layout: one file a review, and on each line a topic id and a sentence."""

from collections.abc import Iterator
from pathlib import Path

from topiclens.corpus import Record
from topiclens.errors import TopicLensError
from topiclens.formats.text import read_text

TOPIC_NAMES = {
    "6": "Build/Case",
    "8": "Display",
    "9": "Sound",
    "10": "Keyboard",
    "11": "Touchpad",
    "12": "Noise",
    "13": "Temperature",
    "14": "Performance/HW",
    "15": "Power/Battery",
    "17": "Ports/Specs",
    "18": "Introduction",
    "19": "Boilerplate",
    "21": "ReviewInfo",
    "23": "Software",
    "24": "Summary/Verdict",
    "26": "Warranty",
    "29": "Webcam",
}


def read_folder(folder: Path) -> Iterator[Record]:
    for path in sorted(folder.rglob("[!.]*")):
        if path.is_file():
            yield {"id": path.stem, "sentences": list(_sentences(read_text(path), path.name))}


def _sentences(text: str, name: str) -> Iterator[Record]:
    for number, line in enumerate(text.split("\n"), start=1):
        if parts := line.split(maxsplit=1):
            if len(parts) < 2 or not parts[0].isdecimal():
                raise TopicLensError(f"{name}, line {number}: expected a topic id and then a sentence.")
            yield {"text": parts[1].strip(), "label": TOPIC_NAMES.get(parts[0], parts[0])}
