"""What bulk edits share: a preview with rows to leave out, and one undo."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from pages.server.states import annotation_data
from pages.widgets import components
from pages.widgets.actions import attempt
from pages.widgets.progress import working
from pages.widgets.sentence_list import page_of, sentence_row, show_rows
from pages.widgets.text import counted, plain
from topiclens.arrays import Ints
from topiclens.corpus.records import STATUSES
from topiclens.project import Project, Right
from topiclens.project.labels.bulk import Plan, relabel
from topiclens.project.labels.editing import next_undo, undo
from topiclens.project.labels.topic_styles import offered_titles


def summary(plan: Plan) -> str:
    parts = [f"**{counted(len(plan.chosen), 'sentence')} will {'be set aside' if plan.sets_aside else 'change'}.**"]
    parts += [f"{len(plan.protected):,} reviewed and protected."] if len(plan.protected) else []
    parts += [f"{len(plan.left_out):,} left out."] if len(plan.left_out) else []
    return " ".join(parts)


def topic_box(
    project: Project, label: str, key: str, placeholder: str = "Choose a topic", disabled: bool = False
) -> int | None:
    titles = offered_titles(project)
    # The names are in the key because the box would go on showing a renamed topic's old name.
    key = f"{key}-{project.id}-{hash(tuple(titles.values()))}"
    return st.selectbox(
        label,
        list(titles),
        index=None,
        format_func=titles.__getitem__,
        placeholder=placeholder,
        key=key,
        disabled=disabled,
    )


def protect_box(project: Project, key: str) -> bool:
    if not project.reviewer.may(Right.OVERRULE):
        return True
    return st.checkbox("Protect reviewed sentences", value=True, key=f"protect-{key}")


def preview(project: Project, sentences: Ints, key: str, plan: Plan | None, parameter: str | None = None) -> None:
    """The sentences; with a `plan`, each with a tick that can be taken off."""
    left_out, place = unticked(project), st.container()
    shown = sentences[page_of(len(sentences), key, parameter=parameter)].tolist()

    def row(at: int) -> dict[str, Any]:
        status = STATUSES[project.gold.statuses[at]]
        data = sentence_row(project, at, "" if status == "unreviewed" else status.capitalize())
        if plan is None:
            return data
        if at in plan.protected:
            return {**data, "tick": {"sentence": at, "isLocked": True}}
        becomes = {} if plan.sets_aside else {"becomes": annotation_data(plan.outcome(project.gold.kept[at], at))}
        return {**data, **becomes, "tick": {"sentence": at, "isOn": at not in left_out}}

    def note_ticks(_: Any) -> None:
        unticked(project)

    with place:
        show_rows(project, [row(at) for at in shown], _list_key(project), on={"ticks": note_ticks})


def unticked(project: Project) -> set[int]:
    """A sentence stays unticked until it is ticked again, whatever becomes of the search."""
    left_out: set[int] = st.session_state.setdefault(f"left-out-{_list_key(project)}", set())
    for sentence, is_on in (components.last_sent(_list_key(project), "ticks") or {}).items():
        (left_out.discard if is_on else left_out.add)(int(sentence))
    return left_out


def carry_out(project: Project, plan: Plan) -> None:
    """Without the rows that were unticked so shortly before the click that `plan` still has them."""
    is_off = np.isin(plan.chosen, list(unticked(project)))
    ticked = replace(plan, chosen=plan.chosen[~is_off], left_out=np.union1d(plan.left_out, plan.chosen[is_off]))
    with working("Saving the bulk edit"):
        relabel(project, ticked)


def _list_key(project: Project) -> str:
    return f"preview-{project.id}-{project.version.id}"


def undo_note(project: Project, *origins: str) -> None:
    """What the reviewer last did, with its undo, if it has one of `origins`."""
    batch = next_undo(project)
    with st.container(key="undo-note", horizontal=True, vertical_alignment="center"):
        if batch and batch.origin in origins:
            st.markdown(f":material/check: Saved: {plain(batch.description)}.", width="stretch")
            # The key names the batch, so that a click on a stale page undoes nothing else.
            if st.button("Undo", icon=":material/undo:", key=f"undo-{batch.id}"):
                attempt(lambda: undo(project))
