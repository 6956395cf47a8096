"""A real masked language model, with text going in and log probabilities coming out."""

import re
import warnings
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import log_softmax

from utils.validation import Array, IntArray

from . import transformer
from .choices import CHOICE, doubt, offered
from .rude_words import starred
from .weights import Folder, WeightsUnavailable, read_files, weights_folder

UNKNOWN, START, END, MASK = 100, 101, 102, 103  # the numbers of the special tokens
VOCABULARY, MAX_TOKENS = 30_522, 512
MAX_READ = 4_096  # tokens in all the versions of a sentence with choices: some ten seconds
BLANK = re.compile(r"\[mask\]|_+", re.IGNORECASE)


@dataclass(frozen=True, eq=False, repr=False)
class MaskedModel:
    """DistilBERT. In a sentence, _ or [MASK] is a blank. Capitals and accents are dropped.

    weights: the published arrays, by their published names.
    vocabulary: the text of each token. One that continues a word starts with ##.
    """

    weights: transformer.Weights
    vocabulary: tuple[str, ...]
    tokenizer: Any

    def __repr__(self) -> str:
        size = sum(array.size for array in self.weights.values())
        return f"MaskedModel(DistilBERT, {len(self.vocabulary):,} tokens, {size:,} parameters)"

    def tokens(self, sentence: str) -> IntArray:
        """Return the numbers of a sentence's tokens, between [CLS] and [SEP]: shape (T,)."""
        first, *rest = BLANK.split(_text(sentence))
        numbers = self._pieces(first)
        for part in rest:
            numbers += [MASK, *self._pieces(part)]
        if not numbers:
            raise ValueError("The line is empty. Type a sentence.")
        if len(numbers) > MAX_TOKENS - 2:
            raise ValueError(
                f"The text has too many tokens: {len(numbers):,}, where the model has room for "
                f"{MAX_TOKENS - 2}. Shorten it."
            )
        return np.array([START, *numbers, END])

    def token(self, word: str) -> int:
        """Return the number of a word that is one token."""
        pieces = self._pieces(_text(word))
        if not pieces:
            raise ValueError("The word is empty. Give one word.")
        if UNKNOWN in pieces:
            raise ValueError(f"“{word}” is unknown to the model. Choose an English word.")
        if len(pieces) > 1:
            raise ValueError(
                f"“{word}” is several tokens ({' + '.join(self.spell(pieces))}), and a site holds "
                "only one. Choose a single common word."
            )
        return pieces[0]

    def spell(self, tokens: IntArray | list[int]) -> list[str]:
        """Return the text of each token. A rude one is starred out after its first letter."""
        return [starred(self.vocabulary[number]) for number in tokens]

    def blank(self, sentence: str) -> int:
        """Return the site of a sentence's first blank. [CLS] is site 0."""
        tokens = self.tokens(sentence)
        if MASK not in tokens:
            raise ValueError("The sentence has no blank. Put _ in place of a word.")
        return int(np.argmax(tokens == MASK))

    def log_probabilities(self, sentence: str) -> Array:
        """Return ln p(token | the rest) for each blank, shape (blanks, len(vocabulary)).

        Several blanks are hidden all at once, so that none is told what the others hold.
        """
        self.blank(sentence)
        return self._at_blanks(self.tokens(sentence)[None])

    def choices(self, sentence: str) -> list[list[str]]:
        """Return the words on offer at each choice, such as is/are, of a sentence.

        A slash joins only the words that it touches. Where it seems to cut into a name, as in
        New York/Los Angeles, a warning says so.
        """
        self.tokens(sentence)
        found = offered(sentence)
        if not found:
            raise ValueError("The sentence has no choice. Put a slash between two words: is/are.")
        for words in found:
            if len({self.token(word) for word in words}) < len(words):
                raise ValueError(f"{'/'.join(words)} offers the same token twice. Change one.")
        if message := doubt(sentence):
            warnings.warn(message, stacklevel=1)
        return found

    def template(self, sentence: str) -> tuple[IntArray, list[list[int]]]:
        """Return a sentence's tokens with a blank at each choice, and the tokens on offer there."""
        options = [[self.token(word) for word in words] for words in self.choices(sentence)]
        if BLANK.search(sentence):
            raise ValueError("The sentence has a blank. Here, write a choice like is/are instead.")
        return self.tokens(CHOICE.sub(" _ ", sentence)), options

    def log_conditionals(self, sentence: str) -> Array:
        """Hide each choice of a sentence in turn, with the others filled in every way.

        For "The key/keys is/are here" the result has shape (2, 2, 2). Its entry [i, a, b] belongs
        to the version with noun a and verb b, and is ln p(the word at choice i | all the rest).
        More choices give more axes.
        """
        tokens, options = self.template(sentence)
        sizes = [len(words) for words in options]
        if sum(np.prod(sizes, dtype=float) / sizes) * len(tokens) > MAX_READ:
            raise ValueError(
                "The sentence has too many tokens, over all its versions. Shorten it, or offer "
                "fewer words."
            )
        hidden = [[*options[:i], [MASK], *options[i + 1 :]] for i in range(len(options))]
        fillings = [list(product(*words)) for words in hidden]
        versions = np.tile(tokens, (sum(map(len, fillings)), 1))
        versions[:, tokens == MASK] = np.concatenate(fillings)
        answers = np.split(self._at_blanks(versions), np.cumsum([len(f) for f in fillings])[:-1])
        tables = [
            np.moveaxis(log_p[:, options[i]].reshape(*sizes[:i], *sizes[i + 1 :], -1), -1, i)
            for i, log_p in enumerate(answers)
        ]
        return np.stack(tables)

    def attention(self, sentence: str) -> Array:
        """Return the weights A_ij of every head, shape (6 layers, 12 heads, T, T)."""
        return transformer.read(self.weights, self.tokens(sentence)[None])[1][0].astype(float)

    def _at_blanks(self, tokens: IntArray) -> Array:
        vectors, _ = transformer.read(self.weights, tokens)
        scores = transformer.scores(self.weights, vectors[tokens == MASK])
        return log_softmax(scores.astype(float), axis=-1)

    def _pieces(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids


def load_masked_model(folder: Folder = None) -> MaskedModel:
    """Return DistilBERT. The first call downloads 268 MB, unless `folder` holds the files.

    Raises WeightsUnavailable, an OSError, if they cannot be had. Otherwise,
    `load_masked_model().log_probabilities("The [MASK] barked.")` has shape (1, 30522).
    """
    return _load(weights_folder(folder).resolve())


@cache
def _load(folder: Path) -> MaskedModel:
    tokenizer, weights = read_files(folder)
    shapes = [np.shape(weights.get(key, 0)) for key in (transformer.WORDS, "vocab_projector.bias")]
    if shapes != [(VOCABULARY, transformer.WIDTH), (tokenizer.get_vocab_size(),)]:
        raise WeightsUnavailable(f"The files in {folder} are those of another model.")
    tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text like any other
    tokenizer.no_padding()  # one that was saved after training may pad or cut every text
    tokenizer.no_truncation()
    for array in weights.values():
        array.flags.writeable = False  # every caller shares them
    numbers = tokenizer.get_vocab()
    return MaskedModel(weights, tuple(sorted(numbers, key=numbers.__getitem__)), tokenizer)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"Give text in quotes, and not {value!r}.")
    return value
