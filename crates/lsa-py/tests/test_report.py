"""The report, clicked through in headless Chromium."""

import json
import os
import shutil

import pytest
from lsa_rs import Model
from playwright.sync_api import expect, sync_playwright

NASTY = "<script>alert(1)</script></script><!-- <img src=x onerror=alert(2)> /*data*/"
FOREIGN = "הרופא doctor 医生 الطبيب"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None and "LSA_NEEDS_CHROMIUM" not in os.environ:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """Fails the test at a console error, a dialog or a request for anything but the page."""
    page, faults = browser.new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on(
        "request", lambda request: request.url.endswith("report.html") or faults.append(request.url)
    )
    yield page
    assert page.locator("script").count() <= 2 and page.locator("img").count() == 0
    page.close()
    assert faults == []


@pytest.fixture
def documents(records, tmp_path):
    more = [
        {"id": NASTY, "label": NASTY, "text": f"{NASTY} doctor"},
        {"id": "f", "text": FOREIGN},
        {"id": "e", "text": ""},
    ]
    path = tmp_path / "docs.jsonl"
    path.write_text("\n".join(map(json.dumps, records + more)))
    return path


def drawing(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator("canvas").first.evaluate("(canvas) => canvas.toDataURL()")


@pytest.mark.parametrize("method", ["lsa", "pca", "lpi", "plsi", "none", "words"])
def test_every_view_of_every_model(method, page, documents, lsa, tmp_path):
    if method == "words":
        lsa("words", documents, "-o", "m.lsa", "--min-count=1", "-k", 6)
    else:
        lsa("fit", documents, "-o", "m.lsa", "--method", method)
    lsa("report", "m.lsa", "-o", "report.html", "--title", NASTY)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("h1")).to_have_text(NASTY)

    if method != "none":
        expect(page.locator("svg.chart").first).to_be_visible()
        page.get_by_role("tab").first.press("ArrowRight")
        page.get_by_role("radio").first.press("ArrowDown")
        expect(page.locator("h2")).to_contain_text(
            "2: " + Model.load("m.lsa").topics()[1]["name"].split()[0]
        )
    if method == "plsi":
        before = page.locator(".bars").first.inner_text()
        page.get_by_label("Relevance").press("Home")
        assert page.locator(".bars").first.inner_text() != before

    page.get_by_role("tab", name="Map").click()
    before = drawing(page)
    for key in ("+", "ArrowLeft"):
        page.locator("canvas").press(key)
        assert drawing(page) != before
    page.locator("canvas").press("0")
    assert drawing(page) == before
    for select in page.locator(".controls select:visible").all():
        for index in reversed(range(select.locator("option").count())):
            select.select_option(index=index)
            drawing(page)
    page.locator("canvas").press("Enter")
    expect(page.locator(".panel")).to_contain_text("Nearest")

    for wanted, text in (
        (("doctor", "doctor"),) if method == "words" else (("onerror", NASTY), ("医生", FOREIGN))
    ):
        page.get_by_label("Filter").fill(wanted)
        page.locator(".panel button").first.click()
        expect(page.locator(".picked")).to_contain_text(text)
    page.set_viewport_size({"width": 360, "height": 700})
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_mouse_shows_an_excerpt_and_neighbours(page, tmp_path):
    Model.fit(["cats purr"]).report(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_role("tab", name="Map").click()
    page.locator("canvas").hover()
    expect(page.locator(".tip")).to_contain_text("cats purr")
    page.locator("canvas").click()
    expect(page.locator(".picked")).to_contain_text("cats purr")


def test_a_notebook_shows_it_inline_and_a_sample_is_named(page, texts):
    page.set_content(Model.fit(texts).report(sample=20)._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("tab", name="Map").click()
    expect(frame.get_by_text("A random sample of 20 of 48 documents")).to_be_visible()


def test_the_methods_side_by_side(page, documents, lsa, tmp_path):
    lsa("compare", documents, "--report", "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".card", has_text="Accuracy").locator("tr")).to_have_count(5)
    page.get_by_role("tab", name="Maps").click()
    expect(page.locator("canvas")).to_have_count(5)
    drawing(page)
