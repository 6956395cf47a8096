"""How much sooner is lesson 10's crossing found than with the authors' training schedule?

python -m tests.benchmarks.crossing

Both runs see the same data and use the same fast gradient. Only the optimiser differs.
"""

import time
from unittest.mock import patch

import numpy as np

from utils import transitions

SETTINGS = {"dimension": 400, "alphas": [1, 1.25, 1.5], "repeats": 8, "seed": 0}


def gradient_descent(data, start):
    """The authors' schedule, 5,000 full-batch steps at rate 0.15, in place of `Sentences.train`."""
    Q, rows = np.array(start), data._rows.astype(np.float32)
    for _ in range(5000):
        Q -= 0.15 * data._loss(Q, rows)[1]
    return Q


def timed(name):
    start = time.process_time()
    run = transitions.compare_branches(**SETTINGS)
    seconds = time.process_time() - start
    print(f"{name:17} {seconds:6.1f} s of CPU   {run.message}")
    return seconds


def main():
    fast = timed("L-BFGS")
    with patch.object(transitions.Sentences, "train", gradient_descent):
        slow = timed("gradient descent")
    print(f"ratio {slow / fast:.0f}")


if __name__ == "__main__":
    main()
