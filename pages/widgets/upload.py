"""Uploading files, and setting right how they are read. Nothing is stored here."""

from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets import callbacks
from pages.widgets.progress import working
from pages.widgets.text import bullets, counted, plain
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.errors import TopicLensError
from topiclens.formats import FORMATS, OFFSET_UNITS, ROLES, ColumnsError, Options, ParsedFile, read_uploads
from topiclens.formats.options import EMPTY_MEANS
from topiclens.formats.tables.columns import TOPIC

_WITH_HEADER = ("csv", "tsv", "xlsx")
_HEADERS = {True: "Names the columns", False: "Is data"}
_SPLITS = {True: "Split into sentences", False: "One sentence a row"}
_ROLE_NAMES = {
    "document": "Document id",
    "text": "Text",
    "label": "Label",
    "position": "Position",
    "annotator": "Annotator",
    "sentiment": "Sentiment",
}


def upload(label: str, key: str, with_sources: bool = False) -> tuple[str, ParsedFile] | None:
    """The first file's name and what the files hold, once they can be read."""
    files = st.file_uploader(label, accept_multiple_files=True, key=f"{key}-{st.session_state.get(f'{key}-round', 0)}")
    if not files:
        st.session_state.pop(key, None)
        return None
    identity = "-".join(file.file_id for file in files)
    state = st.session_state.setdefault(key, {})
    if state.get("identity") != identity:
        state.clear()
        state.update(identity=identity, options=Options(), columns=[], mapping={}, sheets=[])
    outcome = _read(files, state)
    with st.container(key="reading"):  # one place for all three, so that the boxes below stay open
        if isinstance(outcome, ColumnsError) and outcome.candidates:
            _ask(state, outcome, f"{key}-{hash(identity)}")
        elif isinstance(outcome, TopicLensError):
            st.error(plain(str(outcome)), icon=":material/error:")
            state["was refused"] = True
        else:
            st.markdown(plain(outcome.summary))
            if outcome.warnings:
                st.warning(bullets(outcome.warnings))
            _ask_about_empty_labels(state, outcome.corpus)
    with st.expander("Change how the file is read", expanded="was refused" in state):
        _controls(state, outcome, f"{key}-{hash(identity)}")
        if with_sources and state["columns"]:
            _compare_columns(state, f"{key}-{hash(identity)}-compare")
    return None if isinstance(outcome, TopicLensError) else (files[0].name, outcome)


def forget_upload(key: str) -> None:
    """Empty the uploader, so that a second click cannot store the same files again."""
    st.session_state[f"{key}-round"] = st.session_state.get(f"{key}-round", 0) + 1
    st.session_state.pop(key, None)


def _read(files: list[UploadedFile], state: dict[str, Any]) -> ParsedFile | TopicLensError:
    if state.get("read_with") != state["options"]:
        try:
            with working("Reading"):
                reading = read_uploads([(file.name, file.getvalue()) for file in files], state["options"])
            state.update(
                outcome=reading,
                columns=reading.columns,
                mapping=reading.mapping,
                sheets=state["sheets"] or reading.sheets,
            )
        except TopicLensError as error:
            state["outcome"] = error
            if isinstance(error, ColumnsError):
                state["columns"] = error.columns
        state["read_with"] = state["options"]
    outcome: ParsedFile | TopicLensError = state["outcome"]
    return outcome


def _ask(state: dict[str, Any], question: ColumnsError, key: str) -> None:
    def choose(name: str) -> None:
        options = state["options"]
        state["options"] = replace(options, columns={**(options.columns or {}), question.role: name})

    with st.container(border=True):
        st.markdown(f"**Which of these holds the {'labels' if question.role == 'label' else question.role}?**")
        with st.container(horizontal=True):
            for at, name in enumerate(question.candidates):
                st.button(plain(name), key=f"{key}-candidate-{at}", on_click=choose, args=[name])


def _ask_about_empty_labels(state: dict[str, Any], corpus: Corpus) -> None:
    """Where sentences have any number of topics, an empty cell may well be an answer. Only its owner knows."""
    empty = len(corpus.texts) - int(corpus.annotations.is_labelled.sum())
    if empty and corpus.allows_several and state["options"].empty_means is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"An empty label is read as unknown, in {counted(empty, 'sentence')}.", width="content")
            none = replace(state["options"], empty_means="none")
            st.button("It means “no topic”", on_click=lambda: state.update(options=none))


def _controls(state: dict[str, Any], outcome: ParsedFile | TopicLensError, key: str) -> None:
    options, found = state["options"], None if isinstance(outcome, TopicLensError) else outcome

    def box(label: str, name: str, value: Any, choices: dict[Any, str], placeholder: str, **more: Any) -> None:
        def changed(chosen: Any) -> None:
            if name in ROLES:
                state["options"] = replace(options, columns={**(options.columns or {}), name: chosen})
            elif name in ("format", "sheet", "encoding", "header"):  # the columns may be others now
                state.update(options=replace(options, columns=None, **{name: chosen}), columns=[], mapping={})
            else:
                state["options"] = replace(options, **{name: chosen})

        binding = callbacks.showing(f"{key}-{name}", value if value in choices else None, changed)
        described: dict[str, Any] = {
            "format_func": lambda one: choices.get(one, one),
            "placeholder": placeholder,
            **more,
        }
        st.selectbox(label, list(choices), None, **binding, **described)

    with st.container(horizontal=True):
        titles = {name: format.title for name, format in FORMATS.items()}
        box("Format", "format", options.format or (found and found.format), titles, "Recognise it")
        if not found or found.encoding:
            encoding = options.encoding or (found and found.encoding)
            encodings = {name: name for name in (encoding, "utf-8", "utf-16", "cp1252", "cp1250", "cp1251") if name}
            box("Encoding", "encoding", encoding, encodings, "Recognise it", accept_new_options=True)
        if len(state["sheets"]) > 1:
            box("Sheet", "sheet", options.sheet or state["sheets"][0], {name: name for name in state["sheets"]}, "")
        if options.offsets or (_has_offsets(found) if found else not state["columns"]):
            box("Offsets count", "offsets", options.offsets, OFFSET_UNITS, "Work it out")
        if (found.format if found else options.format) in _WITH_HEADER or options.header is not None:
            box("First row", "header", options.header, _HEADERS, "Work it out")
        if state["columns"]:
            box("Text of a row", "split", options.split, _SPLITS, "Work it out")
        if options.empty_means or (found and found.corpus.topics and (found.corpus.labels == UNLABELLED).any()):
            box("An empty label means", "empty_means", options.empty_means, EMPTY_MEANS, "Work it out")
    if state["columns"]:
        mapping = {**state["mapping"], **(options.columns or {})}
        if topics := [name for role, name in mapping.items() if role.startswith(TOPIC)]:
            mapping.setdefault("label", ",".join(topics))
        with st.container(horizontal=True):
            for role in ROLES:
                box(
                    f"{_ROLE_NAMES[role]} column",
                    role,
                    mapping.get(role),
                    {name: name for name in (*state["columns"], mapping.get(role)) if name},
                    "None",
                )


def _compare_columns(state: dict[str, Any], key: str) -> None:
    def changed(columns: list[str]) -> None:
        state["options"] = replace(state["options"], compare=tuple(columns))

    chosen = list(state["options"].compare)
    free = [name for name in state["columns"] if name not in state["mapping"].values()]
    if choices := list(dict.fromkeys([*free, *chosen])):
        binding = callbacks.showing(key, chosen, changed)
        st.multiselect("Columns of other labels, to compare with", choices, placeholder="None", **binding)


def _has_offsets(reading: ParsedFile) -> bool:
    """Whether another tool's spans were read."""
    has_spans = any("spans" in extras for extras in reading.corpus.sentence_extras.values())
    return has_spans and bool(reading.mapping) and "spans" not in reading.mapping and reading.format != "jsonl"
