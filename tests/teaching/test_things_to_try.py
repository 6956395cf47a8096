"""What lessons 00 to 04 and 06 say of their explorers, in words, is what the explorers show."""

import re
from functools import cache

import numpy as np
import pytest
from matplotlib.collections import PolyCollection

from potts_course.widgets.energy_based_models import (
    descent_explorer,
    experts_explorer,
    rbm_explorer,
)
from potts_course.widgets.factored_attention import content_explorer, joint_explorer, vote_explorer
from potts_course.widgets.gauge_freedom import table_explorer
from potts_course.widgets.missing_spin import chain_explorer
from potts_course.widgets.pseudolikelihood import learning_explorer
from potts_course.widgets.start_here import cross_entropy_explorer, word_explorer
from utils import potts


@cache
def built(make):
    return make()


def shown(make, **values):
    """Return the caption, and the heights of each set of bars."""
    explorer = built(make)
    axes = explorer.frame()
    caption = explorer.draw(*axes, **explorer.values | values)
    sets = [art for panel in axes for art in panel.collections if isinstance(art, PolyCollection)]
    return caption, [np.array([bar.vertices[1, 1] for bar in art.get_paths()]) for art in sets]


def test_the_word_bars_are_shares_of_the_words_that_fit():
    caption, (bars,) = shown(word_explorer, text="WOR_")
    assert caption.startswith("6 words") and "“work”" in caption
    assert bars.sum() == pytest.approx(1) and list(bars) == sorted(bars, reverse=True)
    with pytest.raises(ValueError, match="No word in the list fits “zz_z”"):
        shown(word_explorer, text="zz_z")


@pytest.mark.parametrize("level", [0, 1])
def test_scores_that_differ_by_ln_2_leave_no_kl(level):
    assert "plus 0.000 of KL" in shown(cross_entropy_explorer, R=0.7 + level, G=level, B=level)[0]


def test_opposite_ends_cancel_and_a_negative_coupling_turns_the_middle_spin():
    assert "≈ 0.500" in shown(chain_explorer, left=0, K=1.3)[0]
    _, (bars,) = shown(chain_explorer, K=-0.5)
    assert bars[0b101] > bars[0b111]


def test_a_hundred_times_the_samples_give_about_a_tenth_of_the_error():
    explorer = learning_explorer(potts.random_model(4, 3, seed=0, scale=0.5))
    captions = (shown(lambda: explorer, size=size)[0] for size in (1_000, 100_000))
    few, many = (float(re.search(r"by (0\.\d+)", caption)[1]) for caption in captions)
    assert 7 < few / many < 14


def test_votes_ignore_order_and_count_against_a_colour_when_u_is_negative():
    def guess(**values):
        return shown(vote_explorer, **values)[1][0]

    assert guess(neighbours="RRGB") == pytest.approx(guess(neighbours="BGRR"))
    assert guess(neighbours="RRGB", u=12)[0] > 0.9
    assert guess(neighbours="RRBB", u=-4).argmax() == 1


@pytest.mark.parametrize(
    ("switch", "differ", "most"),
    [("skew_U", {"GB", "BG"}, {"GB", "BG"}), ("skew_A", {"GG", "GB", "BG", "BB"}, {"GG", "BB"})],
)
def test_the_two_routes_part_where_the_lesson_says(switch, differ, most):
    names = np.array([a + b for a in "RGB" for b in "RGB"])
    *_, one, other = shown(joint_explorer, **{switch: True})[1]
    gaps = np.abs(one - other)
    assert set(names[gaps > 1e-9]) == differ
    assert set(names[np.isclose(gaps, gaps.max())]) == most


def test_only_the_content_dependent_weights_follow_the_blue_token():
    for neighbours in ("BRGR", "RBGR", "RRGB"):
        fixed, moving = shown(content_explorer, neighbours=neighbours)[1]
        assert fixed == pytest.approx([0.1, 0.4, 0.4, 0.1])
        assert moving.argmax() == neighbours.index("B")


def test_an_addition_table_is_pure_gauge_and_a_multiplication_table_is_not():
    assert "independent" in shown(table_explorer, text="0 1 2; 1 2 3; 2 3 4")[0]
    assert "coupled" in shown(table_explorer, text="0 0 0; 0 1 2; 0 2 4")[0]
    assert "up to 0.25" in shown(table_explorer, text="11 12; 3 5")[0]


def test_only_small_steps_keep_the_potentials_positive():
    assert "stay positive" in shown(descent_explorer, rate=0.1)[0]
    assert "at step 2." in shown(descent_explorer, rate=3)[0]


def test_the_experts_pick_out_six_and_mild_ones_forgive_one_offence_more_than_two():
    assert shown(experts_explorer, small=True)[1][0][6 - 1] > 0.8
    p = dict(enumerate(shown(experts_explorer, small=True, penalty=1.5)[1][0], start=1))
    assert p[4] == pytest.approx(p[12]) and p[4] > 4 * p[5]


@pytest.mark.parametrize(("hidden", "left"), [(0, 16), (1, 8), (2, 4)])
def test_each_hidden_unit_halves_the_images_that_are_left(hidden, left):
    _, (p,) = shown(rbm_explorer, hidden=hidden)
    assert (p > 0.5 / left).sum() == left and p.min() > 0
