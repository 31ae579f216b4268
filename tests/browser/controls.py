"""Driving the controls around the reader."""

from playwright.sync_api import expect


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value.path().read_bytes()


def choose(page, box, option):
    page.get_by_role("combobox", name=box).click()
    page.get_by_role("option", name=option, exact=True).click()


def expect_exports_alone(page):
    """The Data page of a visitor who may not import."""
    expect(page.get_by_role("button", name="Download the corpus")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_role("radio", name="Import")).to_have_count(0)
    expect(page.get_by_role("button", name="Delete this corpus")).to_have_count(0)
