"""What is remembered of predictions and checks, and what the summary makes of it."""

import json
import sys
from types import ModuleType

import nbformat
import pytest
from nbclient import NotebookClient

from potts_course.outputs import WIDGET_VIEW, before_save, clear_outputs
from potts_course.stamp import describe
from potts_course.teaching import edition, front_end
from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.record import KEY, Check, Choice, Record, as_stored, read_records
from potts_course.teaching.summary import Summary

STORED = {  # format 1, as notebooks already hold it
    "format": 1,
    "lessons": {
        "coins": {
            "choices": {"two": {"question": "Q?", "option": "1/2", "right": False, "reply": "No."}},
            "checks": {"half": {"passed": True, "latest": "wrong", "mistakes": ["doubled"]}},
        }
    },
    "unveiled": ["three"],
    "place": "a1b2",
}
RECORD = Record(
    {"two": Choice("Q?", "1/2", False, "No.")}, {"half": Check(True, "wrong", ("doubled",))}
)


@pytest.fixture
def tutor(monkeypatch):
    module = ModuleType("coins")
    monkeypatch.setitem(sys.modules, "coins", module)
    module.two = Prediction("Two heads?", {"1/2": "One toss.", "1/4": "Yes."}, answer="1/4")
    module.half = Exercise(0.5, "Yes.", (Mistake(1.0, "Halve it.", name="doubled"),))
    module.third = Exercise(1 / 3, "Yes.", ())
    module.summary = Summary("coins")
    return module


def commit(ballot, option):
    ballot.options.value = option
    ballot.commit.click()


def test_format_1_is_read_and_written_as_it_is_documented():
    assert read_records({"metadata": {KEY: STORED | {"added later": 1}}}) == {"coins": RECORD}
    assert as_stored({"coins": RECORD}) == {"format": 1, "lessons": STORED["lessons"]}
    assert read_records({"metadata": {KEY: STORED | {"format": 2}}}) == {}


def damaged(value):
    """Yield copies of a JSON value, each with one part replaced by something of another type."""
    yield from (junk for junk in (None, 7, "?", [[]], {"?": []}) if type(junk) is not type(value))
    if isinstance(value, dict):
        for key, part in value.items():
            yield from (value | {key: broken} for broken in damaged(part))


def test_damage_anywhere_loses_no_more_than_the_entry_that_it_is_in():
    for notebook in damaged({"metadata": {KEY: STORED}, "cells": []}):
        for record in read_records(notebook).values():
            assert record.choices.items() <= RECORD.choices.items()
            assert set(record.checks) <= {"half"}
    for choices in damaged(STORED["lessons"]["coins"]["choices"]):
        lessons = {"coins": STORED["lessons"]["coins"] | {"choices": choices}}
        found = read_records({"metadata": {KEY: STORED | {"lessons": lessons}}})
        assert found == {"coins": Record(checks=RECORD.checks)}


def test_a_first_choice_outlasts_later_choices_and_a_rerun(tutor):
    ballot = tutor.two.ask()
    ballot.commit.click()
    assert tutor.summary.record == Record()
    commit(ballot, "1/2")
    commit(ballot, "1/4")
    again = tutor.two.ask()
    assert again.options.value == "1/2"
    assert "Your first choice · 1/2: not so." in again.reply.value
    assert tutor.summary.record.choices == {"two": Choice("Two heads?", "1/2", False, "One toss.")}


def test_the_summary_counts_passes_names_mistakes_and_says_what_is_left(tutor):
    tutor.third.check(...)
    assert "Predictions made: 0 of 1. Exercises done: 0 of 2. That leaves 3" in repr(
        tutor.summary()
    )
    assert "1/4" not in repr(tutor.summary())
    commit(tutor.two.ask(), "1/2")
    for answer in (1.0, 1.0, 0.5, 9.0):
        tutor.half.check(answer)
    assert repr(tutor.summary()).splitlines() == [
        "Where you stand. Predictions made: 1 of 1 (0 right at the first try). "
        "Exercises done: 1 of 2. That leaves 1, marked ○ below.",
        "Two heads? You chose “1/2”. The answer is “1/4”.",
        "`half` Passed once, but no longer does. Mistakes on the way: doubled.",
        "`third` Not attempted yet.",
    ]


def show(monkeypatch, cells, *, since=lambda source: source):
    """Open a notebook that was built from these cells, and `since` changed by its student."""
    cells = [("code", "from potts_course.exercises import coins as tutor"), *cells]
    notebook = {"cells": [{"cell_type": kind, "source": source} for kind, source in cells]}
    notebook["metadata"] = {edition.KEY: describe("coins", notebook).as_stored()}
    for cell in notebook["cells"]:
        cell["source"] = since(cell["source"])
    monkeypatch.setattr(front_end, "this_notebook", lambda: notebook)


def test_the_summary_uses_the_notebooks_headings_and_keeps_going_further_apart(tutor, monkeypatch):
    cells = [
        ("code", "tutor.two.ask()"),
        (
            "markdown",
            "### Exercise 1 · <b>Halves</b> (on paper, 2 minutes)\n```\n# no heading\n```",
        ),
        ("code", "tutor.half.check(x)"),
        ("markdown", "## Going further\n### Exercise 2 · Thirds"),
        ("code", "tutor.third.check(x)"),
    ]
    show(monkeypatch, cells)
    commit(tutor.two.ask(), "1/4")
    tutor.half.check(0.5)
    shown = tutor.summary()._repr_mimebundle_()
    assert "The core is finished" in shown["text/plain"]
    assert "Exercise 1 · <b>Halves</b> Passed." in shown["text/plain"]
    assert "<b>" not in shown["text/html"]
    assert "Thirds" in shown["text/html"].partition("Going further")[2]


def test_the_summary_of_an_older_copy_lists_what_that_copy_asks(tutor, monkeypatch):
    summary = Summary("coins", omit=["two"])
    assert "Predictions made: 0 of 0. Exercises done: 0 of 2." in repr(summary())
    show(monkeypatch, [("code", "tutor.two.ask()")])
    assert "Predictions made: 0 of 1. Exercises done: 0 of 0." in repr(summary())


@pytest.mark.parametrize(
    ("line", "is_missing"),
    [("", True), ("# tutor.third.check(x)", True), ("print(tutor.third.check(x))", False)],
)
def test_a_task_stays_open_whatever_became_of_its_cell(tutor, monkeypatch, line, is_missing):
    cells = [("code", "tutor.half.check(x)"), ("code", "tutor.third.check(x)")]
    show(monkeypatch, cells, since=lambda source: line if "third" in source else source)
    tutor.half.check(0.5)
    tutor.third.check(9)
    said = repr(tutor.summary())
    assert "Exercises done: 1 of 2. That leaves 1" in said
    assert said.endswith("paste this into a new code cell:\ntutor.third.check(x)") == is_missing
    tutor.third.check(1 / 3)
    assert ("Nothing is left" in repr(tutor.summary())) != is_missing
    tutor.third.check(9)
    assert "Nothing is left" not in repr(tutor.summary())


def test_a_pass_whose_cell_now_has_a_syntax_error_is_not_called_finished(tutor, monkeypatch):
    show(monkeypatch, [("code", "x = 1\ntutor.half.check(x)")], since=lambda s: s.replace("1", "("))
    tutor.half.check(0.5)
    assert "But what is marked ! below no longer passes." in repr(tutor.summary())


def test_without_the_extension_the_outputs_carry_the_record_to_the_next_kernel(tmp_path):
    path = tmp_path / "lesson.ipynb"

    def run(option, answer):
        sources = [
            f"__vsc_ipynb_file__ = {str(path)!r}\n"
            "from potts_course.exercises import start_here as tutor",
            "ballot = tutor.raised_scores.ask()",
            f"ballot.options.index = {option}\nballot.commit.click()",
            f"tutor.overconfident_coin.check({answer})",
        ]
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
        NotebookClient(notebook, kernel_name="python3").execute()
        nbformat.write(notebook, path)
        return read_records(json.loads(path.read_bytes()))["start_here"]

    path.write_bytes(b'{"cells": [')
    first, second = run(1, "0.737"), run(0, "0.511")
    assert list(first.choices) == ["raised_scores"] and second.choices == first.choices
    assert second.checks == {"overconfident_coin": Check(True, "correct", ("used bits",))}


def saved(first_line):
    view = {WIDGET_VIEW: {"model_id": "m"}, "text/html": "unanswered"}
    output = {"output_type": "execute_result", "data": view, "metadata": {}}
    cell = {"cell_type": "code", "source": f"{first_line}\ntutor.two.ask()", "outputs": [output]}
    before_save({"type": "notebook", "content": {"metadata": {KEY: STORED}, "cells": [cell]}})
    return output["data"]


def test_saving_stores_a_first_choice_as_a_page_and_leaves_other_notebooks_alone():
    ours = saved("from potts_course.exercises import coins as tutor")
    assert list(ours) == ["text/html"] and "1/2: not so.</strong> No." in ours["text/html"]
    assert saved("import tutor") == {WIDGET_VIEW: {"model_id": "m"}, "text/html": "unanswered"}


def test_a_copy_for_students_holds_nobodys_record():
    notebook = {"metadata": {KEY: STORED}, "cells": []}
    clear_outputs(notebook)
    assert read_records(notebook) == {}
