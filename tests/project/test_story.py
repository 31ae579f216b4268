from tests.helpers import acting, finish, opened
from topiclens.project import story
from topiclens.project.labels.topics import merge_topics


def trained(project):
    in_use = story.paper_predictions(project)
    assert not story.is_ready(in_use)
    for job, _ in story.needs(in_use):
        finish(job)
    assert story.is_ready(in_use)
    return in_use


def test_on_the_sample_it_finds_a_planted_mixed_sentence_and_the_planted_habit(workspace, answer_key):
    project = opened(workspace, workspace.import_sample())
    in_use, corpus = trained(project), project.corpus

    def place(sentence):
        document = corpus.document_of[sentence]
        return corpus.ids[document], sentence - corpus.starts[document] + 1

    sentence, walk = story.chosen_passage(project, in_use)
    assert place(sentence) in {(one["document"], one["sentence"]) for one in answer_key["mixed"]}
    assert "".join(walk.words[walk.focus]).strip() == corpus.texts[sentence]
    assert walk.sentence_topic == in_use.predictions().topics[sentence]
    # Out of fold: the model has counted about four fifths of the words.
    assert walk.transitions.sum() < 0.9 * len(corpus.tokens.ids)

    found = story.suspects(project, in_use)
    assert [corpus.topics[topic] for topic in found.pair] == ["Summary/Verdict", "Introduction"]
    assert found.is_telling
    assert not found._replace(like_other=found.like_other[:2]).is_telling
    assert place(found.like_other[0])[0] in {one["document"] for one in answer_key["openings"]}


def test_a_pasted_text_is_shown_at_its_mixed_sentence_and_follows_merges(project):
    in_use = trained(project)
    texts = ["The screen is bright.", "The screen is bright and sharp, the keys have firm typing travel."]
    walk = story.pasted_passage(project, in_use, texts)
    assert ("".join(walk.words[walk.focus]).strip(), walk.pair) == (texts[1], (0, 1))
    assert story.suspects(project, in_use).habit is None
    assert story.accuracy(project, in_use, story.PAPER_MODEL) == 1
    assert story.accuracy(project, in_use, "hmm") is None

    merge_topics(project, 1, 2)
    project = acting(project)
    assert story.pasted_passage(project, story.paper_predictions(project), texts).pair == (0, 2)
    merge_topics(project, 0, 2)
    project = acting(project)
    assert story.chosen_passage(project, story.paper_predictions(project))[1] is None
