"""Nothing below a prediction can be read until the student commits or skips."""

import re
from itertools import groupby

from nbformat.v4 import new_raw_cell
from playwright.sync_api import expect

from potts_course.material import FIRST_LESSON, student_files
from tests.browser import driver
from tests.notebooks import reading
from tests.promises.releases import RELEASES, unpack

RENDERED = re.compile("jp-mod-rendered")
READABLE = """jupyterapp.shell.currentWidget.content.widgets.flatMap((cell, k) =>
    [...cell.node.querySelectorAll("*")].some(
        node => node.checkVisibility({visibilityProperty: true})) ? [k] : [])"""


def condensed(notebook):
    """Join the cells between two predictions into one, as each cell takes long to draw."""
    for asks, group in groupby(notebook.cells, key=is_prediction):
        run = list(group)
        text = "\n".join(
            line for cell in run for line in cell.source.split("\n") if "import" in line
        )
        yield from run if asks else [new_raw_cell(text or "prose", id=run[0].id)]


def is_prediction(cell):
    return cell.cell_type == "code" and ".ask(" in cell.source


def test_each_prediction_of_each_notebook_hides_all_that_follows_it(desk):
    page = desk.page
    for path in (path for path in student_files() if path.suffix == ".ipynb"):
        cells = list(condensed(reading.read(desk.work / path)))
        gates = [k for k, cell in enumerate(cells) if is_prediction(cell)]
        assert len(gates) >= 2, path
        desk.write(path, *cells)
        desk.open(path, kernel=False)
        for gate in gates:
            skip = page.locator(".jp-Cell").nth(gate).locator(".potts-veil button").first
            expect(skip).to_have_text("Skip this prediction")
            assert page.evaluate(READABLE) == list(range(gate + 1)), path
            skip.dispatch_event("click")
        assert page.evaluate(READABLE) == list(range(len(cells))), path
        desk.close()


def test_neither_find_nor_the_editor_shows_what_is_veiled_or_folded(desk, tmp_path):
    """In a notebook of the first release, which has no edition."""
    page, old = desk.page, unpack(RELEASES[0], tmp_path) / "my-work" / FIRST_LESSON
    needed = r"import start_here|raised_scores|Exercise 1|tutor\.softmax|get NaN"
    desk.cut(FIRST_LESSON, needed, source=old)
    desk.open(FIRST_LESSON, kernel=False)
    hints = page.locator(".jp-MarkdownCell").last
    count = page.locator(".jp-DocumentSearch-index-counter")

    def find(text, matches):
        page.get_by_placeholder("Find").fill(text)
        expect(count).to_have_text(f"1/{matches}" if matches else re.compile("^(-/-|No results)$"))
        page.keyboard.press("Enter")
        expect(hints).to_have_class(RENDERED)

    driver.command(page, "documentsearch:start")
    find("raised_scores", 1)
    find("def softmax", 0)  # it is in the stub and in the solution, both under the veil
    page.get_by_role("button", name="Skip this prediction").click()
    find("def softmax(", 1)
    find("keepdims", 0)
    find("I get NaN", 1)  # the title of a fold can be seen, and so can be found
    expect(hints.locator("mark")).to_have_text("I get NaN")
    find("largest score", 0)
    hints.locator("summary").first.click()
    find("its largest score", 1)
    driver.command(page, "documentsearch:end")

    driver.cell_with(page, "tutor.softmax.check").locator(".cm-line").last.click()
    page.keyboard.press("ArrowDown")  # out of one editor, and into the next
    expect(hints).to_be_focused()
    expect(hints).to_have_class(RENDERED)
    for target in ("details p", "summary >> nth=1"):
        hints.locator(target).first.dblclick()
        expect(hints).to_have_class(RENDERED)
    hints.locator("details p").first.dblclick(modifiers=["Alt"])
    expect(hints.locator(".cm-content")).to_contain_text("keepdims")
