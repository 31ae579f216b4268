import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from topiclens.analysis.quality.agreement import Ratings
from topiclens.analysis.quality.annotators import Annotators, Ground, mixups
from topiclens.corpus.annotation import Annotations

NONE = -1


def annotators(table, reviewed=None, answers=None, topics=3):
    """`table` has a row for each annotator, and a column for each sentence."""
    table = np.array(table)
    raters, sentences = np.nonzero(table != NONE)
    rated = Ratings(
        list("abcdefg"[: len(table)]), raters, sentences, Annotations.of_labels(table[raters, sentences]), topics
    )
    return Annotators(
        rated,
        *(
            Annotations.of_labels(np.array([NONE] * table.shape[1] if one is None else one))
            for one in (reviewed, answers)
        ),
    )


@pytest.mark.parametrize("people", [2, 3, 6])
def test_agreement_is_scikit_learns_over_all_pairs(people):
    rng = np.random.default_rng(people)
    truth = rng.integers(4, size=200)
    table = np.where(rng.random((people, 200)) < 0.7, truth, rng.integers(4, size=(people, 200)))
    table[rng.random(table.shape) < 0.4] = NONE
    reviewed = np.where(rng.random(200) < 0.5, truth, NONE)
    for at, card in enumerate(annotators(table, reviewed, topics=5).scorecards.values()):
        for found, rows in ((card.others, np.delete(table, at, axis=0)), (card.reviewed, [reviewed])):
            pairs = [
                (i, table[at, i], row[i]) for row in rows for i in range(200) if NONE not in (table[at, i], row[i])
            ]
            sentences, mine, theirs = np.array(pairs).T
            compared, differing = len(set(sentences)), len(set(sentences[mine != theirs]))
            assert found == pytest.approx(
                (compared, np.mean(mine == theirs), cohen_kappa_score(mine, theirs), differing)
            )


def test_a_scorecard_worked_by_hand():
    found = annotators([[0, 0, 1, 1, 2], [0, 1, 1, 1, NONE]], [0, 0, NONE, NONE, NONE], [NONE, 1, 1, NONE, 0])
    card = found.scorecards["a"]
    assert card.labels == 5
    assert card.others == (4, 0.75, 0.5, 1)  # by chance: 2/4 * 1/4 + 2/4 * 3/4 = 1/2
    assert card.reviewed == (2, 1.0, None, 0)
    assert card.blind[:2] == (2, 3)


def test_someone_who_works_alone_is_compared_with_nobody():
    found = annotators([[0, 1]])
    assert found.scorecards["a"] == ("a", 2, None, None, None) and found.examples("a") == []


def test_a_reviewer_outweighs_the_majority_and_a_blind_answer_has_no_say():
    found = annotators(
        [[0, 0, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 0, 0, NONE, NONE], [1, 1, 1, 2, 0, 0, NONE, NONE]],
        reviewed=[0, 2, *[NONE] * 6],
        answers=[*[NONE] * 7, 1],
    )
    examples = found.examples("a")
    assert [one[:6] for one in examples] == [(1, 0, 2, Ground.REVIEWER, 0, 2), (2, 0, 1, Ground.OTHERS, 2, 2)]
    assert mixups(examples) == [(0, 2, [1, 0]), (0, 1, [0, 1])]


@pytest.mark.parametrize(
    ("votes", "blamed"),
    [([0, 1], ""), ([0, 0, 1, 1], ""), ([0, 0, 1, 2], ""), ([0, 1, 1], "a"), ([0, 1, 1, 1, 2], "ae")],
)
def test_a_disagreement_goes_back_only_to_those_whom_a_majority_outvotes(votes, blamed):
    found = annotators([[vote] for vote in votes])
    assert "".join(name for name in found.scorecards if found.examples(name)) == blamed


def test_dissent_names_the_strongest_other_topic_even_where_most_agree():
    found = annotators([[0, 0, 0, 1], [0, 0, 2, NONE], [0, 0, 2, NONE], [0, 1, 1, NONE]])
    assert [one[:6] for one in found.dissent("a")] == [(2, 0, 2, Ground.OTHERS, 2, 3), (1, 0, 1, Ground.OTHERS, 1, 3)]
