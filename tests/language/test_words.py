"""The words of lesson 11. Expected values were computed apart from the package."""

import re
from itertools import combinations, count

import numpy as np
import pytest
from scipy.linalg import null_space
from scipy.special import entr

from potts_course.exercises import four_letter_words as tutor
from potts_course.teaching import long_cell
from potts_course.widgets import four_letter_words as figures
from utils import language, potts

WORDS, COUNTS = language.four_letter_words()
ENGLISH = language.joint_table(WORDS, COUNTS)
MILD = {"l2_couplings": 1e-4, "l2_fields": 1e-4}


def marginal(p, *sites):
    return p.sum(axis=tuple(k for k in range(p.ndim) if k not in sites))


def bits(p):
    return entr(p).sum() / np.log(2)


@pytest.fixture(scope="module")
def best():
    return language.match_pairs(ENGLISH)


def test_the_list_has_4097_distinct_words_with_the_commonest_first():
    assert WORDS.shape == (4097, 4) == np.unique(WORDS, axis=0).shape
    assert (np.diff(COUNTS) <= 0).all() and COUNTS[-1] > 0
    assert bits(ENGLISH) == pytest.approx(8.457, abs=1e-3)


def test_a_caller_cannot_spoil_the_list_for_the_next():
    language.four_letter_words()[0][:] = 0
    assert language.spell(language.four_letter_words()[0][:1]) == ["that"]


def test_pairs_explain_four_fifths_of_the_multi_information(best):
    letters = sum(bits(marginal(ENGLISH, i)) for i in range(4))
    assert (letters, bits(best)) == pytest.approx((15.169, 9.77), abs=5e-3)
    assert (letters - bits(best)) / (letters - bits(ENGLISH)) == pytest.approx(0.80, abs=5e-3)
    for pair in combinations(range(4), 2):
        np.testing.assert_allclose(marginal(best, *pair), marginal(ENGLISH, *pair), atol=1e-4)


def test_the_model_of_greatest_likelihood_has_the_pair_frequencies_of_the_data():
    source = np.random.default_rng(0).dirichlet(np.ones(81))
    strings = np.indices((3,) * 4).reshape(4, -1).T
    fit = potts.fit_likelihood(strings, 3, weights=source)
    p, source = (x.reshape((3,) * 4) for x in (potts.exact_distribution(fit.model)[1], source))
    assert np.abs(p - source).max() > 0.01  # the source is outside the family
    for pair in combinations(range(4), 2):
        np.testing.assert_allclose(marginal(p, *pair), marginal(source, *pair), atol=1e-6)
    np.testing.assert_allclose(language.match_pairs(source), p, atol=1e-6)


def test_no_distribution_with_the_same_pair_frequencies_has_more_entropy():
    rng = np.random.default_rng(0)
    source = rng.dirichlet(np.ones(27)).reshape(3, 3, 3)
    p = language.match_pairs(source).ravel()
    pair_frequencies = [
        np.eye(27).reshape(3, 3, 3, 27).sum(axis=k).reshape(9, 27) for k in range(3)
    ]
    unseen_by_pairs = null_space(np.vstack(pair_frequencies)).T
    assert len(unseen_by_pairs) == 8
    # Entropy is concave, so it is greatest where it falls along every one of these directions.
    for step in 0.1 * p.min() * unseen_by_pairs:
        assert bits(p + step) < bits(p) > bits(p - step)
    assert bits(source) < bits(p)


def test_outside_the_family_each_method_wins_on_its_own_loss():
    vowels = np.isin(WORDS, [language.ALPHABET.index(a) for a in "aeiou"]).astype(int)
    methods = (potts.fit_likelihood, potts.fit_pseudolikelihood)
    models = [method(vowels, 2, weights=COUNTS).model for method in methods]
    joint = [potts.log_partition(m) - np.average(m.log_weight(vowels), 0, COUNTS) for m in models]
    masked = [m.conditional_loss(vowels, COUNTS) for m in models]
    assert joint[0] < joint[1] - 1e-5 and masked[1] < masked[0] - 1e-5


def test_the_language_of_four_words_gets_eight():
    words = [language.encode(word + "s") for word in ("bat", "bin", "pan", "pit")]
    p = language.match_pairs(language.joint_table(words, np.ones(4)).sum(axis=3))
    assert p[tuple(language.encode("bits")[:3])] == pytest.approx(tutor.bat_bin_pan_pit.truth)


@pytest.mark.parametrize("joint", [[0.5, 0.5], [[1, 1], [1, 1]], [[1.5, 0], [-0.5, 0]]])
def test_match_pairs_refuses_what_is_no_joint(joint):
    with pytest.raises(ValueError, match="sum to 1, with an axis for each site"):
        language.match_pairs(joint)


def test_a_gibbs_redraw_leaves_the_distribution_unchanged():
    model = potts.random_model(3, 3, seed=0)
    strings, p = potts.exact_distribution(model)
    for i in range(3):
        same_elsewhere = np.delete(strings[:, None] == strings, i, axis=2).all(axis=2)
        step = same_elsewhere * model.conditionals(strings)[:, i, strings[:, i]]
        np.testing.assert_allclose(p @ step, p, atol=1e-14)


def test_the_sweep_of_the_exercise_samples_the_model_and_its_commonest_mistake_does_not():
    model = potts.chain(2, np.log(9) * np.eye(2))  # the sites agree 9 times in 10

    def agreement(sweep):
        rng = np.random.default_rng(0)
        s = rng.integers(2, size=(4000, 2))
        for _ in range(10):
            s = sweep(model, s, rng.random(s.shape))
        return np.mean(s[:, 0] == s[:, 1])

    assert agreement(tutor.sweep.truth) == pytest.approx(0.9, abs=0.02)
    assert agreement(tutor.sweep.mistakes[0].answer) == pytest.approx(0.5, abs=0.03)


def one_word_at_a_time(model, words, u):
    rows = words.tolist()
    for word, numbers in zip(rows, u, strict=True):
        for i, number in enumerate(numbers):
            word[i] = int(np.searchsorted(model.conditionals([word])[0, i].cumsum(), number))
    return rows


def test_the_lesson_runs_on_the_students_sweep_if_it_is_right_and_quick(capsys, monkeypatch):
    assert tutor.working_sweep(lambda *_: ...) is tutor.sweep.truth
    assert "until yours passes" in capsys.readouterr().out

    # On this clock every trial takes 3 s, and the first does 78 of the cell's 80,000 redrawn words.
    monkeypatch.setattr(long_cell, "perf_counter", count(step=3).__next__)
    assert tutor.working_sweep(one_word_at_a_time) is tutor.sweep.truth
    assert "would take about 51 minutes" in capsys.readouterr().out
    sweep = tutor.working_sweep(one_word_at_a_time, wait=True)
    assert "Using your" in capsys.readouterr().out
    model, u = potts.random_model(4, 26, seed=0), np.full((5, 4), 0.5)
    assert np.array_equal(sweep(model, WORDS[:5], u), tutor.sweep.truth(model, WORDS[:5], u))


def test_fitted_to_800_words_the_model_finds_46_others_and_a_simple_rule_50():
    def words_found(score):
        score = score.reshape(ENGLISH.shape).copy()
        score[tuple(WORDS[:800].T)] = 0
        return np.count_nonzero(ENGLISH.flat[np.argsort(-score, axis=None, kind="stable")[:100]])

    faint = {"l2_couplings": 1e-5, "l2_fields": 1e-5}
    for weights, expected in [(COUNTS[:800], 46), (None, 55)]:
        fit = potts.fit_pseudolikelihood(WORDS[:800], 26, weights=weights, **faint)
        assert words_found(potts.exact_distribution(fit.model)[1]) == expected
    neighbours = np.zeros(ENGLISH.shape)
    for word in WORDS[:800]:
        for i in range(4):
            neighbours[(*word[:i], slice(None), *word[i + 1 :])] += 1
    assert words_found(neighbours) == 50


def test_spelling_is_not_separable_and_yet_one_tied_head_matches_the_full_model():
    def fits(*halves):
        return [potts.fit_pseudolikelihood(half, 26, **MILD).model for half in halves]

    def contrast(models):
        """How much better a table agrees with its counterpart than with another pair's."""
        J, K = (potts.zero_sum(model.couplings) for model in models)
        r = np.corrcoef([table.ravel() for table in (J[0, 1], J[2, 3], K[0, 1], K[2, 3])])
        return (r[0, 2] + r[1, 3]) / (r[0, 3] + r[1, 2])

    train, held_out = np.split(np.random.default_rng(1).permutation(WORDS), [2000])  # a new split
    symmetric, tied = (
        potts.fit_factored(train, 26, form=form, **MILD).model for form in ("symmetric", "tied")
    )
    full = fits(train, held_out)
    assert contrast(full) > 1.6
    assert contrast(fits(*np.split(potts.sample(tied, 4000, seed=0), 2))) < 1.3
    alone = np.mean([entr(np.bincount(site) / len(site)).sum() for site in held_out.T])
    gains = [alone - model.conditional_loss(held_out) for model in (symmetric, tied, full[0])]
    assert 0.7 < gains[0] / gains[2] < 0.9
    assert gains[1] == pytest.approx(gains[2], abs=0.01)


@pytest.mark.parametrize("pattern", ["wo_d", "_ake", "l_ve", "wor_"])
def test_the_true_conditional_is_a_ratio_of_the_joint(pattern):
    row = ENGLISH[tuple(slice(None) if a == "_" else ord(a) - ord("a") for a in pattern)]
    np.testing.assert_allclose(language.true_conditional(pattern), row / row.sum())


@pytest.mark.parametrize(
    "typed", ["CA_É", " ca_e\t", "ca?e", "ca_e\u0301", "ｃａ＿ｅ", "\ufeffca_e\u200b", "ca_e\u00a0"]
)
def test_capitals_accents_and_pasted_spaces_change_nothing(typed):
    colours, site = language.read_blank(typed)
    assert (colours.tolist(), site) == ([2, 0, 0, 4], 2)


@pytest.fixture(scope="module")
def explorer():
    return figures.guess_explorer(potts.random_model(4, 26, seed=0))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "The line is empty"),
        ("   ", "The line is empty"),
        ("word", "has no blank"),
        ("w__d", "has 2 blanks"),
        ("wo_ds", "has the length 5"),
        ("c_t", "has the length 3"),
        ("w _d", "A space is not a letter"),
        ("w0_d", "“0” is not a letter"),
        ("<b>_", "“<” is not a letter"),
    ],
)
def test_a_bad_word_gets_a_message_that_names_the_fault(explorer, typed, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        language.read_blank(typed)
    before = explorer.picture
    explorer.controls["text"].value = typed
    assert message in explorer.problem and explorer.picture is before
    assert "<b>" not in explorer.status.value


def test_a_pattern_that_no_word_fits_still_gets_the_models_guess(explorer):
    explorer.controls["text"].value = "pl_f"
    assert explorer.picture.caption.startswith("No word in the list fits pl_f. The model still")


def test_a_rude_word_is_starred_but_counted():
    assert language.spell([language.encode("crap")]) == ["c***"]
    assert ENGLISH[tuple(language.encode("crap"))] > 0
