"""Export to HTML, with the default of JupyterLab's dialog: "Sanitize HTML output"."""

from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

from potts_course.exercises import start_here as tutor

PROSE = """# A title

Some **prose**.<script>window.ran = true</script><img src="none" onerror="window.ran = true">

<details><summary>Hint</summary>

Folded.

</details>"""


def test_an_export_keeps_the_layout_and_drops_the_scripts(desk, page):
    def export(first_line):
        verdict = new_output("display_data", {"text/html": tutor.softmax.judge(...)._repr_html_()})
        desk.write(
            "x.ipynb", new_markdown_cell(PROSE), new_code_cell(first_line, outputs=[verdict])
        )
        html = page.request.get(desk.address("nbconvert/html/x.ipynb") + "&sanitize_html=true")
        page.set_content(html.text())
        assert not page.evaluate("window.ran")
        return page.locator("main")

    shown = export("from potts_course.exercises import start_here as tutor")
    expect(shown.get_by_role("heading")).to_contain_text("A title")
    expect(shown.get_by_text("Hint")).to_be_visible()
    expect(shown.get_by_text("Folded.")).to_be_hidden()
    expect(shown.locator(".jp-OutputArea-output > div")).to_have_css("border-left-width", "4px")
    assert "<" not in shown.inner_text()
    # A notebook that is not the course's gets what nbconvert gives it.
    assert export("import numpy").locator("[style*='border-left']").count() == 0
