"""Who is visiting, and which workspace they work in. The guard, pages and routes all ask here."""

import getpass
import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal, TypeAlias
from urllib.parse import unquote

import streamlit as st

from pages.parts import demo
from topiclens.addresses import is_loopback
from topiclens.errors import TopicLensError
from topiclens.jobs import cache
from topiclens.store import tokens
from topiclens.store.workspace import Workspace

Mode: TypeAlias = Literal["local", "team", "demo"]

NAME_COOKIE = "topiclens_name"
TOKEN_COOKIE = "topiclens_token"
DEMO_COOKIE = "topiclens_demo"


_opening = threading.Lock()


class NotSignedInError(TopicLensError):
    """The visitor has no token that works, or no scratch copy any more."""


@dataclass(frozen=True)
class Visit:
    workspace: Workspace
    reviewer: str
    is_lead: bool = True
    mode: Mode = "local"

    @property
    def scope(self) -> str:
        """Names the browser's unsent edits, so that they reach no other workspace and get no other name."""
        return f"{self.workspace.database.uid}/{self.reviewer}"

    @property
    def may_import(self) -> bool:
        """Whether the visitor may upload files, and add, rename and delete corpora."""
        return self.is_lead and self.mode != "demo"

    @property
    def may_use_the_machine(self) -> bool:
        """Whether the visitor may have the server read a path or fetch a URL: only someone who sits at it."""
        return self.mode == "local"

    @property
    def may_direct_training(self) -> bool:
        """Whether the visitor may stop work, and train with options of their own. Demo visitors share the results."""
        return self.mode != "demo"

    def require_lead(self, action: str = "do this") -> None:
        if not self.is_lead:
            raise TopicLensError(f"Only a lead can {action}.")


def server_mode() -> Mode:
    """However the server was started, an address that others can reach means signing in."""
    if (asked := os.environ.get("TOPICLENS_MODE")) == "demo":
        return "demo"
    return "local" if not asked and is_loopback(st.get_option("server.address")) else "team"


def identify(cookies: Mapping[str, str]) -> Visit:
    """Nothing is remembered between calls, so a revoked token fails at the next one."""
    mode = server_mode()
    if mode == "demo":
        if (copy := demo.copies().find(cookies.get(DEMO_COOKIE, ""))) is None:
            raise NotSignedInError("Your copy of the demo has expired. Reload the page for a fresh one.")
        return Visit(copy, "Visitor", mode=mode)
    workspace = served_workspace()
    if mode == "local":
        return Visit(workspace, _chosen_name(cookies) or login_name())
    if (holder := tokens.holder_of(workspace.database, cookies.get(TOKEN_COOKIE, ""))) is None:
        raise NotSignedInError("You are no longer signed in. Reload the page to sign in again.")
    return Visit(workspace, holder.name, holder.is_lead, mode)


def served_workspace() -> Workspace:
    with _opening:  # or two threads would each load the corpus into a workspace of their own
        return _workspace(os.environ.get("TOPICLENS_WORKSPACE"))


def login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "reviewer"


def _chosen_name(cookies: Mapping[str, str]) -> str | None:
    with suppress(TopicLensError):
        return tokens.reviewer_name(unquote(cookies.get(NAME_COOKIE, "")))
    return None


@lru_cache
def _workspace(folder: str | None) -> Workspace:
    workspace = Workspace(Path(folder) if folder else None)
    cache.prune(workspace)
    return workspace
