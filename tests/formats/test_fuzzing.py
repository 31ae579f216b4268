"""Damaged files end in the product's own error, or in a corpus that can be trusted. FUZZ_ROUNDS=5000 digs deeper."""

import io
import json
import os
import random
import zipfile

import pytest

from tests.formats.examples import FILES, REVIEWS, TEXTS, read, seven_zipped, zipped
from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.formats import FORMATS, WRITABLE, losses, render

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "200"))
SNIPPETS = [*(bytes([byte]) for byte in b'"\t\r\n\0,;[]{}#- 9\xff\xe9\x1c'), b"\\ud800", b"1e999", b"\xef\xbb\xbf"]
VALUES = [None, True, -1, 3, 1.5, 10**400, "", " ", "x", "\ud800", "\0", [], [[]], [None], ["x"], [{}], {}, {"": []}]
KEYS = ["id", "text", "label", "labels", "spans", "votes", "status", "data", "meta", "topiclens", "review", "sentence"]
KEYS += ["sentences", "annotator", "annotations", "comment", "tokens", "accept", "confs", "choices", "ground_truth"]

_SENTENCE = {"text": "Keys 👍, pad.", "label": "a", "spans": [[0, 7, "a"]], "votes": {"kim": "a"}, "status": "changed"}
_RICH = Corpus.from_documents([{"id": "r", "sentences": [_SENTENCE, {**_SENTENCE, "status": "predicted"}]}])
SEEDS = {name: content.encode() if isinstance(content, str) else content for name, content in FILES.items()}
SEEDS |= {f"own {format}": render(_RICH, format) for format in WRITABLE}
SEEDS |= {"review": REVIEWS["a.txt"].encode(), "text": TEXTS[0].encode(), "7z": seven_zipped(REVIEWS)}


def damaged_bytes(content, rng):
    for _ in range(rng.randint(1, 4)):
        at = rng.randint(0, len(content))
        insert = rng.choice([b"", rng.choice(SNIPPETS), content[rng.randint(0, at) : at][:30]])
        content = content[:at] + insert + content[at + rng.choice([0, 0, 1, len(insert), 20]) :]
    return content


def damaged_value(value, rng):
    if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
        return rng.choice(VALUES)
    if isinstance(value, dict) and rng.random() < 0.25:
        return {**value, rng.choice(KEYS): rng.choice(VALUES)}
    copy, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = damaged_value(value[key], rng)
    return copy


def damaged(content, rng):
    if rng.random() < 0.3:
        return damaged_bytes(content, rng)
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        name = rng.choice([name for name in parts if "sheet1" in name] or list(parts))
        return zipped({**parts, name: damaged(parts[name], rng)})
    if content.startswith((b"[", b"{")):
        value = json.loads(content) if content.startswith(b"[") else list(map(json.loads, content.splitlines()))
        return json.dumps(damaged_value(value, rng)).strip("[]").encode()
    return damaged_bytes(content, rng)


@pytest.mark.parametrize("seed", SEEDS)
def test_damage_gives_a_clear_error_or_a_sound_corpus(seed):
    rng = random.Random(seed)
    for _ in range(ROUNDS // 4 if "xlsx" in seed else ROUNDS):
        content = damaged(SEEDS[seed], rng)
        try:
            reading = read(content, format=rng.choice(list(FORMATS)) if rng.random() < 0.15 else None)
        except TopicLensError as error:
            assert "file" in str(error).encode().decode(), content
            continue
        written = render(reading.corpus, "jsonl")
        assert b"\\u0000" not in written.replace(b"\\\\", b""), content
        assert list(read(written, format="jsonl").corpus.documents()) == list(reading.corpus.documents()), content
        format = rng.choice(WRITABLE)
        losses(reading.corpus, format)
        render(reading.corpus, format)
