import pytest

from topiclens import TopicLensError
from topiclens.formats.tables.xlsx import write_rows
from topiclens.formats.topic_tables import read_topic_table, write_topic_table

SOUP = [{"name": "Soupe, crème", "key": "s"}, {"name": "Bed"}]


def cells(content):
    return [row.cells for row in read_topic_table("topics.csv", content).rows]


@pytest.mark.parametrize(
    "content",
    [
        'name,key\n"Soupe, crème",s\nBed,\n'.encode(),
        "Our topics\r\n\r\nShortcut;Topic Name;Count\r\ns;Soupe, crème;3\r\n;;\r\n;Bed;4\r\n;Total;7\r\n".encode(),
        "NAME\tKEY\nSoupe, crème\ts\nBed\n".encode("utf-16"),
        "sep=;\nlabel;hotkey\nSoupe, crème;s\nBed;\n".encode(),
        write_rows([["Topics"], ["Name", "Key"], ["Soupe, crème", "s"], ["Bed", ""]], 3),
    ],
    ids=["plain", "titled", "unicode text", "hinted", "workbook"],
)
def test_a_table_is_read_however_it_was_saved(content):
    assert cells(content) == SOUP


def test_one_column_keeps_its_commas_and_unknown_columns_are_named():
    assert cells(b"Topic\nSoup, hot\nBed\n") == [{"name": "Soup, hot"}, {"name": "Bed"}]
    assert "owner" in read_topic_table("t.csv", b"name,owner\nBed,me\n").warnings[0]


def test_text_stays_text_there_and_back():
    row = {"name": "=1+1", "group": "@all", "key": "1", "colour": "#aabbcc", "guideline": '- a; "b"\n- c, d'}
    content = write_topic_table([{**row, "count": 3}])
    assert b'"\'=1+1","\'@all"' in content and cells(content) == [row]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "one table"),
        (b"Soup,s\n", "no column “name”"),
        (b"name,key\n", "no topics"),
        (b"name,key\n,s\n", "line 2 has a key, but no topic's name"),
        (b"name,guideline\nSoup,hot, cold\n", "line 2 has more fields"),
        (b"name\n" + b"x\n" * 1001, "at most 1,000"),
    ],
    ids=range(6),
)
def test_a_bad_table_is_refused_with_its_cause(content, message):
    with pytest.raises(TopicLensError, match=message):
        cells(content)
