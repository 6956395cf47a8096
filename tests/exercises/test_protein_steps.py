"""The protein lab's steps give nothing for borrowing, and accept other honest routes."""

import re

import numpy as np
import pytest

from potts_course.exercises import protein_contacts as tutor
from potts_course.material import ROOT
from utils import potts, proteins

BORROWED = {
    "weights": lambda s, identity: proteins.sequence_weights(s, identity),
    "precision": lambda s, c, top: c[proteins.ranked_pairs(s)][:top].mean(),
    "information": lambda a, b, w: proteins.mutual_information(np.c_[a, b], w)[0, 1],
    "norms": lambda J: np.linalg.norm(potts.zero_sum(J), axis=(2, 3)),
    "apc": lambda S: proteins.apc(S),
    "share": lambda J, k: np.average(
        np.arange(len(s := potts.separability_spectrum(potts.PottsModel(J[0, :, 0], J)))) < k,
        weights=s**2,
    ),
}


@pytest.mark.parametrize("name", BORROWED)
def test_right_answer_borrowed_from_utils_earns_nothing(name):
    step = getattr(tutor, name)
    assert step.exercise.judge(BORROWED[name]).status == "correct"
    assert step.grade(BORROWED[name]) == 0


def test_apc_may_leave_anything_on_the_diagonal():
    def answer(S):
        means = S.sum(axis=0) / (len(S) - 1)
        return S - means[:, None] * means / means.mean() + 7 * np.eye(len(S))

    assert tutor.apc.grade(answer) == 3


def test_apc_may_leave_nan_on_the_diagonal():
    def answer(S):
        S = np.where(np.eye(len(S)), np.nan, S)
        return S - np.outer(np.nanmean(S, axis=0), np.nanmean(S, axis=1)) / np.nanmean(S)

    assert tutor.apc.grade(answer) == 3


def looped_weights(sequences, identity):
    limit = (1 - identity) * sequences.shape[1]
    return [1 / sum(np.count_nonzero(a != b) <= limit for b in sequences) for a in sequences]


def listed_precision(scores, contacts, top):
    pairs = [(i, j) for j in range(len(scores)) for i in range(j - 5)]
    return sum(contacts[pair] for pair in sorted(pairs, key=lambda p: -scores[p])[:top]) / top


def smoothed_information(first, second, weights):
    joint = np.histogram2d(first, second, np.arange(22), weights=weights)[0] / weights.sum()
    product = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    return round(np.sum(joint * np.log((joint + 1e-10) / (product + 1e-10))), 4)


def projected_norms(J):
    centring = np.eye(J.shape[2]) - 1 / J.shape[2]
    return np.linalg.norm(centring @ J @ centring, axis=(2, 3))


def share_by_eigenvalues(J, heads):
    rows = np.array([potts.zero_sum(J[i, j]).ravel() for j in range(len(J)) for i in range(j)])
    values = np.linalg.eigvalsh(rows.T @ rows)
    return values[-heads:].sum() / values.sum()


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("weights", looped_weights),
        ("precision", listed_precision),
        ("information", smoothed_information),
        ("norms", projected_norms),
        ("share", share_by_eigenvalues),
    ],
)
def test_another_honest_route_earns_full_marks(name, answer):
    assert getattr(tutor, name).grade(answer) == 3


def test_the_cases_to_work_by_hand_give_what_their_hints_say():
    twin = (ROOT / "labs/solutions/source/protein_contacts.md").read_text(encoding="utf-8")
    cases = re.findall(r"```python\n([^`]*)\n(my_.*)# should be (.*)", twin)
    assert len(cases) == 2
    for set_up, call, wanted in cases:
        names = {"np": np, "my_precision": listed_precision, "my_share": share_by_eigenvalues}
        exec(set_up, names)
        assert eval(call, names) == pytest.approx(eval(wanted))
