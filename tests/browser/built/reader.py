"""A lesson as it is read: veiled, left and come back to, on a phone and on paper."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser import driver
from tests.browser.built.site import PAGES, on_lesson
from tests.browser.pdf import pdf_text
from tests.notebooks import reading

# As release e28f1ec kept them, after the page's path and a space.
KEPT_BEFORE = {
    "Both ends point up. How likely is the middle spin to point up too?": "3/4",
    "Five sites are all coupled to each other. You see every colour but that of site 2. Now the "
    "table between sites 0 and 1 is made ten times stronger. What happens to your "
    "prediction for site 2, given the same four colours?": "",
}


@on_lesson("01")
def test_only_a_choice_or_a_skip_lifts_the_veil_and_a_return_finds_all_as_it_was(page, site, path):
    site.visit(page, path)
    boxes, answer = page.locator(".potts-prediction"), page.get_by_text("Let us compute it.")
    contents = page.locator(".bd-sidebar-secondary")
    contents.get_by_role("link", name="Where you stand").click()
    expect(page.locator(".potts-standing")).to_be_in_viewport()
    expect(page.locator(".potts-standing li")).to_have_count(1)
    expect(answer).to_be_hidden()
    boxes.first.get_by_role("button", name="3/4").click()
    boxes.first.get_by_role("button", name="9/10").click()
    expect(answer).to_be_visible()
    expect(boxes.nth(2)).to_be_hidden()
    page.get_by_role("button", name="Skip this question").click()
    paper = page.locator(".potts-exercise").first
    paper.get_by_role("textbox").fill("27/(27+1)")
    paper.get_by_role("textbox").press("Enter")
    listed = page.locator(".potts-standing li", has_text="Exercise 1")
    expect(listed).to_contain_text("Correct.")
    paper.evaluate("form => form.scrollIntoView({ block: 'center', behavior: 'instant' })")

    site.visit(page, "course/glossary")
    site.visit(page, path)
    expect(paper).to_be_in_viewport()
    expect(paper.get_by_role("textbox")).to_have_value("27/(27+1)")
    expect(paper.get_by_role("status").first).to_contain_text("Correct.")
    expect(boxes.first.get_by_role("button", pressed=True)).to_contain_text("3/4")
    expect(boxes.nth(2)).to_be_visible()
    checkpoints = page.get_by_role("heading", name="Checkpoints")
    contents.get_by_role("link", name="Checkpoints").click()
    expect(page.get_by_text("is further down")).to_be_in_viewport()
    expect(checkpoints).to_be_hidden()
    page.get_by_role("button", name="Show the whole page").click()
    expect(checkpoints).to_be_in_viewport()
    expect(page.locator(".potts-standing li").first).to_contain_text("You chose: 3/4")
    expect(listed).to_contain_text("Correct.")
    expect(page.get_by_text("The neighbours sum to")).to_be_hidden()
    page.locator("summary", has_text="Solution").first.click()
    expect(page.get_by_text("The neighbours sum to")).to_be_visible()
    sizes = page.evaluate("""['h1', 'h2', 'h3'].map(tag =>
        parseFloat(getComputedStyle(document.querySelector(`article ${tag}`)).fontSize))""")
    assert sizes[0] > 1.2 * sizes[1] > 1.2**2 * sizes[2]

    page.get_by_role("button", name="Forget my choices").click()
    expect(answer).to_be_hidden()
    assert paper.locator("input").input_value() == paper.locator(".verdict").text_content() == ""
    assert [
        key
        for key in page.evaluate("Object.keys(localStorage)")
        if "#place" not in key and " " in key
    ] == []


@on_lesson("01")
def test_the_text_the_veil_and_an_earlier_releases_choices_wait_for_no_formula(page, site, path):
    page.route(re.compile(r"/(mathjax|bootstrap)\.js"), lambda _: None)  # which never come
    page.add_init_script(f"""
        for (const [question, choice] of Object.entries({json.dumps(KEPT_BEFORE)}))
            localStorage[`${{location.pathname}} ${{question}}`] = choice;
        document.onreadystatechange = () => (window.shownWhileLoading ??= ['h1', '.potts-standing']
            .map(part => document.querySelector(`article ${{part}}`))
            .map(part => part.checkVisibility({{ visibilityProperty: true }})));""")
    page.goto(site.address(path), wait_until="commit")
    answer, boxes = page.get_by_text("Let us compute it."), page.locator(".potts-prediction")
    expect(page.locator(".potts-veil")).to_be_visible()
    assert page.evaluate("shownWhileLoading") == [True, False]
    expect(answer).to_be_visible()
    expect(boxes.first.get_by_role("button", pressed=True)).to_contain_text("3/4")
    expect(boxes.nth(2)).to_be_visible()
    expect(page.get_by_role("heading", name="Checkpoints")).to_be_hidden()
    assert page.locator("mjx-container").count() == 0
    page.unroute_all(behavior="ignoreErrors")


def squeezed(text):
    return "".join(text.split())


@on_lesson("01")
def test_a_printed_lesson_is_whole_with_its_solutions_at_the_end_though_veiled_and_dark(
    page, site, path, tmp_path
):
    page.emulate_media(color_scheme="dark")
    site.visit(page, path)
    printed = squeezed("".join(pdf_text(page, tmp_path / "lesson.pdf", format="A4")))
    lines = page.locator("article :is(pre, summary)").all_text_contents()
    lines = [line for text in lines for line in text.splitlines()]
    assert len(lines) > 100
    assert [line for line in lines if squeezed(line) not in printed] == []
    lesson, _, end = printed.partition(squeezed("Hints, solutions and answers"))
    assert squeezed("Both ends point up.") in lesson
    for answer in map(squeezed, ["The neighbours sum to", "The two weights are equal."]):
        assert answer in end and answer not in lesson
    assert "Skipthisquestion" not in printed and "Searchthecourse" not in printed
    assert page.locator(".potts-unfolded").count() == 0
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"


@pytest.mark.parametrize("path", [p for p in PAGES if "problems" in p.parts], ids=reading.name)
def test_a_printed_problem_page_has_every_heading_and_nothing_of_the_site(
    page, site, path, tmp_path
):
    site.visit(page, path)
    printed = squeezed("".join(pdf_text(page, tmp_path / "sheet.pdf", format="A4")))
    titles = page.locator("article :is(h1, h2, h3):not(:has(.math))").all_text_contents()
    assert titles and [t for t in titles if squeezed(t.rstrip("#")) not in printed] == []
    assert "Searchthecourse" not in printed and "Scrollsideways" not in printed


@on_lesson("08")
def test_on_a_phone_the_drawer_shuts_a_reply_is_in_view_and_a_tap_doubles_a_figure(
    chromium, site, path
):
    with driver.browser_page(390, 600) as page:
        site.visit(page, path)
        page.get_by_role("button", name="Show the whole page").click()
        page.locator(".secondary-toggle:visible").click()
        page.locator("dialog[open]").get_by_role("link", name="Checkpoints").click()
        expect(page.locator("dialog[open]")).to_have_count(0)
        expect(page.get_by_role("heading", name="Checkpoints")).to_be_in_viewport()

        drill = page.locator(".potts-drill")
        drill.locator(".options button").first.click()
        expect(drill.locator("li").first).to_be_visible()
        expect(drill.locator(".reply.chosen")).to_be_in_viewport(ratio=0.99)

        figures = page.locator("article :is(.potts-figure, .cell_output img)").all()
        assert figures
        for figure in figures:
            whole = figure.bounding_box()["width"]
            frame = figure.locator("xpath=ancestor::div[1]")
            frame.click()
            assert figure.bounding_box()["width"] >= 2 * whole
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            frame.click()
            assert figure.bounding_box()["width"] == whole
