"""Which heads carry a coupling? Swap their messages between two runs, and watch the blank.

A sentence has two choices, as in "The key/keys is/are here". The second is blanked. The model runs
with the first word, "key", and each head's message to the blank is kept. It runs again with "keys",
but some heads deliver the kept message in place of their own. Their share is how far that moves
the log odds of "is" against "are", over how far changing the word moves them. The method is called
activation patching. A head is named by its (layer, head), both counted from 0.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from utils.validation import Array, IntArray

from .masked import MASK, MAX_READ, MaskedModel
from .probes import two_words_each
from .transformer import HEADS, LAYERS, attend, embed, read, scores, update

Heads = Iterable[tuple[int, int]]
EVERY_HEAD = tuple(np.ndindex(LAYERS, HEADS))
LEAST_COUPLING = 0.01  # below this, rounding would show in a share's third decimal


def patch(model: MaskedModel, sentence: str, heads: Heads) -> float:
    """Return the share of the log odds ratio that some heads, like [(4, 2), (4, 1)], carry.

    No heads have a share of 0, and all 72 a share of 1. A share may be negative, or above 1.
    """
    return float(patch_groups(model, sentence, [heads])[0])


def patch_each(model: MaskedModel, sentence: str) -> Array:
    """Return the share of each head alone, (6 layers, 12 heads). These need not add up to 1."""
    return patch_groups(model, sentence, [[head] for head in EVERY_HEAD]).reshape(LAYERS, HEADS)


def patch_groups(model: MaskedModel, sentence: str, groups: Iterable[Heads]) -> Array:
    """Return the share of each group of heads. This is much quicker than one `patch` for each."""
    return shares(swapped_log_odds(model, sentence, groups))


def weight_each(model: MaskedModel, sentence: str) -> Array:
    """Return each head's attention weight from the blank to the first choice's second word."""
    tokens, (changed, blank), _ = _versions(model, sentence)
    return read(model.weights, tokens[1:])[1][0, :, :, blank, changed].astype(float)


def shares(log_odds: Array) -> Array:
    """Turn the result of `swapped_log_odds` into shares.

    >>> shares(np.array([3.0, -1.0, 2.0, -2.0]))
    array([ 0.75, -0.25])
    """
    first, second = log_odds[:2]
    if abs(first - second) < LEAST_COUPLING:
        raise ValueError(
            "The two choices are not coupled, so there is nothing for a head to carry. "
            "Choose words of which the first decides the second."
        )
    return (log_odds[2:] - second) / (first - second)


def swapped_log_odds(model: MaskedModel, sentence: str, groups: Iterable[Heads]) -> Array:
    """Return the blank's log odds with the first word, with the second, and then with each swap."""
    tokens, (_, blank), words = _versions(model, sentence)
    swaps = np.array([_marked(heads) for heads in ([], [], *groups)])  # (runs, 6, 12)
    if len(swaps) * tokens.shape[1] > MAX_READ:
        raise ValueError(
            f"The sentence has too many tokens, over all its {len(swaps)} runs: it has "
            f"{tokens.shape[1] - 2}, where {max(MAX_READ // len(swaps) - 2, 0)} fit. Shorten it."
        )
    w = model.weights
    # Until its first swap, a run is the second word's plain run. So x has one row for all such
    # runs, and row[r] says which row of x holds run r.
    x, row = embed(w, tokens), np.minimum(np.arange(len(swaps)), 1)
    apart = np.arange(len(swaps)) < 2  # the runs that have a row of their own
    for layer in range(LAYERS):
        messages, _ = attend(w, layer, x)
        heard = np.where(swaps[:, layer, :, None], messages[0, blank], messages[row, blank])
        at_blank = update(w, layer, x[row, blank], heard)
        if layer < LAYERS - 1:  # after the last layer, only the blank is read
            apart |= swaps[:, layer].any(axis=1)
            x = update(w, layer, x, messages)[row[apart]]
            x[:, blank] = at_blank[apart]
            row = np.where(apart, np.cumsum(apart) - 1, 1)
    z = scores(w, at_blank, words).astype(float)
    return z[:, 0] - z[:, 1]


def _versions(model: MaskedModel, sentence: str) -> tuple[IntArray, IntArray, list[int]]:
    """Return the tokens of both runs, (2, T), the two choices' sites, and the blank's words."""
    two_words_each(model, sentence, 2)
    template, (changed, blanked) = model.template(sentence)
    sites = np.flatnonzero(template == MASK)
    tokens = np.stack([template, template])
    tokens[:, sites[0]] = changed
    return tokens, sites, blanked


def _marked(heads: Heads) -> NDArray[np.bool_]:
    """Return a (6, 12) table that is True at these heads."""
    marks = np.zeros((LAYERS, HEADS), dtype=bool)
    for head in heads if np.iterable(heads) else [heads]:
        if np.shape(head) != (2,) or tuple(head) not in EVERY_HEAD:
            raise ValueError(
                f"{head!r} names no head. Give a list of (layer, head), like [(4, 2)], with layers "
                f"from 0 to {LAYERS - 1} and heads from 0 to {HEADS - 1}."
            )
        marks.flat[EVERY_HEAD.index(tuple(head))] = True
    return marks
