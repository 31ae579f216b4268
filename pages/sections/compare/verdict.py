"""Which of two sources is better: a blind sample of their disagreements, and its verdict."""

from functools import partial

import streamlit as st

from pages.sections.compare.choosing import chosen_sides
from pages.widgets import components, dialogs
from pages.widgets.actions import attempt
from pages.widgets.reading.queue import show_queue
from pages.widgets.text import counted, plain
from topiclens.analysis.compare.verdict import Outcome
from topiclens.analysis.intervals import CONFIDENCE
from topiclens.project import Project, Right
from topiclens.project.compare.sides import Sides
from topiclens.project.compare.verdict import SHARED_ERRORS, Verdict, deal, verdict_of, verdict_queue
from topiclens.project.predictions.in_use import PredictionsInUse


def verdict_section(project: Project, in_use: PredictionsInUse) -> None:
    if (sides := chosen_sides(project, in_use)) is None:
        return
    verdict = verdict_of(project, sides)
    with st.container():  # always there, to keep the reader in its place
        if verdict and verdict.edited:
            _edited(project, sides, verdict)
    if not len((verdict.sides if verdict else sides).comparison.disagreements):
        st.info(f"These two do not differ on any sentence that both label. {SHARED_ERRORS}", icon=":material/info:")
    elif verdict is None:
        _invitation(project, sides)
    else:
        _reading(project, in_use, verdict)
    if verdict:
        dialogs.show("verdict", "Which is better?", lambda: _result(verdict), "large")


def _invitation(project: Project, sides: Sides) -> None:
    found = sides.comparison
    st.markdown(
        f"They differ on **{len(found.disagreements):,}** of the {counted(found.sentences, 'sentence')} that both "
        "label. Judge a random sample of those, without seeing who said what. A clear difference shows within about "
        "60 answers, and you may look at the verdict and stop whenever you like. Your answers change no label."
    )
    st.caption(SHARED_ERRORS)
    if st.button("Deal a blind sample", type="primary", icon=":material/shuffle:"):
        attempt(lambda: deal(project, sides))


def _reading(project: Project, in_use: PredictionsInUse, verdict: Verdict) -> None:
    asked = "the topics in dispute that belong, or none" if project.corpus.allows_several else "its topic, even a third"
    st.markdown(f"Give each highlighted sentence {asked}. Mark it unsure if either source could be right.")
    # On request only: a figure that moved with each answer would tell who said what.
    buttons = {"Show the verdict": partial(dialogs.ask_for, "verdict")}
    show_queue(project, in_use, verdict_queue(project, verdict), context=2, buttons=buttons)


def _edited(project: Project, sides: Sides, verdict: Verdict) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(_edits_note(verdict), width="content")
        if project.reviewer.may(Right.ADJUDICATE) and st.button("Deal again, with today's labels"):
            attempt(lambda: deal(project, sides, again=True))


def _edits_note(verdict: Verdict) -> str:
    return f"Both count as they stood at the deal, without the edits to {counted(verdict.edited, 'label')}."


def _result(verdict: Verdict) -> None:
    tally, sides = verdict.tally, verdict.sides

    def card(title: str, which: Outcome) -> dict[str, object]:
        share = tally.share(which)
        row = [f"{tally.counts[which]:,} of {tally.answers:,}", f"{share.estimate:.0%}", ""]
        return {"title": title, "rows": [row], "note": f"From {share.low:.0%} to {share.high:.0%} of the disagreements"}

    if not tally.answers:
        st.info("Answer the first sentences of the sample, in their order.", icon=":material/info:")
    else:
        st.markdown(f"**{plain(verdict.headline)}** {plain(verdict.meaning)}")
        wins = [card(f"{sides.ours.title} wins", Outcome.OURS), card(f"{sides.theirs.title} wins", Outcome.THEIRS)]
        ties = [card("Both, or unsure", Outcome.BOTH), card("Neither", Outcome.NEITHER)]
        components.show("evidence", {"cards": [*wins, *ties]}, key="verdict")
    st.info(SHARED_ERRORS, icon=":material/visibility_off:")
    notes = [f"Each range holds with {CONFIDENCE:.0%} confidence, however often you look and whenever you stop."]
    notes += [_edits_note(verdict)] * bool(verdict.edited)
    if verdict.waiting:
        notes.append(f"{counted(verdict.waiting, 'later answer')} will count once the sentences before are answered.")
    st.caption(" ".join(notes))
