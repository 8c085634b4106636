"""The main journeys in Chromium, with scripts turned off."""

from contextlib import closing
from html import escape

import pytest
from playwright.sync_api import expect

from corescrapy.model import Decision
from corescrapy.store import Store
from tests.support.browser import WIDE, chromium
from tests.support.showcase import NORTH, TOKEN, exhibited, page_of
from tests.support.web import WebSite

SMALL_PHONE = 320, 640
FOCUSED = """() => {
    const e = document.activeElement;
    const name = e.getAttribute("aria-label") || e.labels?.[0]?.textContent || e.textContent;
    return [name, getComputedStyle(e).outlineStyle];
}"""
UNNAMED = """[...document.querySelectorAll("a, button, input:not([type=hidden]), [role=img]")]
    .filter(e => !(e.getAttribute("aria-label") || e.labels?.length || e.textContent.trim())).map(e => e.outerHTML)"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


def tab_to(page, name):
    for _ in range(200):
        page.keyboard.press("Tab")
        label, outline = page.evaluate(FOCUSED)
        if label.strip().startswith(name):
            assert outline != "none"
            return
    pytest.fail(f"The keyboard does not reach {name!r} on {page.url}")


def follow(page, name, typing=""):
    tab_to(page, name)
    page.keyboard.type(typing)
    with page.expect_navigation():
        page.keyboard.press("Enter")


@pytest.mark.parametrize(("size", "scheme"), [(WIDE, "light"), (SMALL_PHONE, "dark")])
def test_every_page_fits_and_needs_nothing_from_elsewhere(dashboard, browser, size, scheme):
    tab = browser.open(dashboard.url, size, color_scheme=scheme)
    for path in dashboard.pages():
        tab.page.goto(dashboard.url + path)
        tab.page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert not tab.scrolls_sideways, path
        assert (tab.page.locator("h1").count(), tab.page.evaluate(UNNAMED)) == (1, []), path
    brightness = int(tab.page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0])
    assert (brightness < 50) == (scheme == "dark")
    assert tab.problems == []
    assert all(url.startswith(dashboard.url) for url in tab.requests)


def test_a_reader_finds_and_cites_a_paper_by_keyboard(dashboard, browser):
    page = browser.open(dashboard.url, java_script_enabled=False).page
    follow(page, "Search the collection", "heath")
    follow(page, "Conservation")
    follow(page, "Skip to the content")
    follow(page, "Quokka burrows")
    assert page.inner_text("h1") == "Quokka burrows where x<y & y>z"
    tab_to(page, "BibTeX")
    page.keyboard.press("Enter")
    tab_to(page, "Download BibTeX")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert "10.5555/quokka" in download.value.path().read_text()


def test_the_operator_works_by_keyboard_and_another_site_cannot(tmp_path, browser):
    with exhibited(tmp_path, size=40) as server, Store.open(server.product.store) as store:
        tab = browser.open(f"{server.url}/sources", java_script_enabled=False)
        page = tab.page
        follow(page, "Find a source", "northmoor")
        follow(page, "Northmoor")
        follow(page, "Policy's limit", "30")
        assert "were deposited within 30 days" in tab.text
        follow(page, "sign in")
        expect(page.get_by_label("Token")).to_be_focused(timeout=30_000)  # autofocus can come after the page's load
        page.keyboard.type(TOKEN)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        assert page.url == f"{server.url}{page_of(NORTH)}?limit=30"
        follow(page, "Harvest again now")
        assert "An operator asked for it." in tab.text

        action = escape(f"{server.url}/review/nearmatch1")
        form = f'<form method=post action="{action}"><button name=decision value=rejected>Win a prize</button></form>'
        with closing(WebSite()) as elsewhere:
            page.goto(elsewhere.serve("/", form))
            follow(page, "Win a prize")
        assert "nothing was changed" in tab.text

        follow(page, "Review")
        follow(page, "Yes, use the page")
        assert "Sediment budgets of shingle beaches was accepted" in tab.text
        assert store.reviews.get("nearmatch1").decision is Decision.ACCEPTED
        follow(page, "Sign out")
        follow(page, "Review")
        assert page.locator("button[name=decision]").count() == 0
