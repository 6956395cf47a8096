"""A prediction must need thought: neither its place, its length nor its wording may betray it."""

import re
from collections import Counter
from importlib import import_module

import pytest

from potts_course.publish.rebuild import unexecuted_notebooks
from potts_course.stamp import describe
from potts_course.teaching.record import ASK
from tests.notebooks import reading

NOTEBOOKS = {
    path.stem: notebook
    for path, notebook in unexecuted_notebooks().items()
    if path.parent.name != "solutions"
}
REASON = re.compile(r"\b(because|since)\b|, (as|so|for) |[:;] \w|\. [A-Z]", re.IGNORECASE)
every_notebook = pytest.mark.parametrize("name", NOTEBOOKS)


def summary_of(name):
    code = "\n".join(reading.sources(NOTEBOOKS[name], "code"))
    # This very line is also how JupyterLab knows to draw the veil.
    module = re.search(r"^from potts_course\.exercises import (\w+) as tutor$", code, re.MULTILINE)[
        1
    ]
    return import_module(f"potts_course.exercises.{module}").summary


def predictions(*names):
    return [p for name in names for p in summary_of(name).predictions.values()]


def place(prediction):
    return list(prediction.replies).index(prediction.answer)


def wins_over_chance(guess, asked):
    """Return how far a rule of thumb beats blind guessing, in standard deviations."""
    chances = [1 / len(p.replies) for p in asked]
    wins = sum(guess(list(p.replies)) == p.answer for p in asked)
    return (wins - sum(chances)) / sum(c * (1 - c) for c in chances) ** 0.5


@every_notebook
def test_the_summary_knows_just_what_the_notebook_asks_and_checks(name):
    page, summary = describe(name, NOTEBOOKS[name]), summary_of(name)
    assert set(page.predictions) == set(summary.predictions)
    assert set(page.exercises) == set(summary.exercises)
    if name[0].isdigit():
        assert reading.sources(NOTEBOOKS[name], "code")[-1] == "tutor.summary()"


@every_notebook
def test_a_question_is_the_last_line_of_its_cell_so_the_veil_can_fall_after_it(name):
    for source in reading.sources(NOTEBOOKS[name], "code"):
        if ".ask(" in source:
            assert source.count(".ask(") == 1 and ASK.fullmatch(source.splitlines()[-1]), source


@pytest.mark.style
@every_notebook
def test_all_options_give_a_reason_or_none_does(name):
    for prediction in predictions(name):
        reasoned = {bool(REASON.search(option)) for option in prediction.replies}
        assert len(reasoned) == 1, list(prediction.replies)


@pytest.mark.style
@every_notebook
def test_no_place_holds_most_of_a_notebooks_right_options(name):
    places = Counter(map(place, predictions(name)))
    assert max(places.values()) <= (places.total() + 1) // 2, places


RULES = {
    "first": lambda options: options[0],
    "second": lambda options: options[1],
    "third": lambda options: options[:3][-1],
    "last": lambda options: options[-1],
    "longest": lambda options: max(options, key=len),
    "shortest": lambda options: min(options, key=len),
}


@pytest.mark.style
@pytest.mark.parametrize("rule", RULES)
def test_over_the_course_no_rule_of_thumb_finds_or_excludes_the_right_option(rule):
    assert abs(wins_over_chance(RULES[rule], predictions(*NOTEBOOKS))) < 2
