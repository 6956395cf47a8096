"""The swap of lesson 13: first on a planted layer, and then on DistilBERT."""

import numpy as np
import pytest

from potts_course.exercises import finding_a_circuit as tutor
from potts_course.widgets import finding_a_circuit as figures
from utils import language, potts
from utils.language import patching, transformer

KEYS = "The key/keys to the cabinet is/are on the table."
NUMBER = [(4, 2), (4, 1), (3, 0), (5, 1), (2, 10)]
LOOKERS = [(4, 1), (3, 4), (4, 7), (2, 10), (3, 3)]
PRONOUNS = [(5, 3), (5, 11), (4, 1), (4, 5), (4, 10)]


def test_in_a_factored_layer_the_swap_finds_each_heads_share_in_any_gauge():
    rng = np.random.default_rng(0)
    A, U = rng.random(4), rng.normal(size=(4, 2, 2))
    A[0], U[0] = 5, rng.normal(size=(2, 1)) + rng.normal(size=2)  # the largest weight, pure gauge
    couplings = A * potts.zero_sum(U)[:, 0, 0]
    regauged = U + rng.normal(size=(4, 2, 1)) + rng.normal(size=(4, 1, 2))
    for tables in (U, regauged):
        kept, own = np.moveaxis(A[:, None, None] * tables, -1, 0)
        found = [tutor.share.truth(kept, own, [k]) for k in range(4)]
        np.testing.assert_allclose(found, couplings / couplings.sum(), atol=1e-12)
        assert found[0] == pytest.approx(0, abs=1e-12)


def test_in_a_relay_single_shares_add_up_to_more_than_one():
    def log_odds(s, P=None, Q=None):
        P = 2 * s if P is None else P
        return P + (s + 3 * P if Q is None else Q)

    moved = np.array([log_odds(-1, P=2), log_odds(-1, Q=7), log_odds(-1, P=2, Q=7)]) - log_odds(-1)
    found = moved / (log_odds(1) - log_odds(-1))
    assert found == pytest.approx([float(tutor.relay.truth), 7 / 9, 1])


def test_the_planted_layers_sliders_change_the_gauge_and_its_box_the_model():
    U = [[[5, 8], [2, 5]], [[2, 0], [0, 2]], [[4, 0], [-2, 4]], [[0, 3], [2, 0]]]
    explorer = figures.measures_explorer([0, 3.2], [0.9, 0.5, 0.4, 0.2], U)
    explorer.controls["factor"].value, explorer.controls["shift"].value = 3, -3
    assert "2.5 after “key” and −2.5" in explorer.picture.caption
    assert explorer.picture.caption.count("head 2") == 3
    explorer.controls["coupled"].value = True
    assert "7.0 after “key” and −2.5" in explorer.picture.caption
    assert explorer.picture.caption.endswith("swapping to head 0.")


def plainly(bert, monkeypatch, heads):
    """The share by three whole runs of the model, with the swap hooked into its attention."""
    attend, kept = transformer.attend, {}

    def hooked(w, layer, x):
        messages, A = attend(w, layer, x)
        first = kept.setdefault(layer, messages[0, 6].copy())
        chosen = [head for where, head in heads if where == layer]
        messages[0, 6, chosen] = first[chosen]
        return messages, A

    def log_odds(noun):
        log_p = bert.log_probabilities(f"The {noun} to the cabinet _ on the table.")[0]
        return log_p[bert.token("is")] - log_p[bert.token("are")]

    keys = log_odds("keys")
    with monkeypatch.context() as patched:
        patched.setattr(transformer, "attend", hooked)
        key, swapped = log_odds("key"), log_odds("keys")
    return (swapped - keys) / (key - keys)


def test_runs_that_share_their_lower_layers_agree_with_whole_runs(bert, monkeypatch):
    groups = [[(5, 1)], [(0, 3), (4, 2)], NUMBER, [(3, 0), (3, 4)]]
    expected = [plainly(bert, monkeypatch, heads) for heads in groups]
    assert language.patch_groups(bert, KEYS, groups) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("sentence", [KEYS, "Yesterday/today she was/is here.", "a/an pear/apple"])
def test_all_heads_together_carry_everything_and_none_nothing(bert, sentence):
    found = language.patch_groups(bert, sentence, [np.ndindex(6, 12), []])
    assert found == pytest.approx([1, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("sentence", "expected", "correlation"),
    [
        (KEYS, {(4, 2): (0.389, 0.11), (4, 1): (0.237, 0.43), (3, 0): (0.070, 0.17)}, 0.39),
        (
            "The boy/girl said that he/she was tired.",
            {(5, 3): (0.832, 0.10), (5, 11): (0.064, 0.02)},
            0.09,
        ),
    ],
)
def test_a_few_heads_carry_most_and_their_weights_are_a_poor_guide(
    bert, sentence, expected, correlation
):
    shares, weights = language.patch_each(bert, sentence), language.weight_each(bert, sentence)
    strongest = [divmod(k, 12) for k in np.argsort(-shares, axis=None)[: len(expected)]]
    assert strongest == list(expected)
    for head, (share, weight) in expected.items():
        assert shares[head] == pytest.approx(share, abs=0.001)
        assert weights[head] == pytest.approx(weight, abs=0.006)
    found = np.corrcoef(shares.ravel(), weights.ravel())[0, 1]
    assert found == pytest.approx(correlation, abs=0.006)


def test_on_new_sentences_each_job_keeps_to_its_own_heads(bert):
    number, pronouns = (
        np.array([language.patch_groups(bert, text, [NUMBER, PRONOUNS, LOOKERS]) for text in group])
        for group in language.HELD_OUT.values()
    )
    assert (number[:, 0] > 0.6).all() and (number[:, 1:] < 0.6).all()
    usual = (pronouns[:, 1] > 0.9) & (pronouns[:, 0] < 0.1)
    assert [language.HELD_OUT["pronoun"][k] for k in np.flatnonzero(~usual)] == [
        "The father/mother hurt himself/herself badly."
    ]


@pytest.mark.parametrize(
    ("sentence", "flipped"),
    [
        ("The child/children in the garden is/are hungry.", [True, False, False]),
        ("The king/queen knew that he/she had lost.", [False, True, False]),
    ],
)
def test_only_the_right_team_makes_the_model_choose_the_wrong_word(bert, sentence, flipped):
    odds = patching.swapped_log_odds(bert, sentence, [NUMBER, PRONOUNS, LOOKERS])
    assert (odds > 0).tolist() == [True, False, *flipped]


@pytest.mark.parametrize("heads", [[[4, 2], [4, 1]], np.array([[4, 1], [4, 2], [4, 2]])])
def test_heads_may_come_in_any_container_and_order(bert, heads):
    assert language.patch(bert, KEYS, heads) == pytest.approx(0.69, abs=0.005)


@pytest.mark.parametrize("heads", [(4, 2), 4, [(6, 0)], [(0, -1)], [(4.5, 2)], [(1, 2, 3)], "42"])
def test_what_names_no_head_is_refused(bert, heads):
    with pytest.raises(ValueError, match=r"names no head. Give a list of \(layer, head\)"):
        language.patch(bert, KEYS, heads)


def test_a_share_of_no_coupling_is_refused():
    with pytest.raises(ValueError, match="nothing for a head to carry"):
        patching.shares(np.array([1.0, 1.001, 3.0]))
