from dataclasses import replace
from types import SimpleNamespace

from pages.server.cells import cell_data
from pages.server.moves import Moves, take_move
from tests.helpers import acting, opened
from topiclens import Corpus
from topiclens.analysis.evaluation.sweep import Sweep
from topiclens.project.queues.contents import QueueItem
from topiclens.project.team.sharing import share_out


def test_a_cell_leaves_out_open_blind_work_and_ends_at_its_last_page(workspace):
    sentences = [{"text": f"Sentence {at}", "label": "AB"[at // 53]} for at in range(55)]
    project = opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": sentences}]), "x"))
    share_out(project, "all", [QueueItem(range(51, 52))], 1, ["first", "second"], 1)
    predictions = replace(Sweep.empty(1, 55).at(0), topics=project.corpus.labels)
    in_use = SimpleNamespace(project=acting(project), step=0, predictions=lambda: predictions)
    found = cell_data(in_use, (0, 0), 9)
    assert (found["count"], found["page"], found["pages"]) == (52, 2, 2)
    assert [row["text"] for row in found["rows"]] == ["Sentence 50", "Sentence 52"]


def test_a_move_that_was_overtaken_changes_nothing():
    moves = Moves({"cell": "0-0", "page": "3"})
    take_move({"token": moves.token, "count": 2, "values": {"cell": "2--1", "page": None}})
    take_move({"token": moves.token, "count": 1, "values": {"cell": "1-1", "page": "2"}})
    assert (moves.parameters, moves.count) == ({"cell": "2--1"}, 2)
