"""A tab beside other tabs, and without its server."""

from playwright.sync_api import expect

from tests.browser.reader import gold, open_coloured, press, row, stored, topic_key, wait_until_saved
from topiclens.project import Project, Reviewer
from topiclens.project.labels import topics
from topiclens.store.workspace import Workspace


def test_a_tab_catches_up_and_a_stale_edit_is_refused_on_its_sentence(server, new_page):
    first, second = new_page(), new_page()
    second.route("**/api/news", lambda route: route.abort())
    for page in (first, second):
        open_coloured(page, server.url)
    press(first, *[topic_key(first, "Sound")] * 2)
    wait_until_saved(first)

    press(second, "Enter")
    expect(row(second, 1).locator(".refusal")).to_contain_text("not saved")
    expect(gold(second, 1)).to_have_text("Sound")
    expect(row(second, 2)).to_have_attribute("data-status", "unreviewed")
    assert len(stored(server).history()) == 2
    second.unroute("**/api/news")
    expect(gold(second, 2)).to_have_text("Sound")

    press(second, "k", topic_key(second, "Noise"))
    expect(gold(first, 1)).to_have_text("Noise")
    expect(second.locator(".refusal")).to_have_count(0)

    workspace = Workspace(server.workspace)
    project = Project.open(workspace, workspace.corpora()[0].id, Reviewer("lead", "owner"))
    topics.rename_topic(project, project.corpus.topics.index("Sound"), "Audio")
    expect(gold(first, 2)).to_have_text("Audio")
    topics.merge_topics(project, *map(project.ledger.gold().corpus.topics.index, ("Noise", "Audio")))
    expect(gold(first, 1)).to_have_text("Audio")
    expect(first.locator(".topics button:visible", has_text="Noise")).to_have_count(0)


def test_errors_take_no_keys_and_edits_wait_while_the_server_is_away(server, page):
    page.goto(f"{server.url}/nowhere")
    expect(page.get_by_text("a page that does not exist")).to_be_visible()
    open_coloured(page, server.url)
    sound = topic_key(page, "Sound")
    server.kill()
    expect(page.get_by_text("TopicLens is not answering")).to_be_visible()
    press(page, sound, sound, sound)
    expect(page.get_by_role("alert")).to_contain_text("3 edits not saved yet")
    server.start()
    wait_until_saved(page)
    expect(page.get_by_role("alert")).to_have_count(0)
    assert stored(server).decided() == [0, 1, 2]
