"""The predictions and exercises of lesson 11. Spoilers below."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import softmax

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.long_cell import yours_or_ours
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils import potts
from utils.potts import PottsModel
from utils.validation import Array, IntArray

love_or_live = Prediction(
    "In English, l_ve is “love” or “live” more than 99 times in 100, and hardly ever “lave”. Our "
    "fit has seen the whole list, with its exact counts. What probability does it give to “a”?",
    {
        "Under 1%": "That is what lesson 02 promises, if some Potts model has the true "
        "conditionals. Nobody planted English, so nothing says that one does.",
        "Between 1% and 10%": "A little blurring by the penalty would give that. But the trouble "
        "is larger: the model has no place to store a fact about three letters at once.",
        "Over 10%": "It is even the favourite. The model judges “a” by one other letter at a "
        "time, and each of them likes it: think of “last”, “have” and “name”.",
    },
    answer="Over 10%",
)

most_avoided = Prediction(
    "Look at the zero-sum table for the first two letters of a word. Which kind of pair has the "
    "most negative couplings?",
    {
        "Two common letters, like ao": "Their fields say that the pair should be common, and it "
        "is not. Only a coupling can put that right.",
        "A common and a rare letter, like az": "Such a pair is rare, but the field of the rare "
        "letter already says so. A coupling holds only what the fields get wrong.",
        "Two rare letters, like qz": "No word starts like that, but two low fields already make "
        "it all but impossible. That leaves the coupling nothing to do.",
    },
    answer="Two common letters, like ao",
)

share_of_pairs = Prediction(
    "There is a gap between the cost of independent letters and the cost of English itself. How "
    "much of that gap does the best Potts model close?",
    {
        "About a fifth": "Its guess for l_ve was poor, but that was among its worst. It has "
        "also ruled out nearly all strings, such as those that start with tk or end in hj.",
        "About half": "Pairs do better than that. Most strings that are no word already break a "
        "rule about two letters.",
        "About four fifths": "Spelling looks like a heap of exceptions, and yet most of it can "
        "be said two letters at a time.",
        "All of it": "Then it would be English, and would have had l_ve right.",
    },
    answer="About four fifths",
)

discoveries = Prediction(
    "We fit the 800 commonest words, and ask for the 100 likeliest strings that the fit has never "
    "seen. Fewer than 1 in 100 random strings are words. How many of the model's 100 are?",
    {
        "Fewer than 5": "That would be so if the fit had only memorised its 800 words. But it "
        "has learned rules about pairs, and the rarer words obey them too.",
        "About half": "Rare words are spelled by the same rules as common ones. The other half "
        "obey those rules too, and English just happens not to use them.",
        "Nearly all": "The rules can say that a string could be a word. Whether anybody has "
        "given it a meaning is an accident, which no spelling rule can foresee.",
    },
    answer="About half",
)

one_head = Prediction(
    "One symmetric head has 357 numbers for its couplings, and the full model has 4,056. The full "
    "model lowers the held-out loss below that of letters alone. How much of that gain does the "
    "head get?",
    {
        "Most of it": "One rule does much of the work, and it is the same rule for every two "
        "neighbouring sites. Can you guess what it is?",
        "About a tenth of it": "That would be so if every number were equally useful. The head "
        "spends its few on the strongest pattern that the tables share.",
        "None of it": "That would be so if no two pairs of sites had a rule in common. And a "
        "family need not contain the truth to come a good way towards it.",
    },
    answer="Most of it",
)

two_fits = Prediction(
    "We take one fit's table for the first two letters of a word. We compare it with the other "
    "fit's table for the first two letters, and with that for the last two. Which is it like?",
    {
        "Both, about equally": "That is what a separable truth would give, and the contest "
        "seemed to promise it. But think of a pair of letters that often ends a word. Can it "
        "begin one?",
        "That for the first two, far more": "The start of a word and its end have rules of their "
        "own, and both fits find them. The contest gave no sign of that.",
        "Neither": "That would mean that the tables are all noise. But they lowered the loss on "
        "new words, so they hold rules, which a second fit will find again.",
    },
    answer="That for the first two, far more",
)


def _word_list(rng: np.random.Generator) -> tuple[IntArray, IntArray, IntArray, int]:
    """A small language in the letters a, b and c, in which at least one word fits the blank."""
    strings = np.indices((3,) * 4).reshape(4, -1).T
    words = rng.permutation(strings)[:50]
    return words, rng.integers(1, 20, size=50), words[0].copy(), int(rng.integers(4))


def _shares(words: IntArray, counts: IntArray, word: IntArray, i: int, *, given: Any) -> Array:
    """The share of each letter at site i, among the words that agree at the sites `given(i)`."""
    fits = (words == word)[:, given(i)].all(axis=1)
    return np.bincount(words[fits, i], counts[fits], minlength=26) / counts[fits].sum()


_counted = partial(_shares, given=lambda i: np.arange(4) != i)

by_counting = Exercise(
    truth=_counted,
    inputs=_word_list,
    examples=(
        (
            np.array([[1, 0, 1, 0], [1, 0, 2, 0], [2, 0, 1, 0]]),
            np.array([1, 3, 6]),
            np.array([1, 0, 1, 0]),
            2,
        ),
    ),
    praise="That is the exact answer, against which any model of these words can be checked.",
    mistakes=(
        Mistake(
            lambda words, counts, *rest: _counted(words, np.ones_like(counts), *rest),
            "This counts each word once. A word that is used ten times as often should weigh ten "
            "times as much.",
            name="ignored the counts",
        ),
        Mistake(
            partial(_shares, given=lambda i: np.arange(4) >= 0),
            "This asks site `i` to match too, so only `word` itself fits. That site is the blank: "
            "compare the other three.",
            name="matched the blank too",
        ),
        Mistake(
            partial(_shares, given=lambda i: np.arange(4) < i),
            "This looks only at the letters before the blank. Those after it are given too.",
            name="looked only to the left",
        ),
        Mistake(
            partial(_shares, given=lambda i: np.arange(4) < 0),
            "These are the frequencies at site `i` over all words. Keep only the words that agree "
            "with `word` at the other three sites.",
            name="gave the marginal",
        ),
        Mistake(
            lambda *case: _counted(*case) * _fitting_count(*case),
            "These are the counts. Divide by their sum.",
            name="did not normalise",
        ),
        Mistake(
            lambda *case: _counted(*case) * _fitting_count(*case) / case[1].sum(),
            "This divides by the count of all words, which gives the joint. Divide by the count "
            "of the words that fit.",
            name="gave the joint",
        ),
    ),
)


def _fitting_count(words: IntArray, counts: IntArray, word: IntArray, i: int) -> int:
    return int(counts[np.delete(words == word, i, axis=1).all(axis=1)].sum())


bat_bin_pan_pit = Exercise(
    truth=1 / 8,
    praise="Every pair looks independent, so the model spreads evenly over eight strings. Here "
    "pairs explain nothing: the rule of this language needs all three letters.",
    mistakes=(
        Mistake(
            0,
            "That is its frequency in the language. The model knows only pairs, and bi_, b_t and "
            "_it all occur.",
            name="gave the true frequency",
        ),
        Mistake(
            1 / 4,
            "That is the frequency of one pair, or of one real word. Among how many strings must "
            "the model share its probability?",
            name="counted only the real words",
        ),
        Mistake(
            1 / 2,
            "That is the conditional of one letter, or the total of all four unseen strings. We "
            "want the probability of one whole string.",
            name="gave a conditional",
        ),
        Mistake(
            1 / 64,
            "This multiplies the frequencies of the three pairs. Such products do not add up to "
            "1, so divide by their sum over all the strings.",
            name="left out Z",
        ),
    ),
)


def _pick(p: Array, u: Array) -> IntArray:
    return (p.cumsum(axis=-1) < u[..., None]).sum(axis=-1)


def _sweep(
    model: PottsModel,
    words: IntArray,
    u: Array,
    *,
    order: Callable[[range], Iterable[int]] = iter,
    choose: Callable[[Array, Array], IntArray] = _pick,
) -> IntArray:
    words = words.copy()
    for i in order(range(words.shape[1])):
        words[:, i] = choose(model.conditionals(words)[:, i], u[:, i])
    return words


def _chains(rng: np.random.Generator, count: int = 6) -> tuple[PottsModel, IntArray, Array]:
    model = potts.random_model(4, 26, seed=rng)
    return model, rng.integers(26, size=(count, 4)), rng.random((count, 4))


sweep = Exercise(
    truth=_sweep,
    alternatives=(partial(_sweep, order=reversed),),
    inputs=_chains,
    praise="That is a Gibbs sampler. Run the next two cells again to try it on 2,000 chains.",
    mistakes=(
        Mistake(
            lambda model, words, u: _pick(model.conditionals(words), u),
            "This redraws every site from the old word. Site 1 must see the new letter at site 0, "
            "so compute the conditionals afresh inside the loop.",
            name="redrew all sites at once",
        ),
        Mistake(
            partial(_sweep, choose=lambda p, u: p.argmax(axis=-1)),
            "This takes the likeliest letter. It climbs to a peak and stays there, where a "
            "sampler must sometimes take an unlikely letter. Use `pick`.",
            name="took the likeliest letter",
        ),
        Mistake(
            partial(_sweep, order=lambda sites: sites[:1]),
            "Only site 0 is redrawn. Is the `return` inside the loop?",
            name="stopped after one site",
        ),
        Mistake(
            partial(_sweep, order=lambda sites: sites[:-1]),
            "The last site is never redrawn. A sweep visits them all.",
            name="missed the last site",
        ),
        Mistake(
            lambda model, words, u: _sweep(model, words, u[:, :1].repeat(4, axis=1)),
            "This uses one random number for all four sites, which ties their draws together. "
            "Site `i` takes `u[:, i]`.",
            name="reused a random number",
        ),
        Mistake(
            lambda model, words, u: _pick(softmax(model.fields, axis=-1), u),
            "This draws from the fields alone. Use `model.conditionals`, which adds the couplings.",
            name="left out the couplings",
        ),
        Mistake(
            lambda model, words, u: words,
            "The words come back unchanged. Store each new letter in `words[:, i]`.",
            name="changed nothing",
        ),
    ),
)


def working_sweep(
    yours: Any, *, wait: bool = False
) -> Callable[[PottsModel, IntArray, Array], IntArray]:
    """Return the student's sweep if it is right and quick, and else the course's. Say which.

    wait: use a right sweep however long the lesson's 40 sweeps of 2,000 chains will take.
    """
    trial = partial(_chains, np.random.default_rng(0))
    return yours_or_ours(sweep, yours, trial=trial, total=40 * 2_000, wait=wait)


summary = Summary(__name__)
