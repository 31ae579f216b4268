"""The corpus: documents, sentences, gold labels and words, as flat arrays with offsets."""

from topiclens.corpus.corpus import UNLABELLED, Corpus, Record

__all__ = ["UNLABELLED", "Corpus", "Record"]
