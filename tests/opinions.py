"""Model-written reviews whose sentences speak of two topics, each with a sentiment."""

import random

from topiclens.corpus import Corpus

NOUNS = {"Display": "screen", "Keyboard": "keyboard", "Sound": "speaker"}
WORDS = {"positive": ["great", "excellent", "zorby"], "negative": ["awful", "terrible", "glumpish"]}
"""The last of each is in no lexicon."""


def opinion_records(documents=40, seed=0):
    rng = random.Random(seed)

    def sentence():
        said = {topic: rng.choice(list(WORDS)) for topic in rng.sample(list(NOUNS), 2)}
        clauses = [f"the {NOUNS[topic]} is {rng.choice(WORDS[one])}" for topic, one in said.items()]
        return {"text": f"{clauses[0]}, and {clauses[1]}.", "labels": list(said), "sentiment": said}

    return [{"id": f"d{number}", "sentences": [sentence() for _ in range(3)]} for number in range(documents)]


def opinions(documents=40, seed=0):
    return Corpus.from_documents(opinion_records(documents, seed))


def with_one_flipped(documents=40):
    """The corpus, in which the second topic of sentence 4 has the wrong sentiment; that topic; and the right one."""
    records = opinion_records(documents)
    sentence = records[1]["sentences"][1]
    topic = sentence["labels"][1]
    right = sentence["sentiment"][topic]
    sentence["sentiment"][topic] = "negative" if right == "positive" else "positive"
    return Corpus.from_documents(records), topic, right


def without_sentiment(records):
    bare = [[{"text": one["text"], "labels": one["labels"]} for one in record["sentences"]] for record in records]
    return Corpus.from_documents(
        {"id": record["id"], "sentences": own} for record, own in zip(records, bare, strict=True)
    )
