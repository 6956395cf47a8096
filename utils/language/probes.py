"""The course's tests, put to a model that can only be asked questions."""

from collections.abc import Sequence

import numpy as np

from utils.validation import Array, IntArray, Seed, generator

from . import transformer
from .masked import MaskedModel

_FORMS = {
    2: ("two", "The key/keys is/are here."),
    3: ("three", "The key/keys by the box/boxes is/are here."),
}


def odds_ratios(model: MaskedModel, sentence: str) -> Array:
    """Return the log odds ratio of two choices, as the first measures it and as the second does.

    The sentence has two choices of two words: "The key/keys is/are here". If the conditionals
    have a joint, the two numbers are equal.
    """
    two_words_each(model, sentence, 2)
    L = model.log_conditionals(sentence)
    return L[:, 0, 0] - L[:, 0, 1] - L[:, 1, 0] + L[:, 1, 1]


def last_log_odds(model: MaskedModel, sentence: str) -> Array:
    """Return the log odds at the last of three choices, for each filling of the others: (2, 2)."""
    two_words_each(model, sentence, 3)
    L = model.log_conditionals(sentence)
    return L[2, :, :, 0] - L[2, :, :, 1]


def two_words_each(model: MaskedModel, sentence: str, count: int) -> None:
    """Refuse a sentence unless it has `count` choices, of two words each."""
    choices = model.choices(sentence)
    if [len(words) for words in choices] != [2] * count:
        number, example = _FORMS[count]
        found = ", ".join("/".join(words) for words in choices)
        raise ValueError(
            f"This test takes {number} choices of two words each, but the sentence has {found}. "
            f"Write it like this: {example}"
        )


def shuffled_attention(model: MaskedModel, sentence: str, *, seed: Seed) -> tuple[IntArray, Array]:
    """Shuffle a sentence's tokens. Return the order, and the weights before and after it.

    Site k then holds the token that was at order[k]. [CLS] and [SEP] stay put. The weights have
    shape (2, 6 layers, 12 heads, T, T).
    """
    tokens, rng = model.tokens(sentence), generator(seed)
    if len(set(tokens[1:-1])) < 3:
        raise ValueError(f"“{sentence}” is too short to shuffle. Give three different words.")
    order = np.arange(len(tokens))
    while np.array_equal(tokens[order], tokens):
        order[1:-1] = 1 + rng.permutation(len(tokens) - 2)
    _, weights = transformer.read(model.weights, np.stack([tokens, tokens[order]]))
    return order, weights.astype(float)


def shuffle_test(model: MaskedModel, sentences: Sequence[str], *, seed: Seed) -> Array:
    """Shuffle each sentence. Return how well each head keeps to places, and to words: (2, 6, 12).

    These are the `shuffle_scores`, averaged over the sentences. [CLS] and [SEP] are left out.
    """
    if isinstance(sentences, str) or not len(sentences):
        raise ValueError("Give a list of one or more sentences.")
    rng, results = generator(seed), []
    for sentence in sentences:
        order, weights = shuffled_attention(model, sentence, seed=rng)
        before, after = weights[..., 1:-1, 1:-1]
        results.append(shuffle_scores(before, after, order[1:-1] - 1))
    return np.mean(results, axis=0)


def shuffle_scores(before: Array, after: Array, order: IntArray) -> Array:
    """Return how well a head kept to places, and to words, from its weights around one shuffle.

    Each number is a cosine between the weights after the shuffle and a forecast of them: the old
    table as it was, or the old table with its rows and columns moved along with the words.
    Site k holds the word that was at order[k].

    >>> itself = np.eye(3)  # each site looks at itself, and so keeps both its place and its word
    >>> shuffle_scores(itself, itself, np.array([2, 0, 1])).round(2)
    array([1., 1.])
    """
    moved = before[..., order, :][..., order]
    return np.array([_cosine(before, after), _cosine(moved, after)])


def _cosine(A: Array, B: Array) -> Array:
    """Compare tables less their row means. Otherwise any two nearly even tables would agree."""
    A, B = (table - table.mean(axis=-1, keepdims=True) for table in (A, B))
    sizes = np.linalg.norm(A, axis=(-2, -1)) * np.linalg.norm(B, axis=(-2, -1))
    return (A * B).sum(axis=(-2, -1)) / sizes
