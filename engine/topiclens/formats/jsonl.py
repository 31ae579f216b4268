"""TopicLens JSON Lines: one document a line. It alone keeps a sentence's text exactly, space and all."""

from collections.abc import Iterator

from topiclens.corpus import Corpus
from topiclens.corpus.marks import as_written
from topiclens.corpus.records import is_sentiment
from topiclens.corpus.said import pairs_of
from topiclens.errors import TopicLensError
from topiclens.formats.files.json_values import json_lines, objects
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_name, check_sentence
from topiclens.formats.sentiments import sentiment_of
from topiclens.formats.tables.nested import give_roles
from topiclens.formats.tools.offsets import warn_if_shifted
from topiclens.progress import phase, tracked


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        with phase(0, 0.4):
            documents = list(objects(source, context))
        give_roles(source, [(place, document.get("sentences")) for place, document in documents], context)
        for place, document in tracked(documents, len(documents), 0.5, 1):
            sentences = document.pop("sentences", None)
            if not isinstance(sentences, list):
                raise TopicLensError(f'{place}: a document needs a list called "sentences".')
            for number, sentence in enumerate(sentences, start=1):
                where = f"{place}, sentence {number}"
                if not isinstance(sentence, dict) or not isinstance(sentence.get("text"), str):
                    raise TopicLensError(f'{where}: a sentence needs a "text".')
                if "label" not in sentence and any(key.strip().lower() in ("label", "topic") for key in sentence):
                    context.warn('a sentence is unlabelled, since only the key "label" gives a label.', where)
                if isinstance(sentence.get("label"), list) and "labels" not in sentence:
                    sentence["labels"] = sentence.pop("label")
                if spans := check_sentence(sentence, where).get("spans"):
                    warn_if_shifted(sentence["text"], spans, where, context)
                if "sentiment" in sentence and is_sentiment(
                    said := sentence["sentiment"], dict(pairs_of(sentence) or ())
                ):
                    sentence["sentiment"] = {
                        name: sentiment_of(str(word), where, context) for name, word in said.items()
                    }
            yield Draft(source, place, as_name(document.pop("id", None), "an id", place), sentences, document)


def write(corpus: Corpus) -> bytes:
    return json_lines({**one, "sentences": list(map(as_written, one["sentences"]))} for one in corpus.documents())
