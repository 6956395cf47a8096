"""No displayed formula is cut off in a small laptop's JupyterLab, with the file browser open."""

import re

from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from potts_course.material import ROOT
from tests.browser import driver

TWINS = sorted([*ROOT.glob("course/source/*.md"), *ROOT.glob("labs/solutions/source/*.md")])
TOO_WIDE = "$$" + " + ".join(["x"] * 40) + "$$"
EXCESS = """formulas => formulas.map(formula => {
    const cell = formula.closest('.jp-RenderedMarkdown');
    const inside = [formula, ...formula.querySelectorAll('mjx-math, mjx-labels, mjx-c')];
    const right = Math.max(...inside.map(part => part.getBoundingClientRect().right));
    return Math.round(right - cell.getBoundingClientRect().right);
})"""


def test_every_displayed_formula_fits_a_window_1024_pixels_wide(desk):
    page = desk.page
    formulas = [
        (twin.stem, re.sub(r"(?m)^> ?", "", formula))
        for twin in TWINS
        for formula in re.findall(r"(?s)\$\$.*?\$\$", twin.read_text(encoding="utf-8"))
    ]
    # One cell holds them all, after a formula that shows that the measurement can fail.
    text = "\n\n".join([TOO_WIDE, *(formula for _, formula in formulas)])
    desk.write("formulas.ipynb", new_markdown_cell(text))
    page.set_viewport_size({"width": 1024, "height": 768})
    desk.open("formulas.ipynb", kernel=False)
    driver.command(page, "filebrowser:activate")

    rendered = page.locator(".jp-NotebookPanel:visible mjx-container[display]")
    expect(rendered).to_have_count(len(formulas) + 1)
    expect(page.locator("#filebrowser")).to_be_visible()
    page.evaluate("document.fonts.ready.then(() => null)")
    expect(page.locator("mjx-merror")).to_have_count(0)
    control, *excess = rendered.evaluate_all(EXCESS)
    assert control > 0
    cut = [
        f"{name}, by {pixels} pixels: {' '.join(formula.split())[:90]}"
        for (name, formula), pixels in zip(formulas, excess, strict=True)
        if pixels > 0
    ]
    assert not cut, "\n".join(cut)
