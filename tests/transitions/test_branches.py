import numpy as np
import pytest

from utils import cores, transitions
from utils.transitions.branches import find_crossing


def crossing_of(means, *, noise=0.1, repeats=32, seed=0):
    rng = np.random.default_rng(seed)
    gap = np.array(means, dtype=float)[:, None] + noise * rng.normal(size=(len(means), repeats))
    return find_crossing(1 + 0.5 * np.arange(len(means)), gap, rng)


def test_noiseless_gaps_cross_where_the_straight_line_does():
    assert crossing_of([-2, -1.5, 2.5, 9], noise=0)[:2] == pytest.approx((1.6875, 0))
    assert crossing_of([-1, 0, 0, 1], noise=0)[1] == pytest.approx(0)


def test_the_error_bar_is_the_scatter_between_independent_runs():
    found = np.array([crossing_of([-1.5, 0.3, 2.1], noise=1, seed=k)[:2] for k in range(200)])
    assert found[:, 0].mean() == pytest.approx(1 + 0.5 * 1.5 / 1.8, abs=0.01)
    assert found[:, 1].mean() == pytest.approx(found[:, 0].std(), rel=0.15)


@pytest.mark.parametrize(
    ("means", "advice"),
    [
        ([-3, -2, -1], "larger alphas"),
        ([1, 2], "smaller alphas"),
        ([-1], "larger alphas"),
        ([-1e-9, 1e-9], "Neither branch"),
        ([1, -1], "does not simply rise"),
        ([-1, 1, -1, 1], "does not simply rise"),
    ],
)
def test_gaps_that_hold_no_crossing_give_a_reason_and_no_number(means, advice):
    crossing, error, message = crossing_of(means, noise=0)
    assert crossing is error is None
    assert advice in message


def test_noise_alone_almost_never_makes_a_crossing():
    assert sum(crossing_of([0] * 4, seed=k)[0] is not None for k in range(300)) <= 3


def test_a_run_is_repeatable_sorted_and_reports_its_progress():
    jobs = []
    first = transitions.compare_branches(
        30, [0.5, 0.3], repeats=3, seed=1, progress=lambda todo: jobs.extend(todo) or todo
    )
    second = transitions.compare_branches(30, [0.3, 0.5], repeats=3, seed=1)
    assert len(jobs) == 6
    assert first.alphas.tolist() == [0.3, 0.5]
    assert np.array_equal(first.gap, second.gap)
    assert first.crossing is None


def test_results_do_not_depend_on_the_number_of_threads(monkeypatch):
    def run(threads):
        monkeypatch.setattr(cores, "usable_threads", lambda: threads)
        both = transitions.compare_branches(30, [0.5, 2], repeats=5, seed=2)
        blind = transitions.random_starts(30, 2, repeats=7, seed=2)
        return [both.gap, both.semantic.test_error, both.linear_error, *blind]

    np.testing.assert_equal(run(1), run(3))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [10, 11, 12])
def test_the_crossing_is_within_a_tenth_of_the_published_one(seed):
    run = transitions.compare_branches(400, [1, 1.25, 1.5], seed=seed)
    assert run.crossing == pytest.approx(1.241, abs=0.1)
    assert 0.01 < run.crossing_error < 0.06
    table = run.linear_error.mean(axis=1)
    assert (table < run.positional.test_error.mean(axis=1)).all()
    assert table[1] < run.semantic.test_error[1].mean()


@pytest.mark.slow
@pytest.mark.parametrize("seed", [10, 11, 12])
@pytest.mark.parametrize(
    ("omega", "alphas", "published"),
    [(0.1, [0.5, 0.65, 0.8, 0.95], 0.707), (0.4, [1.4, 1.75, 2.1], 1.751)],
)
def test_the_crossing_moves_with_omega_as_published(omega, alphas, published, seed):
    run = transitions.compare_branches(400, alphas, omega=omega, seed=seed)
    assert run.crossing == pytest.approx(published, rel=0.1)


@pytest.mark.slow
def test_both_branches_match_the_published_point_at_alpha_two():
    run, theory = transitions.compare_branches(400, [2], seed=13), transitions.PUBLISHED_POINTS[0.3]
    ours = (
        *(run.alphas, run.gap, run.positional.m, run.semantic.theta),
        *(run.positional.test_error, run.semantic.test_error),
    )
    np.testing.assert_allclose([runs.mean() for runs in ours], theory[-1], rtol=0.15)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"dimension": 1}, "dimension"),
        ({"dimension": 40.5}, "dimension"),
        ({"dimension": 10**6}, "limit"),
        ({"alphas": []}, "alphas has shape"),
        ({"alphas": [-1, 1]}, "no sentences"),
        ({"alphas": [1, np.nan]}, "alphas holds nan"),
        ({"alphas": [1, 1.001]}, "same number"),
        ({"omega": 1.5}, "omega"),
        ({"repeats": 1}, "repeats"),
        ({"seed": None}, "seed"),
    ],
)
def test_impossible_settings_are_refused_by_name(settings, cause):
    with pytest.raises(ValueError, match=cause):
        transitions.compare_branches(**{"dimension": 40, "alphas": [1, 2], "seed": 0} | settings)
