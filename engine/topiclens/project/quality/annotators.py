"""The imported annotators of a stored corpus: who they are, their scorecards, and what to send back to them."""

from typing import Any

import numpy as np

from topiclens.analysis.quality.agreement import Ratings
from topiclens.analysis.quality.annotators import Annotators, Example, Ground
from topiclens.analysis.quality.slicing import ANNOTATOR, DOCUMENT, EMPTY, value_of
from topiclens.arrays import Bools
from topiclens.corpus import Record
from topiclens.corpus.annotation import Annotation
from topiclens.corpus.records import SET_ASIDE
from topiclens.corpus.said import Pairs, annotation_of, as_keys, pairs_of
from topiclens.errors import TopicLensError
from topiclens.formats.tables.cells import protected_csv
from topiclens.formats.tables.columns import named
from topiclens.project.memo import remembered
from topiclens.project.origins import ANNOTATORS
from topiclens.project.project import Imported, Project
from topiclens.project.quality.sampling import sample_answers
from topiclens.project.queues.contents import Queue, QueueItem
from topiclens.project.queues.filters import slicer_of
from topiclens.project.reviewed import reviewed, settled
from topiclens.project.team.sources import Opinions, Source, annotations_of, as_ratings
from topiclens.project.visibility import in_sight
from topiclens.project.wording import label_name

PARTS = ("labels", "others", "reviewed", "questioned")
"""All their labels; those that another annotator, or a review, differs from; and those to send back."""

_HEADER = ("annotator", "document", "sentence", "text", "their_label", "instead", "why", "comment")


def naming_columns(project: Project) -> list[str]:
    """The columns that could name annotators. `ANNOTATOR` stands for the votes too."""
    return [column for column in slicer_of(project).columns if column != DOCUMENT]


def usual_column(project: Project) -> str | None:
    """The votes, or else a column with a name such as "rater"."""
    columns = naming_columns(project)
    return ANNOTATOR if ANNOTATOR in columns else next(iter(named("annotator", columns)), None)


@remembered
def annotators(project: Project, column: str) -> Annotators:
    """Those whom `column` names, under the names of its slices. What reviewers decide is not their work.

    Sentences that are set aside, or withheld for blind work, count nowhere.
    """

    gold = project.gold
    return Annotators(
        _without(_ratings(project.imported, column), gold.has_status(SET_ASIDE) | ~in_sight(project)),
        annotations_of(project, Source("gold")).only(settled(gold)),
        sample_answers(project),
    )


def to_send_back(project: Project, column: str, name: str) -> list[Example]:
    """What a review or a majority has settled against them. What only the audit doubts is in their likely errors."""
    if name not in (found := annotators(project, column)).ratings.names:
        raise TopicLensError(f"{column!r} names no annotator {name!r}.")
    return found.examples(name)


def annotator_queue(
    project: Project, column: str, name: str, part: str, confusion: tuple[int, int] | None = None
) -> Queue:
    """The sentences behind one of the `PARTS` of a scorecard, as it stands now. The caller holds it still.

    `confusion` keeps the examples in which they gave the first topic, and someone prefers the second.
    """
    found = annotators(project, column)

    def item(one: Example) -> QueueItem:
        given, instead = set_names(project, one)
        reason = f"{name} gave {given}. {why(one)}: {instead}."
        is_offered = one.ground != Ground.REVIEWER and part != "others"  # a minority's vote is no advice
        is_offered &= one.sets[1] == {one.instead}  # what an item offers replaces all the sentence's topics
        return QueueItem(range(one.sentence, one.sentence + 1), reason, one.instead if is_offered else None)

    if part == "labels":
        items = [QueueItem(range(at, at + 1), f"Labelled by {name}.") for at in found.sentences_of(name).tolist()]
    else:
        examples = found.dissent(name) if part == "others" else to_send_back(project, column, name)
        examples = [one for one in examples if part != "reviewed" or one.ground == Ground.REVIEWER]
        items = [*map(item, [one for one in examples if confusion in (None, (one.given, one.instead))])]
    is_open = ~reviewed(project.gold)
    address = {"column": column, "annotator": name, "part": part, "confusion": confusion}
    return Queue(ANNOTATORS, items, address, revisits=not any(is_open[one.sentences.start] for one in items))


def set_names(project: Project, example: Example) -> list[str]:
    """What they gave, and what the other side did."""
    return [label_name(project.gold, Annotation(tuple(sorted(topics)))) for topics in example.sets]


def why(example: Example) -> str:
    """Who prefers the other topic."""
    if example.ground == Ground.REVIEWER:
        return "Settled in review"
    if example.others == 1:
        return "The other annotator's choice"
    if example.backers == example.others:
        return f"The choice of {'both' if example.others == 2 else f'all {example.others}'} other annotators"
    return f"The choice of {example.backers} of the {example.others} other annotators"


def standing(example: Example) -> str:
    """`why`, and whether anyone has checked that."""
    return why(example) if example.ground == Ground.REVIEWER else f"{why(example)}, not reviewed"


def examples_csv(project: Project, name: str, examples: list[Example]) -> bytes:
    """A row for each, with the reviewers' comments. It names no other annotator."""
    corpus = project.corpus

    def row(one: Example) -> tuple[Any, ...]:
        document = corpus.document_of[one.sentence]
        comments = "\n".join(said.comment for _, said in project.ledger.entries(one.sentence) if said.comment)
        place = corpus.ids[document], int(one.sentence - corpus.starts[document] + 1)
        return name, *place, corpus.texts[one.sentence], *set_names(project, one), standing(one), comments

    return protected_csv(_HEADER, map(row, examples))


def _without(rated: Ratings, is_left_out: Bools) -> Ratings:
    is_kept = ~is_left_out[rated.sentences]
    left, raters = np.unique(rated.raters[is_kept], return_inverse=True)
    names = [rated.names[one] for one in left.tolist()]
    return Ratings(
        names, raters, rated.sentences[is_kept], rated.annotations.select(np.flatnonzero(is_kept)), rated.n_topics
    )


def _original(extras: Record) -> Pairs | None:
    label = None if extras["original_label"] is None else str(extras["original_label"])
    return pairs_of(
        {"label": label, "labels": extras.get("original_labels"), "sentiment": extras.get("original_sentiment")}
    )


@remembered
def _ratings(imported: Imported, column: str) -> Ratings:
    ledger, slicing = imported.ledger, slicer_of(imported).by(column)
    with ledger.held() as gold:
        first_said, extras = {}, ledger.source.sentence_extras
        number = {name: ledger.merges(topic) for name, topic in ledger.version.topic_numbers.items()}
        for at, own in extras.items():  # a corrected file that is imported again still says what was delivered
            if "original_label" in own:
                pairs = _original(own)
                if all(name in number for name, _ in pairs or ()):
                    first_said[at] = annotation_of(as_keys(pairs), number)
        delivered = gold.imported.annotations.replaced(first_said).listed()
        signed = zip(slicing.sentences.tolist(), map(slicing.values.__getitem__, slicing.slices.tolist()), strict=True)
        said: dict[int, Opinions] = {at: {name: delivered[at]} for at, name in signed if name != EMPTY}
        if slicing.column == ANNOTATOR:
            spelt = {value.casefold(): value for value in slicing.values}
            voters = {name for own in extras.values() for name in own.get("votes") or ()}
            names = {name: spelt.setdefault(value_of(name).casefold(), value_of(name)) for name in sorted(voters)}
            for at in extras:
                if votes := ledger.votes(at):
                    said[at] = {names[name]: label for name, label in votes.items()}
    return as_ratings(said, len(gold.corpus.topics))
