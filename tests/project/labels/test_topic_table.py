import pytest

from tests.helpers import acting, opened, tiny_reviews
from topiclens import Corpus, TopicLensError
from topiclens.formats.topic_tables import read_topic_table, write_topic_table
from topiclens.project.labels.editing import undo
from topiclens.project.labels.topic_table import change_topics, plan_edits, plan_import, topic_table
from topiclens.project.labels.topics import merge_topics, preview_merge, rename_topic


def column(project, field):
    return [row[field] for _, row in sorted(topic_table(acting(project)).items())]


def edit(project, edits):
    change_topics(project := acting(project), change := plan_edits(project, edits))
    return change.notes


def take_in(project, content):
    change_topics(project := acting(project), change := plan_import(project, read_topic_table("t.csv", content).rows))
    return change


def test_cells_are_saved_and_one_undo_takes_back_the_names(project):
    edit(project, {0: {"name": "Screen", "group": "Output"}, 2: {"name": "Audio", "group": "output", "colour": "#6AF"}})
    assert column(project, "name") == ["Screen", "Keyboard", "Audio"]
    assert column(project, "group") == ["Output", "", "Output"] and column(project, "colour")[2] == "#66aaff"
    undo(project)
    assert column(project, "name") == ["Display", "Keyboard", "Sound"]


def test_grouping_two_topics_leaves_the_colours_of_the_others(project):
    before = column(project, "colour")
    edit(project, {0: {"group": "Lid"}, 1: {"group": "Lid"}})
    after = column(project, "colour")
    assert after[::2] == before[::2] and after[1] not in before


def test_a_key_that_is_taken_moves_no_other(project):
    assert edit(project, {2: {"key": "D"}}) == ["Display gives its key d to Sound."]
    assert column(project, "key") == ["", "e", "d"]
    assert edit(project, {1: {"key": "d"}, 2: {"key": "e"}}) == []
    assert column(project, "key") == ["", "d", "e"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"key": "j"}, "Sound: 'j' cannot be a key"),
        ({"key": "1"}, "also given to Screen"),
        ({"colour": "blue"}, "not a colour"),
        ({"name": " "}, "needs a name"),
        ({"name": "Screen"}, "both be called"),
        ({"name": "Keyboard"}, "already a topic"),
    ],
)
def test_one_bad_cell_changes_nothing(project, cells, message):
    before = topic_table(project)
    with pytest.raises(TopicLensError, match=message):
        edit(project, {0: {"name": "Screen", "key": "1", "guideline": "New."}, 2: cells})
    assert topic_table(acting(project)) == before


def test_a_reviewer_changes_only_guidelines(project):
    reviewer = acting(project, "second", "reviewer")
    edit(reviewer, {0: {"guideline": "The panel."}})
    with pytest.raises(TopicLensError):
        edit(reviewer, {0: {"key": "1"}})
    assert column(project, "guideline")[0] == "The panel." and column(project, "key")[0] == "d"


def test_the_table_goes_to_another_corpus(workspace, project):
    take_in(project, b"name,group,key,colour,guideline\nsound,Output,1,#000000,Speakers.\nFood > Soup,,2,,Hot.\n")
    assert column(project, "group") == ["", "", "Output", "Food"] and column(project, "colour")[2] != "#000000"
    content = write_topic_table(topic_table(acting(project)).values())
    assert take_in(project, content) == ({}, [], [])
    other = opened(workspace, workspace.import_corpus(tiny_reviews(7), "other"))
    take_in(other, content)
    for field in ("name", "group", "key", "colour", "guideline"):
        assert column(other, field) == column(project, field)


def test_a_file_finds_renamed_topics_and_passes_over_merged_ones(project):
    rename_topic(project, 0, "Screen")
    merge_topics(project, 2, 1)
    change = take_in(project, b"name,key\nDisplay,1\nSound,2\n")
    assert change.edited == {0: {"key": "1"}} and not change.added and "Sound is left out" in change.notes[0]
    with pytest.raises(TopicLensError, match=r"line 3: .* also in t.csv, line 2"):
        take_in(project, b"name\nDisplay\nscreen\n")


def test_counts_and_a_merge_take_every_topic_of_a_set(workspace):
    sets = [["A"], ["B", "A"], ["C", "A"], ["C"], []]
    sentences = [{"text": f"Sentence {at}.", "labels": labels} for at, labels in enumerate(sets)]
    corpus = Corpus.from_documents([{"id": "d", "sentences": sentences}], ["A", "B", "C"])
    project = opened(workspace, workspace.import_corpus(corpus, "sets"))
    preview = preview_merge(project, 0, 1)
    assert (preview.sentences.tolist(), preview.both.tolist()) == ([0, 1, 2], [1])
    assert column(project, "count") == [3, 1, 2]
    merge_topics(project, 0, 1)
    assert column(project, "count") == [3, 2]
