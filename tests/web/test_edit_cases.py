"""The engine's side of edit-cases.json. rules.test.js gives the same cases to the browser's preview.

A case has an `imported` sentence, `earlier` edits as [reviewer, origin, edit], and the `edit` that reviewer1 makes in
`origin`. The browser is `given` the sentence before it, and the state `after` it is what both must arrive at.
"""

import json
from pathlib import Path

import pytest

from pages.server.edits import _edit
from pages.server.rows import word_pieces
from pages.server.states import sentence_data
from tests.helpers import acting, opened
from topiclens import Corpus
from topiclens.project.labels.editing import Edit, decide

CASES = json.loads(Path(__file__).with_name("edit-cases.json").read_bytes())
TEXT = "Keys, a dim and tiny screen"


def play(workspace, case):
    corpus = Corpus.from_documents([{"sentences": [{"text": TEXT, **case["imported"]}]}], ["A", "B", "C"])
    project = opened(workspace, workspace.import_corpus(corpus, "case"), "reviewer1")

    def make(reviewer, origin, edit):
        decide(acting(project, reviewer), [_edit(project, {"key": project.keys.key(0), **edit})], origin)

    def shown():
        return json.loads(json.dumps(sentence_data(acting(project), case["origin"], 0)))

    for step in case["earlier"]:
        make(*step)
    given = {**shown(), "words": word_pieces(TEXT)}
    make("reviewer1", case["origin"], case["edit"])
    after = shown()["state"]
    for comment in after.get("comments", ()):
        del comment[2]  # its id, which a preview cannot know
    return given, after


@pytest.mark.parametrize("name", CASES)
def test_the_engine_arrives_at_the_state_that_the_browser_paints(workspace, name):
    assert play(workspace, CASES[name]) == (CASES[name]["given"], CASES[name]["after"])


def test_an_edit_that_waited_in_the_browser_since_the_last_release_is_saved(project):
    decide(acting(project, "other"), [Edit(0, "label", 2)])
    seen = {"label": 2, "status": "changed", "decisions": [{"reviewer": "other", "action": "label", "label": 2}]}
    waiting = {"key": project.keys.key(0), "action": "label", "topic": None, "suggested": 1, "seen": seen}
    [decision] = decide(project, [_edit(project, waiting)], "adjudication").decisions
    assert (decision.new.topics, decision.suggested.topics) == ((2,), (1,))
