"""Thirty topics with long names on a laptop's screen, without a mouse."""

from playwright.sync_api import expect

from tests.browser.reader import gold, open_coloured, press, wait_until_saved
from tests.helpers import make_corpus
from topiclens import write_corpus

TOPICS = [f"Termination and renewal, part {number}" for number in range(1, 31)]
CLIPPED = "nodes => nodes.filter(node => node.scrollWidth > node.clientWidth).map(node => node.textContent)"


def test_thirty_topics_fit_and_every_one_is_reached_by_keys(serve, new_page, tmp_path):
    clauses = [(f"Clause w{number} binds party {{}}.", topic) for number, topic in enumerate(TOPICS)]
    documents = ([(text.format(party), topic) for text, topic in clauses] for party in range(6))
    write_corpus(make_corpus(*documents), tmp_path / "contracts.csv")
    server, page = serve(tmp_path / "contracts.csv"), new_page(viewport={"width": 1280, "height": 720})
    open_coloured(page, server.url)
    assert page.locator(".reader .topic > span").evaluate_all(CLIPPED) == []
    expect(page.get_by_role("button", name="Find a topic by name")).to_be_in_viewport()

    search = page.get_by_role("textbox", name="Search documents")
    search.focus()
    page.keyboard.type("party  4\n")
    expect(page.locator(".title h1")).to_have_text("d5")
    expect(page.locator(".reader")).to_be_focused()
    press(page, "Escape", "/")
    page.keyboard.type("30 RÉNEW\n")
    wait_until_saved(page)
    expect(gold(page, 1)).to_have_text(TOPICS[-1])
    press(page, "k")
    expect(page.locator(".row.selected")).to_have_attribute("data-sentence", "1")
    expect(page.locator(".topics [aria-pressed=true]")).to_be_in_viewport()

    search.fill("")
    press(page, "Enter")
    expect(page.locator(".title h1")).to_have_text("d1")
    press(page, "Escape", *"j" * 20, "n")
    expect(page.locator(".title h1")).to_have_text("d2")
    expect(search).to_be_in_viewport()  # so the selected first sentence is not under the toolbar

    page.get_by_role("button", name="Method").press("Enter")
    page.get_by_role("menuitem", name="Evaluate").press("Enter")
    expect(page.locator('[data-kind="confusion"] th[scope="row"]')).to_have_count(30)
    expect(page.locator('[data-kind="confusion"] tbody .margin').first).to_have_text("5")
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    assert page.locator('[data-kind="confusion"] :is(.scroller, th .topic > span)').evaluate_all(CLIPPED) == []


def test_a_text_with_no_labels_says_how_to_begin(serve, page, tmp_path):
    (tmp_path / "notes.txt").write_text("The lease runs for a year. Rent is due monthly.")
    page.goto(serve(tmp_path / "notes.txt").url)
    expect(page.get_by_text("page starts from a list of topics")).to_be_visible()
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)
    expect(page.get_by_role("button", name="Paste").first).to_be_disabled()
    page.get_by_role("button", name="Add a topic").press("Enter")
    page.get_by_role("textbox", name="Name", exact=True).fill("Term")
    press(page, "Enter")
    expect(page.get_by_text("Saved:")).to_be_visible()
    page.get_by_role("link", name="Review").press("Enter")
    page.locator(".topics button", has_text="Term").press("Enter")
    expect(page.get_by_role("button", name="Retrain now")).to_be_visible()
