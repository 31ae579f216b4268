import re
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import acting, bulk_relabel, make_corpus, opened
from topiclens.palette import topic_colour
from topiclens.project.labels.topic_keys import KEYS
from topiclens.project.labels.topic_styles import chart_order, offered_titles, topic_styles
from topiclens.project.labels.topics import add_topic, merge_topics, rename_topic

NAMES = [f"{group}#{kind}" for group in ("SCREEN", "BATTERY", "FAN", "LID") for kind in "ABCDEFGHIJ"]


def sized(sizes):
    sentences = [(f"On {name} {at}.", name) for name, size in zip(NAMES, sizes, strict=True) for at in range(size)]
    return make_corpus(sentences, topics=NAMES)


@pytest.fixture
def many(workspace):
    """Forty topics, each larger than the one before."""
    return opened(workspace, workspace.import_corpus(sized(range(1, 41)), "many"))


def keys(project):
    return [one.key for one in topic_styles(acting(project))]


def test_no_topic_key_is_a_command_of_the_reader():
    script = (Path(__file__).parents[3] / "pages/web/reader/keys.js").read_text(encoding="utf-8")
    commands = {key for listed in re.findall(r"\[\s*\[(\".+?\")\],", script) for key in re.findall(r'"(.+?)"', listed)}
    assert {"j", "a", "⇧x"} <= commands and not {key.removeprefix("⇧") for key in commands} & set(KEYS)


def test_a_few_topics_without_groups_have_their_initials_and_a_colour_each(project):
    assert [one[1:] for one in topic_styles(project)] == [("", key, topic_colour(at)) for at, key in enumerate("des")]


def test_keys_go_to_the_largest_topics(many):
    assert sorted(keys(many)[-len(KEYS) :]) == sorted(KEYS) and not any(keys(many)[: -len(KEYS)])
    assert keys(many)[-1] == "l"


def test_keys_stay_through_labelling_merges_renames_and_a_newer_version(workspace, many):
    before = keys(many)
    bulk_relabel(many, range(400, 820), 0)
    merge_topics(many, 39, 1)
    rename_topic(many, 38, "Hinge")
    assert workspace.import_corpus(sized(range(40, 0, -1)), "many") == many.id
    assert keys(many) == before


def test_a_new_topic_takes_no_key_from_an_older_one(project):
    add_topic(project, "Energy")
    rename_topic(project, 3, "Battery")
    assert keys(project) == ["d", "e", "s", "r"]


def test_lists_and_charts_go_by_group(workspace):
    names = ["Room > Bed", "Price", "Food > Soup", "Room > Bath", "Food > Bread"]
    project = opened(
        workspace, workspace.import_corpus(make_corpus([("Text.", one) for one in names], topics=names), "x")
    )
    assert list(offered_titles(project)) == [4, 2, 3, 0, 1]
    assert chart_order(project, range(5)) == [0, 3, 1, 2, 4]
    assert chart_order(project, range(5), np.array([1, 6, 3, 2, 4])) == [4, 2, 1, 3, 0]
