"""Driving the controls around the reader."""

from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

REOPENING_MS = 5000
OPENERS = """
    :is([data-testid=stMain], [data-testid=stHeader]) :is(
        [aria-haspopup]:not([role=combobox] ~ *), textarea, summary,
        input:not([type=radio], [type=checkbox], [type=range], [type=file])
    ), [class*=st-key-opens-] button, .reader select,
    .reader button:is(:text-is("Legend"), :text-is("Show the estimate"), [aria-label="Edit the guideline"]),
    .reader button:has(:text-is("Find"), :text-is("Keys"))
"""
# Not an expander's arrow, which changes as it opens: it would be clicked again, and close over its controls.
NAMES = """nodes => nodes.map(node =>
    node.disabled ? null : node.ariaLabel || (node.matches("summary") && node.querySelector("p") || node).innerText)"""


def go(page, path):
    """Change the address as Forward does, which is much quicker than loading the app again."""
    page.evaluate("path => { history.pushState({}, '', path); dispatchEvent(new PopStateEvent('popstate')); }", path)


def expect_idle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def run_again(page):
    """A run that no control asked for, as at the end of a training."""
    page.evaluate("""() => new Promise((done) => {
        const app = document.querySelector("[data-testid=stApp]");
        const watch = new MutationObserver(() => app.dataset.testScriptState === "notRunning" && done());
        watch.observe(app, { attributeFilter: ["data-test-script-state"] });
        dispatchEvent(new PopStateEvent("popstate"));
    })""")


def type_at_every_control(page, tried=None):
    """Open each control, type keys that would decide, and close it. The text must lose the focus and get it back.

    `tried` gathers the controls, so that one which several pages share is opened once with a text and once without.
    """
    expect_idle(page)
    reader, controls = page.locator(".reader"), page.locator(OPENERS).filter(visible=True)
    has_text, tried = bool(reader.count()), set() if tried is None else tried
    if has_text:
        expect(reader).to_be_focused()
    while fresh := [
        (at, name) for at, name in enumerate(controls.evaluate_all(NAMES)) if name and (name, has_text) not in tried
    ]:
        at, name = fresh[0]
        tried.add((name, has_text))
        controls.nth(at).click()
        page.keyboard.type("svmu")
        if "Paste" in name or "estimate" in name:
            expect(page.get_by_role("dialog")).to_be_visible()
        assert not page.locator(".reader:focus, .saving:not([data-state=idle])").count(), name
        for key in [*["Backspace"] * 4, "Escape"]:
            page.keyboard.press(key)
        if name.startswith("Focus"):  # the first Escape closes the browser's own list
            controls.nth(at).select_option("")
            page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
        if has_text:
            expect(reader, name).to_be_focused()
        expect_idle(page)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value.path().read_bytes()


def choose(page, box, option):
    _pick(page, page.get_by_role("combobox", name=box), page.get_by_role("option", name=option, exact=True))


def open_menu_page(page, name):
    _pick(page, page.get_by_role("button", name="Method"), page.get_by_role("menuitem", name=name))


def open_more_tool(page, name):
    _pick(page, page.get_by_role("button", name="More tools"), page.get_by_role("menuitem", name=name))


def _pick(page, opener, item):
    """A list closes if the page scrolls or its box is made anew, as when a text arrives just after the click."""
    expect_idle(page)
    opener.click()
    with suppress(PlaywrightTimeoutError):
        return item.click(timeout=REOPENING_MS)
    if not page.get_by_role("listbox").or_(page.get_by_role("menu")).count():
        opener.click()
    return item.click()


def open_settings(page):
    page.get_by_role("button", name="Settings").click()


def expect_exports_alone(page):
    """The Data page of a visitor who may not import."""
    expect(page.get_by_role("button", name="Download the corpus")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_role("radio", name="Import")).to_have_count(0)
    expect(page.get_by_role("button", name="Delete this corpus")).to_have_count(0)
