"""Bringing corpora into a workspace, renaming them and deleting them."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from topiclens.corpus import Corpus
from topiclens.corpus.keys import bare_hash
from topiclens.errors import TopicLensError
from topiclens.project import traces
from topiclens.project.project import Project
from topiclens.project.team.roles import Reviewer, Right
from topiclens.project.versions import import_version
from topiclens.store import imports, originals
from topiclens.store.workspace import Guard, StoredCorpus, Workspace

if TYPE_CHECKING:
    from topiclens.formats.options import Original

__all__ = ["corpora_of", "delete", "import_new", "import_once", "import_version", "rename"]


def corpora_of(workspace: Workspace) -> list[StoredCorpus]:
    """Oldest first. An empty workspace gets the sample."""
    if not (corpora := workspace.corpora()):
        workspace.import_sample()
    return corpora or workspace.corpora()


def import_new(
    workspace: Workspace, reviewer: Reviewer, corpus: Corpus, name: str, original: "Original | None" = None
) -> int:
    """Store a corpus under a name that is not in use, and return its id."""
    if any(stored.name == name.strip() for stored in workspace.corpora()):
        raise TopicLensError(f"There is already a corpus called {name.strip()!r}. Choose another name.")
    return workspace.import_corpus(corpus, name, _guard(reviewer), original)


def import_once(
    workspace: Workspace, reviewer: Reviewer, corpus: Corpus, name: str, original: "Original | None" = None
) -> int:
    """The id of the corpus that has or had this content. If there is none, import it under a free name."""
    corpus_id = workspace.import_once(corpus, name, guard=_guard(reviewer), original=original)
    project = Project.open(workspace, corpus_id, reviewer) if original and _lacks_file(workspace, corpus_id) else None
    if project and bare_hash(project.ledger.source.documents()) == bare_hash(corpus.documents()):
        with suppress(TopicLensError):  # resuming must work on a full disk
            import_version(project, corpus, original=original)
    return corpus_id


def _lacks_file(workspace: Workspace, corpus_id: int) -> bool:
    with workspace.database.reading() as db:
        return originals.is_table(db, imports.versions(db, corpus_id)[-1].id) is None


def rename(project: Project, name: str) -> None:
    project.workspace.rename(project.id, name, _guard(project.reviewer))


def delete(project: Project) -> None:
    """Remove the corpus with all its versions, decisions, cached results and vectors, so that none can be recovered."""
    project.reviewer.require(Right.MANAGE_CORPORA)
    with traces.erased(project.workspace, project.id):
        project.workspace.delete(project.id, _guard(project.reviewer))


def _guard(reviewer: Reviewer) -> Guard:
    return partial(reviewer.check, right=Right.MANAGE_CORPORA)
