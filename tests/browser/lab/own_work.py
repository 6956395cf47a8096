"""What the summary and the hand-in check say of a notebook that its student has rearranged."""

from playwright.sync_api import expect

from potts_course.material import FIRST_LESSON
from potts_course.teaching.edition import KEY
from potts_course.teaching.record import PROGRESS_PAGE
from tests.browser import driver
from tests.grading.submissions import solutions

LAB = "labs/protein_contacts.ipynb"


def run(cell):
    cell.locator(".cm-content").click()
    cell.page.keyboard.press("Control+Enter")


def test_a_deleted_exercise_stays_open_and_the_summary_gives_it_back(desk):
    desk.cut(FIRST_LESSON, r"from utils|tutor\.softmax\.check|summary\(")
    desk.open(FIRST_LESSON)
    page, summary = desk.page, desk.page.locator(".potts-summary")
    driver.run_all(page)
    given_back = summary.locator("pre", has_text="def softmax")
    expect(summary).to_contain_text("Exercises done: 0 of 3")
    expect(given_back).to_have_count(0)

    driver.cell_with(page, "tutor.softmax.check").locator(".jp-InputPrompt").click()
    driver.command(page, "notebook:delete-cell")
    with desk.saving("def softmax"):
        run(driver.cell_with(page, "tutor.summary()"))
    expect(given_back).to_be_visible()
    expect(summary).to_contain_text("Exercises done: 0 of 3")
    assert "| 0 of 2 |  | 0 of 3 |" in (desk.work / PROGRESS_PAGE).read_text(encoding="utf-8")


def test_a_lab_is_ready_only_while_the_page_is_what_has_run(desk):
    edition = desk.read(LAB)["metadata"][KEY]
    edition["tasks"] = [task for task in edition["tasks"] if task["name"] in ("apc", "account")]
    desk.cut(LAB, r"^import|from utils|tutor\.apc\.check|^YOUR ANSWER|hand_in\(", **{KEY: edition})
    desk.open(LAB)
    page, check = desk.page, desk.page.locator(".potts-hand-in")
    step, asking = (driver.cell_with(page, code) for code in ("tutor.apc.check", "tutor.hand_in"))
    solved = solutions("protein_contacts")["apc"]
    step.locator(".cm-content").fill(solved)
    driver.run_all(page)
    expect(check).to_contain_text("Not ready yet: 1 of these 3")

    asking.locator(".jp-InputPrompt").click()
    driver.command(page, "notebook:insert-cell-above")
    driver.command(page, "notebook:change-cell-to-markdown")
    page.locator(".jp-Cell.jp-mod-active .cm-content").fill("My account, one cell too low.")
    with desk.saving("one cell too low"):
        run(asking)
    expect(check.locator("strong")).to_have_text("Ready.")
    expect(check).to_contain_text(str((desk.work / LAB).resolve()))

    step.locator(".cm-content").fill(solved.replace("):", ")", 1))  # and it is not run
    run(asking)
    expect(check).to_contain_text("Its cell has a syntax error.")
    expect(check.locator("strong")).to_contain_text("Not ready yet")
