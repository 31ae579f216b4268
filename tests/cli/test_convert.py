import json
import shlex

import pytest

from tests.helpers import run_cli
from topiclens.cli import reading
from topiclens.formats import FORMATS, WRITABLE


def convert(*arguments):
    return run_cli("convert", *arguments)


def test_flags_override_the_reading_and_warnings_go_to_standard_error(tmp_path):
    source, out = tmp_path / "in.dat", tmp_path / "out.jsonl"
    source.write_bytes("p,q,label\nCafé.,No.,Noise\nHum.,No.,noise\n".encode("cp850"))
    result = convert(
        source, "--out", out, "--from", "CSV", "--encoding", "cp850", "--text-column", "p", "--merge-labels"
    )
    assert json.loads(out.read_bytes())["sentences"] == [{"text": text, "label": "Noise"} for text in ("Café.", "Hum.")]
    assert result.stdout == ""
    assert 'not read: "q"' in result.stderr


def test_losses_are_printed(tmp_path):
    assert "Document ids are left out" in convert("sample", "--out", tmp_path / "out", "--to", "conll").stderr


def test_an_unclear_table_names_the_flag_and_writes_nothing(tmp_path):
    (tmp_path / "in.csv").write_text("document,stars\na,4\n")
    result = convert(tmp_path / "in.csv", "--out", tmp_path / "out.jsonl")
    assert result.code == 1
    assert '"stars"' in result.stderr and "--text-column" in result.stderr
    assert not (tmp_path / "out.jsonl").exists()


def test_the_help_lists_every_format():
    assert (set(reading.READ.split(", ")), set(reading.WRITTEN.split(", "))) == (set(FORMATS), set(WRITABLE))


@pytest.mark.parametrize(
    ("content", "name", "label"),
    [("pro,con,label\nIt is bright.,It is loud.,x\n", "con", "x"), ("text,speaker\nHello.,Kim\n", "speaker", "Kim")],
)
def test_a_command_without_column_flags_gives_a_conversion_that_works(content, name, label, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my file.csv").write_text(content)
    [advice] = [line for line in run_cli("evaluate", "my file.csv").stderr.splitlines() if "topiclens convert" in line]
    assert run_cli(*shlex.split(advice.replace("NAME", name))[1:]).code == 0
    assert json.loads((tmp_path / "corpus.jsonl").read_bytes())["sentences"][0]["label"] == label


def test_a_mistyped_label_column_is_not_blamed_on_the_text(tmp_path):
    (tmp_path / "in.csv").write_text("text,kind\nDim.,x\n")
    result = convert(tmp_path / "in.csv", "--label-column", "knd", "--out", tmp_path / "out.jsonl")
    assert 'no column "knd"' in result.stderr and "--text-column" not in result.stderr
