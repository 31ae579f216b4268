"""Callbacks in a run that a later click stops."""

from streamlit.testing.v1 import AppTest


def stopped_page(is_stopped_first):
    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    from pages.widgets import callbacks

    def stop():
        get_script_run_ctx().script_requests.request_stop()

    def turn(by):
        st.session_state.steps.append(f"began {by}")
        if not is_stopped_first:
            stop()
        st.session_state.steps.append("ended")

    def mount(key, on_turn_change):
        if st.session_state.pop("is_sending", False):
            st.session_state[key] = {"turn": {"value": 1, "at": 2}}
            if is_stopped_first:
                stop()
            on_turn_change()
        return st.session_state[key]

    callbacks.catch_up()
    callbacks.with_events("reader", {"turn": turn}, mount)


def test_an_event_is_handled_once_and_to_its_end_wherever_its_run_is_stopped():
    for is_stopped_first in (False, True):
        app = AppTest.from_function(stopped_page, args=(is_stopped_first,), default_timeout=60)
        app.session_state.steps = steps = []
        app.session_state.reader = {"turn": {"value": -1, "at": 1}}  # from before a restart
        app.run().run()
        assert steps == []
        app.session_state.is_sending = True
        app.run()
        assert steps == ([] if is_stopped_first else ["began 1", "ended"])
        assert not app.run().run().exception
        assert steps == ["began 1", "ended"]
