"""brat, WebAnno TSV 3 and SemEval's XML."""

import pytest

from tests.formats.examples import pairs, read, sentences, zipped
from topiclens.errors import TopicLensError
from topiclens.formats import ColumnsError

TEXT = "Nice 👍 screen.\nLoud fans.\nLoud fans.\n"
ANN = "T1\tDisplay 0 4;7 13\tNice screen\nT2\tNoise 26 35\tLoud fans\nR1\tNear Arg1:T1 Arg2:T2\n"


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("\n", "\r\n")])
def test_brat_spans_stay_on_their_words_whatever_the_line_ends(text):
    files = {"a.txt": text, "a.ann": ANN, "b.txt": "Firm keys.", "b.ann": "", "annotation.conf": "[entities]"}
    reading = read(zipped(files))
    assert (reading.format, reading.corpus.ids) == ("brat", ["a", "b"])
    assert [(s["label"], s.get("spans")) for s in sentences(reading)] == [
        ("Display", [[0, 4, "Display"], [7, 13, "Display"]]),
        (None, None),
        ("Noise", [[0, 9, "Noise"]]),
        (None, None),
    ]


def test_a_brat_folder_for_each_annotator_gives_votes():
    votes = {"ann": "Sound", "kim": "Noise", "lee": "Noise"}
    files = {f"{name}/a.txt": "Loud fans." for name in votes}
    reading = read(zipped(files | {f"{name}/a.ann": f"T1\t{topic} 0 4\tLoud\n" for name, topic in votes.items()}))
    assert (reading.corpus.ids, pairs(reading)) == (["a"], [[("Loud fans.", "Noise")]])
    assert sentences(reading)[0]["votes"] == votes


def webanno(topic="Fan\\_noise", mood="_"):
    return (
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue\n"
        "#T_SP=webanno.custom.Topic|value|mood\n\n\n#Text=👍 Keys\n#Text=feel firm\n"
        "1-1\t0-2\t👍\tX\t_\t_\t\n1-2\t3-7\tKeys\tN\tKeyboard[1]\t*[1]\t\n"
        "1-3\t8-12\tfeel\tV\tKeyboard[1]|Touch[2]\t*[1]|*[2]\t\n1-4\t13-17\tfirm\tA\t_\t_\t\n\n"
        f"#Sentence.id=2\n#Text=Fans\n2-1\t19-23\tFans\tN\t_\t_\t\n2-1.1\t19-22\tFan\t_\t{topic}\t{mood}\t\n"
    )


def test_webanno_reads_stacked_escaped_and_part_word_spans():
    assert sentences(read(webanno(), "a.tsv")) == [
        {"text": "👍 Keys\nfeel firm", "label": "Keyboard", "spans": [[2, 11, "Keyboard"], [7, 11, "Touch"]]},
        {"text": "Fans", "label": "Fan_noise", "spans": [[0, 3, "Fan_noise"]]},
    ]


@pytest.mark.parametrize("cell", ['"{}"', " {} "])
def test_webanno_is_the_same_after_a_spreadsheet(cell):
    rows = [line.split("\t") for line in webanno().splitlines()]
    saved = "\n\t\t\n".join(row[0] + "\t" if len(row) == 1 else "\t".join(map(cell.format, row)) for row in rows)
    assert sentences(read(saved)) == sentences(read(webanno()))


def test_webanno_asks_which_of_two_features_is_the_label():
    with pytest.raises(ColumnsError, match=r'"Topic\.value", "Topic\.mood"'):
        read(webanno(mood="sad"))
    assert [s["label"] for s in sentences(read(webanno(mood="sad"), columns={"label": "mood"}))] == [None, "sad"]


def test_the_curator_overrules_webanno_annotators():
    files = {f"annotation/a.txt/{name}.tsv": webanno("Noise") for name in ("kim", "lee")}
    reading = read(zipped(files | {"curation/a.txt/CURATION_USER.tsv": webanno("Sound")}))
    assert (reading.corpus.ids, sentences(reading)[1]["label"]) == (["a"], "Sound")


REVIEWS = """<Reviews><Review rid="7"><sentences>
<sentence id="7:0"><text> Soup &amp; staff shine.</text><Opinions>
<Opinion target="Soup" category="FOOD#QUALITY" polarity="positive" from="1" to="5"/>
<Opinion target="NULL" category="SERVICE#GENERAL" from="0" to="0"/></Opinions></sentence>
<sentence id="7:1" OutOfScope="TRUE"><text>We left.</text></sentence></sentences></Review></Reviews>"""


def test_semeval_2016_gives_reviews_with_their_targets_as_spans():
    assert list(read(REVIEWS).corpus.documents()) == [
        {
            "id": "7",
            "sentences": [
                {
                    "text": "Soup & staff shine.",
                    "label": "FOOD#QUALITY",
                    "labels": ["FOOD#QUALITY", "SERVICE#GENERAL"],
                    "sentiment": {"FOOD#QUALITY": "positive"},
                    "spans": [[0, 4, "FOOD#QUALITY"]],
                },
                {"text": "We left.", "label": None},
            ],
        }
    ]


def test_semeval_2014_gives_a_document_for_each_sentence():
    reading = read(
        '<?xml version="1.0"?><sentences><sentence id="31"><text>Cold soup.</text><aspectTerms>'
        '<aspectTerm term="soup" from="5" to="9"/></aspectTerms><aspectCategories><aspectCategory category="food"/>'
        '</aspectCategories></sentence><sentence id="4"><text>Fine.</text></sentence></sentences>'
    )
    assert (reading.corpus.ids, pairs(reading)) == (["31", "4"], [[("Cold soup.", "food")], [("Fine.", None)]])


def test_xml_expands_no_entity_and_opens_no_file(tmp_path):
    (tmp_path / "word.txt").write_text("Soup")
    (tmp_path / "words.dtd").write_text('<!ENTITY word "Soup">')
    body = REVIEWS.replace("We left", "&word;")
    for value in ('"Soup"', f'SYSTEM "{(tmp_path / "word.txt").as_uri()}"'):
        with pytest.raises(TopicLensError, match="declares entities"):
            read(f"<!DOCTYPE Reviews [<!ENTITY word {value}>]>{body}")
    with pytest.raises(TopicLensError, match="undefined entity"):
        read(f'<!DOCTYPE Reviews SYSTEM "{(tmp_path / "words.dtd").as_uri()}">{body}')


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ann", ANN, r"Import it with a\.txt"),
        ("a.zip", zipped({"a.txt": TEXT, "a.ann": "T1\tDisplay zero\n"}), r"a\.ann, line 1: expected a span"),
        ("a.tsv", webanno().replace("\tfirm", "\tsoft"), 'line 11: the word "soft"'),
        ("a.xml", "\n" + REVIEWS.replace("&amp;", "&"), "line 3: this is not valid XML"),
        ("a.txt", "<!-- mine -->\n<notes>\n<note>Cold soup.</note>\n</notes>\n", "HTML or XML"),
        ("a.txt", '<row text="Cold soup."/>\n<row text="Fine."/>', "HTML or XML"),
    ],
)
def test_a_fault_is_named(name, content, message):
    with pytest.raises(TopicLensError, match=message):
        read(content, name)


def test_text_that_starts_with_a_tag_is_text():
    for text in ("<dish>Soup</dish> came first.", "<b>Cold</b> soup came <i>first</i>"):
        assert pairs(read(text)) == [[(text, None)]]
