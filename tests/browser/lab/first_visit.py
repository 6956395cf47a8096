"""A new student's first lesson, in real JupyterLab."""

import re

from playwright.sync_api import expect

from potts_course.exercises import start_here as tutor
from potts_course.material import FIRST_LESSON
from potts_course.teaching.record import ASK, CHECK
from tests.browser import driver
from tests.notebooks import reading


def press_until(page, key, target):
    for _ in range(15):
        if target.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press(key)
    raise AssertionError(f"{key} never leads to {target}")


def predict(page, cell, prediction):
    """Choose a wrong option with the arrows, commit, and then try the right one."""
    options, button = list(prediction.replies), cell.locator(".potts-prediction button")
    wrong = next(option for option in reversed(options) if option != prediction.answer)
    expect(cell.get_by_role("radio").first).to_be_focused()
    for key in ["2", "x", "Shift+Enter", "Enter"]:  # none of these may harm the cell, or go on
        page.keyboard.press(key)
    expect(cell).to_contain_text("Choose an option first.")
    for key in ["ArrowDown"] * (options.index(wrong) + 1) + ["Enter"]:
        page.keyboard.press(key)
    expect(cell).to_contain_text(f"Your first choice · {wrong}: not so.")
    expect(button).to_have_text("Try again")
    expect(button).to_be_enabled()
    expect(button).to_be_focused()

    press_until(page, "Shift+Tab", cell.get_by_role("radio").nth(options.index(prediction.answer)))
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    expect(cell).to_contain_text(f"{prediction.answer}: correct.")
    expect(cell).to_contain_text(f"Your first choice · {wrong}: not so.")
    expect(button).to_have_text("Hear another")
    expect(button).to_be_enabled()


def move_a_slider(page, cell):
    image = cell.locator(".potts-explorer img")
    before = image.get_attribute("src")
    page.keyboard.press("ArrowUp")  # back to the cell that was just run
    press_until(page, "Tab", cell.locator(".noUi-handle").first)
    page.keyboard.press("End")
    expect(image).not_to_have_attribute("src", before)
    assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 500
    page.keyboard.press("Shift+Enter")


def type_a_word(page, cell):
    """Each key that leaves a control leaves a text field too, and what was typed is used."""
    field = cell.get_by_role("textbox", name="word with a blank")
    expect(field).to_be_visible()
    page.keyboard.press("Shift+Tab")
    expect(field).to_be_focused()
    page.keyboard.press("Escape")
    expect(cell).to_be_focused()
    for word, key in [("l_ve", "Tab"), ("s_op", "Shift+Enter")]:
        field.focus()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(word)
        page.keyboard.press(key)
        expect(cell.locator("xpath=following-sibling::*[1]")).to_be_focused()
        expect(cell).to_contain_text(f"fit “{word}”")


def test_a_whole_lesson_is_worked_by_keyboard_alone(desk):
    page, lesson = desk.page, reading.read(desk.work / FIRST_LESSON)
    solutions = iter(reading.exercises(lesson))
    driver.open_notebook(page, desk.address())
    expect(page.get_by_role("heading", name="00 · Start here")).to_be_visible()
    expect(page.locator(".jp-OutputArea-output")).to_have_count(0)

    sliders = 0
    for number, source in enumerate(cell.source for cell in lesson.cells):
        cell = page.locator(".jp-Notebook .jp-Cell").nth(number)
        expect(cell).to_be_focused()
        if lesson.cells[number].cell_type == "markdown":
            if "<summary>Hint" in source:
                page.keyboard.press("Enter")  # goes to the first fold, and not to the source
                page.keyboard.press("Enter")
                expect(cell.locator("details[open]")).to_have_count(1)
                expect(cell.locator(".jp-InputArea-editor")).to_be_hidden()
            page.keyboard.press("Shift+Enter")
            continue
        if CHECK.search(source):
            check, solution = next(solutions)
            page.keyboard.press("Enter")
            expect(cell.locator(".cm-content")).to_be_focused()
            page.keyboard.press("ControlOrMeta+a")
            page.keyboard.insert_text(f"{solution}\n{check}")
        page.keyboard.press("Shift+Enter")
        expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\d"))
        if asked := ASK.search(source):
            predict(page, cell, getattr(tutor, asked[1]))
            page.keyboard.press("Tab")  # on to the very next cell
        elif "word_explorer" in source:
            type_a_word(page, cell)
        elif "cross_entropy_explorer" in source:
            move_a_slider(page, cell)
            sliders += 1

    summary = page.locator(".potts-summary")
    expect(summary).to_contain_text("(0 right at the first try)")
    expect(summary).to_contain_text("Nothing is left.")
    assert sliders == 1
    trouble = 'mjx-merror, .jupyter-widgets-error-widget, [data-mime-type$="jupyter.stderr"]'
    expect(page.locator(trouble)).to_have_count(0)

    driver.command(page, "docmanager:save")
    summary.get_by_role("link", name="Your progress through the course").press("Enter")
    expect(page.locator(".jp-MarkdownViewer tr", has_text="Start here")).to_contain_text("Finished")
