"""One look for every figure, and the small drawings that several lessons share."""

from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.path import Path
from numpy.typing import ArrayLike

from .lettering import outline, stamp

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"
INK, GREY, PALE = "#222222", "#777777", "#D5D9DD"
# Potts colours 0, 1, 2, ... always carry their letter too.
COLOURS = (RED, GREEN, BLUE, ORANGE, PURPLE, "#56B4E9")
LETTERS = "RGBYPS"
ARROWS = "↓↑"  # colour 0 is spin -1, and colour 1 is spin +1
SIGNED = matplotlib.colormaps["RdBu_r"]  # red above zero, blue below
# A legend above its axes, where no data can ever cross it.
ABOVE: dict[str, Any] = {
    "loc": "lower center",
    "bbox_to_anchor": (0.5, 1),
    "ncols": 4,
    "borderaxespad": 0,
    "columnspacing": 1,
    "handletextpad": 0.4,
}

RC: Any = {
    "font.size": 13,
    "text.color": INK,
    "axes.titlesize": 13.5,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.labelsize": 12,
    "ytick.labelsize": 12,
    "lines.linewidth": 2.4,
    "legend.frameon": False,
    "legend.fontsize": 12,
    "figure.facecolor": "white",
    "figure.constrained_layout.wspace": 0.06,
    "figure.constrained_layout.h_pad": 0.06,
}


def panels(
    title: str, columns: int = 1, *, rows: int = 1, height: float = 3.9, **grid: Any
) -> list[Axes]:
    """Return the axes of a new figure, row by row. The title says the figure's one message."""
    figure = Figure(figsize=(10, height), dpi=110, layout="constrained")
    figure.suptitle(title, fontsize=15.5, fontweight="bold")
    return list(figure.subplots(rows, columns, squeeze=False, **grid).flat)


def legend(axes: Axes, entries: dict[str, dict[str, Any]], **placement: Any) -> None:
    """Give a frame its legend before any data are drawn: label -> keywords of `plot`."""
    handles = [axes.plot([], [], **look)[0] for look in entries.values()]
    axes.legend(handles, list(entries), **placement)


def dot(colour: str, **look: Any) -> dict[str, Any]:
    """Keywords of `plot` for round markers with no line."""
    return {"marker": "o", "linestyle": "", "markersize": 10, "color": colour} | look


def swatch(colour: str) -> dict[str, Any]:
    """The legend entry for bars or areas of one colour."""
    return dot(colour, marker="s", markersize=12)


def bars(axes: Axes, x: ArrayLike, heights: ArrayLike, *, width: float = 0.7, **look: Any) -> None:
    """Draw bars as one artist, which redraws several times faster than `Axes.bar`."""
    across = np.asarray(x)[:, None] + width * np.array([-0.5, -0.5, 0.5, 0.5])
    up = np.asarray(heights)[:, None] * np.array([0, 1, 1, 0])
    axes.add_collection(PolyCollection(list(np.stack([across, up], axis=-1)), **look), False)


def discs(
    axes: Axes,
    x: ArrayLike,
    y: float,
    labels: Sequence[str],
    colours: Sequence[str],
    size: int = 40,
) -> None:
    """Draw a row of sites as labelled discs, `size` points across."""
    points = [(place, y) for place in np.asarray(x)]
    stamp(axes, points, [Path.unit_circle()], size / 2 + 0.5, colours, zorder=3)
    stamp(axes, points, [outline(label, bold=True) for label in labels], size * 0.48, "white")


def masked_row(axes: Axes, colours: Sequence[int | None], *, y: float = 0, size: int = 40) -> None:
    """Draw a configuration as discs at x = 0, 1, ... A hidden site is None."""
    labels = ["?" if a is None else LETTERS[a] for a in colours]
    fills = [INK if a is None else COLOURS[a] for a in colours]
    discs(axes, range(len(colours)), y, labels, fills, size)


def arc(axes: Axes, start: float, end: float, height: float, *, y: float = 0, **look: Any) -> None:
    """Join two sites of a row by half an ellipse."""
    angle = np.linspace(0, np.pi, 40)
    axes.plot(start + (end - start) * (1 - np.cos(angle)) / 2, y + height * np.sin(angle), **look)


def centred(axes: Axes, x: float, y: float, text: str, **look: Any) -> None:
    """Write text centred on a point."""
    axes.text(x, y, text, ha="center", va="center_baseline", **look)


def spin_names(sites: int) -> list[str]:
    """Name the configurations of some spins by arrows, in counting order."""
    return ["".join(ARROWS[colour] for colour in row) for row in np.ndindex((2,) * sites)]


def colour_options(q: int) -> list[tuple[str, int]]:
    """The options of a control that picks a Potts colour."""
    return list(zip(LETTERS[:q], range(q), strict=True))


def colour_frame(axes: Axes, q: int, **names: str) -> None:
    """Prepare axes for `colour_bars`."""
    axes.set(xlim=(-0.6, q - 0.4), ylim=(0, 1.12), yticks=(0, 0.5, 1), **names)
    axes.set_xticks(range(q), list(LETTERS[:q]))


def colour_bars(axes: Axes, p: np.ndarray) -> None:
    """Draw a distribution over Potts colours, with its numbers."""
    bars(axes, range(len(p)), p, facecolors=COLOURS[: len(p)])
    stamp(axes, list(enumerate(p + 0.07)), [outline(f"{height:.2f}") for height in p], 13, INK)


def in_words(p: np.ndarray) -> str:
    """Spell out a distribution over Potts colours, for a caption."""
    return ", ".join(f"{letter} {value:.3f}" for letter, value in zip(LETTERS, p, strict=False))


def table_frame(axes: Axes, title: str, labels: Sequence[str] = (), **names: str) -> None:
    """Prepare square axes for `table`, with the same labels on its rows and columns."""
    ticks = (np.arange(len(labels)) + 0.5) / max(len(labels), 1)
    axes.set(title=title, xlim=(0, 1), ylim=(1, 0), aspect="equal", **names)
    axes.set_xticks(ticks, list(labels))
    axes.set_yticks(ticks, list(labels))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def table(
    axes: Axes,
    values: ArrayLike,
    limit: float,
    *,
    digits: str | None = "z.2f",
    size: float | None = None,
) -> None:
    """Draw a signed table on a scale from -limit to limit, with its numbers unless digits=None.

    The numbers are `size` points high: by default 13, or 10 in a table of more than four columns.
    """
    values = np.asarray(values, dtype=float)
    rows, columns = values.shape
    row, column = np.indices(values.shape).reshape(2, -1)
    corners = np.stack([column, row], axis=-1)[:, None] + [(0, 0), (1, 0), (1, 1), (0, 1)]
    shades = SIGNED(0.5 + 0.5 * values.ravel() / limit)
    cells = PolyCollection(list(corners / (columns, rows)), facecolors=shades, edgecolors="white")
    axes.add_collection(cells, False)
    if digits is not None:
        numbers = [outline(format(value, digits).replace("-", "−")) for value in values.flat]
        inks = ["white" if abs(value) > 0.6 * limit else INK for value in values.flat]
        middles = corners.mean(axis=1) / (columns, rows)
        stamp(axes, middles, numbers, size or (13 if columns <= 4 else 10), inks)
