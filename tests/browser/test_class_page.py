"""The grader's page for the next lecture is held to the decks' standard."""

from importlib import import_module

from potts_course.grading.assignments import read_assignments
from potts_course.grading.class_page import class_page
from potts_course.grading.entries import Entry
from potts_course.grading.notebook import Notebook
from potts_course.grading.owners import Owner
from potts_course.grading.runner import Outcome, Result
from potts_course.grading.work import Work
from potts_course.teaching.record import Check, Choice, Record

# For each screen: its heading, its height with either fold open, and its smallest text.
MEASURE = """() => [...document.querySelectorAll('section')].map(screen => {
    const all = selector => [...screen.querySelectorAll(selector)];
    const opened = fold => { fold.open = true; return screen.offsetHeight; };
    const size = part => parseFloat(getComputedStyle(part).fontSize);
    const height = Math.max(screen.offsetHeight, ...all('details').map(opened));
    return [all('h2')[0].textContent, height, Math.min(...all(':not(footer, footer *)').map(size))];
})"""


def wordiest(assignment):
    """Return an entry with each choice and mistake that has the longest reply."""
    edition, record = assignment.edition, Record()
    tutor = import_module(f"potts_course.exercises.{edition.lesson}")
    for name in edition.predictions:
        asked = getattr(tutor, name)
        wrong = max(asked.replies, key=lambda o: (o != asked.answer, len(asked.replies[o])))
        record.choices[name] = Choice("", wrong, False, "")
    for name in edition.exercises:
        step = getattr(tutor, name)
        known = getattr(getattr(step, "exercise", step), "mistakes", ())
        longest = sorted((m for m in known if m.name), key=lambda m: len(m.message))[-3:]
        record.checks[name] = Check(False, "wrong", tuple(m.name for m in longest))
    work = Work(assignment, Notebook((), {edition.lesson: record}, edition, edition))
    result = Result({test.name: Outcome() for test in assignment.tests})
    return Entry(Owner("", ()), work=work, result=result)


def test_every_screen_fits_a_projector_with_text_of_24_pixels_or_more(page):
    html = class_page([wordiest(a) for a in read_assignments() if not a.release] * 120)
    page.set_viewport_size({"width": 1280, "height": 720})
    page.set_content(html)
    screens = page.evaluate(MEASURE)
    assert len(screens) > 100
    assert [screen for screen in screens if screen[1] > 721 or screen[2] < 23.9] == []
