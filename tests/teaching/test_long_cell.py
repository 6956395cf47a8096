"""A long cell says whose function it uses, and how long that will take."""

import numpy as np
import pytest

from potts_course.teaching import long_cell
from potts_course.teaching.exercise import Exercise

DOUBLE = Exercise(lambda x: 2 * x, "Yes.", (), inputs=lambda rng: (rng.integers(9, size=5),))


@pytest.fixture
def choose(monkeypatch, capsys):
    """Choose for a student whose function takes so many seconds for each row, by a false clock."""
    clock = [0.0]
    monkeypatch.setattr(long_cell, "perf_counter", lambda: clock[0])

    def chosen(each, factor=2, **options):
        def double(x):
            clock[0] += 0.1 + each * len(x)
            x *= factor
            return list(map(float, x))

        function = long_cell.yours_or_ours(
            DOUBLE, double, trial=lambda n: (np.arange(n),), total=80_000, **options
        )
        return function, capsys.readouterr().out, clock[0]

    return chosen


def test_a_quick_function_is_used_and_behaves_as_ours_does(choose):
    function, said, _ = choose(1e-5)
    rows = np.arange(3)
    assert "Using your `double`" in said and "under a minute" in said
    assert function is not DOUBLE.truth and function(rows).dtype == rows.dtype
    assert (function(rows).tolist(), rows.tolist()) == ([0, 2, 4], [0, 1, 2])


def test_a_slow_function_is_timed_briefly_and_replaced_unless_its_author_will_wait(choose):
    function, said, spent = choose(0.015)
    assert function is DOUBLE.truth and spent < 15
    assert "about 20 minutes" in said and "`wait=True`" in said
    function, said, _ = choose(0.015, wait=True)
    assert function is not DOUBLE.truth and "will take about 20 minutes" in said


def test_a_wrong_function_is_replaced_unless_the_cell_is_there_to_show_it(choose):
    function, said, _ = choose(1e-5, factor=3)
    assert function is DOUBLE.truth and "until yours passes" in said
    assert choose(1e-5, factor=3, must_pass=False)[0](np.arange(2)) == [0, 3]
    assert choose(1, factor=3, must_pass=False)[0] is DOUBLE.truth
