"""What the last cell of a lab says is ready, and what is missing.

tests/workspace/test_ready.py holds a real lab's check against `grade`.
"""

import json
import sys
from types import ModuleType

import pytest

from potts_course.cells import give_ids
from potts_course.stamp import describe
from potts_course.teaching import edition, front_end, hand_in
from potts_course.teaching.exercise import Exercise, Verdict
from potts_course.teaching.hand_in import HandIn, id_item
from potts_course.teaching.marks import BLANK_ANSWER
from potts_course.teaching.record import Check, Record
from potts_course.teaching.step import OpenStep, Step
from potts_course.teaching.summary import Summary
from tests.workspace.students import new_cell

HALF = "half = lambda x: x / 2\ntutor.half.check(half)"
NAMES = "names = 2\ntutor.named.check(names)"


@pytest.fixture
def lab(monkeypatch):
    lab = ModuleType("small_lab")
    monkeypatch.setitem(sys.modules, lab.__name__, lab)
    lab.half = Step(Exercise(lambda x: x / 2, "Yes.", (), inputs=lambda rng: (rng.random(),)), 1)
    lab.named = OpenStep(lambda n: Verdict("recorded", f"{n} of 2.", n / 2), 2)
    lab.summary = Summary(lab.__name__)
    lab.hand_in = HandIn(lab.summary, {"half": "Half", "named": "Names"}, {"account": "Account"})
    return lab


class Session:
    """A solved lab on a screen, its file, and a kernel that has run it from top to bottom."""

    def __init__(self, lab, path, monkeypatch):
        account = {"nbgrader": {"grade": True, "grade_id": "account", "points": 3}}
        self.cells = [
            new_cell("markdown", "from potts_course.exercises import small_lab as tutor"),
            *(new_cell("code", source) for source in ("student_id = 'a'", HALF, NAMES)),
            new_cell("markdown", BLANK_ANSWER, metadata=account),
            new_cell("markdown", "## Hand in"),
            new_cell("code", "tutor.hand_in()"),
            new_cell("code", "going_further = True"),
        ]
        give_ids(self.cells)
        notebook = {"cells": self.cells}
        notebook["metadata"] = {edition.KEY: describe("small_lab", notebook).as_stored()}
        self.cells[4]["source"] = "It failed."
        self.lab, self.path = lab, path
        monkeypatch.setattr(front_end, "this_notebook", lambda: notebook)
        monkeypatch.setattr(front_end, "notebook_path", lambda: path)
        monkeypatch.setattr(front_end, "carry", lambda *_, **__: None)
        monkeypatch.setattr(hand_in, "_history", lambda: self.history)
        self.run_all()

    def run(self, source):
        self.history.append(source)
        exec(source, self.names)

    def run_all(self):
        self.history, self.names = [""], {"tutor": self.lab}
        self.save()
        for cell in self.cells:
            if cell["cell_type"] == "code":
                self.run(cell["source"])

    def save(self):
        self.path.write_text(json.dumps({"cells": self.cells}), encoding="utf-8")

    def states(self):
        self.history.append("tutor.hand_in()")
        return [item.state for item in self.lab.hand_in().items]


@pytest.fixture
def session(lab, tmp_path, monkeypatch):
    return Session(lab, tmp_path / "mine.ipynb", monkeypatch)


def test_a_saved_lab_that_has_run_from_the_top_is_ready_and_its_whole_path_is_given(lab, session):
    assert session.states() == ["ready"] * 4
    del session.history[-2:]  # as during Run All, before the cells below the check
    assert lab.hand_in().heading == "Ready."
    assert f"`{session.path.resolve()}`" in lab.hand_in().advice


def test_each_part_that_is_wanting_is_named(lab, session):
    session.cells[2]["source"] = HALF.replace("x / 2", "...")
    session.cells[3]["source"] = NAMES.replace("2", "1")
    session.cells[4]["source"] = f"{BLANK_ANSWER}\n"
    session.run_all()
    assert session.states() == ["missing"] * 3 + ["ready"] and "1 of 2." in repr(lab.hand_in())


@pytest.mark.parametrize(
    "change",
    [
        lambda s: s.cells[1].update(source="student_id = 'b'"),
        lambda s: (s.cells[1].update(source="student_id = 'b'"), s.run("student_id = 'b'")),
        lambda s: s.cells[2].update(source=HALF.replace("2", "3")),
        lambda s: s.cells.pop(1),
        lambda s: s.cells.insert(3, s.cells.pop(1)),
        lambda s: s.cells.insert(3, new_cell("code", "other = None")),
        lambda s: s.run("helper = 1"),
    ],
)
def test_no_pass_is_vouched_for_once_the_page_and_the_kernel_differ(session, change):
    change(session)
    session.save()
    assert session.states() == ["unknown", "unknown", "ready", "missing"]


def test_a_step_with_a_syntax_error_is_named(lab, session):
    session.cells[2]["source"] = HALF.replace(":", "")
    assert session.states()[0] == "missing" and "syntax error" in repr(lab.hand_in())


@pytest.mark.parametrize(
    ("top", "bottom", "words"),
    [
        ("student_id = 'a'", "student_id = 'A '  # student_id = 'b'", "`a`, with"),
        ("student_id = 'b'", "", "Python has `a`, and the page has `b`."),
        ("student_id = 'b'", "student_id = 'a'", "the page has `b` and `a`."),
        ("student_id = 'a'", "x = 1; student_id = 7", "the page has `a` and `7`."),
        ("student_id = input()", "", "no id in plain quotes"),
    ],
)
def test_every_id_on_the_page_must_be_the_one_that_ran(session, top, bottom, words):
    session.cells[1]["source"], session.cells[-1]["source"] = top, bottom
    item = id_item("a")
    assert words in item.remark and (item.state == "ready") == ("page" not in item.remark)


@pytest.mark.parametrize(
    ("below", "state"),
    [
        ("half = None", "missing"),
        ("def half(x):\n    return x", "missing"),
        ("half.note = 1", "missing"),
        ("del half", "missing"),
        ("half.__dict__.update(note=1)", "missing"),
        ("half.__dict__.keys()", "ready"),
        ("def other(x):\n    half = x / 2", "ready"),
        ("one = half(2)", "ready"),
        (HALF, "ready"),
    ],
)
def test_an_answer_that_is_changed_below_its_check_is_not_vouched_for(session, below, state):
    session.cells[-1]["source"] = below
    session.run_all()
    assert session.states()[0] == state


def test_text_needs_no_new_run_but_must_be_saved(session):
    session.cells[4]["source"] = BLANK_ANSWER
    session.cells.insert(5, new_cell("code", "# My account went into the next cell."))
    assert session.states() == ["ready"] * 3 + ["missing"]
    session.save()
    assert session.states() == ["ready"] * 4
    session.cells.append(session.cells.pop(5))  # under another heading, it answers nothing
    assert session.states()[2] == "missing"


def test_a_pass_under_another_name_than_the_marked_one_does_not_count(lab, session):
    session.cells[2]["source"] = HALF.replace("x / 2", "...")
    session.cells.insert(3, new_cell("code", "mine = lambda x: x / 2\ntutor.half.check(mine)"))
    session.run_all()
    assert session.states()[0] == "missing" and "`tutor.half.check(half)`" in repr(lab.hand_in())


def test_a_module_beside_the_notebook_is_not_handed_in(lab, session, monkeypatch):
    helpers = session.path.with_name("my_helpers.py")
    helpers.touch()
    assert session.states()[-1] == "ready"
    monkeypatch.syspath_prepend(helpers.parent)
    monkeypatch.setitem(sys.modules, "my_helpers", __import__("my_helpers"))
    assert session.states()[-1] == "missing" and "my_helpers.py" in repr(lab.hand_in())


def test_where_no_notebook_can_be_seen_only_this_kernels_passes_count(lab):
    lab.summary._live.add(Record(checks={"half": Check(True, "correct")}))
    lab.named.check(2)
    assert [item.state for item in lab.hand_in().items] == ["missing", "ready", "unknown"]


@pytest.mark.parametrize(("typed", "state"), [("EXAMPLE ", "missing"), ("<b>ab1", "ready")])
def test_the_example_id_is_noticed_however_it_is_typed(lab, typed, state):
    assert id_item(typed).state == state
    assert "<b>" not in lab.hand_in(id_item(typed))._repr_html_()
