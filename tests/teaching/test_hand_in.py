"""What the last cell of a lab says is ready, and what is missing."""

import sys
from types import ModuleType

import pytest

from potts_course.teaching import front_end
from potts_course.teaching.exercise import Exercise, Verdict
from potts_course.teaching.hand_in import HandIn, id_item
from potts_course.teaching.marks import BLANK_ANSWER
from potts_course.teaching.record import Check, Record
from potts_course.teaching.step import OpenStep, Step
from potts_course.teaching.summary import Summary


@pytest.fixture
def lab(monkeypatch):
    lab = ModuleType("small_lab")
    monkeypatch.setitem(sys.modules, lab.__name__, lab)
    lab.half = Step(Exercise(lambda x: x / 2, "Yes.", (), inputs=lambda rng: (rng.random(),)), 1)
    lab.named = OpenStep(lambda n: Verdict("recorded", f"{n} of 2.", n / 2), 2)
    lab.summary = Summary(lab.__name__)
    lab.hand_in = HandIn(lab.summary, {"half": "Half", "named": "Names"}, {"account": "Account"})
    return lab


def states(lab):
    return [item.state for item in lab.hand_in().items]


def show_account(monkeypatch, source):
    cells = [{"source": source, "metadata": {"nbgrader": {"grade_id": "account"}}}]
    monkeypatch.setattr(front_end, "this_notebook", lambda: {"cells": cells})


def test_a_lab_is_ready_only_when_every_part_is(lab, monkeypatch):
    show_account(monkeypatch, [BLANK_ANSWER, "\n"])
    lab.half.check(lambda x: ...)
    lab.named.check(1)
    assert states(lab) == ["missing"] * 3
    assert "1 of 2." in repr(lab.hand_in())
    lab.half.check(lambda x: 0.5 * x)
    lab.named.check(2)
    show_account(monkeypatch, f"{BLANK_ANSWER} It failed.")
    assert lab.hand_in().heading == "Ready."
    assert "`small_lab.ipynb`" in lab.hand_in().advice
    lab.half.check(lambda x: x)
    assert states(lab) == ["missing", "ready", "ready"]


def test_a_pass_in_an_earlier_kernel_does_not_count(lab):
    lab.summary._live.add(Record(checks={"half": Check(True, "correct")}))
    assert states(lab)[0] == "missing"


def test_text_that_cannot_be_seen_is_not_called_blank(lab):
    assert states(lab)[-1] == "unknown"


@pytest.mark.parametrize(("typed", "state"), [("EXAMPLE ", "missing"), ("<b>ab1", "ready")])
def test_the_example_id_is_noticed_however_it_is_typed(lab, typed, state):
    assert id_item(typed).state == state
    assert "<b>" not in lab.hand_in(id_item(typed))._repr_html_()
