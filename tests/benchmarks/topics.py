"""Made-up documents with any number of topics."""

from tests.benchmarks.corpus import one_long_document
from tests.benchmarks.sets import DOCUMENT
from topiclens import Corpus


def with_topics(sentences, topics):
    [whole] = one_long_document(sentences, topics).documents()
    starts = range(0, sentences, DOCUMENT)
    return Corpus.from_documents({"sentences": whole["sentences"][at : at + DOCUMENT]} for at in starts)
