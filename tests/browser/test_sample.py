"""The sample as users have it, with its sets of topics and its sentiments."""

from playwright.sync_api import expect

from tests.browser.controls import go
from tests.browser.reader import open_coloured, row


def test_the_first_review_shows_both_topics_of_a_sentence_and_insights_rest_on_gold(full_server, page):
    open_coloured(page, full_server.url)
    expect(page.get_by_text("model-written").first).to_be_in_viewport()
    expect(row(page, 3)).to_contain_text("Display")
    expect(row(page, 3)).to_contain_text("Build/Case")
    expect(row(page, 6)).to_contain_text("≠")
    go(page, "/insights")
    expect(page.get_by_text("Sentiments: all gold").first).to_be_visible()
    expect(page.get_by_text("Noise draws the most complaints")).to_be_visible()
    expect(page.get_by_text("Build/Case draws the most praise")).to_be_visible()
