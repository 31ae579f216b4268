"""Hearing each thing that the visitor does exactly once.

With every click the browser sends the values of all the widgets that it shows, and Streamlit calls back for each value
that differs from the server's. That goes wrong in two ways. A run that the browser has yet to draw may have changed or
removed a widget, whose old value then passes for a new choice. And a later click stops a run at its next use of
`st.session_state`, even in a callback, which is then never called again.
"""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx


@dataclass
class Listener:
    """A callback that passes on what `read` gives, unless the browser had that value already."""

    read: Callable[[], Any]
    heard: Any
    handle: Callable[[Any], None]

    def __call__(self) -> None:
        with _to_the_end():
            if (value := self.read()) != self.heard:
                self.heard = value
                self.handle(value)


@dataclass
class _Session:
    events: dict[tuple[str, str], Listener] = field(default_factory=dict)
    """By a component's key and the name of its event."""
    widgets: dict[str, tuple[str, Listener]] = field(default_factory=dict)
    """By name: the key of the widget that stands for it now, and its callback."""
    made: int = 0
    lock: threading.RLock = field(default_factory=threading.RLock)
    """A run that is being stopped goes on beside the next for a moment."""


def _session() -> _Session:
    session: _Session = st.session_state.setdefault("callbacks", _Session())
    return session


def of_widget(name: str, value: Any, handle: Callable[[Any], None]) -> dict[str, Any]:
    """The `key` and `on_change` of a widget that shows `value`.

    It is made anew when anything but itself has changed the value, so the browser's copy is never taken for a choice.
    """
    session = _session()
    if name not in session.widgets or session.widgets[name][1].heard != value:
        session.made += 1
        new_key = f"{name}-{session.made}"
        session.widgets[name] = new_key, Listener(lambda: st.session_state[new_key], value, handle)
    key, listener = session.widgets[name]
    listener.handle = handle
    return {"key": key, "on_change": listener}


def showing(name: str, value: Any, handle: Callable[[Any], None]) -> dict[str, Any]:
    """As `of_widget`, and it sets the widget to `value`. For one that stands for something stored elsewhere."""
    binding = of_widget(name, value, handle)
    st.session_state[binding["key"]] = value
    return binding


def with_events(key: str, handlers: Mapping[str, Callable[[Any], None]], mount: Callable[..., Any]) -> None:
    """Mount a component. Each message of an event, as `dom.js` sends it, goes to the handler of that name."""
    events = _session().events

    def listener(event: str) -> Listener:
        def read() -> Any:
            return (st.session_state.get(key) or {}).get(event) or own.heard

        own = events.get((key, event)) or Listener(read, None, handlers[event])
        own.handle = lambda message: handlers[event](message.get("value"))
        return own

    listeners = {event: listener(event) for event in handlers}
    sent = mount(key=key, **{f"on_{event}_change": one for event, one in listeners.items()})
    for event, one in listeners.items():
        if (key, event) not in events:  # what it holds by now went to a server that has since been restarted
            events[key, event], one.heard = one, sent.get(event)


def catch_up() -> None:
    """At the start of a run, deliver the events whose own run was stopped first."""
    for listener in list(_session().events.values()):
        listener()


@contextmanager
def _to_the_end() -> Iterator[None]:
    """In here, using `st.session_state` does not stop the run."""
    with _session().lock:
        context = get_script_run_ctx()
        assert context
        state = vars(context.session_state)
        may_stop, state["_yield_callback"] = state["_yield_callback"], lambda: None
        try:
            yield
        finally:
            state["_yield_callback"] = may_stop
