"""Answers to lessons 05 and 07 to 10, written as students write them, each get a fair verdict."""

from itertools import product
from math import comb

import numpy as np
import pytest
from numpy import exp, log, sqrt
from numpy.linalg import inv, norm
from scipy import special, stats
from scipy.special import softmax

from potts_course.exercises import (
    attention_on_potts_data,
    d_separation,
    landau_form,
    positional_to_semantic,
    separation,
)
from potts_course.teaching import slips
from potts_course.teaching.exercise import Exercise
from utils.potts import zero_sum

RIGHT, UNNAMED = "correct", "wrong"  # the two verdicts that name no mistake


def entropy(p, *summed):
    return stats.entropy(p.sum(axis=summed).ravel())


def terms(p, guard=0.0):
    ratio = p * p.sum((0, 1)) / (p.sum(1)[:, None] * p.sum(0) + guard)
    return p * log(ratio + guard)


def keys(C, P, s, i):
    return np.array([P[j] if j == i else P[j] + C[s[j]] for j in range(len(s))])


def erasing_the_table(C, P, W, s, i):
    P += C[s] * (np.arange(len(s)) != i)[:, None]
    return softmax(P @ W.T @ P[i])


def sigmoid(t):
    return 1 / (1 + exp(-t))


ANSWERS = {
    (landau_form, "overlap"): [
        (lambda w, v: sqrt((w @ v) ** 2 / (w @ w) / (v @ v)), RIGHT),
        (lambda w, v: round(abs(w / norm(w) @ v) / norm(v), 4), RIGHT),
        (lambda w, v: w @ v / norm(w) / norm(v), "kept the sign"),
        (lambda w, v: abs(w @ v) / norm(w) * norm(v), "multiplied by a length"),
        (lambda w, v: abs(w * v).sum() / norm(w) / norm(v), "took abs too soon"),
        (lambda w, v: abs(w @ v) / sum(w**2) / sum(v**2), "divided by squared lengths"),
        (lambda w, v: max(w @ v, 0) / norm(w) / norm(v), UNNAMED),
    ],
    (landau_form, "lowest_value"): [
        (-9 / 2, RIGHT),
        (2.449, "gave m for F"),
        (-9, "left out the quartic term"),
        (108, "took m² for m"),
        (4.5, slips.SIGN),
        (-3, UNNAMED),
        (-4.504, UNNAMED),
    ],
    (landau_form, "well_depth"): [(-2, RIGHT), (16, "took m² for m")],
    (landau_form, "cover_count"): [
        (lambda P, N: 2 * special.comb(P - 1, np.arange(N)).sum(), RIGHT),
        (lambda P, N: 2**P * stats.binom.cdf(N - 1, P - 1, 0.5), RIGHT),
        (lambda P, N: 2 * sum(comb(P - 1, k) for k in range(N + 1)), "one term too many"),
        (lambda P, N: 2 * sum(comb(P, k) for k in range(N)), "used P for P − 1"),
        (lambda P, N: 2 * sum(comb(P - 1, k) for k in range(min(N, P - 1))), UNNAMED),
    ],
    (separation, "conditional_information"): [
        (lambda p: entropy(p, 0) + entropy(p, 1) - entropy(p) - entropy(p, 0, 1), RIGHT),
        (lambda p: terms(p, guard=1e-12).sum(), RIGHT),
        (lambda p: terms(p).sum() / log(2), "gave bits"),
        (lambda p: terms(p.swapaxes(1, 2)).sum(), "observed the wrong variable"),
        (lambda p: -terms(p).sum(), slips.SIGN),
        (lambda p: terms(p).mean(), slips.COUNT),
        (lambda p: abs(terms(p)).sum(), UNNAMED),
    ],
    (separation, "fewest_observations"): [(2, RIGHT), (3, "took a whole column"), (2.4, UNNAMED)],
    (separation, "potts_graph"): [
        (lambda J: (zero_sum(J).max(axis=(2, 3)) > 1e-9).astype(int), RIGHT),
        (lambda J: ~np.isclose(zero_sum(J), 0).all(axis=(2, 3)), RIGHT),
        (lambda J: norm(zero_sum(J), axis=(2, 3)) > 1e-9, RIGHT),
        (lambda J: norm(zero_sum(J), axis=(2, 3)) > 1e-3, "set the threshold too high"),
        (lambda J: abs(zero_sum(J))[..., 0, 0] > 1e-9, "read one entry only"),
        (lambda J: abs(zero_sum(J))[..., 1, 1] > 1e-9, UNNAMED),
        (lambda J: abs(zero_sum(J))[..., 0, :].max(axis=2) > 1e-9, UNNAMED),
        (lambda J: abs(zero_sum(J).diagonal(0, 2, 3)).max(axis=2) > 1e-9, UNNAMED),
        (lambda J: abs(zero_sum(J).sum(axis=(2, 3))) > 1e-9, "summed signed entries"),
        (lambda J: J.std(axis=(2, 3)) > 1e-9, "did not fix the gauge"),
    ],
    (d_separation, "rare_causes"): [
        (0.1 / (1 - 0.9**2), RIGHT),
        (0.526, RIGHT),
        (0.5263, RIGHT),
        (0.53, slips.ROUNDED),
        (0.474, "left out both causes"),
        (52.6, slips.FACTOR),
        (0.527, UNNAMED),
    ],
    (d_separation, "passes"): [
        (lambda a, b, seen, below: (a and b and (seen or below)) or not ((a and b) or seen), RIGHT),
        (lambda a, b, seen, below: int(seen | below if a & b else 1 - seen), RIGHT),
        (lambda a, b, seen, below: seen == (a and b), "forgot a collider's descendant"),
        (lambda a, b, seen, below: below if a and b else not seen, UNNAMED),
        (lambda a, b, seen, below: seen ^ below if a and b else not seen, UNNAMED),
    ],
    (d_separation, "four_verdicts"): [
        ([False, True, False, False], RIGHT),
        ((0, 1, 0, 0), RIGHT),
        ((False, False, True, False), "used the undirected rule"),
        ((False, True, False, True), "forgot a collider's descendant"),
        ((False, False, False, False), "missed a block"),
    ],
    (attention_on_potts_data, "numbers_to_store"): [
        (20 * 19 / 2 + 7 * 8 / 2, RIGHT),
        (190 + 49, "forgot that U is symmetric"),
        (190 + 21, "left out the diagonal of U"),
        (20**2 / 2, UNNAMED),
    ],
    (attention_on_potts_data, "count_couplings"): [(200, RIGHT), (3040, "counted the full model")],
    (attention_on_potts_data, "head_weights"): [
        (lambda C, P, W, s, i: list(softmax([P[i] @ W @ x for x in keys(C, P, s, i)])), RIGHT),
        (lambda C, P, W, s, i: softmax(keys(C, P, s, i) @ W @ P[i]), "swapped query and key"),
        (
            lambda C, P, W, s, i: softmax(P[i] @ W @ (C[s] + P).T),
            "left the colour in its own key",
        ),
        (
            lambda C, P, W, s, i: softmax(P[i] @ W @ keys(C, P, s, i).T / sqrt(len(W))),
            "divided by √d",
        ),
        (erasing_the_table, slips.CHANGED),
    ],
    (attention_on_potts_data, "near_the_floor"): [
        (100 * 1.1 / (1.1 - 1), RIGHT),
        (1090, "used the finite-T form"),
        (1110, UNNAMED),
    ],
    (attention_on_potts_data, "regression_error"): [
        (lambda S, w: S[0, 0] - 2 * w @ S[1:, 0] + w @ S[1:, 1:] @ w, RIGHT),
        (lambda S, w: S[0, 0] + 2 * w @ S[1:, 0] + w @ S[1:, 1:] @ w, "added the prediction"),
        (lambda S, w: S[0, 0] - S[0, 1:] @ inv(S[1:, 1:]) @ S[0, 1:], "gave the least error"),
        (lambda S, w: S[0, 0] - 2 * w @ S[1:, 0] + w**2 @ S.diagonal()[1:], UNNAMED),
    ],
    (positional_to_semantic, "weight_on_first"): [
        (lambda h: [sigmoid(x * h[0] - x * h[1]) for x in h], RIGHT),
        (lambda h: (sigmoid(h[0] * (h[0] - h[1])), sigmoid(h[1] * (h[0] - h[1]))), RIGHT),
        (lambda h: sigmoid(h * (h - h[::-1])), "gave the diagonal"),
        (lambda h: sigmoid(h * np.diff(h)), "gave the weights on token 2"),
        (lambda h: sigmoid(h * abs(h[0] - h[1])), UNNAMED),
    ],
    (positional_to_semantic, "crossing_by_hand"): [
        (19 / 16, RIGHT),
        (1.19, RIGHT),
        (1.188, RIGHT),
        (1.2, slips.ROUNDED),
        (1.31, "went from the wrong end"),
        (1.186, UNNAMED),
    ],
    (positional_to_semantic, "gap_error"): [
        (lambda a, b: stats.sem(b - a), RIGHT),
        (lambda a, b: np.std(a - b) / sqrt(len(a) - 1), RIGHT),
        (lambda a, b: stats.sem(a - b, ddof=0), "left out ddof=1"),
        (lambda a, b: stats.sem(abs(a - b)), "dropped the gaps' signs"),
        (lambda a, b: sqrt(stats.sem(a) ** 2 + stats.sem(b) ** 2), "treated pairs as independent"),
        (lambda a, b: abs(stats.sem(a) - stats.sem(b)), UNNAMED),
    ],
}


@pytest.mark.parametrize(
    ("lesson", "name"), ANSWERS, ids=lambda x: getattr(x, "__name__", x).rpartition(".")[2]
)
def test_each_answer_gets_the_verdict_that_it_deserves(lesson, name):
    answers, deserved = zip(*ANSWERS[lesson, name], strict=True)
    verdicts = map(getattr(lesson, name).judge, answers)
    assert tuple(verdict.mistake or verdict.status for verdict in verdicts) == deserved


def test_every_wrong_set_of_verdicts_on_the_lawn_is_named():
    found = [d_separation.four_verdicts.judge(v).status for v in product([False, True], repeat=4)]
    assert sorted(found) == ["correct", *["mistake"] * 15]


@pytest.mark.style
def test_no_exercise_of_these_lessons_is_left_out():
    lessons = {lesson for lesson, _ in ANSWERS}
    tasks = {(m, name) for m in lessons for name, x in vars(m).items() if isinstance(x, Exercise)}
    assert set(ANSWERS) == tasks
