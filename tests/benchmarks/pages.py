"""The app in Chromium. Times are taken inside the page, from the event to the frame that shows its result."""

import time

from tests.benchmarks.corpus import BATCHES
from tests.benchmarks.measure import p95

PATIENCE_MS = 1_800_000
TURNS = 20
COLOURED = ".run[data-topic]"
AUDITED = ".figure.doubts"
SWEPT = ".alpha .bars i"
OVERVIEW = "div.overview"

# Components live in shadow roots, which querySelector does not enter.
HELPERS = """
window.pick = (selector, within = document) => within.querySelector(selector) ??
  [...within.querySelectorAll("[data-testid*=idiComponent], [data-testid*=idiComponent] *")]
    .map((host) => host.shadowRoot?.querySelector(selector)).find(Boolean);
window.painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
window.press = (key) => pick(".reader").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
window.until = async (isThere) => {
  for (const began = performance.now(); !isThere(); await new Promise((done) => setTimeout(done, 4)))
    if (performance.now() - began > 120_000) throw new Error(`Two minutes passed without ${isThere}`);
};
window.timed = async (act, selector) => {
  const before = selector && pick(selector)?.textContent, began = performance.now();
  act();
  if (selector) await until(() => pick(selector) && pick(selector).textContent !== before);
  await painted();
  return (performance.now() - began) / 1000;
};
"""


def open_page(browser, url, selector):
    page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.add_init_script(HELPERS)
    return visit(page, url, selector)


def visit(page, url, selector):
    page.goto(url)
    is_there = """selector => {
        const error = document.querySelector("[data-testid=stAlertContentError]");
        if (error) throw new Error(error.textContent);
        return pick(selector);
    }"""
    page.wait_for_function(is_there, arg=selector, polling=25)
    return page


def repeated(page, script, pause=0.3):
    """The 95th percentile of a script that is given the turn's number and returns seconds."""
    times = []
    for turn in range(TURNS):
        times.append(page.evaluate(script, turn))
        time.sleep(pause)
    return p95(times)


def alpha_repaint(page):
    script = """turn => timed(() => {
        const slider = pick(".alpha input");
        slider.value = (turn + 1) % 20;
        slider.dispatchEvent(new Event("input"));
    })"""
    return repeated(page, script, pause=0.1)


def next_document(page, pause=0.3):
    """After `pause` seconds of reading, in which the page fetches the next one."""
    return repeated(page, '() => timed(() => press("n"), ".title h1")', pause)


def next_item(page):
    return repeated(page, '() => timed(() => press("a"), ".figure.place")', pause=0.1)


def matrix_click(page):
    script = """turn => timed(
        () => pick(`[data-kind=confusion] td.cell[data-row="${turn % 5}"][data-column="${turn % 4}"]`).click(),
        ".pair",
    )"""
    return repeated(page, script)


def search(page):
    on_enter = """() => addEventListener(
        "keydown", () => (window.answer = timed(() => {}, "h3")), { once: true, capture: true },
    )"""
    times, box = [], page.get_by_label("Text", exact=True)
    for turn in range(TURNS):
        box.fill(("the", "w1", "of a", "in", "zz top")[turn % 5])
        page.evaluate(on_enter)
        box.press("Enter")
        times.append(page.evaluate("answer"))
        time.sleep(0.3)
    return p95(times)


def overview(page, edit):
    """From Export and report, by a click on the tool's name. An `edit` before each leaves no figure remembered."""
    script = """async () => {
        const open = (name) => [...document.querySelectorAll("[aria-label=Tool] button")]
            .find((button) => button.textContent === name).click();
        const began = performance.now();
        open("Overview");
        await until(() => pick(OVERVIEW));
        await painted();
        const took = (performance.now() - began) / 1000;
        open("Export and report");
        await until(() => !pick(OVERVIEW));
        return took;
    }"""
    times = []
    for turn in range(TURNS):
        time.sleep(1.5)  # for the export to be drawn
        edit(turn)
        times.append(page.evaluate(script.replace("OVERVIEW", repr(OVERVIEW))))
    return p95(times)


def compare(page, edit):
    """From Sources to the last table of Differences. An `edit` before each leaves no figure remembered."""
    script = """async () => {
        const open = (name) => [...document.querySelectorAll("[aria-label=Section] button")]
            .find((button) => button.textContent === name).click();
        const began = performance.now();
        open("Differences");
        await until(() => pick("td.cell") && pick("td progress"));
        await painted();
        const took = (performance.now() - began) / 1000;
        open("Sources");
        await until(() => !pick("td.cell") && !pick("td progress"));
        return took;
    }"""
    times = []
    for turn in range(TURNS):
        time.sleep(0.5)
        edit(turn)
        times.append(page.evaluate(script))
    return times


def slice_change(page):
    """On the Overview, each time to a slice that it has not shown before."""
    on_click = """selector => addEventListener(
        "pointerdown", () => (window.answer = timed(() => {}, selector)), { once: true, capture: true },
    )"""
    times = []
    for turn in range(TURNS):
        box = page.get_by_role("combobox", name="Value", exact=True)
        box.click()
        box.fill(BATCHES[turn])
        (option := page.get_by_role("option", name=BATCHES[turn])).hover()
        page.evaluate(on_click, OVERVIEW)
        option.click()
        times.append(page.evaluate("answer"))
        time.sleep(0.3)
    return p95(times)


def topic_toggled(page):
    """A topic's key with Shift, which adds it to the selected sentence or removes it."""
    script = """() => timed(() => pick(".reader").dispatchEvent(
        new KeyboardEvent("keydown", { key: "T", code: "KeyT", shiftKey: true, bubbles: true }),
    ), ".row.selected .labels")"""
    return repeated(page, script, pause=0.15)


def key_press(page):
    """The seconds until it is painted, and until it is shown as saved."""
    script = """async (turn) => {
        if (turn % 2) { // go back, or a short document would run out
            press("k");
            await new Promise((done) => setTimeout(done, 150));
        }
        const began = performance.now();
        const paint = await timed(() => press("Enter"));
        await until(() => pick(".saving").dataset.state === "saved");
        return [paint, (performance.now() - began) / 1000];
    }"""
    times = []
    for turn in range(TURNS):
        times.append(page.evaluate(script, turn))
        time.sleep(0.15)
    return tuple(map(p95, zip(*times, strict=True)))
