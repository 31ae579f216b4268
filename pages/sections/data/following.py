"""What follows into a newer version: the preview's warnings, and the questions where a match is not certain."""

import streamlit as st

from pages.widgets import components
from pages.widgets.section import section
from pages.widgets.sentence_list import page_of
from pages.widgets.text import counted, plain
from topiclens.corpus.keys import Key
from topiclens.project import Project
from topiclens.project.versions import LeftBehind, Preview
from topiclens.project.wording import label_name

_QUESTIONS_A_PAGE = 10
_NAMED = 5


def answers_under(key: str) -> dict[Key, int]:
    """The places chosen so far. They outlast their buttons, which come a page at a time."""
    answers: dict[Key, int] = st.session_state.setdefault(f"answers-{key}", {})
    return answers


def ask(project: Project, unplaced: list[LeftBehind], key: str) -> None:
    """A question for each sentence that has candidates."""
    if not (questions := [one for one in unplaced if one.candidates]):
        return
    section(
        f"{counted(len(questions), 'decision')} to place",
        "This version has the text, but it is not certain which sentence was meant. Nothing is guessed.",
    )
    answers = answers_under(key)

    def chosen(sentence: Key, widget: str) -> None:
        answers.pop(sentence, None)
        if (place := st.session_state[widget]) != -1:
            answers[sentence] = place

    place = st.container()
    for one in questions[page_of(len(questions), f"questions-{key}", _QUESTIONS_A_PAGE)]:
        options, widget = {**one.candidates, -1: "Leave it behind"}, f"place-{key}-{one.decision.id}"
        decided = "blind answer" if one.is_blind_answer else label_name(project.gold, one.decision.new)
        with place.container(border=True, gap="xsmall"):
            st.markdown(f"**{plain(one.text)}** · {plain(decided)}")
            st.caption(f"It was: {plain(one.where)}")
            st.radio(
                f"Which sentence is {plain(one.text)} now?",
                list(options),
                list(options).index(answers.get(one.decision.key, -1)),
                {at: plain(text) for at, text in options.items()}.__getitem__,
                key=widget,
                on_change=chosen,
                args=(one.decision.key, widget),
                label_visibility="collapsed",
            )


def show_preview(project: Project, preview: Preview, key: str) -> None:
    if preview.decided:
        rest = " The other decisions stay in the log, and are listed afterwards." * (preview.followed < preview.decided)
        st.info(
            f"This version has {preview.followed:,} of the {counted(preview.decided, 'sentence')} with decisions.{rest}"
        )
    if missing := preview.missing_added:
        named = ", ".join(missing[:_NAMED]) + (", …" if len(missing) > _NAMED else "")
        label = f"Keep the {counted(len(missing), 'document')} added under Label new text, which this file lacks"
        if not st.checkbox(f"{label}: {plain(named)}", True, key=f"keeps-added-{key}"):
            st.warning("What was added goes from the corpus, and its decisions are left behind.")
    if preview.emptied:
        whose = ", ".join(f"{number:,} of {name}" for name, number in preview.emptied.items())
        items = counted(sum(preview.emptied.values()), "assigned item")
        st.warning(f"{items} would have no sentence left, and would leave the reviewers' work: {plain(whose)}.")
    if found := preview.contradictions:
        st.warning(
            f"The file's new label contradicts the decision on {counted(len(found), 'sentence')}. A correction stands. "
            "Where a reviewer only kept the old label, the file's new one counts, and the sentence is unreviewed again."
        )
        place = st.container()
        rows = [
            [one.document, one.text, one.decided, one.in_file, one.in_file if one.file_wins else one.decided]
            for one in found[page_of(len(found), f"contradictions-{key}", _QUESTIONS_A_PAGE)]
        ]
        columns = ["Document", "Text", "Decided", "In the file", "After the import"]
        with place:
            components.show("table", {"columns": columns, "rows": rows, "isProse": True}, key="contradictions")
    ask(project, preview.unplaced, key)
