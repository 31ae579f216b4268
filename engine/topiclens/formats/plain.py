"""Unlabelled text: one file a document, split into sentences."""

from collections.abc import Iterator

from topiclens.corpus.sentences import split_sentences
from topiclens.formats import oversize
from topiclens.formats.files.sources import Source
from topiclens.formats.files.text import unix_text
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, tidy_text


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    if context.options.split is not False:
        oversize.refuse_to_split([source.text for source in sources], sources[0].name)
    for source in sources:
        text = tidy_text(unix_text(source.text))
        pieces = text.split("\n") if context.options.split is False else split_sentences(text)
        unwrapped = (" ".join(filter(None, map(str.strip, piece.split("\n")))) for piece in pieces)
        yield Draft(source, source.name, source.id, [{"text": piece, "label": None} for piece in unwrapped if piece])
