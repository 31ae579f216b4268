"""A list of topics gives the same topics however it was typed or pasted."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topiclens import TopicLensError
from topiclens.formats.corpora.laptop import TOPIC_NAMES
from topiclens.formats.topic_lists import LAPTOP_TOPICS, one_line, read_topic_list, topic_list


@pytest.mark.parametrize(
    "text",
    [
        "Room: bed, view\nCheck-in\nFood/Drink: breakfast",
        "\ufeff\r\n  Room :  bed,  view \r\n\r\nCheck-in:\r\nFood/Drink:breakfast\r\n",
        "Topic\tDescription\nRoom\tbed, view\nCheck-in\t\nFood/Drink\tbreakfast",
        "Topics:\n- Room - bed, view\n- Check-in\n- Food/Drink – breakfast",
        "1. **Room**: bed, view\n2) Check-in\n3. Food/Drink;breakfast",
        'topic,description\nRoom,"bed, view"\nCheck-in,\nFood/Drink,breakfast',
        "Room (bed, view)\nCheck-in\nFood/Drink (breakfast)",
    ],
)
def test_spellings_of_one_list(text):
    assert read_topic_list(text) == {"Room": "bed, view", "Check-in": "", "Food/Drink": "breakfast"}


def test_names_on_one_line_and_a_third_column():
    assert list(read_topic_list("Room, Check-in, Food")) == ["Room", "Check-in", "Food"]
    assert read_topic_list("Room\tWhere one sleeps\tbed, view\nFood")["Room"] == "Where one sleeps. bed, view"


@pytest.mark.parametrize(("text", "said"), [("Room\n\nFood\nroom", "line 1 and in line 4"), ("Room\n: bed", "Line 2")])
def test_a_fault_is_placed(text, said):
    with pytest.raises(TopicLensError, match=said):
        read_topic_list(text)


@given(
    st.dictionaries(st.text("ab,;-(1. ", min_size=1).map(one_line).filter(bool), st.text("ab:,\n\t ").map(str.strip))
)
def test_the_topics_that_are_there_read_back_whatever_their_names(topics):
    assert read_topic_list(topic_list(topics), topics) == {name: one_line(text) for name, text in topics.items()}


def test_the_laptop_topics_are_those_of_the_corpus():
    assert sorted(read_topic_list(LAPTOP_TOPICS)) == sorted(TOPIC_NAMES.values())
