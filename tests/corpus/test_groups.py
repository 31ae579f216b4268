import pytest

from topiclens.corpus.groups import group_numbers, split_name, topic_groups


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("BATTERY#QUALITY", ("BATTERY", "QUALITY")),
        ("Food > Soup", ("Food", "Soup")),
        ("Food>Soup", ("Food", "Soup")),
        ("Food -> Soup", ("Food", "Soup")),
        ("Food >> Soup", ("Food", "Soup")),
        ("Hot food::Soup", ("Hot food", "Soup")),
        ("Food > Soup > Cold", ("Food", "Soup > Cold")),
    ],
)
def test_a_name_gives_its_group(name, parts):
    assert split_name(name) == parts


@pytest.mark.parametrize("name", ["Build/Case", "Wi-Fi", "C#", "C# tips", "#1", "Bug #12", "Age > 60", "Age >= 60", ""])
def test_other_marks_give_no_group(name):
    assert split_name(name) == ("", name)


def test_groups_ignore_letter_case_and_hold_the_topic_of_their_own_name():
    groups = topic_groups(["Food > Soup", "Staff", "food > Bread", "FOOD", "Price", "Room#Bed"])
    assert groups == ["Food", "", "Food", "Food", "", "Room"]
    assert group_numbers(groups).tolist() == [0, 1, 0, 0, 2, 3]
