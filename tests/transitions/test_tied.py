import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

from tests.benchmarks.crossing import gradient_descent
from utils import transitions

D = 7


def written_out(data, Q):
    """Return the teacher's and the student's matrices, and |y - f|^2, from the definitions."""
    d = len(Q)
    encoded = data.tokens + np.outer([1, -1], np.ones(d)) / np.sqrt(d)
    g, h = data.tokens @ data.teacher / np.sqrt(d), encoded @ Q / np.sqrt(d)
    content, student = (softmax(v[:, :, None] * v[:, None, :], axis=-1) for v in (g, h))
    teacher = (1 - data.omega) * content + data.omega * np.array([[0.6, 0.4], [0.4, 0.6]])
    return teacher, student, np.sum((teacher @ data.tokens - student @ encoded) ** 2, axis=(1, 2))


@pytest.mark.parametrize("omega", [0, 0.3, 1])
def test_two_sigmoids_give_the_softmax_model_and_its_loss(omega):
    data = transitions.draw_sentences(D, 9, omega=omega, seed=0)
    Q = np.random.default_rng(1).normal(scale=2, size=D)
    teacher, student, misses = written_out(data, Q)
    np.testing.assert_allclose(data.teacher_attention(), teacher)
    np.testing.assert_allclose(data.student_attention(Q), student)
    assert data.loss(Q)[0] == pytest.approx(misses.sum() / (2 * D) + 0.005 * Q @ Q)
    assert data.error(Q) == pytest.approx(misses.mean() / D)


def test_the_gradient_matches_finite_differences():
    data, Q = transitions.draw_sentences(D, 9, seed=2), np.random.default_rng(3).normal(size=D)
    slopes = [(data.loss(Q + e)[0] - data.loss(Q - e)[0]) / 2e-6 for e in 1e-6 * np.eye(D)]
    np.testing.assert_allclose(data.loss(Q)[1], slopes, atol=1e-8)


def test_the_plane_holds_the_loss_on_each_first_few_sentences():
    data = transitions.draw_sentences(D, 9, seed=4)
    Q = 0.3 + 0.8 * data.teacher
    expected = written_out(data, Q)[2].cumsum() / (2 * D) + 0.005 * Q @ Q
    np.testing.assert_allclose(data.plane_loss([[0.1], [0.3]], [0, 0.5, 0.8])[1, 2], expected)


def test_training_from_either_start_ends_in_the_well_that_gradient_descent_enters():
    data = transitions.draw_sentences(150, 300, seed=5)
    for start in (np.ones(150) / np.sqrt(150), data.teacher):
        # 5,000 plain steps stop short of the bottom, so finish them off.
        quick, slow = data.train(start), data.train(gradient_descent(data, start))
        assert data.loss(quick)[0] == pytest.approx(data.loss(slow)[0], rel=1e-5)
        assert data.overlaps(quick) == pytest.approx(data.overlaps(slow), abs=0.005)


def test_training_ends_at_the_minimum_that_a_far_stricter_run_finds():
    data = transitions.draw_sentences(120, 200, seed=200)
    Q = data.train(data.teacher)
    best = minimize(data.loss, data.teacher, jac=True, method="L-BFGS-B", tol=1e-12)
    assert data.loss(Q)[0] == pytest.approx(best.fun, abs=1e-6)
    np.testing.assert_allclose(Q, best.x, atol=0.01)


def test_the_fixed_table_has_the_error_of_its_definition_and_the_mean_is_about_the_best():
    data = transitions.draw_sentences(200, 300, seed=8)
    targets, table = written_out(data, data.teacher)[0] @ data.tokens, [[0.7, 0.2], [0.1, 0.5]]
    misses = np.sum((targets - table @ data.tokens) ** 2, axis=(1, 2))
    assert data.table_error(table) == pytest.approx(misses.mean() / 200)
    x, y = (np.concatenate(rows, axis=1).T for rows in (data.tokens, targets))
    fitted, mean = np.linalg.lstsq(x, y)[0].T, data.teacher_attention().mean(axis=0)
    assert data.table_error(mean) == pytest.approx(data.table_error(fitted), rel=1e-3)


def test_training_that_is_cut_short_says_so():
    data = transitions.draw_sentences(50, 100, seed=6)
    with pytest.warns(UserWarning, match="did not converge: raise max_iterations"):
        data.train(data.teacher, max_iterations=2)


@pytest.mark.slow
def test_most_small_random_starts_end_above_the_semantic_well():
    _, theta, above = transitions.random_starts(400, 2, repeats=80, seed=7)
    missed = above > 1e-5
    assert 0.5 < missed.mean() < 1
    assert np.median(theta[missed]) < 0.2 and np.median(theta[~missed]) > 0.5


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: transitions.draw_sentences(D, 0, seed=0), "count"),
        (lambda: transitions.draw_sentences(D, 3, seed=0, teacher=[1, 2]), "teacher has shape"),
        (lambda: transitions.draw_sentences(D, 3, seed=0).loss([1, 2]), "Q has shape"),
        (lambda: transitions.draw_sentences(2, 3, seed=0).train([1, np.nan]), "start holds nan"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
