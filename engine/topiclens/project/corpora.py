"""Bringing corpora into a workspace, renaming them and deleting them."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from topiclens.corpus import Corpus
from topiclens.corpus.metadata import OWN_KEYS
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
    if original and (stored := _stored_without_its_file(workspace, corpus)):
        corpus_id, is_latest = stored
        if is_latest:
            with suppress(TopicLensError):  # resuming must work on a full disk
                import_version(Project.open(workspace, corpus_id, reviewer), corpus, original=original)
        return corpus_id
    return workspace.import_once(corpus, name, guard=_guard(reviewer), original=original)


def _stored_without_its_file(workspace: Workspace, table: Corpus) -> tuple[int, bool] | None:
    """The corpus that `table` gave before files and their other columns were kept, and whether it is still that."""
    corpora = workspace.corpora()
    with workspace.database.reading() as db:
        unkept = [
            (version, version == stored.version)
            for stored in corpora
            for version in reversed(imports.versions(db, stored.id))
            if version.sentences == len(table.texts) and originals.is_table(db, version.id) is None
        ]
    if not unkept:
        return None
    own = {at: {key: one[key] for key in one if key in OWN_KEYS} for at, one in table.sentence_extras.items()}
    hashes = {imports.content_hash(imports.records_of(one)) for one in (table, replace(table, sentence_extras=own))}
    return next(((version.corpus, is_latest) for version, is_latest in unkept if version.content_hash in hashes), None)


def rename(project: Project, name: str) -> None:
    project.workspace.rename(project.id, name, _guard(project.reviewer))


def delete(project: Project) -> None:
    """Remove the corpus with all its versions, decisions, cached results and vectors, so that none can be recovered."""
    project.reviewer.require(Right.MANAGE_CORPORA)
    with traces.erased(project.workspace, project.id):
        project.workspace.delete(project.id, _guard(project.reviewer))


def _guard(reviewer: Reviewer) -> Guard:
    return partial(reviewer.check, right=Right.MANAGE_CORPORA)
