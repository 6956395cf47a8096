"""Many trials on one planted pattern, with one thing varied at a time."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike

from utils import potts
from utils.potts.model import require_model
from utils.validation import Array, Seed, generator, non_negative, rectangular, whole_number

from .sweep_file import SweepFile
from .trial import FAMILIES, HeldOut, Result, Trial, fit_trial, held_out, run_trial


class Sweep:
    """Fits to independent samples of `pattern`, with its couplings multiplied by each strength.

    sizes, penalties, strengths: one value or a list. A penalty is `l2_couplings`; fields are not
        penalised. Either sizes or penalties may vary, but not both.
    family: "factored" or "full". Sweeps with one seed share their samples and held-out sets.
    held_out: how many samples each strength's fixed held-out set has.

    >>> chain = potts.chain(3, np.eye(3))
    >>> sweep = Sweep(chain, sizes=[100, 10_000], penalties=1e-5, held_out=1000, seed=0).run()
    >>> few, many = np.median(sweep.errors[0], axis=-1)
    >>> sweep, bool(many < few / 3)
    (Sweep(factored, 6 of 6 fits done), True)
    """

    def __init__(
        self,
        pattern: potts.PottsModel,
        *,
        sizes: ArrayLike,
        penalties: ArrayLike,
        strengths: ArrayLike = 1.0,
        repeats: int = 3,
        family: str = "factored",
        held_out: int = 100_000,
        seed: Seed,
    ) -> None:
        require_model("pattern", pattern)
        self.pattern, self.family = pattern, family
        self.sizes = _axis("sizes", sizes, whole_number)
        self.penalties = _axis("penalties", penalties, non_negative)
        self.strengths = _axis("strengths", strengths, non_negative)
        self.repeats = whole_number("repeats", repeats)
        self.held_out = whole_number("held_out", held_out)
        if len(self.sizes) > 1 and len(self.penalties) > 1:
            raise ValueError(
                "sizes and penalties both vary. More samples cut the noise, and a penalty trades "
                "noise for bias, so you could not say which of them moved the error. "
                "Fix one, and run a sweep for each."
            )
        if 0 in self.strengths:
            raise ValueError("strengths holds 0, which leaves nothing to recover. Leave it out.")
        if family not in FAMILIES:
            raise ValueError(f"family is {family!r}. Choose one of {FAMILIES}.")
        self.seed = int(generator(seed).integers(2**63))
        self.results: dict[Trial, Result] = {}

    def __repr__(self) -> str:
        return f"Sweep({self.family}, {len(self.results)} of {len(self.trials)} fits done)"

    @property
    def trials(self) -> list[Trial]:
        grid = product(self.strengths, self.sizes, self.penalties, range(self.repeats))
        return [Trial(*values) for values in grid]

    def run(
        self,
        *,
        progress: Callable[[Sequence[Trial]], Iterable[Trial]] = iter,
        n_jobs: int | None = None,
        path: str | Path | None = None,
    ) -> Self:
        """Run the trials that are not done yet. After an interruption, call it again.

        `progress` wraps the list of trials, as tqdm does. n_jobs is joblib's. With a `path`, each
        result is added to that CSV file at once, and those already in it are not run again.
        Its columns are `study` (a digest of the model, seed, family and held-out size), `strength`,
        `size`, `penalty`, `repeat`, `error`, `excess_loss` and `converged`. A spreadsheet may save
        it in between. Nothing is ever removed, except a last row that a crash cut short, and a file
        of another study is refused.

        For a cluster, install the `dask` extra, and write this under `if __name__ == "__main__":`

            with distributed.Client(threads_per_worker=1), joblib.parallel_config(backend="dask"):
                sweep.run(path="study.csv")

        `Client(address)` joins an existing cluster, whose workers need this package. Only a local
        cluster is tested.
        """
        trials = self.trials
        file = None if path is None else SweepFile(Path(path), self._study())
        if file:
            self.results |= {
                trial: file.results[trial] for trial in trials if trial in file.results
            }
            file.add(self.results)
        waiting = [trial for trial in trials if trial not in self.results]
        strengths = {trial.strength for trial in waiting}
        tests = {g: self._held_out(g) for g in strengths}
        jobs = (
            delayed(run_trial)(self.pattern, trial, self.family, self.seed, tests[trial.strength])
            for trial in waiting
        )
        finished = Parallel(n_jobs=n_jobs, return_as="generator_unordered")(jobs)
        for _, (trial, result) in zip(progress(waiting), finished, strict=True):
            self.results[trial] = result
            if file:
                file.add({trial: result})
        return self

    def save(self, path: str | Path) -> None:
        """Add the finished trials to a CSV file. A file that holds anything else is refused."""
        SweepFile(Path(path), self._study()).add(self.results)

    @property
    def errors(self) -> Array:
        """Shape (strengths, sizes or penalties, repeats). NaN where a trial is not done."""
        return self._table("error")

    @property
    def excess_losses(self) -> Array:
        """Held-out loss above the true model's, in the shape of `errors`."""
        return self._table("excess_loss")

    @property
    def losses(self) -> Array:
        """The plain held-out loss, in the shape of `errors`."""
        floors = [self._held_out(g).true_loss for g in self.strengths]
        return self.excess_losses + np.reshape(floors, (-1, 1, 1))

    def fit(self, strength: float, size: int, penalty: float, repeat: int = 0) -> potts.Fit:
        """Make one trial's fit again, to look at it."""
        trial = Trial(float(strength), int(size), float(penalty), repeat)
        return fit_trial(self.pattern, trial, self.family, self.seed)

    def _held_out(self, strength: float) -> HeldOut:
        return held_out(self.pattern, strength, self.held_out, self.seed)

    def _table(self, name: str) -> Array:
        values = [getattr(self.results.get(trial), name, np.nan) for trial in self.trials]
        return np.reshape(values, (len(self.strengths), -1, self.repeats))

    def _study(self) -> str:
        """Name all that a trial's result depends on, besides the trial itself."""
        parameters = np.append(self.pattern.fields, self.pattern.couplings).round(9) + 0.0
        digest = hashlib.sha256(repr((parameters.tolist(), self.seed, self.held_out)).encode())
        return f"{self.family}-{digest.hexdigest()[:12]}"


def _axis(name: str, values: ArrayLike, check: Callable[[str, object], Any]) -> tuple[Any, ...]:
    """Return the distinct values in rising order."""
    listed = rectangular(name, values).ravel().tolist()
    if not listed:
        raise ValueError(f"{name} is empty. Give one value or a list.")
    return tuple(sorted({check(f"each of {name}", value) for value in listed}))
