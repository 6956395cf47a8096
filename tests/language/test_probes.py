"""The tests of lesson 12: first on models whose answer is known, and then on DistilBERT."""

import numpy as np
import pytest
from scipy.special import log_softmax

from potts_course.exercises import a_real_transformer as tutor
from utils import language, potts


class Table:
    """Stands in for a masked model. Its conditionals are those of a table of log weights."""

    def __init__(self, log_weights, offered):
        self.log_weights, self.offered = log_weights, offered

    def choices(self, _sentence):
        return [list(map(str, self.offered))] * self.log_weights.ndim

    def log_conditionals(self, _sentence):
        sites = range(self.log_weights.ndim)
        cells = np.ix_(*[self.offered for _ in sites])
        return np.array([log_softmax(self.log_weights, axis=i)[cells] for i in sites])


def test_a_potts_models_conditionals_give_its_couplings_in_the_zero_sum_gauge():
    model, offered = potts.random_model(4, 6, seed=0), [4, 0, 2]
    L = np.log([model.conditionals([[a, 5, 0, 1]])[0, 2, offered] for a in offered])
    J = model.couplings[0, 2][np.ix_(offered, offered)]
    assert np.abs(L - J).min() > 0.01
    np.testing.assert_allclose(potts.zero_sum(L), potts.zero_sum(J), atol=1e-12)


def test_with_any_joint_both_sites_give_the_same_log_odds_ratio():
    P = np.random.default_rng(0).dirichlet(np.ones(25)).reshape(5, 5)
    expected = np.log(P[1, 1] * P[3, 3] / (P[1, 3] * P[3, 1]))
    np.testing.assert_allclose(language.odds_ratios(Table(np.log(P), [1, 3]), ""), [expected] * 2)


def test_a_potts_model_has_no_three_site_term_and_a_planted_one_is_found():
    model = potts.random_model(3, 4, seed=0)
    log_weights = np.log(potts.exact_distribution(model)[1]).reshape(4, 4, 4)
    for planted in (0, 1.5):
        log_weights[0, 0, 0] += planted
        table = Table(log_weights, [0, 2])
        odds = language.last_log_odds(table, "")
        assert odds[0, 0] - odds[0, 1] - odds[1, 0] + odds[1, 1] == pytest.approx(planted)
        part = tutor.beyond_pairs.truth(table.log_conditionals("")[2])
        np.testing.assert_allclose(np.abs(part), planted / 8, atol=1e-12)


def test_the_shuffle_tells_a_planted_positional_head_from_a_planted_content_head(bert, monkeypatch):
    def read(_weights, tokens):
        by_place = np.broadcast_to(np.eye(tokens.shape[1], k=1), (2, 12, 12))
        by_word = np.cos(tokens[:, :, None] * np.sqrt(tokens[:, None, :]))
        return None, np.stack([by_place, by_word], axis=1)[:, None]

    monkeypatch.setattr(language.transformer, "read", read)
    scores = language.shuffle_test(bert, language.TO_SHUFFLE, seed=0)[:, 0]
    np.testing.assert_allclose(scores.diagonal(), 1)
    np.testing.assert_allclose([scores[0, 1], scores[1, 0]], 0, atol=0.2)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The key/keys is/are on the table.", (8.77, 9.03)),
        ("The boy/girl said that he/she was tired.", (3.34, 3.20)),
        ("Paris/Rome is the capital of France/Italy.", (11.89, 9.65)),
        ("I drank/ate a glass of water/bread.", (4.81, 2.48)),
        ("The box of key/keys is/are on the table.", (-0.14, -0.36)),
    ],
)
def test_distilberts_two_sites_nearly_agree_and_not_exactly(bert, sentence, expected):
    assert language.odds_ratios(bert, sentence) == pytest.approx(expected, abs=0.006)


def test_distilbert_is_not_pairwise(bert):
    odds = language.last_log_odds(bert, "The key/keys near the box/boxes is/are on the table.")
    np.testing.assert_allclose(odds, [[4.95, -0.66], [-4.36, -5.93]], atol=0.006)


@pytest.mark.parametrize("seed", [1, 2])
def test_with_other_shuffles_too_a_handful_of_heads_keep_to_places(bert, seed):
    by_place, by_word = language.shuffle_test(bert, language.TO_SHUFFLE, seed=seed)
    assert 2 <= np.sum((by_place > 0.9) & (by_word < 0.3)) <= 6
    assert 4 <= np.sum((by_word > 0.9) & (by_place < 0.3)) <= 12
    assert by_place[1, 9] > 0.99


def test_the_heads_that_the_lesson_names_do_what_it_says(bert):
    A = bert.attention(language.TO_SHUFFLE[0])
    assert A[1, 9, 1:-1, 1:-1].diagonal(1).min() > 0.99  # the next token
    assert A[3, 4, 1:-1, 1:-1].diagonal(-1).mean() > 0.6  # the one before
    words = language.TO_SHUFFLE[0].split()
    assert {words[k] for k in np.argsort(-A[0, 7, 1:-1, 0])[:3]} == {"a", "the", "our"}
    assert np.sum(A[5, :, 1:-1][..., [0, -1]].sum(axis=-1).mean(axis=-1) > 0.5) == 11
    copies = bert.attention("my sister saw your sister and my dog")[1, 6]
    assert copies[[1, 2, 5, 7]].argmax(axis=1).tolist() == [7, 5, 2, 1]


def test_a_shuffle_never_leaves_the_sentence_as_it_was(bert):
    for seed in range(6):
        order, _ = language.shuffled_attention(bert, "a b c", seed=seed)
        assert order.tolist() != sorted(order) and order[[0, -1]].tolist() == [0, 4]
