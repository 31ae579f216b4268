"""Sentences as the rows that `web/reader/row.js` draws."""

import json
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Any

import numpy as np

from pages.server.states import Data, annotation_data, sentence_data
from topiclens.analysis.certainty import certainty
from topiclens.analysis.sentence_predictions import SentencePrediction
from topiclens.analysis.sentiment.mentions import Mentions
from topiclens.corpus.tokens import word_offsets
from topiclens.project import Project
from topiclens.project.compare.settling import Offer
from topiclens.project.labels.splits import offered_split, part_for_label
from topiclens.project.predictions.advice import Advice
from topiclens.project.predictions.in_use import Pending
from topiclens.project.visibility import visible_metadata, visible_voters
from topiclens.project.wording import counted, label_name

_METADATA_COLUMNS = 50
_METADATA_CHARACTERS = 200


def row_data(project: Project, sentence: int, origin: str) -> Data:
    return {
        "key": project.keys.key(sentence),
        "document": project.corpus.ids[project.corpus.document_of[sentence]],
        "number": int(sentence - project.corpus.starts[project.corpus.document_of[sentence]]) + 1,
        "words": word_pieces(project.corpus.texts[sentence]),
        **sentence_data(project, origin, sentence),
        **_metadata(project, sentence, origin),
    }


def _metadata(project: Project, sentence: int, origin: str) -> Data:
    """The votes and the other columns as pairs of texts, cut short: every row of a document carries its own."""

    def short(value: Any) -> str:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return text[:_METADATA_CHARACTERS] + "…" * (len(text) > _METADATA_CHARACTERS)

    voters = visible_voters(project, origin, sentence).items()
    votes = [
        (counted(len(names), "vote"), f"{label_name(project.gold, vote)}: {', '.join(names)}") for vote, names in voters
    ]
    found = islice(visible_metadata(project, origin, sentence).items(), _METADATA_COLUMNS)
    pairs = [(short(name), short(value)) for name, value in (*votes, *found)]
    return {"metadata": pairs} if pairs else {}


def word_pieces(text: str) -> list[str]:
    """The text cut before each word, so that the browser needs no offsets."""
    cuts = [0, *(start for start, _ in word_offsets(text)[1:]), len(text)]
    return [text[start:stop] for start, stop in pairwise(cuts)]


def _is_withheld(row: Data) -> bool:
    """Such a row gets no opinion of a model either, which would sway the blind answer."""
    return "isWithheld" in row["state"]


def add_advice(rows: Sequence[Data], sentences: range, advised: Advice | None) -> None:
    if advised is not None:
        for row, at in zip(rows, sentences, strict=True):
            if not _is_withheld(row) and (judged := advised.judged[at]) and (offered := advised.offered[at]):
                row.update(judged=judged.topics, advised=offered.topics)


def add_sides(row: Data, offers: Sequence[Offer | None]) -> None:
    """What other sources say: one for each of the keys in `sides.js`."""
    if any(offers):
        row["sides"] = [
            one and {"name": one.name, "said": annotation_data(one.said), "taken": annotation_data(one.taken)}
            for one in offers
        ]


def add_guesses(rows: Sequence[Data], sentences: range, found: Mentions | Pending | None) -> None:
    """The guessed sentiment of each topic that has none."""
    if isinstance(found, Mentions):
        for at in range(*np.searchsorted(found.sentences, [sentences.start, sentences.stop])):
            if found.is_guess[at]:
                row = rows[found.sentences[at] - sentences.start]
                row.setdefault("guessed", {})[str(found.topics[at])] = int(found.sentiments[at])


def add_readings(rows: Sequence[Data], readings: Sequence[SentencePrediction]) -> None:
    """Give each row one more model's outcomes: a topic, its runs, the split to offer and the part for the label.

    A model that predicts sets adds the set.
    """

    def short(values: list[Any]) -> list[Any]:  # one entry stands for every step
        return values if len(set(values)) > 1 else values[:1]

    for row, reading in zip(rows, readings, strict=True):
        if _is_withheld(row):
            continue
        words, outcomes = len(row["words"]), []
        for at, (topic, runs) in enumerate(reading.outcomes):
            split = offered_split(runs, words) if reading.topics_of(at) else None
            outcomes.append((topic, runs, split, split and part_for_label(split, words), *reading.sets[at : at + 1]))
        said = short(list(map(certainty, reading.change_percent, reading.is_calibrated)))
        steps = {"at": short(reading.outcome_at), "percent": short(reading.change_percent), "said": said}
        row.setdefault("readings", []).append({"outcomes": outcomes, **steps})
