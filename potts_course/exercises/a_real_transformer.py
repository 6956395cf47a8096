"""The predictions and exercises of lesson 12. Spoilers below."""

from collections.abc import Iterable

import numpy as np

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils.validation import Array, IntArray

box_of_keys = Prediction(
    "In “The key/keys is/are on the table”, the log odds ratio of noun and verb is about 9. Now "
    "take “The box of key/keys is/are on the table”. The same two words are still neighbours. "
    "What is it now?",
    {
        "Close to 0": "The verb belongs to “box”, and the model knows it. So the coupling of two "
        "neighbours depends on the rest of the sentence.",
        "About 4": "A model that weighed “box” against “keys” would still let “keys” have its "
        "say. This one all but ignores the noun that stands next to the verb.",
        "Still about 9": "A Potts model with one table for neighbouring words would say so, "
        "since other words only add to the fields. But “the box of keys is” is good English.",
    },
    answer="Close to 0",
)

two_sides = Prediction(
    "We measure the log odds ratio in 36 sentences, once from each of the two sites. How will the "
    "two measurements compare?",
    {
        "Equal, up to rounding": "They would be if the network stored one table for both sites, "
        "as a Potts model does. But it answers each question in a separate run, and nothing in "
        "its design ties the two answers together.",
        "Similar, but not equal": "Both imitate the same text, which has a joint. But each has "
        "errors of its own, and no term of the loss asks them to agree.",
        "Hardly related": "Nothing forces them to agree. But each was trained to imitate the "
        "same text, and the true conditionals of that text do agree.",
    },
    answer="Similar, but not equal",
)

and_or_near = Prediction(
    "In “The cat near the dog _ asleep”, changing cat to cats lowers the log odds of “is” against "
    "“are” by about 12. Suppose that a Potts model gave that result. What would the same change "
    "do in that model for “The cat and the dog _ asleep”?",
    {
        "Nothing at all": "That is what English does, since “and” makes the subject plural "
        "either way. But can one word switch off the table between two others?",
        "Lower it by less than 12": "“And” has a table with the verb, and can favour “are” as "
        "much as you like. But it adds the same amount for cat as for cats.",
        "It depends on the table of “cat” and “and”": "Both of those words are given, so their "
        "table is a common factor. It cancels from the verb's conditional, as in lesson 01.",
        "Lower it by 12 again": "Each word adds its own term to the verb's score, whatever the "
        "others are. Now see whether DistilBERT does that.",
    },
    answer="Lower it by 12 again",
)

positional_heads = Prediction(
    "A factored head would keep exactly the same weights when the words are shuffled. How many of "
    "DistilBERT's 72 heads come close to that?",
    {
        "None": "Every head could use content. But some jobs need only position, such as "
        "fetching the word next door, and training is free to ignore the rest.",
        "A handful": "They look at a fixed neighbour, whatever word stands there, much as the "
        "head of lesson 11 learned to do.",
        "About half": "Position matters to many heads, but most of those mix it with content, "
        "and so their weights change.",
        "Nearly all": "Then the weights could not follow grammar, since a subject may stand any "
        "distance from its verb.",
    },
    answer="A handful",
)

most_attended = Prediction(
    "In “The keys to the cabinet _ on the table”, the verb must agree with “keys”. We average the "
    "blank's attention weights over all 72 heads. Does “keys” get the most?",
    {
        "Yes, by a wide margin": "It has by far the strongest coupling. But a weight says how "
        "much of a value is taken in, and not what that value does to the scores.",
        "Yes, narrowly": "It is not even first among the nouns. Most heads are busy with "
        "something other than agreement.",
        "No, it does not": "Even “cabinet” gets more. The few heads that carry the message hardly "
        "show in a mean over 72. Lesson 13 finds them.",
    },
    answer="No, it does not",
)

dog_or_dogs = Exercise(
    truth=200,
    praise="You never needed the other 30,520 tokens: whatever they take, it cancels in the odds.",
    mistakes=(
        Mistake(
            40,
            "That compares the two probabilities of “has” alone. They include each sentence's own "
            "normaliser. Take the odds of “has” to “have” in each sentence first.",
            name="compared one word's probabilities",
        ),
        Mistake(
            20,
            "Those are the odds after “dog”. Divide by the odds after “dogs”.",
            name="gave the odds, not their ratio",
        ),
        Mistake(
            2,
            "This multiplies the two odds, 20 and 1/10. The ratio divides one by the other.",
            name="multiplied the odds",
        ),
        Mistake(
            1 / 200,
            "That is upside down. Put the odds after “dog” on top.",
            name="turned the ratio upside down",
        ),
        Mistake(
            np.log(200),
            "That is its logarithm, the Δ of equation (2). Here we ask for the ratio itself.",
            name="took the logarithm",
        ),
        Mistake(
            66,
            "This takes the odds of “has” against every other token. Compare it with “have” alone.",
            name="took odds against all tokens",
        ),
        Mistake(
            0.47,
            "This adds and subtracts probabilities. Equation (2) does that to their logarithms, "
            "so the probabilities are multiplied and divided.",
            name="subtracted probabilities",
        ),
    ),
)


def _centred(table: Array, axes: Iterable[int]) -> Array:
    for axis in axes:
        table = table - table.mean(axis=axis, keepdims=True)
    return table


beyond_pairs = Exercise(
    truth=lambda L: _centred(L, range(3)),
    inputs=lambda rng: (rng.normal(size=rng.permutation([2, 3, 4])),),
    examples=((np.array([[[8.0, 0], [0, 0]], [[0, 0], [0, 0]]]),),),
    praise="Fields, pair tables and the normaliser all vanish. What is left needs three sites.",
    mistakes=(
        *(
            Mistake(
                lambda L, kept=kept: _centred(L, {0, 1, 2} - {kept}),
                f"The means along axis {kept} are still there, so a table between the other two "
                "sites would survive. Remove the mean along all three axes.",
                name="centred only two axes",
            )
            for kept in range(3)
        ),
        Mistake(
            lambda L: L - sum(L.mean(axis=k, keepdims=True) for k in range(3)),
            "This takes all three means from the original table, so their shared parts go several "
            "times. Take each mean from what the step before has left.",
            name="took all means from the original",
        ),
        Mistake(
            lambda L: L - sum(L.mean(axis=k, keepdims=True) for k in range(3)) + 2 * L.mean(),
            "Adding back the overall mean was enough for two sites. With three, each field has "
            "been removed twice. Take each mean from what the step before has left.",
            name="removed the fields twice",
        ),
        Mistake(
            lambda L: L - L.mean(),
            "This removes only a constant. Fields and pair tables are still there.",
            name="removed only the overall mean",
        ),
    ),
)


def _weights_and_order(rng: np.random.Generator) -> tuple[Array, IntArray]:
    sites = int(rng.integers(4, 7))
    return rng.dirichlet(np.ones(sites), size=sites), rng.permutation(sites)


moved_weights = Exercise(
    truth=lambda A, order: A[np.ix_(order, order)],
    inputs=_weights_and_order,
    examples=((np.array([[0, 0.9, 0.1], [0.3, 0, 0.7], [0.6, 0.4, 0]]), np.array([1, 2, 0])),),
    praise="A head that sees only content must give exactly this table after the shuffle.",
    mistakes=(
        Mistake(
            lambda A, order: A[order],
            "This moves the rows: the words that look. The words that are looked at move too.",
            name="moved only the rows",
        ),
        Mistake(
            lambda A, order: A[:, order],
            "This moves the columns: the words that are looked at. The words that look move too.",
            name="moved only the columns",
        ),
        Mistake(
            lambda A, order: A[order, order],
            "`A[order, order]` pairs the two lists up, and picks only diagonal entries. Index the "
            "rows first, and then the columns.",
            name="picked the diagonal",
        ),
        Mistake(
            lambda A, order: A[np.ix_(np.argsort(order), np.argsort(order))],
            "This is the reverse shuffle. New site `k` holds the word from old site `order[k]`.",
            name="undid the shuffle",
        ),
        Mistake(
            lambda A, order: A,
            "That is what a head that sees only position gives. Move the weights with the words.",
            name="kept the places",
        ),
    ),
)

summary = Summary(__name__, omit=["most_attended"])
