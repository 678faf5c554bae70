"""The report on paper and in a browser."""

import io
import os
import re
import shutil

import numpy as np
import pytest
import weasyprint
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from reportgen.errors import ReportError
from reportgen.report.pdf import to_pdf


def lay_out(html):
    return weasyprint.HTML(string=html).render().pages


def beyond_the_edge(pages):
    return [
        (number, box.element_tag)
        for number, page in enumerate(pages, 1)
        for area in [page._page_box]
        for box in area.children[0].descendants()
        if isinstance(box.width, float) and box.position_x + box.width > area.content_box_x() + area.width + 2
    ]


def filled(page):
    area = page._page_box
    return area.children[0].height / area.height


@pytest.fixture(scope="module")
def awkward(study, blobs, page):
    frame = blobs([6] * 26, features=14, apart=0.5)
    frame.columns = [
        f"{'W' * 50}_column_{at}" if at % 2 else f"{'很长的中文列名' * 8}{at}" for at in range(14)
    ] + ["label"]
    frame.iloc[:, 0] *= 1e9
    frame.iloc[::9, 1] = np.nan
    return page(
        study(frame.assign(label=frame.label + " " + "x" * 55), kernel=("linear", "rbf")), title="长" * 90
    )


def test_sonar_pdf_is_a_bookmarked_a4_paper(sonar):
    pdf = PdfReader(sonar / "report.pdf")
    assert 16 <= len(pdf.pages) <= 22
    assert (sonar / "report.pdf").stat().st_size < 3e6
    assert [round(side) for side in pdf.pages[0].mediabox[2:]] == [595, 842]
    assert "Sonar" in pdf.metadata.title
    (theory,) = (mark for mark in pdf.outline if not isinstance(mark, list) and mark.title == "2 Theory")
    assert re.search(
        rf"Theory\s+{pdf.get_destination_page_number(theory) + 1}\n", pdf.pages[1].extract_text()
    )


def test_sonar_pages_are_full_and_hold_their_content(sonar):
    pages = lay_out((sonar / "report.html").read_text(encoding="utf-8"))
    assert beyond_the_edge(pages) == []
    assert min(map(filled, pages[2:-1])) > 0.55


def test_long_names_and_many_classes_stay_on_the_page(awkward):
    assert beyond_the_edge(lay_out(awkward)) == []


def test_the_edge_check_can_fail():
    assert beyond_the_edge(lay_out("<table><tr>" + "<td>column</td>" * 60))


def test_chinese_pdf_embeds_only_our_fonts(study, page):
    html = page(study("iris", kernel="rbf"), lang="zh", author="王喆", paper="letter")
    pdf = PdfReader(io.BytesIO(to_pdf(html)))
    fonts = [font.get_object() for sheet in pdf.pages for font in sheet["/Resources"]["/Font"].values()]
    assert fonts
    for font in fonts:
        assert "Report" in font["/BaseFont"]
        assert any(key.startswith("/FontFile") for key in font["/DescendantFonts"][0]["/FontDescriptor"])
    assert "王喆" in pdf.pages[0].extract_text()
    assert [round(side) for side in pdf.pages[0].mediabox[2:]] == [612, 792]


@pytest.mark.parametrize("source", ["data:image/png;base64,AAAA", "file:///no/such/picture.png"])
def test_a_lost_picture_fails_the_pdf(source):
    with pytest.raises(ReportError):
        to_pdf(f'<html lang="en"><img alt="lost" src="{source}">')


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found and not os.environ.get("REPORTGEN_REQUIRE_BROWSER"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize("report", ["sonar", "awkward"])
def test_html_in_a_browser(browser, sonar, awkward, tmp_path, report, width):
    path = sonar / "report.html"
    if report == "awkward":
        path = tmp_path / "report.html"
        path.write_text(awkward, encoding="utf-8")
    tab, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(path.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert tab.evaluate("[...document.images].every(image => image.alt && image.naturalWidth)")
    assert tab.evaluate("[...document.querySelectorAll('figure')].every(f => f.querySelector('a[download]'))")
    targets = tab.evaluate("[...document.querySelectorAll('a[href^=\"#\"]')].map(a => a.hash.slice(1))")
    assert [name for name in targets if not tab.evaluate("id => !!document.getElementById(id)", name)] == []
    tab.click(".contents a[href='#sec-conclusions']")
    assert 0 <= tab.locator("#sec-conclusions").bounding_box()["y"] < 100


def test_a_browser_prints_a_paged_report(browser, sonar):
    tab = browser.new_page()
    tab.goto((sonar / "report.html").as_uri())
    pdf = PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True)))
    assert abs(len(pdf.pages) - len(PdfReader(sonar / "report.pdf").pages)) <= 2
    assert "Abstract" not in pdf.pages[0].extract_text()


def test_a_line_that_ends_just_before_a_link_is_not_broken_early():
    widths = np.arange(100, 200, 0.5)
    run = "one two three four five <a href='#top'>six</a>"
    html = "".join(f"<p id='top' style='width:{width}px;font-size:14px'>{run}</p>" for width in widths)
    text = "\n".join(
        sheet.extract_text() for sheet in PdfReader(io.BytesIO(to_pdf("<html lang=en>" + html))).pages
    )
    assert text.count("one two") == len(widths)
