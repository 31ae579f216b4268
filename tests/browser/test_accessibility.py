"""Contrast, names for screen readers, the keyboard's focus, and meaning without colour."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.controls import expect_idle, go
from tests.browser.reader import open_coloured

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"

PAGES = {  # each with something that it draws late
    "/": ".figure.doubts",
    "/start": ".highlights .error",
    "/?list=1": "tr.total",
    "/audit?tool=errors": ".card",
    "/audit?tool=overview": "div.overview",
    "/data": "[data-testid=stFileUploader]",
    "/label?section=topics": ".st-key-part-topics button",
    "/topics": "td.cell",
    "/story": "section.story",
    "/evaluate": ".sentences",
}

STREAMLITS_OWN = {
    ("presentation-role-conflict", "[data-testid=stFileUploaderDropzone]"): "st.file_uploader gives it that role",
}
"""By a rule and a selector: why the app cannot mend it."""

VIOLATIONS = """async ([options, excused]) => {
  const { violations } = await axe.run({ resultTypes: ["violations"], elementRef: true, ...options });
  return violations.flatMap(({ id, nodes }) => nodes
    .filter(({ element }) => !excused.some(([rule, selector]) => rule === id && element.matches(selector)))
    .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`));
}"""

UNMARKED_FOCUS = """() => [...document.querySelectorAll(".stMain *")]
  .flatMap((host) => [...(host.shadowRoot?.querySelectorAll("*") ?? [])])
  .filter((node) => node.tabIndex >= 0 && !node.disabled && node.checkVisibility())
  .filter((node) => {
    node.focus({ preventScroll: true });
    return node.matches(":focus") && getComputedStyle(node).outlineStyle === "none";
  })
  .map((node) => node.outerHTML.slice(0, 200))"""

TINTS_AND_NAMES = """rows => rows.map((row) => [
  [...row.querySelectorAll(".run[data-topic]")]
    .filter((run) => getComputedStyle(run).backgroundColor !== "rgba(0, 0, 0, 0)")
    .map((run) => Number(run.dataset.topic)),
  [
    row.querySelector(".gutter").innerText,
    row.querySelector(".margin").innerText,
    ...[...row.querySelectorAll("[data-name]")].map((tag) => getComputedStyle(tag, "::before").content),
  ].join(" "),
  row.matches(".asks"),
])"""


@pytest.fixture
def axe():
    if not AXE.exists():
        reason = "axe-core is not installed: run `npm ci`"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return AXE.read_text(encoding="utf-8")


def violations(page, theme, **options):
    page.emulate_media(color_scheme=theme)
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
    for _ in range(3):  # Streamlit may still be redrawing in the new theme
        page.evaluate("document.getAnimations().forEach(one => one instanceof CSSTransition && one.finish())")
        if not (found := page.evaluate(VIOLATIONS, [options, list(map(list, STREAMLITS_OWN))])):
            break
        page.wait_for_timeout(1000)
    return found


def test_every_page_passes_axe_in_both_themes_and_shows_the_focus(axe, server, page):
    found = []
    open_coloured(page, server.url)
    page.evaluate(axe)
    for path, last in PAGES.items():
        go(page, path)
        expect(page.locator(last).first).to_be_visible()
        expect_idle(page)
        problems = violations(page, "dark", runOnly=["color-contrast", "link-in-text-block"])
        problems += violations(page, "light")
        page.keyboard.press("Tab")  # the browser marks the focus only for someone who uses the keyboard
        problems += [f"no visible focus: {html}" for html in page.evaluate(UNMARKED_FOCUS)]
        found += [f"{path} {problem}" for problem in problems]
    assert not found, "\n".join(found)


def test_in_greyscale_every_tint_has_a_name_and_every_doubt_a_sign(server, page, sample):
    open_coloured(page, f"{server.url}/?alpha=2000")
    rows = page.locator(".row:not(.selected)").evaluate_all(TINTS_AND_NAMES)
    assert sum(len(tints) for tints, _, _ in rows) > 5
    assert any(asks for _, _, asks in rows)
    for tints, names, asks in rows:
        assert all(sample.topics[topic] in names for topic in tints), names
        assert ("≠" in names) == asks
