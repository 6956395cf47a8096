"""Many short labels as one artist. Matplotlib's own text would be half the cost of a redraw."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike

EM = 100  # outlines are measured at this size, where rounding to whole points does no harm
MIDDLE = 0.365  # half the height of a digit or a capital, in ems


def stamp(
    axes: Axes,
    points: ArrayLike,
    shapes: Sequence[Path],
    size: float,
    colours: str | Sequence[str],
    zorder: int = 4,
) -> None:
    """Draw a shape on each (x, y). One unit of a shape is `size` typographic points."""
    collection = PathCollection(
        shapes,
        sizes=[size**2],
        offsets=np.asarray(points, dtype=float),
        offset_transform=axes.transData,
        transform=IdentityTransform(),
        facecolors=colours,
        linewidths=0,
        snap=False,
        zorder=zorder,
    )
    axes.add_collection(collection, False)
    collection.set_clip_on(False)


class Outline(Path):
    """The shape of a label. It keeps its `text`, so that a figure can be read back as words."""

    text = ""


def outline(text: str, *, bold: bool = False) -> Outline:
    """Return one line of plain text, with no spaces, as a shape centred on the origin.

    >>> outline("0.25").text
    '0.25'
    """
    if not text:
        return Outline(np.empty((0, 2)))
    glyphs, widths = zip(*(_glyph(letter, bold) for letter in text), strict=True)
    starts = np.cumsum((0, *widths[:-1])) - sum(widths) / 2
    vertices = [
        glyph.vertices + np.array([x, -MIDDLE]) for glyph, x in zip(glyphs, starts, strict=True)
    ]
    shape = Outline(np.vstack(vertices), np.hstack([np.asarray(glyph.codes) for glyph in glyphs]))
    shape.text = text
    return shape


def width(text: str, *, bold: bool = False) -> float:
    """Return the width of `outline(text)`. Times the font size, it is a width in points.

    >>> round(width("0.25"), 1)
    2.2
    """
    return sum(_glyph(letter, bold)[1] for letter in text)


@cache
def _glyph(letter: str, bold: bool) -> tuple[Path, float]:
    font = FontProperties(family="DejaVu Sans", size=EM, weight="bold" if bold else "normal")
    shape = TextPath((0, 0), letter, prop=font)
    # The advance to the next letter is what one more letter adds to a line's width.
    one, two = (
        text_to_path.get_text_width_height_descent(t, font, False)[0] for t in ("||", f"|{letter}|")
    )
    return Path(np.asarray(shape.vertices) / EM, shape.codes), (two - one) / EM
