"""A student who reloads, restarts and comes back another day, in real JupyterLab."""

from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

from potts_course.exercises import start_here as tutor
from potts_course.material import FIRST_LESSON
from potts_course.outputs import WIDGET_VIEW
from potts_course.teaching import edition
from potts_course.teaching.record import KEY, read_records
from tests.browser import driver
from tests.promises.releases import RELEASES, unpack

PREDICTION = tutor.raised_scores
WRONG = next(option for option in PREDICTION.replies if option != PREDICTION.answer)
NEEDED = r"import start_here|first_guess|\.ask\(|Exercise 1|tutor\.softmax|get NaN|summary\("
DAMAGED = {"format": 1, "lessons": {"start_here": {"choices": 7}}, "unveiled": "?", "place": []}
OTHER_TAB = """async code => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const other = jupyterapp.serviceManager.kernels.connectTo({model: kernel.model});
    await other.requestExecute({code}).done;
    other.dispose();
    await kernel.requestKernelInfo();
    return jupyterapp.shell.currentWidget.model.getMetadata("potts_course");
}"""


def commit(cell, option):
    cell.get_by_label(option, exact=True).check()
    cell.get_by_role("button", name="Commit", exact=True).click()
    expect(cell.locator(".potts-reply")).to_contain_text(option)


def expect_first_choice(cell):
    expect(cell).to_contain_text(f"Your first choice · {WRONG}: not so.")
    expect(cell).to_contain_text(PREDICTION.replies[WRONG].replace("`", ""))


def test_first_choices_widgets_and_the_place_outlast_a_reload_and_a_new_kernel(desk):
    page, stamp = desk.page, desk.read(FIRST_LESSON)["metadata"][edition.KEY]
    desk.cut(FIRST_LESSON, NEEDED, **{KEY: DAMAGED})  # which must not stop any of what follows
    asking = driver.cell_with(page, "raised_scores.ask")
    exploring = driver.cell_with(page, "first_guess_explorer")
    checking = driver.cell_with(page, "tutor.softmax.check")
    summary = page.locator(".potts-summary")

    # Run All gives nothing away, and the summary follows what happens after it.
    desk.open(FIRST_LESSON)
    driver.run_all(page, veiled=True)
    expect(checking).to_be_hidden()
    page.locator('[data-id="table-of-contents"]').first.click()
    listed = page.locator(".jp-tocItem-content", has_text="Exercise 1")
    expect(listed).to_have_count(1)
    expect(listed).to_be_hidden()
    commit(asking, WRONG)
    expect(listed).to_be_visible()
    commit(asking, PREDICTION.answer)

    # A cell of the student's own, under the next prediction, is saved though it is never run.
    driver.cell_with(page, "best_forecast.ask").locator(".jp-InputPrompt").click()
    page.keyboard.press("b")
    page.keyboard.press("Enter")
    page.keyboard.insert_text("my_own = 1")
    with desk.saving("my_own = 1"):
        page.keyboard.press("Escape")

    # Each attempt is saved, even one that adds nothing to the record.
    for attempt in ("z / z.sum(1)[:, None]", "z / z.sum(1, keepdims=True)"):
        checking.locator(".cm-content").fill(f"tutor.softmax.check(lambda z: {attempt})")
        with desk.saving(attempt):
            page.keyboard.press("Control+Enter")
    saved = desk.read(FIRST_LESSON)
    assert saved["metadata"][edition.KEY] == stamp
    record = read_records(saved)["start_here"]
    assert record.choices == {"raised_scores": PREDICTION.choice(WRONG)}
    assert record.checks["softmax"].mistakes == ("did not exponentiate",)
    shown = [
        output.get("data", {}) for cell in saved["cells"] for output in cell.get("outputs", [])
    ]
    assert not any(WIDGET_VIEW in data for data in shown)

    # The kernel lives, so a reload leaves every widget live.
    driver.open_notebook(page, desk.address(f"lab/tree/{FIRST_LESSON.as_posix()}"))
    expect(checking).to_be_focused()
    expect(driver.cell_with(page, "my_own")).to_be_visible()
    expect(summary).to_be_hidden()
    page.get_by_role("button", name="Skip this prediction").click()
    expect_first_choice(asking.locator(".potts-prediction"))
    caption = exploring.get_by_role("status")
    before = caption.inner_text()
    exploring.locator(".widget-toggle-button:not(.mod-active)").first.click()
    expect(caption).not_to_have_text(before)
    expect(page.locator(".potts-still, .potts-welcome, .potts-veil")).to_have_count(0)

    # The summary has followed all that, and leads to what is left.
    expect(summary).to_contain_text("Predictions made: 1 of 2 (0 right at the first try)")
    summary.locator("div > span", has_text="Exercise 1").get_by_role("link").click()
    expect(checking).to_be_focused()

    # Another day: stills, with their captions and the first choice.
    driver.command(page, "docmanager:save")
    desk.go_home()
    desk.open(FIRST_LESSON)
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
    assert read_records(desk.read(FIRST_LESSON)) == {"start_here": record}

    # What another tab does on this kernel must not make this one save its older copy.
    held = page.evaluate(OTHER_TAB, "tutor.overconfident_coin.check(1)")
    assert list(held["lessons"]["start_here"]["checks"]) == ["softmax"]


def test_a_typo_stops_no_catching_up_in_a_notebook_of_the_last_release(desk, tmp_path):
    page, lesson = desk.page, "course/01_missing_spin.ipynb"
    old = unpack(RELEASES[1], tmp_path) / "my-work" / lesson
    needed = (
        r"import missing_spin|both_ends_up|Exercise 1|five_neighbours|K = np\.log|chain_explorer"
    )
    desk.cut(lesson, needed, source=old)
    notebook = desk.read(lesson)
    *cells, explorer, heading, exercise = notebook["cells"]
    exercise["source"] = "probability_up = (27 / 28\ntutor.five_neighbours.check(probability_up)"
    shown = new_output("stream", text="as it was")
    after = new_code_cell("print(probability_up)", outputs=[shown], execution_count=9)
    notebook["cells"] = [*cells, heading, exercise, after, explorer]
    notebook["metadata"][KEY]["place"] = explorer["id"]
    desk.store(lesson, notebook)
    record = read_records(notebook)
    assert record["missing_spin"].choices and record["missing_spin"].checks

    desk.open(lesson)
    page.get_by_role("button", name="Run the cells above").click()
    report = page.locator(".potts-report")
    expect(report).to_contain_text("2 cells failed. All the others have run.")
    expect(report.locator("li")).to_contain_text(["Exercise 1", "keeps its old output"])
    expect(report.locator("code")).to_contain_text(["SyntaxError", "NameError"])
    expect(report).to_be_in_viewport()
    expect(page.locator(".potts-explorer img")).to_be_visible()
    expect(page.locator(".potts-prediction")).to_contain_text("Your first choice")
    printing = driver.cell_with(page, "print(probability_up)").locator(".jp-OutputArea")
    expect(printing).to_have_text("as it was")

    report.get_by_role("button", name="Go there").first.click()
    typo = driver.cell_with(page, "five_neighbours")
    expect(typo).to_be_focused()
    typo.locator(".cm-content").fill("probability_up = 0.25")
    with desk.saving('"text":"0.25'):
        report.get_by_role("button", name="Run them again").click()
    expect(report).to_have_count(0)
    assert read_records(desk.read(lesson)) == record


def test_catching_up_goes_on_behind_another_notebook_and_stops_when_interrupted(desk):
    page, report = desk.page, desk.page.locator(".potts-report")
    waiting = "import os, time\nprint('waiting')\nwhile not os.path.exists('go'): time.sleep(0.05)"
    still = new_output("execute_result", {"text/plain": "'asleep'"}, execution_count=1)
    still.metadata[KEY] = {"widget": {"model_id": "gone"}}
    waking = new_code_cell("'awake'", outputs=[still])
    ours = new_markdown_cell("from potts_course.widgets import start_here")
    desk.write("asleep.ipynb", ours, new_code_cell(waiting), waking)
    desk.write("other.ipynb", new_code_cell("'not to be run'"))
    outputs = page.locator(".potts-course .jp-OutputArea-output")

    desk.open("asleep.ipynb")
    page.get_by_role("button", name="Wake it").click()
    expect(report).to_contain_text("Running cell 1 of 2")
    expect(outputs).to_have_text(["waiting", "'asleep'"])
    driver.command(page, "notebook:interrupt-kernel")
    expect(report).to_contain_text("Stopped. The later cells are as they were.")
    expect(outputs.last).to_have_text("'asleep'")

    report.get_by_role("button", name="Run them again").click()
    desk.open("other.ipynb", kernel=False)
    (desk.work / "go").touch()
    expect(outputs).to_have_text(["waiting", "'awake'"])
    other = driver.cell_with(page, "not to be run")
    expect(other).to_be_visible()
    expect(other.locator(".jp-InputPrompt")).to_have_text("[ ]:")


def test_a_save_that_waits_its_turn_is_dropped_when_its_notebook_closes(desk):
    desk.cut(FIRST_LESSON, r"import start_here")
    given = desk.read(FIRST_LESSON)["cells"]
    desk.open(FIRST_LESSON, kernel=False)
    desk.page.evaluate(
        """async () => {
            const view = jupyterapp.shell.currentWidget;
            view.context.save().then(() => view.dispose());
            await view.context.save().then(() => view.context.save());
        }"""
    )
    assert [c["id"] for c in desk.read(FIRST_LESSON)["cells"]] == [c["id"] for c in given]
    expect(desk.page.locator(".jp-Dialog")).to_have_count(0)
