"""What an open page is told of later work."""

import threading

from tests.helpers import acting
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.labels.topics import rename_topic
from topiclens.project.news import news_since


def test_later_decisions_and_undos_are_news_for_the_sentences_shown(project):
    decide(project, [Edit(0, "label", 1)])
    drawn = acting(project).gold.batch
    assert news_since(project, drawn, [0, 1]) == (set(), False)
    decide(acting(project, "second"), [Edit(1, "unsure"), Edit(5, "unsure")])
    assert news_since(project, drawn, [0, 1]) == ({1}, False)
    undo(project)
    assert news_since(project, drawn, [0, 1]) == ({0, 1}, False)


def test_an_edit_of_the_topics_and_its_undo_are_news_for_every_sentence(project):
    rename_topic(project, 0, "Screen")
    renamed = acting(project).gold.batch
    assert news_since(project, 0, [2, 3]) == ({2, 3}, True)
    assert news_since(project, renamed, [2, 3]) == (set(), False)
    undo(project)
    assert news_since(project, renamed, [2, 3]) == ({2, 3}, True)


def test_a_page_that_waits_for_the_ledger_does_not_block_the_request_that_holds_it(project):
    page, request = acting(project), acting(project)
    waiting = threading.Thread(target=lambda: page.gold, daemon=True)

    def answer():
        with request.held() as held:
            waiting.start()
            waiting.join(0.2)
            assert held.gold.batch == 0

    (answering := threading.Thread(target=answer, daemon=True)).start()
    answering.join(30)
    waiting.join(1)
    assert not answering.is_alive() and not waiting.is_alive()
