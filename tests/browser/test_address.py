"""Back, Forward and reload."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser.controls import choose, expect_idle, go, open_menu_page, open_settings
from tests.browser.reader import drag_alpha, open_coloured, press, row, wait_until_saved


def expect_address(page, path, /, **values):
    """Wait until the address has these values, and lacks those that are None."""

    def fits(url):
        given = dict(parse_qsl(urlsplit(url).query))
        return urlsplit(url).path == path and all(given.get(name) == value for name, value in values.items())

    page.wait_for_url(fits)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


class Messages:
    """Those from the server to a page. While they are held, no run of the page shows."""

    def __init__(self, page, holds=lambda message: True):
        self.held, self._socket, self._holds = None, None, holds
        page.route_web_socket(re.compile("stream"), self._connect)

    def hold(self):
        self.held = []

    def release(self):
        while self.held:
            self._socket.send(self.held.pop(0))
        self.held = None

    def _connect(self, socket):
        self._socket = socket
        socket.connect_to_server().on_message(self._pass_on)

    def _pass_on(self, message):
        (self.held.append if self.held is not None and self._holds(message) else self._socket.send)(message)


def ends_a_run(message):
    return ForwardMsg.FromString(message).HasField("script_finished")


def steps(page):
    return page.evaluate("history.length")


def test_back_takes_back_one_change_on_the_review_page(server, page, sample):
    title, selected = page.locator(".title h1"), page.locator(".row.selected")
    search = page.get_by_role("textbox", name="Search doc")
    open_coloured(page, server.url)
    expect_address(page, "/", document=sample.ids[0])
    assert steps(page) == 2  # a new tab's blank page, and this one

    press(page, "n")
    expect(title).to_have_text(sample.ids[1])
    press(page, "ArrowDown", "ArrowDown")
    expect_address(page, "/", sentence="3")
    drag_alpha(page, 0.75)
    page.mouse.up()
    expect_address(page, "/", alpha="2000", sentence="3")
    assert steps(page) == 3

    hits = [at for at, text in enumerate(sample.texts) if "warranty" in text.lower()]
    document = sample.document_of[hits[0]]
    search.fill("WARRANT")
    press(page, "Enter")
    expect_address(page, "/", search="WARRANT", document=sample.ids[document])
    for _ in range(2):
        expect(selected.locator("p")).to_have_text(sample.texts[hits[0]])
        expect(selected.locator(".found")).to_have_text(re.compile(r"^warranty\s*$", re.IGNORECASE))
        expect(selected).to_be_in_viewport()
        expect(search).to_have_value("WARRANT")
        page.reload()
    expect(selected).to_be_visible()
    page.go_back()
    expect(title).to_have_text(sample.ids[1])
    expect(search).to_have_value("")
    expect(selected).to_have_attribute("data-sentence", "3")
    expect(page.locator(".found")).to_have_count(0)

    page.get_by_role("button", name="Paste").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("The battery lasts ten hours.")
    page.get_by_role("button", name="Label it").click()
    page.wait_for_url(re.compile("pasted="))
    for move, name in ((page.go_back, sample.ids[1]), (page.go_forward, "Your text"), (page.go_back, sample.ids[1])):
        move()
        expect(title).to_have_text(name)
    expect(selected).to_have_attribute("data-sentence", "3")

    # A key's message must not be taken for a new one after Back.
    row(page, 1).locator(".gutter").click()
    press(page, "n")
    expect_address(page, "/", document=sample.ids[2])
    page.go_back()
    expect(title).to_have_text(sample.ids[1])
    open_settings(page)
    choose(page, "A second model", "HMM")
    expect_address(page, "/", compare="hmm", document=sample.ids[1])
    press(page, "Escape")
    expect(page.get_by_role("combobox", name="A second model")).to_have_count(0)
    page.go_back()  # the closed popover must not bring its choice back
    expect(page.locator(".columns")).to_be_hidden()

    page.get_by_role("button", name=re.compile("Documents$")).click()
    page.get_by_role("button", name="Changes", exact=True).click()
    expect_address(page, "/", order="changes", list="1", compare=None)
    page.reload()
    expect(page.locator("[aria-sort=descending]")).to_have_text("Changes")


def test_a_click_before_the_controls_have_followed_a_turn_does_not_take_it_back(server, page, sample):
    """The server's answer to the turn is held up, so the click brings along the box of the document before."""
    messages = Messages(page)
    open_coloured(page, server.url)
    expect_address(page, "/", document=sample.ids[0])
    messages.hold()
    press(page, "n")
    while not any(map(ends_a_run, messages.held)):
        page.wait_for_timeout(20)
    page.get_by_role("button", name=re.compile("Documents$")).click()
    messages.release()
    expect_address(page, "/", list="1", document=sample.ids[1])


def test_quick_turns_are_each_one_step(server, page, sample):
    title = page.locator(".title h1")
    open_coloured(page, server.url)
    expect_address(page, "/", document=sample.ids[0])
    page.keyboard.type("nnnnp")
    expect(page.get_by_role("combobox", name="Document")).to_have_value(sample.ids[3])
    expect(title).to_have_text(sample.ids[3])
    expect_address(page, "/", document=sample.ids[3])
    for at in (4, 3, 2):
        page.go_back()
        expect(title).to_have_text(sample.ids[at])


def test_a_control_that_is_made_anew_is_never_shown_twice(server, page, sample):
    """The end of the run is held up, and until then Streamlit keeps the box of the document before."""
    messages = Messages(page, ends_a_run)
    open_coloured(page, server.url)
    expect(page.locator(".figure.doubts")).to_be_visible()
    expect_address(page, "/", document=sample.ids[0])
    messages.hold()
    press(page, "n")
    expect(page.locator("input[aria-label=Document]")).to_have_count(2)
    expect(page.get_by_role("combobox", name="Document")).to_have_value(sample.ids[1])


def test_a_document_whose_model_is_still_training_comes_without_colours_and_gets_them_later(server, page, sample):
    def untrained(route):
        route.continue_(post_data=json.dumps({**route.request.post_data_json, "model": None}))

    messages = Messages(page)
    page.route("**/api/prepare", untrained)
    open_coloured(page, server.url)
    expect_address(page, "/", document=sample.ids[0])
    messages.hold()
    press(page, "n")
    expect(page.locator(".row p")).to_have_text(sample.texts_of(1))
    expect(page.locator(".run[data-topic]")).to_have_count(0)
    messages.release()
    expect(page.locator(".run[data-topic]").first).to_be_visible()
    expect(page.locator(".title h1")).to_have_text(sample.ids[1])


def test_turns_need_no_run_of_the_page_while_there_is_no_model(serve, page, tmp_path):
    """Nothing is labelled, so none is trained. The box lists only the nearest of so many documents."""
    rows = "".join(f"d{at},Sentence {at}.\n" for at in range(1200))
    (tmp_path / "raw.csv").write_text(f"document,text\n{rows}")
    messages = Messages(page)
    page.goto(f"{serve(tmp_path / 'raw.csv').url}/?document=d600")
    expect(page.get_by_text("No predictions.")).to_be_visible()
    expect_idle(page)
    choose(page, "Document", "d601")
    expect(page.locator(".title h1")).to_have_text("d601")
    page.get_by_role("textbox", name="Search documents").fill("d1150")
    press(page, "Enter")
    expect(page.locator(".title h1")).to_have_text("d1150")
    go(page, "/?document=d5")
    expect_address(page, "/", document="d5", search=None)
    expect(page.locator(".title h1")).to_have_text("d5")
    expect(page.locator(".reader")).to_be_focused()
    messages.hold()
    page.keyboard.type("nnnnn")
    expect(page.locator(".row p")).to_have_text("Sentence 10.")


def test_back_returns_across_pages_to_a_cell_and_to_a_search(server, page):
    open_coloured(page, f"{server.url}/?alpha=10")
    open_menu_page(page, "Evaluate")
    expect_address(page, "/evaluate", alpha="10", document=None)
    assert steps(page) == 3

    sentences = page.locator(".sentences p")
    chosen = page.locator("td.cell[aria-selected]")
    at_first = chosen.get_attribute("aria-label")
    page.locator('td.cell[data-row="1"][data-column="1"]').click()
    expect(page.locator(".pair dd").last).to_have_text(page.locator(".pair dd").first.text_content())
    expect_address(page, "/evaluate", cell="1-1")
    first = sentences.first.text_content()
    page.get_by_role("button", name="Page 2").click()
    expect_address(page, "/evaluate", cell="1-1", page="2")
    expect(sentences.first).not_to_have_text(first)
    second = sentences.all_text_contents()
    page.locator(".sentences a").first.click()
    expect(page.locator(".row.selected p")).to_have_text(second[0])
    expect_address(page, "/", alpha="10", cell=None)
    assert steps(page) == 6
    for move in (page.go_back, page.reload):
        move()
        expect(sentences).to_have_text(second)
    page.go_back()
    expect(sentences.first).to_have_text(first)
    page.go_back()
    expect(chosen).to_have_attribute("aria-label", at_first)

    # A click needs no run of the page, and yet the server knows of it.
    with page.expect_response("**/api/cell"):
        page.locator('td.cell[data-row="1"][data-column="1"]').click()
    expect(sentences.first).to_have_text(first)
    page.get_by_role("link", name="Review", exact=True).click()
    expect_address(page, "/", cell=None)
    open_menu_page(page, "Evaluate")
    expect_address(page, "/evaluate", cell="1-1")
    expect(sentences.first).to_have_text(first)

    page.goto(f"{server.url}/audit?tool=search&gold=999&page=x")
    page.get_by_role("textbox", name="Text", exact=True).fill("the")
    press(page, "Enter")
    expect_address(page, "/audit", search="the", gold=None)
    choose(page, "Position", "First sentences")
    expect_address(page, "/audit", position="opening")
    found = page.get_by_role("heading", name="sentences").text_content()
    page.locator(".sentences a").first.click()
    expect(page.locator(".row.selected")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="sentences")).to_have_text(found)
    expect(page.get_by_role("textbox", name="Text", exact=True)).to_have_value("the")


def test_a_queue_resumes_after_another_tool_and_after_a_reload(server, page):
    def expect_passage(number):
        page.wait_for_function(
            "([row, number]) => row.row.reader.cursor.rows[0]?.card.number + 1 === number",
            arg=[page.locator(".row.selected").first.element_handle(), number],
        )

    page.goto(f"{server.url}/audit?tool=errors")
    expect(page.locator(".card.current")).to_be_visible()
    expect(page.locator(".reader")).to_be_focused()
    page.keyboard.type("a" * 30, delay=30)
    wait_until_saved(page)
    # The reader asks for more just as the visitor leaves, so the request is still unanswered on their return.
    leave = "(tab, row) => { tab.click(); row.row.reader.send('more', 120); }"
    page.get_by_role("radio", name="Export and report").evaluate(leave, page.locator(".row").first.element_handle())
    expect(page.get_by_text("Download the corpus")).to_be_visible()
    page.get_by_role("radio", name="Correct").click()
    expect(page.get_by_text("Download the corpus")).to_have_count(0)
    expect_address(page, "/audit", tool="errors")
    expect(page.locator(".reader")).to_be_focused()
    expect_passage(31)

    press(page, "ArrowDown", "ArrowDown", *"a" * 8)
    expect_passage(41)
    press(page, *["ArrowUp"] * 12)
    expect_passage(29)
    press(page, "u")
    wait_until_saved(page)
    page.reload()
    expect_passage(41)
