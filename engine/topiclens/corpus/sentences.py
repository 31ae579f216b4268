"""Split running text into sentences."""

import itertools
import re

from syntok import segmenter


def sentence_offsets(text: str) -> list[tuple[int, int]]:
    """The half-open range of each sentence in `text`, without the space around it.

    Nothing but space is left out. A blank line always ends a sentence.
    """
    # syntok's offsets can drift on a CR, so it sees a copy of the same length without any.
    plain = text.replace("\r\n", " \n").replace("\r", "\n")
    starts = {0, *(gap.end() for gap in re.finditer(r"\n\s*\n", plain))}
    starts.update(sentence[0].offset for part in segmenter.analyze(plain) for sentence in part if sentence)
    edges = [*sorted(starts), len(text)]
    pieces = ((start, text[start:stop]) for start, stop in itertools.pairwise(edges))
    return [
        (start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip()))
        for start, piece in pieces
        if piece.strip()
    ]


def split_sentences(text: str) -> list[str]:
    return [text[start:stop] for start, stop in sentence_offsets(text)]
