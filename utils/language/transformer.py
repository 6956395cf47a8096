"""DistilBERT's forward pass, from tokens to the scores of a blank.

B sentences have T tokens each, and every site carries a vector of 768 numbers. There are 6 layers
of 12 heads. `w` maps the names in the published file to arrays.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.special import erf, softmax

from utils.validation import IntArray

Floats = NDArray[np.float32]
Weights = Mapping[str, Floats]

LAYERS, HEADS, WIDTH = 6, 12, 768
WORDS = "distilbert.embeddings.word_embeddings.weight"  # a row for each token of the vocabulary
PLACES = "distilbert.embeddings.position_embeddings.weight"  # a row for each site


def read(w: Weights, tokens: IntArray) -> tuple[Floats, Floats]:
    """Return each site's last vector, (B, T, 768), and every head's weights, (B, 6, 12, T, T)."""
    x = embed(w, tokens)
    weights = []
    for layer in range(LAYERS):
        messages, A = attend(w, layer, x)
        x = update(w, layer, x, messages)
        weights.append(A)
    return x, np.stack(weights, axis=1)


def embed(w: Weights, tokens: IntArray) -> Floats:
    """Return each site's first vector: one for its token plus one for its place, normalised."""
    x = w[WORDS][tokens] + w[PLACES][: tokens.shape[-1]]
    return normalise(w, "distilbert.embeddings.LayerNorm", x)


def attend(w: Weights, layer: int, x: Floats) -> tuple[Floats, Floats]:
    """Return each head's message sum_j A_ij v_j, (B, T, 12, 64), and its weights, (B, 12, T, T).

    This is the only step in which one site hears of another.
    """
    name = f"distilbert.transformer.layer.{layer}.attention"
    queries, keys, values = (
        linear(w, f"{name}.{part}_lin", x).reshape(*x.shape[:2], HEADS, 64).swapaxes(1, 2)
        for part in "qkv"
    )
    A = softmax(queries @ keys.swapaxes(2, 3) / 8, axis=-1)  # 8 is the root of a head's width
    return (A @ values).swapaxes(1, 2), A


def update(w: Weights, layer: int, x: Floats, messages: Floats) -> Floats:
    """Return the vectors after a layer. Each site adds its 12 messages, and then works alone."""
    name = f"distilbert.transformer.layer.{layer}"
    heard = linear(w, f"{name}.attention.out_lin", messages.reshape(x.shape))
    x = normalise(w, f"{name}.sa_layer_norm", x + heard)
    hidden = gelu(linear(w, f"{name}.ffn.lin1", x))  # 3072 numbers
    return normalise(w, f"{name}.output_layer_norm", x + linear(w, f"{name}.ffn.lin2", hidden))


def scores(w: Weights, x: Floats, tokens: list[int] | slice = slice(None)) -> Floats:
    """Return z(a) for some tokens a, or for all, from some sites' last vectors: (n, 768)."""
    x = normalise(w, "vocab_layer_norm", gelu(linear(w, "vocab_transform", x)))
    return (w[WORDS][tokens] @ x.T).T + w["vocab_projector.bias"][tokens]


def linear(w: Weights, name: str, x: Floats) -> Floats:
    """Return W x + b at every site."""
    columns = x.reshape(-1, x.shape[-1]).T  # one product for all the sentences is fastest
    return (w[f"{name}.weight"] @ columns).T.reshape(*x.shape[:-1], -1) + w[f"{name}.bias"]


def normalise(w: Weights, name: str, x: Floats) -> Floats:
    """Layer normalisation: bring each vector to mean 0 and variance 1, then scale and shift."""
    x = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-12)
    return x * w[f"{name}.weight"] + w[f"{name}.bias"]


def gelu(x: Floats) -> Floats:
    """A smooth version of max(x, 0): x times the chance that a standard normal lies below x."""
    return x * (1 + erf(x / 2**0.5)) / 2
