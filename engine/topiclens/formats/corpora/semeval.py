"""SemEval's aspect XML: loose sentences with aspect categories (2014), or reviews with opinions (2015 and 2016)."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from topiclens.corpus import Record
from topiclens.corpus.said import as_keys, joined
from topiclens.errors import TopicLensError
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import ROWS, Draft, as_name, shown, tidy
from topiclens.formats.sentiments import sentiment_of
from topiclens.formats.tools.offsets import Mark, resolve

_OPENING = re.compile(r"<sentences\b[^<>]*>(?:\s|<!--.*?-->)*+<sentence\b[^<>]*>\s*<text\b", re.DOTALL)


def matches(text: str) -> bool:
    return bool(_OPENING.search(text[:30_000]))


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        root = _parsed(source)
        if root.find(".//sentence") is None:
            raise TopicLensError(f"{source.name}: this XML has no <sentence>, so it is not SemEval's.")
        if root.find(".//Review/Opinions/Opinion") is not None:
            context.warn("opinions on a whole review give no sentence a label, and were left out.", source.name)
        if root.find(".//aspectTerm") is not None and root.find(".//aspectCategory") is None:
            context.warn("it has aspect terms but no categories, so its sentences are unlabelled.", source.name)
        # Where other sentences have opinions, one without any has no topic. A file with none at all is unlabelled.
        is_annotated = (
            context.options.empty_means != "unlabelled" and root.find(".//sentence//*[@category]") is not None
        )
        numbers = {sentence: number for number, sentence in enumerate(root.iter("sentence"), start=1)}
        # The sentences of 2014 are shuffled, so each is a document.
        for number, element in enumerate(list(root.iter("Review")) or root.iter("sentence"), start=1):
            id_ = element.get("rid") or element.get("id")
            place = f"{source.name}, {element.tag.lower()} {shown(id_) if id_ else number}"
            sentences = [
                sentence | {ROWS: [numbers[one]]}
                for one in element.iter("sentence")
                if (sentence := _sentence(one, is_annotated, place, context))
            ]
            yield Draft(source, place, as_name(id_, "an id", place), sentences)


def _parsed(source: Source) -> Element:
    from defusedxml import DefusedXmlException, ElementTree

    text = source.text.lstrip()
    try:
        root: Element = ElementTree.fromstring(text)
    except DefusedXmlException as error:
        raise TopicLensError(
            f"{source.name}: this XML declares entities, which are never expanded. Write out their text instead."
        ) from error
    except ParseError as error:
        line = error.position[0] + source.text.count("\n", 0, len(source.text) - len(text))
        raise TopicLensError(f"{source.line(line)}: this is not valid XML ({ErrorString(error.code)}).") from error
    return root


def _sentence(element: Element, is_annotated: bool, place: str, context: Context) -> Record | None:
    text = "".join(piece for child in element.findall("text") for piece in child.itertext())
    if not text.strip():
        context.warn("a sentence with no text was left out.", place)
        return None
    opinions = [
        (topic, opinion)
        for opinion in (*element.iter("Opinion"), *element.iter("aspectCategory"))
        if (topic := as_name(opinion.get("category"), "a category", place))
    ]
    pairs = joined((topic, sentiment_of(opinion.get("polarity"), place, context)) for topic, opinion in opinions)
    is_answered = is_annotated and element.get("OutOfScope", "").lower() != "true"
    sentence: Record = {"text": text, **as_keys(pairs if pairs or is_answered else None)}
    if terms := [term for aspect in element.iter("aspectTerm") if (term := aspect.get("term"))]:
        sentence["terms"] = terms
    if spans := sorted({span for topic, opinion in opinions for span in _target(text, topic, opinion, place, context)}):
        sentence["spans"] = [list(span) for span in spans]
    return tidy(sentence)


def _target(text: str, topic: str, opinion: Element, place: str, context: Context) -> list[Any]:
    """The span of the words that an opinion is about, if it names any."""
    if (target := opinion.get("target", "NULL")) in ("NULL", ""):
        return []
    try:
        mark = Mark.of(opinion.get("from"), opinion.get("to"), topic, target, place)
        return resolve(text, [mark], "code-points", place, context)
    except TopicLensError:
        # The label does not rest on the span, so a faulty one need not stop the import.
        context.warn("an opinion's offsets miss its target, so it gives a label but no span.", place)
        return []
