"""`test -k NN` is how an author tests one lesson."""

import pytest

from tests.notebooks import reading
from tests.notebooks.selection import NAMES, notebooks_of
from tests.notebooks.session import Notebook


@pytest.mark.parametrize(
    ("test_id", "notebooks"),
    [
        ("course/11_four_letter_words.ipynb::Cell", {"11"}),
        ("course/08_d_separation.ipynb::Cell", {"08"}),
        ("labs/solutions/recovery.ipynb::Cell", {"recovery"}),
        ("potts_course/exercises/missing_spin.py::potts_course.exercises.missing_spin", {"01"}),
        ("tests/exercises/test_known_mistakes.py::test_each[0-separation.parted]", {"07"}),
        ("tests/publish/test_decks.py::test_the_plans_add_up", set(NAMES)),
        ("tests/potts/test_gauge.py::test_anything", set()),
    ],
    ids=range(7),
)
def test_a_test_is_tied_to_the_notebooks_that_can_break_it(test_id, notebooks):
    assert notebooks_of(test_id, slow=False) == notebooks


def test_k_finds_a_test_by_those_notebooks(request):
    assert set(NAMES) <= request.node.extra_keyword_matches


def test_no_cell_is_named_by_its_number_which_k_would_take_for_a_lessons(request):
    notebook = Notebook.from_parent(request.session, path=reading.LESSONS[0])
    assert not [test.name for test in notebook.collect() if any(map(str.isdigit, test.name))]
