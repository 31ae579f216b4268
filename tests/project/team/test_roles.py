import pytest

from tests.helpers import acting, bulk_relabel, tiny_reviews
from topiclens import TopicLensError
from topiclens.errors import NotSignedInError
from topiclens.project import Project, corpora
from topiclens.project.labels import history
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.labels.topics import add_topic, merge_topics, rename_topic
from topiclens.project.origins import ADJUDICATION
from topiclens.project.queues.contents import QueueItem
from topiclens.project.team.roles import signed_in
from topiclens.project.team.sharing import share_out, withdraw
from topiclens.store import tokens

EVERYONE, LEADING, MANAGING = {"owner", "lead", "visitor", "reviewer"}, {"owner", "lead", "visitor"}, {"owner", "lead"}
ACTIONS = {
    "decide": (EVERYONE, lambda one: decide(one, [Edit(0, "label", 1)])),
    "add a topic": (EVERYONE, lambda one: add_topic(one, "Price")),
    "relabel what is unreviewed": (EVERYONE, lambda one: bulk_relabel(one, [0, 1], 1)),
    "relabel over others": (LEADING, lambda one: bulk_relabel(one, [0, 1], 1, protects=False)),
    "revert another's": (LEADING, lambda one: history.revert(one, history.events(one, history.Filter())[0])),
    "rule": (LEADING, lambda one: decide(one, [Edit(0, "label", 1)], ADJUDICATION)),
    "rename a topic": (LEADING, lambda one: rename_topic(one, 0, "Screen")),
    "merge": (LEADING, lambda one: merge_topics(one, 0, 1)),
    "share out": (LEADING, lambda one: share_out(one, "t", [QueueItem(range(1))], 1, ["a"], 0)),
    "withdraw a share": (LEADING, lambda one: withdraw(one, 1)),
    "import": (MANAGING, lambda one: corpora.import_new(one.workspace, one.reviewer, tiny_reviews(2), "more")),
    "import a version": (MANAGING, lambda one: corpora.import_version(one, tiny_reviews(2))),
    "rename the corpus": (MANAGING, lambda one: corpora.rename(one, "other")),
    "delete the corpus": (MANAGING, corpora.delete),
}


def contents(workspace):
    with workspace.database.reading() as db:
        return list(db.iterdump())


@pytest.mark.parametrize("role", sorted(EVERYONE))
@pytest.mark.parametrize("name", ACTIONS)
def test_the_engine_refuses_what_a_role_may_not_do(project, name, role):
    allowed, action = ACTIONS[name]
    decide(acting(project, "other"), [Edit(0, "label", 2)])
    before = contents(project.workspace)
    if role in allowed:
        action(acting(project, role=role))
        assert contents(project.workspace) != before or name == "withdraw a share"
    else:
        with pytest.raises(TopicLensError, match=r"Only a lead can|demo cannot"):
            action(acting(project, role=role))
        assert contents(project.workspace) == before


@pytest.mark.parametrize("name", ACTIONS)
def test_a_token_that_is_replaced_after_a_page_was_drawn_writes_nothing(project, workspace, name):
    decide(acting(project, "other"), [Edit(0, "label", 2)])
    lead = Project.open(workspace, 1, signed_in(workspace.database, tokens.issue(workspace.database, "lead1", True)))
    tokens.issue(workspace.database, "lead1", is_lead=False)
    before = contents(workspace)
    with pytest.raises(NotSignedInError):
        ACTIONS[name][1](lead)
    assert contents(workspace) == before


def test_a_reviewer_reverts_their_own_bulk_edit_without_undoing_what_others_decided_since(project, ledger):
    reviewer = acting(project, role="reviewer")
    bulk_relabel(reviewer, [0], 1)
    decide(acting(project, "second"), [Edit(0, "label", 2)])
    others, own = history.events(reviewer, history.Filter())
    assert (history.may_revert(reviewer, others), history.may_revert(reviewer, own)) == (False, True)
    history.revert(reviewer, own)
    assert ledger.gold().corpus.labels[0] == 2
