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

from pages.server import demo
from topiclens.addresses import is_loopback
from topiclens.errors import NotSignedInError, TopicLensError
from topiclens.jobs import cache
from topiclens.project import Project, Reviewer
from topiclens.project.team.roles import reviewer_name, signed_in
from topiclens.store.workspace import StoredCorpus, Workspace

Mode: TypeAlias = Literal["local", "team", "demo"]

NAME_COOKIE = "topiclens_name"
TOKEN_COOKIE = "topiclens_token"
DEMO_COOKIE = "topiclens_demo"


_opening = threading.Lock()


@dataclass(frozen=True)
class Visit:
    workspace: Workspace
    reviewer: Reviewer
    mode: Mode = "local"

    @property
    def scope(self) -> str:
        """Names the browser's unsent edits, so that they reach no other workspace and get no other name."""
        return f"{self.workspace.database.uid}/{self.reviewer.name}"

    def open(self, corpus_id: int, shows_imported: bool = False) -> Project:
        return Project.open(self.workspace, int(corpus_id), self.reviewer, shows_imported)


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
        return Visit(copy, Reviewer("Visitor", "visitor"), mode)
    workspace = served_workspace()
    if mode == "local":
        return Visit(workspace, Reviewer(_chosen_name(cookies) or login_name(), "owner"))
    return Visit(workspace, signed_in(workspace.database, cookies.get(TOKEN_COOKIE, "")), mode)


def opening_corpus(corpora: list[StoredCorpus]) -> StoredCorpus:
    """The one that the app was started on, else the newest."""
    return next((one for one in corpora if str(one.id) == os.environ.get("TOPICLENS_CORPUS")), corpora[-1])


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
        return reviewer_name(unquote(cookies.get(NAME_COOKIE, "")))
    return None


@lru_cache
def _workspace(folder: str | None) -> Workspace:
    workspace = Workspace(Path(folder) if folder else None)
    cache.prune(workspace)
    return workspace
