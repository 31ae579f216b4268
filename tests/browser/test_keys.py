"""A key decides only while the text has the focus, and the text has it whenever no control is in use."""

import re

from playwright.sync_api import expect

from tests.browser.controls import choose, expect_idle, go, open_settings, type_at_every_control
from tests.browser.reader import open_coloured, press, row, stored, wait_until_saved

PAGES = {  # each with something that it draws late
    "/story": "section.story",
    "/start": ".highlights .error",
    "/": ".figure.doubts",
    "/?list=1": "tr.total",
    "/audit?tool=overview": "div.overview",
    "/audit?tool=slices": None,
    "/audit?tool=annotators": None,
    "/audit?tool=pair": ".evidence",
    "/audit?tool=sample": ".card",
    "/audit?tool=errors": ".card",
    "/audit?tool=openings": ".card",
    "/audit?tool=twins": None,
    "/audit?tool=mixed": ".card",
    "/audit?tool=search": ".sentences",
    "/audit?tool=export": None,
    "/audit?tool=retrain": None,
    "/audit?tool=topics": None,
    "/audit?tool=history": None,
    "/label?section=topics": ".st-key-part-topics button",
    "/label?section=queue": None,
    "/label?section=progress": None,
    "/label?section=unsure": None,
    "/label?section=new": "[data-testid=stFileUploader]",
    "/topics": "td.cell",
    "/team?section=overview": None,
    "/team?section=share": ".st-key-share-out",
    "/team?section=work": None,
    "/data?section=import": "[data-testid=stFileUploader]",
    "/data?section=corpus": None,
    "/compare?section=differences": "td.cell",
    "/compare?section=better": None,
    "/compare?section=settle": None,
    "/compare?section=sources": "[data-testid=stFileUploader]",
    "/evaluate": ".sentences",
}
"""The queues of Label and Team need other workspaces, and are typed at in the tests of those pages."""
TAB_ROWS = "[role=radiogroup]:is([aria-label=Tool], [aria-label=Section])"


def test_typing_after_opening_any_control_decides_nothing(server, page):
    page.goto(f"{server.url}/story")
    tried, offered, visited, tabs = set(), set(), set(), page.locator(TAB_ROWS)
    for path, last in PAGES.items():
        go(page, path)
        if part := re.search(r"(?:tool|section)=(\w+)", path):
            expect(page.locator(f".st-key-part-{part[1]}")).to_be_attached()
        if last:
            expect(page.locator(last).first).to_be_visible()
        type_at_every_control(page, tried)
        offered.update(tabs.get_by_role("radio").all_inner_texts())
        visited.update(tabs.get_by_role("radio", checked=True).all_inner_texts())
        visited.update(page.get_by_role("heading", name="New text").all_inner_texts())  # alone, it has no tab
    assert offered == visited >= {"History", "Settle"}, "Every tool and section needs a line in PAGES"
    names = " ".join(name for name, _ in tried)
    assert all(name in names for name in ("Settings", "More tools", "Search", "Legend", "estimate", "Status"))
    assert not stored(server).history()
    assert not stored(server).answered()


def test_the_text_has_the_keys_again_once_a_control_is_done_with(server, page, sample):
    open_coloured(page, server.url)
    reader, title, note = page.locator(".reader"), page.locator(".title h1"), page.locator(".keys-off")
    open_settings(page)
    expect(note).to_be_visible()
    page.mouse.click(10, 500)
    expect(reader).to_be_focused()
    expect(note).to_be_hidden()

    page.get_by_role("combobox", name="Document").click()
    press(page, "Control+a")
    page.keyboard.type(sample.ids[-1])
    page.get_by_role("option", name=sample.ids[-1], exact=True).dblclick()
    expect(title).to_have_text(sample.ids[-1])
    expect(reader).to_be_focused()

    search = page.get_by_role("textbox", name="Search documents")
    search.click()
    page.keyboard.type("the\n\n")
    expect(title).to_have_text(sample.ids[0])
    expect(reader).to_be_focused()
    expect_idle(page)
    search.click()
    page.mouse.move(600, 500)
    page.mouse.wheel(0, 600)
    expect(reader).to_be_focused()
    press(page, "n")
    expect(title).to_have_text(sample.ids[1])
    expect(search).to_have_value("the")
    assert not stored(server).history()

    # The second click of each would select the sentence that lies under the dialog.
    page.get_by_role("button", name="Legend").click()
    page.get_by_role("button", name="Close").dblclick()
    expect(row(page, 1)).to_have_class(re.compile("selected"))
    press(page, "/")
    page.locator(".choices button").nth(3).dblclick()
    wait_until_saved(page)
    expect(row(page, 2)).to_have_class(re.compile("selected"))
    expect(reader).to_be_focused()
    assert len(stored(server).history()) == 1

    page.get_by_role("link", name="Audit").click()
    expect(page).to_have_url(re.compile("audit"))
    page.get_by_test_id("stMainMenuButton").click()
    page.get_by_role("menuitemradio", name="Dark").click()
    page.reload()
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", "dark")


def test_an_unticked_row_stays_out_of_a_bulk_edit(server, page, sample):
    found = [at for at, text in enumerate(sample.texts) if "warranty" in text.lower()]
    page.goto(f"{server.url}/audit?tool=search&search=warrant")
    choose(page, "Relabel them as", "Touchpad")
    ticks = page.get_by_title("Include this sentence")
    ticks.first.uncheck()
    page.get_by_role("textbox", name="Text", exact=True).fill("warranty")
    press(page, "Enter")
    expect(page).to_have_url(re.compile("search=warranty"))
    expect_idle(page)
    expect(ticks.first).not_to_be_checked()
    button = page.get_by_role("button", name="Relabel", exact=True).element_handle()
    ticks.nth(1).evaluate("(tick, button) => { tick.click(); button.click(); }", button)  # within one run of the page
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert [at for at in found if stored(server).state(at).status == "unreviewed"] == found[:2]
