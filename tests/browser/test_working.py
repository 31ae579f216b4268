"""The bar over a page that waits for slow work."""

from playwright.sync_api import expect

from tests.browser.controls import expect_idle

AS_IN_A_LONG_RUN = """() => {
    document.querySelector("[data-testid=stApp]").dataset.testScriptState = "running";
    for (const part of document.querySelectorAll("[data-testid=stElementContainer]")) part.style.opacity = 0.33;
}"""


def test_cancel_can_be_clicked_over_a_list_that_has_faded(server, page):
    bar = {"message": "Saving", "done": 0.5, "seconds": 4, "left": "about 4 s left"}
    page.route("**/working", lambda route: route.fulfill(json={"bar": bar, "canCancel": True}))
    page.goto(f"{server.url}/audit?tool=search&search=the")
    expect(page.get_by_role("combobox", name="Relabel them as")).to_be_visible()
    expect_idle(page)
    page.evaluate(AS_IN_A_LONG_RUN)
    expect(page.locator(".working")).to_contain_text("about 4 s left")
    with page.expect_request(lambda request: '"cancels":true' in (request.post_data or "")):
        page.locator(".working").get_by_role("button", name="Cancel").click()
