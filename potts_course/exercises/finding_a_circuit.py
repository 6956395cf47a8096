"""The predictions and exercises of lesson 13. Spoilers below."""

from collections.abc import Callable

import numpy as np

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.long_cell import yours_or_ours
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils.validation import Array

planted_heads = Prediction(
    "Changing “keys” to “key” moves the log odds of “is” against “are”. Which of the four heads "
    "does most to move them?",
    {
        "Head 0": "It has the largest weight, and the largest entries too. But look at its two "
        "columns: in each, “is” leads “are” by 3. It says the same whatever the noun is.",
        "Head 1": "Its table is the plainest picture of agreement, and it does help. But another "
        "head's odds move further between its columns, by more than its weight falls short.",
        "Head 2": "Its log odds go from −4 to 6 between the columns. That change of 10, times a "
        "weight of 0.4, beats all the rest.",
        "Head 3": "It does hear the noun. But it favours “is” after “keys”, so it pulls the wrong "
        "way, and the others must outvote it.",
    },
    answer="Head 2",
)

how_many = Prediction(
    "All 72 heads together carry the whole coupling of “keys” and “are”. Take the heads in order "
    "of their shares. How many must we swap to get two thirds of it?",
    {
        "One": "Nothing in training asks for one head to each job. Here the best head falls well "
        "short, though for some other jobs one head does nearly do it.",
        "Two": "Swapped together they carry a little more than the sum of their shares. Both are "
        "in one layer, and nobody designed that: it is what training left.",
        "About ten": "That would be a fair guess for a job that is shared out loosely. This one "
        "is held much more tightly.",
        "About fifty": "That is what equal shares would give. But most heads send the blank "
        "nearly the same message for “key” as for “keys”, or one that the verb ignores.",
    },
    answer="Two",
)

hardest_lookers = Prediction(
    "The five heads with the largest shares carry about 90% together. Suppose that we had read the "
    "attention weights instead, and taken the five heads whose blank looks hardest at “keys”. How "
    "much would those carry?",
    {
        "Less than half": "A head that looks at the noun has a chance to pass its number on. "
        "Whether it does is up to its values, and the weights do not show those.",
        "About 90% too": "That needs the heads that look hardest to be those that carry most. In "
        "the planted layer they were not, and here they are only in part.",
        "Nothing at all": "We planted our pure-gauge head to fool you, and training has no such "
        "aim. The weights are a weak clue, which is more than none.",
    },
    answer="Less than half",
)

new_sentences = Prediction(
    "We chose five heads on one sentence, where they carry about 90%. What will the same five "
    "carry in eight new sentences, with other nouns, other verbs and other distances between them?",
    {
        "No more than random heads do": "That would be so if the five only knew about keys and "
        "cabinets, or about the site four places back. It had to be tested.",
        "Much, but only where the verb is “is” or “are”": "That would be so if their messages "
        "named the verb. But they serve “has”, “was” and “speaks” just as well.",
        "Most of the coupling, in all eight": "Whatever they send works for nouns and verbs that "
        "played no part in choosing them.",
    },
    answer="Most of the coupling, in all eight",
)

two_heads = Exercise(
    truth=1 / 4,
    praise="Head P has three times the weight, and a quarter of the coupling.",
    mistakes=(
        Mistake(
            3 / 4,
            "That is P's part of the weights, and also the share of Q. Multiply each weight by its "
            "own table's log odds ratio, and put P's product on top.",
            name="went by the weights",
        ),
        Mistake(
            1 / 10,
            "That compares the two tables alone. Each counts in proportion to its head's weight.",
            name="left out the weights",
        ),
        Mistake(
            0.6,
            "That is P's part of Δ, in nats. Divide it by the Δ of both heads together.",
            name="did not divide by the total",
        ),
        Mistake(
            1 / 3,
            "That compares P with Q. A share compares P with both together.",
            name="divided by the other head",
        ),
        Mistake(
            12 / 17,
            "This uses only the first column, where “is” leads by 4 and by 5. What matters is how "
            "far that lead changes between the columns.",
            name="used one column",
        ),
    ),
)


def _log_odds(messages: Array) -> float:
    return float(np.sum(messages[:, 0] - messages[:, 1]))


def _moved(kept: Array, own: Array, heads: list[int]) -> float:
    return _log_odds(kept[heads] - own[heads])


def _share(kept: Array, own: Array, heads: list[int]) -> float:
    return _moved(kept, own, heads) / _log_odds(kept - own)


def _two_runs(rng: np.random.Generator) -> tuple[Array, Array, list[int]]:
    count = int(rng.integers(4, 7))
    kept, own = rng.normal(size=(2, count, 2))
    kept[:, 0] += 2  # so that the coupling is never close to 0
    return kept, own, rng.permutation(count)[: rng.integers(1, 4)].tolist()


share = Exercise(
    truth=_share,
    inputs=_two_runs,
    examples=((np.array([[4.0, 1], [5, 1], [2, 2]]), np.array([[3.0, 1], [0, 2], [1, 2]]), [1]),),
    praise="You never looked at a weight or a table. So the same steps will work on a model whose "
    "parameters nobody can read.",
    mistakes=(
        Mistake(
            _moved,
            "That is how far the swap moves the log odds. Divide it by how far they move when "
            "every head is swapped.",
            name="did not divide by the total",
        ),
        Mistake(
            lambda kept, own, heads: 1 - _share(kept, own, heads),
            "That is the share of all the other heads. Start from `own`, give only these heads "
            "their rows of `kept`, and measure the move from the log odds of `own`.",
            name="swapped the other heads",
        ),
        Mistake(
            lambda kept, own, heads: -_log_odds(own[heads]) / _log_odds(kept - own),
            "This switches the heads off. That also removes what they say whatever the noun is. "
            "Give them their rows of `kept` instead.",
            name="switched the heads off",
        ),
        Mistake(
            lambda kept, own, heads: _log_odds(kept[heads]) / _log_odds(kept - own),
            "This adds the kept messages to the heads' own. They should take their place.",
            name="added the kept messages",
        ),
        Mistake(
            lambda kept, own, heads: (kept - own)[heads, 0].sum() / (kept - own)[:, 0].sum(),
            "This follows the score of “is” alone. Adding a number to both scores changes no "
            "probability, so follow their difference.",
            name="followed one score",
        ),
        Mistake(
            lambda kept, own, heads: (
                (_log_odds(own) + _moved(kept, own, heads)) / _log_odds(kept - own)
            ),
            "The numerator is the log odds after the swap. Subtract those before it.",
            name="did not subtract the start",
        ),
        Mistake(
            lambda kept, own, heads: _share(kept, own, heads[:1]),
            "This swaps only the first of the heads. Swap all of them together.",
            name="swapped one head only",
        ),
    ),
)


def working_share(yours: Callable[..., float]) -> Callable[..., float]:
    """Return the student's `share` if it is right, and otherwise the course's."""
    case = _two_runs(np.random.default_rng(0))
    return yours_or_ours(share, yours, trial=lambda _: case, total=1)


relay = Exercise(
    truth=8 / 9,
    praise="Q alone has the share 7/9, so the two add up to more than 1. What goes through both "
    "heads is counted for each.",
    mistakes=(
        Mistake(
            2 / 9,
            "That counts only what P adds to the log odds itself. Q reads P's swapped message "
            "too, and passes it on three times as large.",
            name="forgot that the later head listens",
        ),
        Mistake(
            6 / 9,
            "That counts only what goes through Q. P's own message is in the log odds too.",
            name="forgot the direct route",
        ),
        Mistake(
            7 / 9,
            "That is Q's share, or else the log odds after P's swap, 7, over 9. Ask how far they "
            "have moved from −9, out of the whole way to 9.",
            name="did not measure from the start",
        ),
        Mistake(
            16,
            "That is how far the swap moves the log odds. Divide by how far the noun moves them.",
            name="did not divide by the total",
        ),
        Mistake(
            16 / 9,
            "The noun moves the log odds from −9 to 9, which is 18.",
            name="divided by half the total",
        ),
    ),
)

summary = Summary(__name__)
