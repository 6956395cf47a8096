"""Whatever table lesson 04's field accepts is legible, and adds up as it is drawn."""

import re
from fractions import Fraction

import numpy as np
import pytest
from matplotlib.collections import PathCollection, PolyCollection

from potts_course.teaching.lettering import width
from potts_course.teaching.table_parts import take_apart
from potts_course.widgets import gauge_freedom

EXPLORER = gauge_freedom.table_explorer()


def typed(table):
    return "; ".join(" ".join(map(str, row)) for row in table)


def drawn(text):
    """Return the caption, the numbers of the four parts, and each part's size and spare width."""
    axes = EXPLORER.canvas.axes[0]
    before = list(axes.get_children())
    try:
        caption = EXPLORER.draw(axes, text=text)
    finally:
        added = [artist for artist in axes.get_children() if artist not in before]
        for artist in added:
            artist.remove()
    points = axes.bbox.width * 72 / axes.figure.dpi / np.ptp(axes.get_xlim())
    boxes = [artist for artist in added if isinstance(artist, PolyCollection)]
    labels = [artist for artist in added if isinstance(artist, PathCollection)][:4]
    parts, fits = [], []
    for cells, numbers in zip(boxes, labels, strict=True):
        texts, size = [shape.text for shape in numbers.get_paths()], numbers.get_sizes()[0] ** 0.5
        parts.append(np.array([Fraction(text.replace("−", "-")) for text in texts]))
        room = cells.get_paths()[0].get_extents().width * points
        fits.append((size, room - size * max(map(width, texts))))
    return caption, parts, fits


def random_tables():
    rng = np.random.default_rng(0)
    for q in range(2, 7):
        yield rng.integers(-9, 10, (q, q))
        yield rng.choice([-1000, 999, 1000], (q, q))
        yield rng.integers(-999, 1000, (q, q)) / 100


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3 4; 5 6 7 8; 9 10 11 12; 13 14.75 15 1e2",
        "100 -200 14.75 3; 1 2 3 4; 0.5 0 0 -1000; 7 7 7 999.99",
        "1/3 0 0; 0 1/7 0; 0 0 1",
        "0.001 0; 0 0",
        "0 0; 0 0",
        *gauge_freedom.TABLES,
        *map(typed, random_tables()),
    ],
    ids=lambda text: text[:24],
)
def test_the_drawn_parts_are_legible_and_add_up_to_what_was_typed(text):
    caption, (table, interaction, rows, columns), fits = drawn(text)
    assert table.tolist() == [Fraction(word) for word in re.split("[;, ]+", text)]
    interaction = interaction.reshape(len(rows), -1)
    assert ((interaction + rows[:, None] + columns).ravel() == table).all()
    assert all(size >= 10 and spare > 2 for size, spare in fits)
    sums = np.abs([interaction.sum(axis=0), interaction.sum(axis=1)]).max()
    assert sums <= (Fraction(len(rows), 10) if "rounded" in caption else 0)


def test_whole_numbers_are_taken_apart_exactly():
    caption, (_, interaction, *_), _ = drawn("1 0 0; 0 0 0; 0 0 0")
    assert (9 * interaction).tolist() == [4, -2, -2, -2, 1, 1, -2, 1, 1]
    assert "4/9" in caption


@pytest.mark.parametrize("q", range(2, 7))
def test_rounding_neither_makes_nor_hides_an_interaction(q):
    rng = np.random.default_rng(q)
    for _ in range(20):
        table = np.add.outer(*rng.integers(-50, 50, (2, q))).astype(object) * Fraction(1, 10)
        assert not take_apart(table, room=4.5).interaction.any()
        table[tuple(rng.integers(q, size=2))] += Fraction(1, 10)
        assert take_apart(table, room=4.5).interaction.any()


@pytest.mark.parametrize("text", ["1e-9 1000; 0 1", "1e-300 0; 0 0", typed(np.eye(6) / 7)], ids=len)
def test_a_table_with_too_many_digits_is_refused_with_the_cure(text):
    with pytest.raises(ValueError, match=r"too many digits.*Round the entries"):
        drawn(text)
