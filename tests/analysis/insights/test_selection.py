"""Every figure against a plain count, and against the quotes that it opens."""

import csv
import io
import re
from collections import Counter
from html import unescape

import numpy as np
import pytest

import topiclens
from tests.helpers import run_cli
from topiclens import Corpus
from topiclens.analysis.insights.answer import basis, findings
from topiclens.analysis.insights.columns import Columns
from topiclens.analysis.insights.frame import select_from
from topiclens.analysis.insights.mentions import KINDS, NEGATIVE, reads_as_opinions
from topiclens.analysis.insights.quotes import typical_points
from topiclens.analysis.insights.selection import Part, Question
from topiclens.analysis.quality.slicing import Slicer
from topiclens.report.insights import render_insights

TOPICS = [f"{group}#{part}" for group in "ABCDEF" for part in "xyz"]


def selected(corpus, **question):
    return select_from(corpus, Columns(Slicer(corpus)), Question(**question), {})


def reviews(*rows):
    """Each row is a review of one sentence: product, topic, sentiment or None, and text."""
    return Corpus.from_documents(
        {"product": product, "sentences": [{"text": text, "label": topic, "sentiment": {topic: said} if said else {}}]}
        for product, topic, said, text in rows
    )


@pytest.fixture(scope="module")
def documents():
    random = np.random.default_rng(0)

    def sentence():
        topics = random.choice(TOPICS, random.integers(3), replace=False).tolist()
        said = {topic: str(random.choice(KINDS[:4])) for topic in topics}
        return {"text": f"It is {random.choice(['red', 'Blue'])}.", "labels": topics, "sentiment": said}

    return [
        {"product": f"P{number % 4}", "stars": int(random.integers(1, 4)), "sentences": [sentence() for _ in range(5)]}
        for number in range(60)
    ]


@pytest.mark.parametrize("filters", [{}, {"where": (("stars", "2"),), "search": "blue"}, {"topic": "group:B"}])
def test_each_cell_is_a_plain_count_and_equals_its_quotes(documents, filters):
    selection = selected(Corpus.from_documents(documents), by="product", **filters)
    counted = Counter(
        (topic if "topic" in filters else topic[0], document["product"], said)
        for document in documents
        for sentence in document["sentences"]
        for topic, said in sentence["sentiment"].items()
        if "where" not in filters or (document["stars"] == 2 and "Blue" in sentence["text"])
        if "topic" not in filters or topic[0] == "B"
    )
    values = selection.listed_values()
    grid = selection.grid(selection.rows, values)
    assert grid.sum() == counted.total() > 0
    for (row, at, kind), count in np.ndenumerate(grid):
        subject, value = selection.rows[row], values[at]
        assert count == counted[subject.name, selection.column.values[value], KINDS[kind]]
        assert count == len(selection.quotes(Part(subject, value, kind)))


def test_each_bar_of_the_html_links_to_as_many_quotes(documents):
    html = render_insights(selected(Corpus.from_documents(documents), by="product"), "x").decode()
    lists = {name: own.count("<li") for name, own in re.findall(r'<aside id="(.*?)">(.*?)</aside>', html, re.DOTALL)}
    pieces = re.findall(r'title="\w+: (\d+)" href="#(.*?)"', html)
    cells = re.findall(r'class="cell[^>]*href="#(.*?)">\d+/(\d+)<', html)
    assert len(cells) == 6 * 4 and len(pieces) > 6
    assert all(lists[name] == int(count) for count, name in [*pieces, *(cell[::-1] for cell in cells)])


def test_the_answer_names_the_leader_and_a_tie_but_never_a_catch_all():
    corpus = reviews(
        *[("Acme", "Other", "negative", "Bad.")] * 9,
        *[("Acme", "Sound", "negative", "It hums.")] * 2,
        *[("Bolt", "Sound", "negative", "It buzzes.")] * 5,
        ("Bolt", "Sound", "positive", "Loud."),
        ("Acme", "Image", "positive", "Sharp."),
    )
    assert [one.sentence for one in findings(selected(corpus))] == [
        "Sound draws the most complaints.",
        "Sound ties for the most praise.",
    ]
    first = findings(selected(corpus, by="product", topic=str(corpus.topics.index("Sound"))))[0]
    assert first.sentence == "Bolt draws the most complaints about Sound."
    assert first.figures == "5 of its 6 mentions. Next is Acme, with 2."


def test_where_the_largest_topic_leads_in_both_the_answer_goes_by_share_and_not_by_luck():
    said = {"Image": (50, 50), "Sound": (30, 5), "Price": (5, 30), "Stand": (2, 0)}
    rows = [
        ("Acme", topic, sentiment, "So it is.")
        for topic, counts in said.items()
        for sentiment, count in zip(("negative", "positive"), counts, strict=True)
        for _ in range(count)
    ]
    assert [f"{one.sentence} {one.figures}" for one in findings(selected(reviews(*rows)))] == [
        "Sound draws the most complaints for its size. 30 of its 35 mentions. That is 86%, against 51% overall.",
        "Price draws the most praise for its size. 30 of its 35 mentions. That is 86%, against 49% overall.",
    ]


def test_cons_are_typical_and_do_not_repeat():
    texts = ["The speakers buzz at low volume."] * 3 + ["The speakers buzz at high volume.", "Dialogue sounds muffled."]
    selection = selected(reviews(*(("Acme", "Sound", "negative", text) for text in texts)))
    assert [one.quote.clause for one in typical_points(selection, Part(sentiment=NEGATIVE))] == [texts[0], texts[4]]


def test_guesses_are_counted_apart_and_gold_alone_leaves_them_out():
    corpus = reviews(("A", "Sound", "negative", "It hums."), ("A", "Sound", None, "The sound is great, I love it."))
    assert "Topics: all gold. Sentiments: 1 gold, 1 guessed." in basis(selected(corpus))
    assert "Sentiments: 1 gold, 1 unrated." in basis(selected(corpus, is_gold_only=True))
    assert topiclens.insights(corpus).loc[0, ["mentions", "guessed"]].tolist() == [2, 1]
    assert topiclens.insights(corpus, gold_only=True).to_numpy().tolist() == [["Sound", "", 2, 0, 1, 0, 0, 0]]


def test_text_without_opinions_has_only_its_mentions_counted(sample):
    corpus = reviews(("A", "Symptoms", None, "The disease causes pain."), ("A", "Causes", None, "It is a virus."))
    assert reads_as_opinions(sample) and not reads_as_opinions(corpus)
    assert topiclens.insights(corpus).iloc[:, 2:].sum().tolist() == [2, 0, 0, 0, 0, 0]
    assert topiclens.insights(corpus, sentiment=True).guessed.sum() == 2


@pytest.mark.parametrize(
    "dates",
    [
        ["2024-01-31", "2024-04-02T09:00:00Z", "2024-04-13"],
        ["31/01/2024", "02/04/2024", "13/04/2024"],
        ["1/31/24", "4/2/24", "4/13/24"],
        ["31.01.2024", "2.4.2024", "2024-04-03"],
        ["January 31, 2024", "12 Apr 2024", "April 2024"],
        [1706700000, 1712050000, 1713000000],
    ],
)
def test_dates_become_months_with_none_left_out(dates):
    corpus = Corpus.from_documents({"date": one, "sentences": [{"text": "x"}]} for one in [*dates, None])
    column = Columns(Slicer(corpus))["Date"]
    assert column.values == ["2024-01", "2024-02", "2024-03", "2024-04", "(empty)"]
    assert column.of_sentence.tolist() == [0, 3, 3, 4]


def test_numbers_are_in_order_and_ambiguous_dates_are_not_guessed():
    rows = [(10, "01/02/2024"), (9, "03/04/2024"), (10, "03/04/2024")]
    columns = Columns(Slicer(Corpus.from_documents({"n": n, "d": d, "sentences": [{"text": "x"}]} for n, d in rows)))
    assert columns["n"].values == ["9", "10"]
    assert columns["d"].kind == "names" and "day or the month first" in columns["d"].caveat


def test_the_command_keeps_text_as_text(tmp_path):
    topic, product, text = "=SUM(A1)<i>", "@<u>x</u>", "<script>alert(1)</script> {{ 7 }} hums."
    topiclens.write_corpus(reviews(*[(product, topic, "negative", text)] * 2), source := tmp_path / "in.jsonl")
    for name in ("out.csv", "out.html"):
        assert run_cli("insights", source, "--by", "Product", "--out", tmp_path / name).code == 0
    assert list(csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig")))) == [
        ["topic", "value", "mentions", "positive", "negative", "neutral", "mixed", "guessed"],
        [f"'{topic}", f"'{product}", "2", "0", "2", "0", "0", "0"],
    ]
    html = (tmp_path / "out.html").read_text("utf-8")
    shown = unescape(re.sub("</?mark>", "", html))
    assert not re.search("<(script|i|u)>", html) and all(one in shown for one in (topic, product, text))
    assert "no column 'brand'" in run_cli("insights", source, "--by", "brand", "--out", tmp_path / "x.csv").stderr
    assert ".html or .csv" in run_cli("insights", source, "--out", tmp_path / "x.pdf").stderr


def test_raw_reviews_need_only_a_list_of_topics(tmp_path):
    texts = ["The battery is terrible.", "The screen is great.", "I love the screen."]
    raw = Corpus.from_documents({"sentences": [{"text": text}]} for text in texts)
    topiclens.write_corpus(raw, source := tmp_path / "in.jsonl")
    (tmp_path / "topics.txt").write_text("Battery: charge\nScreen\n")
    assert "--topics FILE" in run_cli("insights", source, "--out", tmp_path / "out.csv").stderr
    run = run_cli("insights", source, "--topics", tmp_path / "topics.txt", "--out", tmp_path / "out.csv")
    assert "Battery draws the most complaints." in run.stdout and "Topics: all guessed." in run.stdout
