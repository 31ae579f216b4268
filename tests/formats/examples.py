"""One small corpus, as each tool would write it."""

import io
import json
import zipfile

import openpyxl
import py7zr

from topiclens.formats import Options, read_uploads

ROWS = [
    ("a", 'The 14" panel is dim, but even.', "Display"),
    ("a", "Keys feel firm; travel is short.", "Keyboard"),
    ("b", "It hums at 31 dB – fine for a café.", "Noise"),
]
EXPECTED = [[(text, label) for id_, text, label in ROWS if id_ == document] for document in "ab"]
CSV = (
    'document,text,label\na,"The 14"" panel is dim, but even.",Display\n'
    "a,Keys feel firm; travel is short.,Keyboard\nb,It hums at 31 dB – fine for a café.,Noise\n"
)
REVIEWS = {"a.txt": f"8\t{ROWS[0][1]}\n10\t{ROWS[1][1]}\n", "b.txt": f"12\t{ROWS[2][1]}\n"}
TEXTS = [f"{ROWS[0][1]} {ROWS[1][1]}", ROWS[2][1]]
SPANS = [[(0, 31, "Display"), (32, 64, "Keyboard")], [(0, 35, "Noise")]]


def read(content, name="file", **options):
    return read_uploads([(name, content.encode() if isinstance(content, str) else content)], Options(**options))


def sentences(reading):
    return [sentence for document in reading.corpus.documents() for sentence in document["sentences"]]


def pairs(reading):
    return [[(s["text"], s["label"]) for s in document["sentences"]] for document in reading.corpus.documents()]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def seven_zipped(files, **options):
    buffer = io.BytesIO()
    with py7zr.SevenZipFile(buffer, "w", **options) as archive:
        for name, content in files.items():
            archive.writestr(content, name)
    return buffer.getvalue()


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def result(start, end, label, **more):
    return {"type": "labels", "value": {"start": start, "end": end, "labels": [label], **more}}


_TASKS = list(zip(TEXTS, SPANS, strict=True))
FILES = {
    "jsonl": lines(*({"sentences": [{"text": t, "label": label} for t, label in d]} for d in EXPECTED)),
    "csv": CSV,
    "tsv": "".join("\t".join(row) + "\n" for row in [("doc", "sentence", "topic"), *ROWS]),
    "xlsx": workbook(Data=[("document", "text", "label"), *ROWS]),
    "laptop": zipped(REVIEWS),
    "doccano": lines(*({"text": text, "label": spans} for text, spans in _TASKS)),
    "label-studio": json.dumps(
        [{"data": {"body": t}, "annotations": [{"result": [result(*s) for s in spans]}]} for t, spans in _TASKS]
    ),
    "prodigy": lines(
        *(
            {"text": text, "answer": "accept", "spans": [{"start": a, "end": b, "label": c} for a, b, c in spans]}
            for text, spans in _TASKS
        )
    ),
    "conll": "".join(
        "-DOCSTART- -X- O\n\n"
        + "".join("".join(f"{word} -X- _ I-{label}\n" for word in text.split()) + "\n" for text, label in document)
        for document in EXPECTED
    ),
    "fasttext": "\n".join("".join(f"__label__{label} {text}\n" for text, label in d) for d in EXPECTED),
    "pubmed-rct": "\n".join(f"###{n}\n" + "".join(f"{b}\t{a}\n" for a, b in d) for n, d in enumerate(EXPECTED)),
    "csabstruct": lines(
        *({"abstract_id": 0, "sentences": [t for t, _ in d], "labels": [b for _, b in d]} for d in EXPECTED)
    ),
}
