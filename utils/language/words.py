"""English words of four letters, as configurations with T = 4 sites and q = 26 colours."""

import re
import unicodedata
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from numpy.typing import ArrayLike

from utils.potts.samples import as_samples, as_weights
from utils.validation import Array, IntArray

from .rude_words import starred

ALPHABET = ascii_lowercase
SHAPE = (26, 26, 26, 26)  # of a table with an entry for every string of four letters
WORD_LIST = "symspellpy/frequency_dictionary_en_82_765.txt"


def four_letter_words() -> tuple[IntArray, IntArray]:
    """Return the words, shape (N, 4) with a = 0, and their counts, shape (N,). Commonest first.

    They come from the English word list of the SymSpell spelling checker.

    >>> samples, counts = four_letter_words()
    >>> samples.shape, spell(samples[:3])
    ((4097, 4), ['that', 'this', 'with'])
    """
    samples, counts = _read_list()
    return samples.copy(), counts.copy()


@cache
def _read_list() -> tuple[IntArray, IntArray]:
    path = Path(str(distribution("symspellpy").locate_file(WORD_LIST)))
    found = re.findall(r"(?m)^([a-z]{4}) (\d+)$", path.read_text(encoding="utf-8-sig"))
    found.sort(key=lambda entry: -int(entry[1]))
    samples = np.array([[ALPHABET.index(letter) for letter in word] for word, _ in found])
    return samples, np.array([int(count) for _, count in found])


def spell(samples: ArrayLike) -> list[str]:
    """Return each row as a string. A rude one is starred out after its first letter.

    >>> spell([[2, 0, 5, 4]])
    ['cafe']
    """
    return [starred("".join(ALPHABET[a] for a in row)) for row in as_samples(samples, 26)]


def encode(word: str) -> IntArray:
    """Return the colours of a word of four letters. Capitals and accents are dropped.

    >>> encode("Café").tolist()
    [2, 0, 5, 4]
    """
    letters = _four_places(word)
    if "_" in letters:
        raise ValueError(f"“{word.strip()}” has a blank. Give all four letters.")
    return np.array([ALPHABET.index(letter) for letter in letters])


def read_blank(pattern: str) -> tuple[IntArray, int]:
    """Return the colours of a word with one blank, and the blank's site. The blank gets colour 0.

    >>> colours, site = read_blank("wo_d")
    >>> colours.tolist(), site
    ([22, 14, 0, 3], 2)
    """
    letters = _four_places(pattern)
    if (blanks := letters.count("_")) != 1:
        found = f"{blanks} blanks" if blanks else "no blank"
        raise ValueError(f"“{pattern.strip()}” has {found}. Put _ for one letter, as in wo_d.")
    return encode(letters.replace("_", "a")), letters.index("_")


def _four_places(text: str) -> str:
    """Return four plain small letters or underscores. A question mark is a blank too."""
    if not isinstance(text, str):
        raise ValueError(f"The word must be text in quotes, but is {text!r}.")
    parts = unicodedata.normalize("NFKD", text.strip()).casefold().replace("?", "_")
    letters = "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Cf"))
    if not letters:
        raise ValueError("The line is empty. Type a word of four letters.")
    if stray := re.search(r"[^a-z_]", letters):
        name = "A space" if stray[0].isspace() else f"“{stray[0]}”"
        raise ValueError(f"{name} is not a letter from a to z. Use those, and _ for a blank.")
    if len(letters) != 4:
        raise ValueError(
            f"“{text.strip()[:30]}” has the length {len(letters)}. The model knows only words of "
            "four letters, and a blank counts as one."
        )
    return letters


def joint_table(samples: ArrayLike, counts: ArrayLike) -> Array:
    """Return the share of the counts that each string has, shape (26, 26, 26, 26).

    >>> float(joint_table([encode("word"), encode("work")], [1, 3])[tuple(encode("work"))])
    0.75
    """
    rows = as_samples(samples, 26, sites=4)
    table = np.zeros(SHAPE)
    np.add.at(table, tuple(rows.T), as_weights(counts, len(rows)))
    return table


def true_conditional(pattern: str) -> Array:
    """Return how often each letter fills the blank in English, as shares, shape (26,).

    If no word of the list fits, there is no such conditional, and all 26 are zero.

    >>> true_conditional("wo_d")[[ALPHABET.index("r"), ALPHABET.index("o")]].round(2).tolist()
    [0.66, 0.34]
    """
    colours, site = read_blank(pattern)
    samples, counts = four_letter_words()
    fits = np.delete(samples == colours, site, axis=1).all(axis=1)
    return np.bincount(samples[fits, site], counts[fits], minlength=26) / max(counts[fits].sum(), 1)
