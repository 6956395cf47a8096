"""Real language: English words of four letters as a Potts model's data, and DistilBERT in NumPy.

Importing this package reads no file and downloads nothing.
"""

from .masked import MaskedModel, load_masked_model
from .pairwise import match_pairs
from .patching import patch, patch_each, patch_groups, weight_each
from .probes import last_log_odds, odds_ratios, shuffle_scores, shuffle_test, shuffled_attention
from .sentences import HELD_OUT, SURVEY, TO_SHUFFLE
from .weights import WeightsUnavailable, weights_folder, weights_problem
from .words import (
    ALPHABET,
    encode,
    four_letter_words,
    joint_table,
    read_blank,
    spell,
    true_conditional,
)

__all__ = [
    "ALPHABET",
    "HELD_OUT",
    "SURVEY",
    "TO_SHUFFLE",
    "MaskedModel",
    "WeightsUnavailable",
    "encode",
    "four_letter_words",
    "joint_table",
    "last_log_odds",
    "load_masked_model",
    "match_pairs",
    "odds_ratios",
    "patch",
    "patch_each",
    "patch_groups",
    "read_blank",
    "shuffle_scores",
    "shuffle_test",
    "shuffled_attention",
    "spell",
    "true_conditional",
    "weight_each",
    "weights_folder",
    "weights_problem",
]
