"""The master's solutions and hidden tests, and a rule that diagnoses with no experiment."""

import numpy as np

from potts_course.exercises import recovery as tutor
from potts_course.material import ROOT
from tests.notebooks import reading
from utils import potts, recovery

MASTER = reading.read(ROOT / "labs/solutions/recovery.ipynb")
SOLUTIONS = reading.graded(MASTER, solution=True, grade=False)
HIDDEN_TESTS = reading.graded(MASTER, solution=False, grade=True)


def solved(*steps, **names):
    """Run the master's solutions to these steps, without their checks. Return the variables."""
    names |= {"np": np, "potts": potts, "recovery": recovery}
    for step in steps:
        exec(SOLUTIONS[step].source.rpartition("\ntutor.")[0], names)
    return names


def mark(student_id, answers):
    """Run the master's hidden test of the diagnoses. Return the marks and the true causes."""
    names = {"student_id": student_id, "my_diagnoses": answers}
    source = HIDDEN_TESTS["diagnoses-marks"].source
    body, _, last = source.rpartition("\n### END")[0].rpartition("\n")
    exec(body, names)
    return eval(last, names), names["labels"]


def diagnoses(cases):
    """Run the master's solution, which is given the mysteries and nothing else."""
    return solved("diagnoses", cases=cases)["my_diagnoses"]


def rule(case):
    """Name the cause from what can be seen with no experiment."""
    tau = recovery.autocorrelation_time(case.truth.log_weight(case.samples))
    signs = {
        "too few samples": len(case.samples) < 1000,
        "too much penalty": case.l2_couplings > 1e-3,
        "outside the family": not recovery.containment(case.truth).free,
        "correlated samples": tau > 5,
        "local minimum": case.given.error > 1.1,
    }
    return next((cause for cause, seen in signs.items() if seen), "stopped too early")


def confusion_table(counts):
    return "\n".join(
        f"{label:20}" + "".join(f"{counts[label, found]:5}" for found in tutor.CAUSES)
        for label in tutor.CAUSES
    )
