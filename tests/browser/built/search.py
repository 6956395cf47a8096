"""The search finds what the course defines, and opens a page at it."""

import re

import pytest
from playwright.sync_api import expect

from potts_course.material import ROOT
from tests.browser import axe, driver
from tests.browser.built.site import NOTEBOOKS, PAGES, on_lesson
from tests.notebooks import reading


@pytest.fixture(scope="module")
def search(chromium, site):
    """Return a function from queries to the pages that each finds, in order."""
    with driver.browser_page() as page:
        page.goto(site.address("search"))
        yield lambda *queries: page.evaluate(
            """queries => Promise.all(queries.map(async query => (await pottsSearch.results(query))
                .map(result => result.address.match(/(\\w+)\\.html/)[1])))""",
            list(queries),
        )


def bold_terms(path):
    if path in NOTEBOOKS:
        text = " ".join(reading.sources(reading.read(ROOT / path), "markdown"))
    else:
        text = (ROOT / path).read_text(encoding="utf-8")
    prose = re.sub(r"```.*?```|`[^`]*`", "`", text, flags=re.S)
    return {term for term in prose.split("**")[1::2] if re.search("[A-Za-z]", term)}


@pytest.mark.parametrize("path", PAGES, ids=reading.name)
def test_a_page_is_found_by_each_bold_term_and_comes_first_for_its_number(search, path):
    terms = sorted(bold_terms(path))
    missed = [t for t, found in zip(terms, search(*terms), strict=True) if path.stem not in found]
    assert missed == []
    if (number := path.stem[:2]).isdecimal():
        asked = [number, f"lesson {number}", f"Lesson {int(number)}"]
        assert [found[0] for found in search(*asked)] == [path.stem] * 3


@pytest.mark.parametrize(
    ("query", "lesson"),
    [("Ising", "01"), ("zero-sum", "04"), ("gauges", "04"), ("d-separation", "08")],
)
def test_a_search_puts_the_lesson_first(search, query, lesson):
    assert search(query)[0][0].startswith(lesson)


def test_a_search_takes_either_spelling_and_no_word_for_another(search):
    british = search("colour", "neighbours", "normalised", "labellings")
    assert all(british) and british == search("color", "neighbors", "normalized", "labelings")
    assert search("xylophones", "gauge xylophones", "?", "(") == [[]] * 4
    assert len(search("Ising")[0]) < len(search("is")[0]) / 2


@on_lesson("07")
def test_a_result_opens_at_its_phrase_or_at_the_question_that_veils_it(page, site, path):
    failures = []
    page.on("pageerror", lambda error: failures.append(str(error)))
    page.goto(f"{site.address('search')}?q=Markov+blanket")
    page.locator(f"#search-results a[href*='{path.stem}']").click()
    term = page.locator("article strong", has_text="Markov blanket").first
    expect(page.get_by_text("is further down")).to_be_in_viewport(timeout=driver.PATIENCE)
    expect(term).to_be_hidden()
    page.get_by_role("button", name="Show the whole page").click()
    expect(term).to_be_in_viewport()

    page.goto(f"{site.address('search')}?q=Besag")
    icon, field = (page.locator(f"form.bd-search:visible > {tag}").first for tag in ("i", "input"))
    assert icon.bounding_box()["x"] + icon.bounding_box()["width"] <= field.bounding_box()["x"]
    page.locator("#search-results a[href*=references]").click()
    expect(page.locator(".found")).to_contain_text("Besag")
    expect(page.locator(".found")).to_be_in_viewport()
    page.go_back()
    expect(page.get_by_role("status")).to_contain_text("Pages found")
    assert failures == [] and axe.violations(page) == []
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    assert axe.violations(page, axe.BY_THEME) == []
