"""What a corpus's annotations may hold: several topics, and sentiments. Its file can say so, and so can a lead."""

from topiclens.errors import TopicLensError
from topiclens.project.project import Project
from topiclens.project.team.roles import Right
from topiclens.store import imports, switches


def allow_several(project: Project, allows: bool = True) -> None:
    """The next page trains anew. It can be switched off only while that would hide nothing."""
    with project.writing(Right.MANAGE_CORPORA) as db:
        if not allows:
            if imports.load_version(db, imports.versions(db, project.id)[-1]).allows_several:
                raise TopicLensError("The file has sentences with several topics, or none, so this stays on.")
            with project.ledger.held():
                batches = [one for one in project.ledger.history() if one.id not in project.ledger.undone]
            if any(one.new and len(one.new.topics) != 1 for batch in batches for one in batch.decisions):
                raise TopicLensError("Reviewers have given sentences several topics, or none, so this stays on.")
        switches.turn(db, project.id, "allows_several_topics", allows)


def shows_sentiment(project: Project) -> bool:
    """Whether the corpus has any sentiment, or someone has asked to label it."""
    if project.gold.corpus.has_sentiment or project.gold.imported.has_sentiment:
        return True
    with project.workspace.database.reading() as db:
        return switches.is_on(db, project.id, "shows_sentiment")


def show_sentiment(project: Project, shows: bool = True) -> None:
    with project.writing(Right.EDIT_TOPICS) as db:
        switches.turn(db, project.id, "shows_sentiment", shows)
