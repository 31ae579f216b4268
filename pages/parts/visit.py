"""Who is visiting, and which workspace they work in. Pages and routes both ask here."""

import getpass
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from topiclens.jobs import cache
from topiclens.store.workspace import Workspace


@dataclass(frozen=True)
class Visit:
    workspace: Workspace
    reviewer: str
    is_lead: bool = True

    @property
    def scope(self) -> str:
        """Names the browser's unsent edits, so that they reach no other workspace and get no other name."""
        return f"{self.workspace.database.uid}/{self.reviewer}"


def identify(cookies: Mapping[str, str]) -> Visit:
    return Visit(_workspace(os.environ.get("TOPICLENS_WORKSPACE")), _login_name())


@lru_cache
def _workspace(folder: str | None) -> Workspace:
    workspace = Workspace(Path(folder) if folder else None)
    cache.prune(workspace)
    return workspace


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "reviewer"
