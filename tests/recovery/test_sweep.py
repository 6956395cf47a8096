"""Sweeps give the same results however they are run, and lose none of them."""

import csv

import joblib
import numpy as np
import pytest

from potts_course.widgets import recovery as figures
from utils import potts, recovery
from utils.recovery.trial import training_samples

PATTERN = potts.chain(4, np.eye(3))


def small(**changes):
    options = {"sizes": [200, 400], "strengths": [0.5, 1], "penalties": 1e-4, "repeats": 2}
    return recovery.Sweep(PATTERN, **options | {"held_out": 2000, "seed": 0} | changes)


def interrupted(sweep, **options):
    def progress(trials):
        yield from trials[:3]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sweep.run(progress=progress, **options)
    return sweep


@pytest.fixture(scope="module")
def serial():
    return small().run()


def test_results_are_those_of_a_fit_made_by_hand():
    sweep = small(sizes=300, strengths=2, repeats=1, family="full", held_out=400_000).run()
    truth = potts.chain(4, 2 * np.eye(3))
    samples = training_samples(PATTERN, sweep.trials[0], sweep.seed)
    fitted = potts.fit_pseudolikelihood(samples, 3, l2_couplings=1e-4).model
    exact = potts.exact_distribution(truth)
    excess = fitted.conditional_loss(*exact) - truth.conditional_loss(*exact)
    assert sweep.errors.item() == pytest.approx(potts.coupling_error(fitted, truth))
    assert sweep.excess_losses.item() == pytest.approx(excess, rel=0.05)
    assert sweep.losses.item() == pytest.approx(fitted.conditional_loss(*exact), rel=0.005)


def test_error_and_excess_loss_fall_like_the_root_and_the_first_power_of_the_size():
    sweep = small(sizes=[500, 50_000], strengths=1, penalties=0, repeats=12, held_out=10**6).run()
    few, many = sweep.errors[0].mean(axis=1)
    assert few / many == pytest.approx(10, rel=0.35)
    few, many = sweep.excess_losses[0].mean(axis=1)
    assert few / many == pytest.approx(100, rel=0.5)


def test_a_lower_held_out_loss_can_come_with_a_larger_error():
    sweep = small(sizes=[200, 10_000], strengths=[1, 3], repeats=3).run()
    errors, losses = sweep.errors.mean(axis=-1), sweep.losses.mean(axis=-1)
    strong_and_few, weak_and_many = (1, 0), (0, 1)
    assert losses[strong_and_few] < losses[weak_and_many] - 0.1
    assert errors[strong_and_few] > 3 * errors[weak_and_many]
    for table in (losses, errors):  # the control: at one strength, the two fall together
        assert np.all(table[:, 1] < table[:, 0])


def test_a_cell_keeps_its_samples_and_held_out_set_whatever_else_is_swept(serial):
    other = small(sizes=400, strengths=1, penalties=[1e-4, 1e-1]).run()
    assert np.array_equal(other.excess_losses[0, 0], serial.excess_losses[1, 1])
    assert len(set(serial.errors.ravel())) == serial.errors.size


def test_two_workers_give_the_same_bits_as_one(serial):
    assert small().run(n_jobs=2).results == serial.results


def test_a_local_dask_cluster_gives_the_same_bits(serial):
    distributed = pytest.importorskip("distributed", reason="needs the `dask` extra")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with distributed.Client(**options) as client, joblib.parallel_config(backend="dask"):
        assert small().run().results == serial.results
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0


def test_an_interrupted_sweep_keeps_its_cells_and_carries_on(serial):
    sweep, seen = interrupted(small()), []
    assert np.isfinite(sweep.errors).sum() == 3
    with pytest.raises(ValueError, match="not finished"):
        figures.map_picture(sweep)
    assert sweep.run(progress=lambda left: seen.extend(left) or left).results == serial.results
    assert len(seen) == 5


def test_a_new_process_carries_on_from_a_file_whose_last_line_was_cut(serial, tmp_path):
    path, seen = tmp_path / "map.csv", []
    interrupted(small(), path=path)
    path.write_bytes(path.read_bytes()[:-9])
    sweep = small().run(path=path, progress=lambda left: seen.extend(left) or left)
    assert len(seen) == 6
    assert sweep.results == serial.results
    sweep.save(path)
    with path.open(encoding="utf-8") as file:
        errors = [float(row["error"]) for row in csv.DictReader(file)]
    assert errors == serial.errors.ravel().tolist()


def test_a_file_that_holds_something_else_is_left_alone(serial, tmp_path):
    notes, other = tmp_path / "notes.csv", tmp_path / "other.csv"
    notes.write_text("my notes", encoding="utf-8")
    serial.save(other)
    for path in (notes, other):
        before = path.read_bytes()
        with pytest.raises(ValueError, match="left alone"):
            small(seed=1).run(path=path)
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"penalties": [0.1, 0.2]}, "could not say which"),
        ({"sizes": []}, "sizes is empty"),
        ({"sizes": [10.5]}, "whole number"),
        ({"penalties": -1}, "negative"),
        ({"strengths": [0, 1]}, "nothing to recover"),
        ({"family": "deep"}, "Choose one of"),
        ({"seed": None}, "seed"),
    ],
)
def test_a_bad_sweep_is_refused_with_its_cause(changes, cause):
    with pytest.raises(ValueError, match=cause):
        small(**changes)
