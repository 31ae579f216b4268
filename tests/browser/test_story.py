"""The story, as someone presents it."""

import re

from playwright.sync_api import expect

from tests.browser.reader import press
from topiclens import MeHmm, evaluate

OVERFLOW = "node => Math.max(node.scrollHeight - node.clientHeight, node.scrollWidth - node.clientWidth)"


def test_the_steps_fit_a_projector_have_addresses_and_take_a_pasted_text(server, new_page, sample):
    page = new_page(viewport={"width": 1280, "height": 720})
    page.goto(f"{server.url}/story?step=99")
    current = page.get_by_role("navigation", name="Steps").locator("[aria-current=step]")

    def expect_step(step):
        expect(current).to_contain_text(str(step))
        expect(page).to_have_url(re.compile(f"step={step}"))

    for step in range(1, 8):
        expect_step(step)
        assert page.locator(".stage").evaluate(OVERFLOW) <= 1
        assert page.get_by_test_id("stMain").evaluate(OVERFLOW) == 0
        press(page, "ArrowRight")
    page.go_back()
    expect_step(6)
    press(page, "ArrowLeft")
    expect_step(5)
    page.reload()

    accuracy, bands = page.locator(".accuracy b"), page.locator(".band")
    expect(accuracy).to_have_text(f"{evaluate(MeHmm(), sample)['accuracy']:.1%}")
    before, slider = bands.count(), page.get_by_role("slider", name="α").bounding_box()
    page.mouse.move(slider["x"] + 8, slider["y"] + slider["height"] / 2)
    page.mouse.down()
    page.mouse.move(slider["x"] + slider["width"], slider["y"])
    expect(accuracy).to_have_text(f"{evaluate(MeHmm(alpha=100_000), sample)['accuracy']:.1%}")
    assert bands.count() > before
    page.mouse.up()
    press(page, *["ArrowLeft"] * 4)
    expect_step(1)

    page.get_by_role("button", name="Paste").click()
    page.get_by_role("dialog").get_by_role("textbox").fill(
        "The <b>screen</b> is bright with vivid colours and deep contrast, but the speakers sound tinny with no bass."
    )
    press(page, "ArrowRight")  # belongs to the text box
    page.get_by_role("button", name="Label it").click()
    expect(page.locator(".lead")).to_contain_text("turn from Display to Sound")
    expect(page.locator(".staff").first).to_contain_text("<b>screen</b>")

    page.get_by_role("button", name="Paste").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    press(page, "Escape")
    expect(page.locator("section.story")).to_be_focused()
    press(page, "ArrowRight")
    expect_step(2)
