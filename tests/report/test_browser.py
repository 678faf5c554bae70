"""The HTML in a browser."""

import io
import shutil

import pytest
from pypdf import PdfReader

from reportgen.report.writers import html


@pytest.fixture(scope="module")
def browser(lacking):
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        lacking("Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize("report", ["sonar", "awkward"])
def test_html_in_a_browser(browser, sonar, awkward, tmp_path, report, width):
    path = sonar / "report.html"
    if report == "awkward":
        path = tmp_path / "report.html"
        path.write_bytes(html.write(awkward))
    tab, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(path.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert tab.evaluate("[...document.images].every(image => image.alt && image.naturalWidth)")
    assert tab.evaluate("[...document.querySelectorAll('figure')].every(f => f.querySelector('a[download]'))")
    assert tab.evaluate(
        "[...document.querySelectorAll('.math')].every(m => m.querySelector('math').clientWidth)"
    )
    targets = tab.evaluate("[...document.querySelectorAll('a[href^=\"#\"]')].map(a => a.hash.slice(1))")
    assert [name for name in targets if not tab.evaluate("id => !!document.getElementById(id)", name)] == []
    tab.click(".contents a[href='#sec-conclusions']")
    assert 0 <= tab.locator("#sec-conclusions").bounding_box()["y"] < 100


def test_a_browser_prints_a_paged_report(browser, sonar):
    tab = browser.new_page()
    tab.goto((sonar / "report.html").as_uri())
    pdf = PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True)))
    assert 16 <= len(pdf.pages) <= 24
    assert "Abstract" not in pdf.pages[0].extract_text()
