"""DistilBERT in NumPy, and the text that goes into it.

reference.json holds what the `transformers` library computes. make_reference.py says how.
"""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.special import logsumexp

from potts_course.widgets import a_real_transformer as figures
from potts_course.widgets import finding_a_circuit as circuits
from utils.language import SURVEY

CASES = json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["sentence"][:20])
def test_the_forward_pass_agrees_with_transformers(bert, case):
    tokens, log_p = bert.tokens(case["sentence"]), bert.log_probabilities(case["sentence"])
    assert tokens.tolist() == case["tokens"]
    assert log_p.shape == (len(case["log_p"]), len(bert.vocabulary))
    np.testing.assert_allclose(log_p[:, case["chosen"]], case["log_p"], atol=1e-4)
    np.testing.assert_allclose(logsumexp(log_p, axis=1), 0, atol=1e-12)
    blank = bert.spell(tokens).index("[MASK]")
    weights = bert.attention(case["sentence"])[:, :, blank, 1]
    np.testing.assert_allclose(weights, case["first_blank_to_first_word"], atol=2e-5)


@pytest.mark.parametrize(
    "typed",
    [
        "THE CAFÉ IS _.",
        " the cafe\u0301\u00a0is ___ .\r\n",
        "\ufeffThe café is [mask].",
        "the cafe is_.",
    ],
)
def test_capitals_accents_spaces_and_the_spelling_of_a_blank_change_nothing(bert, typed):
    assert bert.spell(bert.tokens(typed)) == ["[CLS]", "the", "cafe", "is", "[MASK]", ".", "[SEP]"]


def test_a_typed_marker_is_text_like_any_other(bert):
    assert bert.spell(bert.tokens("[SEP]")) == ["[CLS]", "[", "sep", "]", "[SEP]"]


def test_each_entry_of_the_conditionals_is_one_question_with_one_blank(bert):
    L = bert.log_conditionals("I / HE/they am/is at the CAFÉ/park.")
    assert L.shape == (3, 3, 2, 2)
    asked = [
        ("_ is at the cafe.", "they"),
        ("they _ at the cafe.", "is"),
        ("they is at the _.", "cafe"),
    ]
    expected = [bert.log_probabilities(text)[0, bert.token(word)] for text, word in asked]
    np.testing.assert_allclose(L[:, 2, 1, 0], expected, atol=1e-4)


def test_the_longest_text_that_fits_is_accepted(bert):
    assert len(bert.tokens("a " * 509 + "_")) == 512


def test_the_shared_weights_cannot_be_changed(bert):
    with pytest.raises(ValueError, match="read-only"):
        bert.weights["vocab_projector.bias"][0] = 0


@pytest.fixture(scope="module")
def explorers(bert):
    survey = {text: [0, 0] for group in SURVEY.values() for text in group}
    return {
        "blank": figures.blank_explorer(bert),
        "coupling": figures.coupling_explorer(bert),
        "joint": figures.joint_explorer(bert, survey),
        "three": figures.three_site_explorer(bert),
        "heads": figures.heads_explorer(bert, *np.zeros((2, 6, 12))),
        "shares": circuits.shares_explorer(bert),
        "swap": circuits.swap_explorer(bert, {"two": [(4, 2), (4, 1)]}),
    }


BAD = [
    *(
        (name, typed, "The line is empty")
        for name in ("blank", "joint", "heads", "shares", "swap")
        for typed in ("", " ")
    ),
    ("blank", "No gap here.", "has no blank"),
    ("blank", "a " * 510 + "_", "too many tokens: 511, where the model has room for 510"),
    ("coupling", "No slash here.", "has no choice"),
    ("coupling", "The key/keys fell.", "takes two choices"),
    ("coupling", "a/b/c/d/e/f is/are", "up to 5 words each"),
    *(
        (name, typed, message)
        for name in ("joint", "shares", "swap")
        for typed, message in [
            ("The key/keyrings is/are here.", "“keyrings” is several tokens (key + ##ring"),
            ("The key/☃ is/are here.", "“☃” is unknown"),
            ("The key/KEY is/are here.", "the same token twice"),
            ("The key/keys _ is/are here.", "has a blank"),
            ("The key/ is/are here.", "takes two choices of two words each"),
            ("The <b>/keys is/are here.", "“<b>” is several tokens"),
        ]
    ),
    *(
        (name, typed, message)
        for name in ("coupling", "joint", "three", "shares", "swap")
        for typed, message in [
            ("It costs 1.50/2.75 dollars/euros.", "“1.50” is several tokens (1 + . + 50)"),
            ("We left at 3:30/4:30 am/pm.", "“3:30” is several tokens"),
            ("The U.S./U.K. is/are big.", "“U.S.” is several tokens"),
            ("New York/Los Angeles is east/west.", "set “York” against “Los”, and keep “Angeles”"),
            ("I love New York/Paris in May/June.", "set “York” against “Paris”, and keep “New”"),
        ]
    ),
    ("shares", "a/b c/d " + "and " * 52, "it has 54, where 53 fit"),
    ("three", "The key/keys is/are here.", "takes three choices of two words each"),
    ("three", "a/b c/d e/f " + "and " * 400, "too many tokens, over all its versions"),
    ("heads", "hello there", "too short to shuffle"),
    ("heads", "very very very good", "too short to shuffle"),
    ("heads", "a b c " * 5, "too many tokens to draw: 15"),
]


@pytest.mark.parametrize(("name", "typed", "message"), BAD, ids=lambda value: value[:25])
def test_bad_text_gets_a_message_that_names_the_fault(explorers, name, typed, message):
    explorer = explorers[name]
    before = explorer.picture
    explorer.controls["text"].value = typed
    assert message in explorer.problem and explorer.picture is before
    assert "<b>" not in explorer.status.value


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("blank", r"<b>中国</b> $\frac$ _ ☃ ð."),
        ("coupling", "$/% 中/国 x"),
        ("three", "$/% </> 中/国"),
        ("heads", "$ x ^ $ <b> 中"),
        ("swap", r"$/中 <b> $\frac$ %/国"),
    ],
)
def test_what_is_typed_stays_text(explorers, name, typed):
    explorer = explorers[name]
    before = explorer.picture
    explorer.controls["text"].value = typed  # a formula would raise, and a missing glyph warn
    assert not explorer.problem and explorer.picture.png != before.png
    assert re.fullmatch(r"<div [^<>]*>[^<>]*</div>", explorer.status.value)


def test_a_strong_negative_coupling_is_drawn_with_two_words_swapped(explorers):
    explorers["joint"].controls["text"].value = "The key/keys are/is on the table."
    caption = explorers["joint"].picture.caption
    assert "8.77, and the site of are/is 9.03" in caption and "to is/are" in caption


@pytest.mark.parametrize("name", ["coupling", "joint", "three", "shares", "swap"])
def test_a_caption_names_the_words_that_were_used(explorers, name):
    more = " up/down" if name == "three" else ""
    explorers[name].controls["text"].value = f"new york/los angeles east/west{more}"
    words = re.findall(r"\w+", explorers[name].picture.caption)
    assert {"york", "los", "east", "west", *re.findall(r"\w+", more)} <= set(words)


def test_a_program_that_cuts_into_a_name_is_warned_and_keeps_its_result(bert):
    with pytest.warns(UserWarning, match="keep “Pole” with each"):
        assert bert.choices("The North/South Pole is cold.") == [["North", "South"]]
    assert bert.choices("The north/south pole (is/was) cold.")[1] == ["is", "was"]


def test_the_blank_is_found_wherever_it_stands(bert):
    assert [bert.blank(text) for text in ("_ ran.", "Pseudolikelihood _ _.")] == [1, 5]


@pytest.mark.parametrize("value", [None, 3, ["The", "_"]])
def test_a_sentence_must_be_text(bert, value):
    with pytest.raises(ValueError, match="Give text in quotes"):
        bert.log_probabilities(value)
