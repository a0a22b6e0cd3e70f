"""The report, clicked through in headless Chromium."""

import csv
import json
import os
import shutil
from xml.etree import ElementTree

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
        page.get_by_role("tab", name="Method").click()
        expect(page.locator("svg.chart").first).to_be_visible()
        page.get_by_role("tab", name="Method").press("ArrowLeft")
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
        (("doctor", "doctor"),) if method == "words" else ((NASTY, NASTY), ("医生", FOREIGN))
    ):
        page.get_by_label("Filter").fill(wanted)
        page.locator(".panel li button").first.click()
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
    expect(page.locator(".card", has_text="Of labels for").locator("tr")).to_have_count(5)
    expect(page.locator(".card", has_text="Best for labelling")).to_contain_text("within the noise")
    page.get_by_role("tab", name="Maps").click()
    expect(page.locator("canvas")).to_have_count(5)
    drawing(page)


def show(page, model, path, view="", **options):
    model.report(path / "report.html", **options)
    page.goto(f"{(path / 'report.html').as_uri()}#{view}")


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).first.click()
    return download.value.path()


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("sample", [None, 30])
def test_the_filter_finds_what_a_lexical_search_does(page, texts, tmp_path, sample):
    late = [f"{text} {text} {text} Then came the oils." for text in texts[:25]]
    model = Model.fit([*late, *texts[25:], "Oil fell.", "They foiled the soil plan."])
    show(page, model, tmp_path, "view=map", sample=sample)
    on_map = page.evaluate("JSON.parse(document.getElementById('data').text).maps[0].names")
    page.get_by_label("Filter").fill("Oil")
    expected = {hit["id"] for hit in model.search("oil", top=99, mode="lexical")}
    assert {"1", "49"} <= expected and "50" not in expected
    expect(page.locator(".total")).to_contain_text(f"in {len(expected)} documents")
    while page.get_by_role("button", name="Show more").is_visible():
        page.get_by_role("button", name="Show more").click()
    assert set(page.locator(".panel li b").all_inner_texts()) == expected & set(on_map)


def test_a_page_without_text_says_so_and_holds_no_rare_word(page, texts, tmp_path):
    model = Model.fit([*texts, "zanzibar"], no_text=True, min_df=2)
    show(page, model, tmp_path, "view=map&find=doctor")
    expect(page.locator(".panel")).to_contain_text("only ids are searched")
    assert "zanzibar" not in page.content()


def test_whole_texts_are_in_the_page_only_on_request(texts):
    model = Model.fit([*texts, " ".join(texts) + " And so it ends."])
    assert "so it ends" not in model.report().html
    assert "so it ends" in model.report(full_text=True).html


@pytest.mark.parametrize("method", ["plsi", "lsa"])
def test_themes_and_groups_are_those_of_the_model(method, page, records, tmp_path):
    table = {name: [record[name] for record in records] for name in ("id", "label", "text")}
    model = Model.fit(table, method=method, k=6)
    expected = model.topics(by="label") if method == "plsi" else model.cluster(by="label")
    show(page, model, tmp_path)
    names = page.locator(".theme h3 bdi").all_inner_texts()
    assert set(names) == {row["name"] for row in expected}

    page.get_by_role("button", name="Show documents").first.click()
    size = sum(row["count"] for row in expected if row["name"] == names[0])
    expect(page.locator(".panel li")).to_have_count(size)
    members = " ".join(page.locator(".panel .excerpt").all_inner_texts()).lower()
    assert names[0].split()[0][:4] in members

    page.get_by_role("tab", name="Groups").click()
    got = rows_of(downloaded(page, "Download the table"))
    got = {(row["name"], row["group"]): row for row in got}
    assert len(got) == len(expected)
    for row in expected:
        for figure in ("count", "total", "share", "low", "high"):
            shown = float(got[row["name"], row["group"]][figure])
            assert shown == pytest.approx(row[figure], abs=1e-3)
    assert ElementTree.parse(downloaded(page, "Save as SVG")).find(".//{*}circle") is not None


def test_renamed_themes_survive_a_reload_and_reach_the_model(page, texts, tmp_path):
    model = Model.fit(texts, method="plsi", k=6)
    show(page, model, tmp_path)
    for number in (1, 2):
        field = page.get_by_label(f"Name of theme {number}")
        page.locator(".theme", has=field).get_by_role("button", name="Rename").click()
        field.fill('Both, "merged"')
        field.press("Enter")
        expect(page.locator(".theme h3").first).to_contain_text("Both")
    page.reload()
    expect(page.locator(".theme")).to_have_count(5)
    shutil.copy(downloaded(page, "Download the codebook"), tmp_path / "names.csv")
    sizes = [topic["size"] for topic in model.topics()]
    model.codebook(apply=tmp_path / "names.csv")
    merged = model.topics()[0]
    assert (merged["name"], merged["size"]) == ('Both, "merged"', sizes[0] + sizes[1])


def test_back_undoes_each_step_and_a_phone_shows_the_result(page, texts, tmp_path):
    page.set_viewport_size({"width": 390, "height": 700})
    show(page, Model.fit(texts), tmp_path)
    page.get_by_role("button", name="Show documents").first.click()
    page.locator(".panel li button").first.click()
    picked = page.locator(".picked").inner_text()
    page.reload()
    expect(page.locator(".picked")).to_be_in_viewport()
    assert page.locator(".picked").inner_text() == picked
    page.go_back()
    expect(page.locator(".panel")).to_contain_text("Only in")
    page.go_back()
    expect(page.locator(".theme").first).to_be_visible()


def test_the_page_is_the_same_on_any_threads(texts):
    model = Model.fit([f"{first} {second}" for first in texts for second in texts[::4]])
    assert len({model.report(threads=threads).html for threads in (1, 2, 2, 4)}) == 1
