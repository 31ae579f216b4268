"""The workspace of the first release, and what its exports must be."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.helpers import run_cli

RELEASED = Path(__file__).with_name("released")
RELEASED_7 = Path(__file__).with_name("released_7")
FACTS = json.loads((RELEASED / "facts.json").read_text("utf-8"))
NOTES = """
-- A comment; with a semicolon.
CREATE TABLE test_notes (text TEXT NOT NULL DEFAULT 'a;b'); INSERT INTO test_notes DEFAULT VALUES;
CREATE TRIGGER test_notes_stay BEFORE DELETE ON test_notes BEGIN SELECT 1; SELECT RAISE(ABORT, 'no'); END;
-- The end."""


def connected(folder):
    return closing(sqlite3.connect(folder / "workspace.sqlite", isolation_level=None))


def query(folder, sql):
    with connected(folder) as db:
        return db.execute(sql).fetchall()


def exported(folder, name, file):
    out = folder.parent / file
    run = run_cli("export", name, "--workspace", folder, "--out", out, *(["--changes"] if "changes" in file else []))
    assert run.code == 0, run.stderr
    return out.read_bytes()


def assert_as_released(content, file):
    """Exports have gained only who chose what in a conflict, and in the changes `how` and the rows of renames."""
    released = (RELEASED / "exports" / file).read_bytes()
    if file.endswith(".jsonl"):
        documents = [json.loads(line) for line in content.splitlines()]
        for sentence in (one for document in documents for one in document["sentences"]):
            if sentence["status"] == "conflict":
                choices = {one["reviewer"]: one["label"] for one in sentence.pop("conflict_choices")}
                assert sentence.pop("votes") == choices and len(choices) == 2
        assert documents == [json.loads(line) for line in released.splitlines()]
        return
    new, old = (csv.DictReader(io.StringIO(one.decode("utf-8-sig"))) for one in (content, released))
    assert new.fieldnames[: len(old.fieldnames)] == old.fieldnames
    rows = [row for row in new if row.get("how") != "rename"]
    assert [{name: row[name] for name in old.fieldnames} for row in rows] == list(old)


def assert_exports_as_released(folder):
    for file in ("hotels.jsonl", "hotels.csv", "hotels.changes.csv"):
        assert_as_released(exported(folder, "Hotels", file), file)
    # The release had left this correction behind, when the sheet came again under another name.
    left = b'hour.", "label": "Comfort", "status": "unreviewed"'
    recovered = b'hour.", "label": "Delay", "status": "changed"'
    released = (RELEASED / "exports" / "trains.jsonl").read_bytes()
    assert exported(folder, "Trains", "trains.jsonl") == released.replace(left, recovered) != released
