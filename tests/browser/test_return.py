"""A student who reloads, restarts and comes back another day, in real JupyterLab."""

import json
import re

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output
from playwright.sync_api import expect

from potts_course.exercises import start_here as tutor
from potts_course.material import FIRST_LESSON
from potts_course.outputs import WIDGET_VIEW
from potts_course.teaching.record import KEY, read_records
from tests.browser import driver

PREDICTION = tutor.raised_scores
WRONG = next(option for option in PREDICTION.replies if option != PREDICTION.answer)
# The lesson is opened three times, so it is cut down to the cells that take part.
NEEDED = re.compile(r"from utils|first_guess|\.ask\(|Exercise 1|tutor\.softmax|get NaN|summary\(")
DAMAGED = {"format": 1, "lessons": {"start_here": {"choices": 7}}, "unveiled": "?", "place": []}


def commit(cell, option):
    cell.get_by_label(option, exact=True).check()
    cell.get_by_role("button", name="Commit", exact=True).click()
    expect(cell.locator(".potts-reply")).to_contain_text(option)


def expect_first_choice(cell):
    expect(cell).to_contain_text(f"Your first choice · {WRONG}: not so.")
    expect(cell).to_contain_text(PREDICTION.replies[WRONG].replace("`", ""))


def test_first_choices_widgets_and_the_place_outlast_a_reload_and_a_new_kernel(page, lab, tmp_path):
    path = tmp_path / "work" / FIRST_LESSON
    lesson = json.loads(path.read_bytes())
    lesson["metadata"][KEY] = DAMAGED  # which must not stop any of what follows
    lesson["cells"] = [cell for cell in lesson["cells"] if NEEDED.search("".join(cell["source"]))]
    path.write_text(json.dumps(lesson), encoding="utf-8")
    asking = driver.cell_with(page, "raised_scores.ask")
    exploring = driver.cell_with(page, "first_guess_explorer")
    checking = driver.cell_with(page, "tutor.softmax.check")
    summary = page.locator(".potts-summary")

    # Run All gives nothing away, and the summary follows what happens after it.
    driver.open_notebook(page, lab())
    driver.run_all(page, veiled=True)
    expect(checking).to_be_hidden()
    page.locator('[data-id="table-of-contents"]').first.click()
    listed = page.locator(".jp-tocItem-content", has_text="Exercise 1")
    expect(listed).to_have_count(1)
    expect(listed).to_be_hidden()
    commit(asking, WRONG)
    expect(listed).to_be_visible()
    commit(asking, PREDICTION.answer)
    page.get_by_role("button", name="Skip this prediction").click()
    expect(summary).to_contain_text("Predictions made: 1 of 2 (0 right at the first try)")
    summary.locator("div > span", has_text="Exercise 1").get_by_role("link").click()
    expect(checking).to_be_focused()
    page.locator("summary", has_text="Hint").first.dblclick()
    expect(page.locator(".jp-MarkdownCell:not(.jp-mod-rendered)")).to_have_count(0)

    checking.locator(".cm-content").fill("tutor.softmax.check(lambda z: z / z.sum(1)[:, None])")
    with page.expect_response(
        lambda response: (
            response.request.method == "PUT"
            and FIRST_LESSON.name in response.url
            and b"did not exponentiate" in response.request.post_data_buffer
        )
    ):
        page.keyboard.press("Control+Enter")  # and the notebook saves itself
    saved = json.loads(path.read_bytes())
    record = read_records(saved)["start_here"]
    assert record.choices == {"raised_scores": PREDICTION.choice(WRONG)}
    assert record.checks["softmax"].mistakes == ("did not exponentiate",)
    shown = [
        output.get("data", {}) for cell in saved["cells"] for output in cell.get("outputs", [])
    ]
    assert not any(WIDGET_VIEW in data for data in shown)

    # The kernel lives, so a reload leaves every widget live.
    driver.open_notebook(page, lab(f"lab/tree/{FIRST_LESSON.as_posix()}"))
    expect(checking).to_be_focused()
    expect_first_choice(asking.locator(".potts-prediction"))
    caption = exploring.get_by_role("status")
    before = caption.inner_text()
    exploring.locator(".widget-toggle-button:not(.mod-active)").first.click()
    expect(caption).not_to_have_text(before)
    expect(page.locator(".potts-still, .potts-welcome, .potts-veil")).to_have_count(0)

    # Another day: stills, with their captions and the first choice.
    checking.locator(".jp-InputPrompt").click()
    driver.command(page, "docmanager:save")
    page.goto("about:blank")
    driver.end_sessions(lab)
    driver.open_notebook(page, lab())
    expect(checking.get_by_text("You stopped here.")).to_be_in_viewport()
    expect(exploring.locator(".jp-RenderedImage img")).to_be_visible()
    expect(exploring.locator(".potts-still .potts-caption")).to_have_text(before)
    expect(exploring.get_by_role("button", name="Wake it")).to_be_visible()
    expect_first_choice(asking)
    expect(page.locator(".jp-Notebook")).not_to_contain_text("model not found")

    # A new kernel runs the question again, and the first choice still stands.
    asking.get_by_role("button", name="Wake it").click()
    expect_first_choice(asking.locator(".potts-prediction"))
    expect(exploring.locator(".potts-explorer")).to_be_visible()
    expect(page.locator(".potts-welcome")).to_have_count(0)
    commit(asking, PREDICTION.answer)
    driver.command(page, "docmanager:save")
    assert read_records(json.loads(path.read_bytes())) == {"start_here": record}


def test_a_widget_wakes_while_the_student_is_in_another_notebook(page, lab, tmp_path):
    folder = tmp_path / "work"
    waiting = "import os, time\nwhile not os.path.exists('go'):\n    time.sleep(0.05)"
    waking = (
        "from potts_course.widgets import start_here as figures\nfigures.first_guess_explorer()"
    )
    still = new_output("execute_result", {"text/plain": ""}, execution_count=1)
    still.metadata[KEY] = {"widget": {"model_id": "gone"}}
    for name, cells in [
        ("asleep", [new_code_cell(waiting), new_code_cell(waking, outputs=[still])]),
        ("other", [new_code_cell("'not to be run'")]),
    ]:
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(new_notebook(cells=cells, metadata=kernel), folder / f"{name}.ipynb")

    driver.open_notebook(page, lab("lab/tree/asleep.ipynb"))
    page.get_by_role("button", name="Wake it").click()
    page.evaluate("jupyterapp.commands.execute('docmanager:open', {path: 'other.ipynb'}) && null")
    other = driver.cell_with(page, "not to be run")
    expect(other).to_be_visible()
    (folder / "go").touch()
    expect(page.locator(".potts-explorer")).to_be_attached()
    expect(other).to_be_visible()
    expect(other.locator(".jp-InputPrompt")).to_have_text("[ ]:")
