"""TopicLens JSON Lines: one document a line."""

import json
from collections.abc import Iterator

from topiclens.corpus import Corpus, Record
from topiclens.errors import TopicLensError


def read(text: str, name: str) -> Iterator[Record]:
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            document = json.loads(line)
        except ValueError as error:
            raise TopicLensError(f"{name}, line {number}: this is not valid JSON.") from error
        if not isinstance(document, dict) or not isinstance(document.get("sentences"), list):
            raise TopicLensError(f'{name}, line {number}: a document needs a list called "sentences".')
        for position, sentence in enumerate(document["sentences"], start=1):
            if not isinstance(sentence, dict) or not isinstance(sentence.get("text"), str):
                raise TopicLensError(f'{name}, line {number}: sentence {position} has no "text".')
            if sentence.get("label") is not None:
                sentence["label"] = str(sentence["label"])
        yield {"id": str(number), **document}


def write(corpus: Corpus) -> bytes:
    return "".join(json.dumps(document, ensure_ascii=False) + "\n" for document in corpus.documents()).encode()
