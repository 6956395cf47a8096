"""The fast route for large problems, held against the plain float64 one."""

import tracemalloc
from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from utils import cores, potts
from utils.potts import descent, large, memory_limit, sparse_loss
from utils.potts.descent import descend
from utils.potts.fit import fit_tables
from utils.potts.loss import pseudolikelihood
from utils.potts.model import mirror
from utils.potts.optimise import Penalty

PENALTIES = {"l2_couplings": 2e-3, "l2_fields": 1e-4}


@pytest.fixture(scope="module")
def data():
    """Just past the threshold, with uneven colours and uneven weights."""
    rng = np.random.default_rng(0)
    couplings = potts.random_model(41, 10, seed=rng, scale=0.15).couplings
    truth = potts.PottsModel(rng.normal(size=(41, 10)), couplings)
    assert large.is_large(41, 10)
    return potts.gibbs_sample(truth, 300, seed=rng, burn_in=20), rng.random(300)


def objective(model, samples, weights):
    penalty = Penalty(**PENALTIES).value(model.fields, model.couplings)
    return model.conditional_loss(samples, weights) + penalty


@pytest.mark.parametrize(
    ("count", "sites", "q", "scale"),
    [(50, 9, 21, 0.3), (1, 1, 2, 1), (40, 50, 2, 0.3), (9, 3, 90, 1), (30, 7, 5, 80)],
)
def test_sparse_kernel_is_the_plain_loss(count, sites, q, scale, monkeypatch):
    monkeypatch.setattr(sparse_loss, "TILE_SAMPLES", 24)
    monkeypatch.setattr(sparse_loss, "RUN", 10)
    rng = np.random.default_rng(1)
    samples, weights = rng.integers(q, size=(count, sites)), rng.dirichlet(np.ones(count))
    for m in range(1, count):  # runs of relatives, which are stored as differences
        if m % 13:
            samples[m] = np.where(rng.random(sites) < 0.1, samples[m], samples[m - 1])
    model = potts.random_model(sites, q, seed=rng, scale=scale)
    problem = large.CentredProblem(samples, q, weights, Penalty(0, 0))
    tables = model.couplings[problem.pairs]
    b = model.fields + np.einsum("ijac,jc->ia", model.couplings, problem.f)
    value, gradient = problem.objective(np.append(b, tables).astype(np.float32))

    plain, d_h, d_J = pseudolikelihood(samples, q, weights)(model.fields, model.couplings)
    d_J -= np.einsum("ia,jc->ijac", d_h, problem.f)  # as h = b - J f
    wanted = np.append(d_h, (d_J + mirror(d_J))[problem.pairs])
    assert value == pytest.approx(plain, rel=1e-5)
    np.testing.assert_allclose(gradient, wanted, rtol=1e-5, atol=1e-6 * max(1, scale / 10))


def test_near_copies_are_stored_as_their_differences():
    rng = np.random.default_rng(0)
    samples = rng.integers(21, size=(5, 60)).repeat(20, axis=0)
    samples[np.arange(100), rng.integers(60, size=100)] = 0
    left_out = np.zeros(60, int)
    batch = sparse_loss._Batch(samples, np.ones(100), 21, left_out, [])
    x = sparse_loss._sparse_one_hot(samples, 21, left_out)
    np.testing.assert_array_equal(batch.add_ancestors(batch.changes.toarray()), x.toarray())
    lineage = batch.add_ancestors(np.eye(100))
    assert np.count_nonzero(lineage) + batch.changes.nnz < x.nnz / 5


def test_centred_gradient_matches_finite_differences(data):
    samples, weights = data
    problem = large.CentredProblem(samples, 10, weights / weights.sum(), Penalty(0.01, 0.01))
    at, along = 0.1 * np.random.default_rng(1).standard_normal((2, 410 + 820 * 100), np.float32)
    up, down = (problem.objective(at + e * along)[0] for e in (0.02, -0.02))
    assert (up - down) / 0.04 == pytest.approx(problem.objective(at)[1] @ along, rel=5e-3)


@pytest.mark.parametrize("fit", [potts.fit_pseudolikelihood, partial(potts.fit_factored, heads=2)])
def test_any_number_of_threads_gives_the_same_bits(data, fit, monkeypatch):
    monkeypatch.setattr(descent, "PIECE", 5000)
    found = []
    for threads in (1, 3):
        monkeypatch.setattr(cores, "usable_threads", lambda threads=threads: threads)
        with threadpool_limits(min(threads, 2)):
            found.append(fit(data[0], 10, weights=data[1], **PENALTIES))
    assert found[0].objective == found[1].objective
    np.testing.assert_array_equal(found[0].model.couplings, found[1].model.couplings)
    np.testing.assert_array_equal(found[0].model.fields, found[1].model.fields)


def test_a_progress_bar_moves_during_the_fit_and_is_closed(data, monkeypatch):
    events, objective = [], large.CentredProblem.objective

    def bar(stages):
        for stage in stages:
            events.append("stage")
            yield stage
        events.append("closed")

    def counted(*arguments, **options):
        events.append("loss")
        return objective(*arguments, **options)

    monkeypatch.setattr(large.CentredProblem, "objective", counted)
    potts.fit_pseudolikelihood(data[0], 10, progress=bar, **PENALTIES)
    assert list(pairwise(events)).count(("stage", "loss")) >= 3 and events[-1] == "closed"


def test_large_fit_reaches_the_minimum_of_the_plain_fit(data):
    samples, weights = data
    loss = pseudolikelihood(samples, 10, weights / weights.sum())
    plain = fit_tables(loss, 41, 10, Penalty(**PENALTIES), 2000)
    assert plain.converged
    fit = potts.fit_pseudolikelihood(samples, 10, weights=weights, **PENALTIES)
    assert fit.converged and fit.iterations < plain.iterations / 4
    assert fit.objective == pytest.approx(plain.objective, rel=1e-3)
    assert fit.objective == pytest.approx(objective(fit.model, *data), rel=1e-5)
    assert fit.loss == pytest.approx(fit.model.conditional_loss(*data), rel=1e-5)
    tight = potts.fit_pseudolikelihood(samples, 10, weights=weights, tolerance=0, **PENALTIES)
    assert tight.converged and potts.coupling_error(tight.model, plain.model) < 5e-3


def test_small_fit_keeps_float64_accuracy():
    truth = potts.random_model(4, 3, seed=0)
    states, p = potts.exact_distribution(truth)
    fit = potts.fit_pseudolikelihood(states, 3, weights=p, tolerance=0.5)
    assert fit.loss == pytest.approx(truth.conditional_loss(states, p), abs=1e-11)


@pytest.mark.parametrize(("form", "heads"), [("symmetric", 1), ("tied", 3)])
def test_large_factored_fit_ends_where_the_plain_one_gains_little(data, form, heads, monkeypatch):
    samples, weights = data
    options = {"weights": weights, "form": form, "heads": heads, **PENALTIES}
    fit = potts.fit_factored(samples, 10, tolerance=1e-6, **options)
    assert fit.converged
    assert fit.objective == pytest.approx(objective(fit.model, *data), rel=1e-5)
    product = potts.factored_couplings(*fit.factors)
    product = product + mirror(product) if form == "tied" else product
    np.testing.assert_allclose(product, fit.model.couplings)
    start = (*fit.factors, fit.model.fields)
    again = potts.fit_factored(samples, 10, start=start, **options)
    assert again.iterations <= 3 and again.objective <= fit.objective + 1e-6
    monkeypatch.setattr(large, "LARGEST_SMALL", 1000)
    plain = potts.fit_factored(samples, 10, start=start, **options)
    assert fit.objective == pytest.approx(plain.objective, rel=1e-3)


def test_restarts_never_make_a_large_factored_fit_worse(data):
    one = potts.fit_factored(data[0], 10, **PENALTIES)
    best = potts.fit_factored(data[0], 10, restarts=1, seed=0, **PENALTIES)
    assert best.objective <= one.objective


@pytest.mark.parametrize("fit", [potts.fit_pseudolikelihood, potts.fit_factored])
def test_large_fit_says_when_it_was_cut_short(data, fit):
    with pytest.warns(potts.ConvergenceWarning, match="max_iterations = 2"):
        assert not fit(data[0], 10, max_iterations=2, **PENALTIES).converged
    with pytest.raises(ValueError, match="tolerance is negative"):
        fit(data[0], 10, tolerance=-1)


def test_large_fit_with_no_penalty_says_that_its_minimum_is_at_infinity(data):
    with pytest.warns(potts.ConvergenceWarning):
        fit = potts.fit_pseudolikelihood(data[0][:40], 10, max_iterations=200)
    assert not fit.converged


def test_descent_solves_a_quadratic():
    rng = np.random.default_rng(0)
    root, target = rng.normal(size=(40, 20)), rng.normal(size=20)
    hessian = root.T @ root

    def bowl(x):
        return 1 + (x - target) @ hessian @ (x - target) / 2, hessian @ (x - target)

    end = descend(bowl, np.zeros(20), np.diag(hessian), 1e-10, 200)
    assert end.converged
    np.testing.assert_allclose(end.vector, target, atol=1e-4)


def peak_memory(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("fit", [potts.fit_pseudolikelihood, potts.fit_factored])
def test_impossible_problem_is_refused_before_anything_is_built(fit):
    samples = np.random.default_rng(0).integers(21, size=(5, 30_000))

    def attempt():
        with pytest.raises(ValueError, match=r"30,000 sites .* need about [\d,.]+ GB"):
            fit(samples, 21, **PENALTIES)

    assert peak_memory(attempt) < 2e7


@pytest.mark.parametrize("fit", [potts.fit_pseudolikelihood, potts.fit_factored])
@pytest.mark.parametrize("shape", [(200, 40), (12_000, 20)])
def test_memory_estimate_covers_the_real_peak(fit, shape, monkeypatch):
    estimates = []
    monkeypatch.setattr(large, "require_memory", lambda needed, *_: estimates.append(needed))
    samples = np.random.default_rng(0).integers(21, size=shape)
    peak = peak_memory(lambda: fit(samples, 21, **PENALTIES))
    assert peak < estimates[0] < 3 * peak


@pytest.mark.parametrize(
    ("own", "limit", "used"),
    [
        ("0::/", "memory.max", "anon"),
        ("0::/user.slice/lab.scope", "user.slice/memory.max", "anon"),
        ("0::/slurm/job_7/step_0/task_0", "slurm/job_7/memory.max", "anon"),
        ("3:cpu:/\n4:memory:/slurm/job_7", "memory/slurm/job_7/memory.limit_in_bytes", "total_rss"),
        ("4:memory:/docker/hidden", "memory/memory.limit_in_bytes", "total_rss"),
    ],
    ids=["container", "systemd", "Slurm", "Slurm, version 1", "container, version 1"],
)
def test_a_limit_on_any_group_above_the_process_counts(own, limit, used, tmp_path, monkeypatch):
    monkeypatch.setattr(memory_limit, "OWN_GROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(memory_limit, "ALL_GROUPS", tmp_path)
    memory_limit.require_memory(2e8, 1, 1, 2)
    limit = tmp_path / limit
    limit.parent.mkdir(parents=True, exist_ok=True)
    memory_limit.OWN_GROUPS.write_text(own, encoding="utf-8")
    limit.write_text("max\n", encoding="utf-8")
    memory_limit.require_memory(2e8, 1, 1, 2)
    limit.write_text("300000000\n", encoding="utf-8")
    limit.with_name("memory.stat").write_text(f"file 9\n{used} 200000000\n", encoding="utf-8")
    with pytest.raises(ValueError, match=r"about 0\.2 GB of memory, and 0\.1 GB is free"):
        memory_limit.require_memory(2e8, 1, 1, 2)
