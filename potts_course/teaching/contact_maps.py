"""The three views of a contact prediction: the map, the backbone, and precision against rank."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap

from utils.proteins import Structure
from utils.validation import Array, IntArray

from . import style
from .style import BLUE, GREY, INK, RED

CONTACT = "#B2B8BF"
HIT = style.dot(BLUE, markersize=3.6, markeredgewidth=0)
MISS = style.dot(RED, marker="x", markersize=4, markeredgewidth=1.2)


def map_frame(axes: Axes, length: int, structure: Structure | None) -> None:
    """Prepare a contact map, with the structure's contacts in grey."""
    if structure is not None:
        shades = ListedColormap(["white", CONTACT])
        axes.imshow(structure.contacts, cmap=shades, vmin=0, vmax=1, interpolation="nearest")
    edges = (-0.5, length - 0.5)
    axes.set(xlim=edges, ylim=edges[::-1], xlabel="column j", ylabel="column i", aspect="equal")
    axes.locator_params(nbins=4, integer=True)
    axes.spines[:].set_visible(True)


def map_legend(axes: Axes) -> None:
    """Explain the marks, in one line under the whole figure."""
    looks = {
        "touch in the structure": style.swatch(CONTACT),
        "predicted, and touch": HIT | {"markersize": 9},
        "predicted, but apart": MISS | {"markersize": 8, "markeredgewidth": 2},
    }
    handles = [axes.plot([], [], **look)[0] for look in looks.values()]
    axes.figure.legend(handles, list(looks), loc="outside lower center", ncols=3, handletextpad=0)


def draw_map(axes: Axes, i: IntArray, j: IntArray, right: np.ndarray) -> None:
    """Mark the predicted pairs on both sides of the diagonal."""
    for chosen, look in ((~right, MISS), (right, HIT)):
        axes.plot(np.r_[i[chosen], j[chosen]], np.r_[j[chosen], i[chosen]], **look)


def backbone_frame(axes: Axes, structure: Structure) -> Array:
    """Prepare room for the backbone. Return its atoms, centred, with the longest axis upright."""
    known = np.isfinite(structure.backbone[:, 0])
    centred = structure.backbone - structure.backbone[known].mean(axis=0)
    directions = np.linalg.svd(centred[known], full_matrices=False)[2][[1, 0, 2]]
    directions[2] = np.cross(directions[0], directions[1])  # a rotation, never a mirror image
    atoms = centred @ directions.T
    across = np.hypot(atoms[known, 0], atoms[known, 2]).max() + 1
    low, high = atoms[known, 1].min() - 2, atoms[known, 1].max() + 2
    axes.set(xlim=(-across, across), ylim=(low, high), aspect="equal")
    axes.axis("off")
    return atoms


def draw_backbone(
    axes: Axes, atoms: Array, i: IntArray, j: IntArray, right: np.ndarray, degrees: float = 0
) -> None:
    """Draw the chain turned about the vertical, nearer parts darker, and a line for each pair."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turned = atoms @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
    links = np.stack([turned[:-1], turned[1:]], axis=1)
    links = links[np.isfinite(links).all(axis=(1, 2))]
    links = links[np.argsort(links[:, :, 2].sum(axis=1))]  # from the back to the front
    near = np.linspace(0, 1, len(links))
    greys = np.repeat(0.85 - 0.65 * near[:, None], 3, axis=1)
    look = {"colors": greys, "linewidths": 1.8 + 2 * near, "capstyle": "round"}
    axes.add_collection(LineCollection(list(links[:, :, :2]), **look), False)  # type: ignore[arg-type]
    for chosen, colour, dashes in ((~right, RED, (0, (3, 1.5))), (right, BLUE, "-")):
        ends = turned[i[chosen], :2], turned[j[chosen], :2], np.full((chosen.sum(), 2), np.nan)
        x, y = np.stack(ends, axis=1).reshape(-1, 2).T
        axes.plot(x, y, color=colour, linewidth=1.1, linestyle=dashes)


def curve_frame(axes: Axes, length: int, chance: float) -> None:
    """Prepare axes for precision against rank, up to twice the number of columns."""
    axes.set(xlim=(0, 2.04 * length), ylim=(0, 1.04), xlabel="pairs predicted", ylabel="precision")
    axes.set_xticks([0, length, 2 * length], ["0", f"L = {length}", "2L"])
    axes.axhline(chance, color=GREY, linestyle=":", linewidth=1.5)
    axes.text(length, chance + 0.02, "chance", color=GREY, size=11, ha="center")


def draw_curve(axes: Axes, right: np.ndarray, top: int) -> None:
    """Draw the precision of a ranking, given which of its pairs touch. Mark the first `top`."""
    rank = np.arange(1, len(right) + 1)
    curve, top = np.cumsum(right) / rank, min(top, len(right))
    axes.plot(rank, curve, color=BLUE)
    axes.plot(top, curve[top - 1], **style.dot(INK))
    label = f"{right[:top].sum()} of {top}"
    axes.text(1, 1, label, transform=axes.transAxes, ha="right", va="bottom", weight="bold")
