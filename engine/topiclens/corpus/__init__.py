"""The corpus: documents, sentences, gold labels and words, as flat arrays with offsets."""

from topiclens.corpus.annotation import UNLABELLED
from topiclens.corpus.corpus import Corpus, Record, require_corpus

__all__ = ["UNLABELLED", "Corpus", "Record", "require_corpus"]
