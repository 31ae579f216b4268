"""Import: a preview of the uploaded files, and then their place in the workspace."""

import uuid
from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st

from pages.sections.data.following import answers_under, show_preview
from pages.sections.data.public import public_corpora
from pages.server.visit import Visit
from pages.widgets import components, url_state
from pages.widgets.actions import on_click, on_click_in
from pages.widgets.progress import working
from pages.widgets.section import section
from pages.widgets.text import counted, plain
from pages.widgets.upload import forget_upload, upload
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.annotation import NO_SENTIMENT, Annotation, Annotations
from topiclens.corpus.corpus import kept_annotations
from topiclens.corpus.counts import sentence_counts
from topiclens.corpus.metadata import sentence_metadata
from topiclens.corpus.records import SET_ASIDE
from topiclens.corpus.said import named
from topiclens.errors import CancelledError, TopicLensError
from topiclens.formats import ParsedFile, merge_similar_labels, similar_labels
from topiclens.formats.records import listing
from topiclens.project import Project, Right, corpora, versions
from topiclens.project.memo import remembered
from topiclens.project.versions import Preview

_PREVIEWED = 200
_EXAMPLE = [
    ["hotel-1", "The room looked out over the harbour.", "Room"],
    ["hotel-1", "Breakfast ended before nine.", "Food"],
    ["hotel-2", "Check-in took a minute.", "Service"],
]


def import_section(visit: Visit) -> None:
    label = (
        "Text, labelled or not, as CSV, TSV, Excel, Parquet, JSON, plain text or the export of an annotation tool, "
        "loose or in a .zip or .7z."
    )
    if (uploaded := upload(label, "import", with_sources=True)) is None:
        if "import" not in st.session_state:
            _first_steps(visit)
        return
    file_name, reading = uploaded
    corpus = reading.corpus
    if groups := similar_labels(corpus):
        merges = "; ".join(f"{', '.join(map(repr, others))} into {first!r}" for first, *others in groups[:5])
        if st.checkbox(plain(f"Merge the labels that differ only in case, spacing or a full stop: {merges}")):
            corpus = remembered(merge_similar_labels)(corpus)
    state = st.session_state["import"]
    if state.get("answered for") is not reading:  # read in another way, its sentences have other numbers
        state.update({"answered for": reading, "token": uuid.uuid4().hex})
    _destination(visit, corpus, PurePath(file_name).name.split(".")[0], reading)
    _preview(corpus)


def _first_steps(visit: Visit) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        section(
            "From a spreadsheet",
            "A row for each sentence, in reading order. The columns can have any names.",
        )
        components.show("table", {"columns": ["Document", "Text", "Label"], "rows": _EXAMPLE, "isProse": True})
    if visit.reviewer.may(Right.USE_THE_MACHINE):
        with right:
            public_corpora(visit)


def _preview(corpus: Corpus) -> None:
    shown, counts = range(min(len(corpus.texts), _PREVIEWED)), sentence_counts(corpus)
    kept_labels = kept_annotations(corpus)
    unlabelled = int(np.count_nonzero(~kept_labels.is_labelled))
    set_aside = sum(extras.get("status") == SET_ASIDE for extras in corpus.sentence_extras.values())
    left, right = st.columns([72, 28])
    with left:
        sizes = f"{counted(len(corpus.texts), 'sentence')} in {counted(len(corpus.ids), 'document')}"
        section(
            sizes,
            (f"The first {len(shown):,} are shown. " if len(shown) < len(corpus.texts) else "")
            + (f"{unlabelled:,} have no label." if unlabelled else "All are labelled.")
            + _sets(corpus, kept_labels)
            + (f" Set aside: {set_aside:,}." if set_aside else "")
            + (f" Kept as metadata: {plain(listing(kept, 6))}." if (kept := _metadata(corpus, shown)) else ""),
        )
        table: dict[str, list[Any]] = {
            "Document": [corpus.ids[corpus.document_of[at]] for at in shown],
            "Topics" if corpus.allows_several else "Label": [_spelt(kept_labels[at], corpus) for at in shown],
            "Text": [corpus.texts[at] for at in shown],
        }
        narrow = {"Topics": st.column_config.Column(width=330)}
        st.dataframe(table, hide_index=True, height=min(38 + 35 * len(shown), 390), column_config=narrow)
    with right:
        if not corpus.topics:
            section("No topics", "After the import, list yours. The text is coloured from their names at once.")
            return
        section(counted(len(corpus.topics), "topic"), "The largest first.")
        order = np.argsort(-counts, kind="stable")
        table = {"Topic": [corpus.topics[topic] for topic in order], "Sentences": counts[order].tolist()}
        widths = {"Topic": st.column_config.Column(width=200), "Sentences": st.column_config.Column(width=85)}
        st.dataframe(table, hide_index=True, height=min(38 + 35 * len(order), 390), column_config=widths)


def _sets(corpus: Corpus, labels: Annotations) -> str:
    several, none = np.count_nonzero(labels.sizes > 1), np.count_nonzero(labels.is_labelled & (labels.sizes == 0))
    sets = f" This corpus allows several topics a sentence: {several:,} with several, and {none:,} with no topic."
    with_sentiment = len(np.unique(labels.sentences[labels.sentiments != NO_SENTIMENT]))
    return sets * corpus.allows_several + f" With a sentiment: {with_sentiment:,}." * bool(with_sentiment)


def _spelt(annotation: Annotation | None, corpus: Corpus) -> str:
    pairs = named(annotation, corpus.topics) if annotation else []
    spelt = ", ".join(f"{topic} ({sentiment})" if sentiment else topic for topic, sentiment in pairs)
    return spelt or ("No topic" if annotation else "")


def _metadata(corpus: Corpus, sentences: range) -> list[str]:
    return list(dict.fromkeys(name for at in sentences for name in sentence_metadata(corpus, at)))


def _destination(visit: Visit, corpus: Corpus, suggested_name: str, reading: ParsedFile) -> None:
    stored, token = {one.name: one for one in visit.workspace.corpora()}, st.session_state["import"]["token"]

    def arrive(corpus_id: int, **place: str) -> None:
        forget_upload("import")
        st.session_state[f"uploaded-as-{corpus_id}"] = reading.format
        url_state.open_corpus(corpus_id, **place)

    def store_new() -> None:
        with working("Importing"):
            name = st.session_state[name_key]
            place = {"page": "label"} if (corpus.labels == UNLABELLED).all() else {}
            arrive(corpora.import_new(visit.workspace, visit.reviewer, corpus, name, reading.original), **place)

    name_key, row = f"import-name-{suggested_name}", st.container(horizontal=True, vertical_alignment="bottom")
    replaced = row.selectbox(
        "Import as",
        [None, *stored],
        index=[None, *stored].index(suggested_name if suggested_name in stored else None),
        format_func=lambda name: "A new corpus" if name is None else f"A newer version of {name}",
    )
    if replaced is None:
        row.text_input("Name", suggested_name, key=name_key)
        row.button("Import", type="primary", icon=":material/upload:", **on_click(store_new))
        return
    earlier = visit.open(stored[replaced].id)
    key = f"{token}-{earlier.version.id}"

    def store_version() -> None:
        with working("Importing"):
            done = versions.import_version(earlier, corpus, answers_under(key), _keeps_added(key), reading.original)
        arrive(earlier.id, **({"page": "data", "section": "corpus"} if done.followed < done.decided else {}))

    row.button("Import", type="primary", icon=":material/upload:", **on_click_in(earlier, "import-as", store_version))
    show_preview(earlier, _version_preview(earlier, corpus, key), key)


def _keeps_added(key: str) -> bool:
    return bool(st.session_state.get(f"keeps-added-{key}", True))


def _version_preview(earlier: Project, corpus: Corpus, key: str) -> Preview:
    def under(answers: versions.Answers) -> Preview:
        with working("Matching the sentences"):
            return remembered(versions.preview)(earlier, corpus, answers, _keeps_added(key))

    try:
        return under(answers_under(key))
    except CancelledError:
        raise
    except TopicLensError as error:  # the questions must stay, so that the answer can be changed
        st.error(plain(str(error)), icon=":material/error:")
        return under({})
