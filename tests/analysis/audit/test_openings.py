from tests.helpers import make_corpus
from topiclens.analysis.audit import Opening, rank_openings


def test_planted_openings_rank_above_every_true_opening_verdict(sample, answer_key):
    ranked = rank_openings(sample, sample.topics.index("Summary/Verdict"), sample.topics.index("Introduction"))
    scores = {(opening.start, opening.stop): opening.score for opening in ranked}

    def score(entry):
        start = sample.starts[sample.ids.index(entry["document"])]
        return scores[start + entry["first"] - 1, start + entry["last"]]

    highest_verdict = max(map(score, answer_key["verdict_openings"]))
    planted = [score(entry) for entry in answer_key["openings"]]
    assert sum(one > highest_verdict for one in planted) >= 0.8 * len(planted)
    assert list(scores.values()) == sorted(scores.values(), reverse=True)


def test_a_habit_in_most_openings_is_not_learned():
    body = [("Firm keys.", "Keys"), ("Overall worth buying.", "Summary")]
    openings = [("Meet the newcomer.", "Intro")] * 3 + [("Meet the newcomer.", "Summary")] * 20
    corpus = make_corpus(*([opening, *body] for opening in [body[1], *openings]))
    *habitual, verdict = rank_openings(corpus, corpus.topics.index("Summary"), corpus.topics.index("Intro"))
    assert len(habitual) == 20
    assert min(opening.score for opening in habitual) > 0.8
    assert verdict.start == 0
    assert verdict.score < 0.2


def test_with_nothing_to_learn_from_the_score_is_even():
    corpus = make_corpus([("Overall good.", "Summary"), ("Meet it.", "Intro")])
    assert rank_openings(corpus, 1, 0) == [Opening(0, 1, 0.5)]
    assert rank_openings(corpus, 0, 1) == []
