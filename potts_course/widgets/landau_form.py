"""The figures of lesson 05."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, Picture, picture, slider, steps
from potts_course.teaching.style import BLUE, GREY, INK, ORANGE, PALE
from utils import transitions
from utils.validation import Array

SKY = style.COLOURS[5]


def strategies_picture() -> Picture:
    """Two rules for where the last site should look, on a sequence and on a shuffle of it."""
    sequences = ([0, 1, 0, 2, 2], [2, 0, 1, 0, 2])

    def frame() -> list[Axes]:
        axes = style.panels(
            "Two rules agree on one sequence, and part on another",
            2,
            height=3.3,
            gridspec_kw={"wspace": 0.15},
        )
        for panel, colours, title in zip(axes, sequences, ("as seen", "shuffled"), strict=True):
            panel.set(title=title, xlim=(-0.5, 4.7), ylim=(-1.3, 1.1))
            panel.axis("off")
            match = colours.index(colours[-1])
            style.arc(panel, 4, 3, 0.6, color=INK)
            style.arc(panel, 4, match, -0.75, color=BLUE, linestyle="--")
            style.masked_row(panel, colours)
            panel.text(4.6, 0.75, "position: the previous site", ha="right")
            panel.text(4.6, -1.15, "content: the same colour", ha="right", color=BLUE)
        return axes

    return picture(
        frame,
        "In R G R B B, both rules send the last site to its neighbour. In B R G R B, the position "
        "rule still picks the neighbour, while the content rule follows the B to the first site.",
    )


def landau_explorer() -> Explorer:
    """Move a and b, and watch the minima of the quartic."""
    m, slopes = np.linspace(-2.2, 2.2, 121), np.linspace(-1, 1, 201)

    def frame() -> list[Axes]:
        well, branch = style.panels("Illustration only: one well splits into two at a = 0", 2)
        well.set(xlim=(-2.2, 2.2), ylim=(-0.6, 0.8), xlabel="order parameter m", ylabel="F(m)")
        branch.set(xlim=(-1.05, 1.05), ylim=(-1.6, 1.6), xlabel="control parameter a")
        branch.set(ylabel="m at the minima")
        well.axhline(0, color=PALE, linewidth=1)
        branch.axvline(0, color=PALE, linewidth=1)
        return [well, branch]

    def draw(well: Axes, branch: Axes, *, a: float, b: float) -> str:
        minima = transitions.landau_minima(round(a, 9), b)
        well.plot(m, transitions.landau(m, a, b), color=BLUE)
        well.plot(minima, transitions.landau(minima, a, b), **style.dot(ORANGE))
        upper = np.sqrt(np.maximum(-slopes, 0) / b)
        branch.plot(slopes, upper, slopes, -upper, color=BLUE)
        branch.plot(np.full(len(minima), a), minima, **style.dot(ORANGE))
        where = f"two minima, at m = ±{minima[-1]:.3f}" if minima[-1] else "one minimum, at m = 0"
        return f"With a = {a:z.2f} and b = {b:.2f}, F has {where}."

    controls = {"a": slider("a", -1, 1, -0.5), "b": slider("b", 0.5, 2, 1)}
    return Explorer(frame, draw, controls, grid={"b": (0.5, 1, 1.5, 2)})


def labellings_picture(points: Array) -> Picture:
    """All eight labellings of three points in the plane, with a separating line if any."""
    angles = np.radians(np.arange(360))
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    labellings = np.array(list(product([1, -1], repeat=3)))
    margins = (labellings[:, None, :] * (normals @ points.T)).min(axis=2)
    possible = int((margins.max(axis=1) > 0).sum())

    def frame() -> list[Axes]:
        title = f"A line through the origin can produce {possible} of the 8 labellings"
        axes = style.panels(title, 4, rows=2, height=4.2)
        for panel, labels, margin in zip(axes, labellings, margins, strict=True):
            panel.set(xlim=(-1.7, 1.7), ylim=(-1.3, 1.3), aspect="equal", xticks=[], yticks=[])
            panel.spines[:].set(visible=True, color=PALE)
            panel.plot(0, 0, **style.dot(INK, markersize=4))
            for (x, y), label in zip(points, labels, strict=True):
                sign, colour = ("+", style.RED) if label > 0 else ("−", BLUE)
                style.discs(panel, [x], y, [sign], [colour], 22)
            if margin.max() > 0:
                x, y = normals[margin.argmax()]
                panel.axline((0, 0), (-y, x), color=INK, linewidth=1.5)
            else:
                panel.set_facecolor("#F1F2F4")
                style.centred(panel, 0, -0.7, "impossible")
        return axes

    return picture(
        frame,
        f"Three points with each of their eight labellings. In {possible} of them a line through "
        "the origin parts plus from minus. In the others the middle point differs from both sides.",
    )


def new_point_picture(points: Array) -> Picture:
    """Cover's step. Of three points in the plane, the middle one is new, and the others are old."""
    old, new = points[[0, 2]], points[1]
    along = new / np.linalg.norm(new)
    across = np.array([along[1], -along[0]])
    angles = np.radians(np.arange(1, 360, 7))
    normals = np.column_stack([np.cos(angles), np.sin(angles)])

    def point(panel: Axes, place: Array, label: str, size: int = 26) -> None:
        colour = {"+": style.RED, "−": BLUE}.get(label, INK)
        style.discs(panel, [place[0]], place[1], [label], [colour], size)

    def line(panel: Axes, direction: Array, **look: Any) -> None:
        panel.plot(*np.outer(direction, [-1.3, 1.3]), **look)

    def frame() -> list[Axes]:
        title = "A new point doubles those labellings that a line through it can give"
        axes = style.panels(title, 3, height=4.3)
        texts = (
            ("old labels + +", "every line puts the new point\non the + side: one way"),
            ("old labels − +", "lines pass on both sides\nof the new point: two ways"),
            ("look along the new point", "the old points are still\nparted, in one dimension"),
        )
        for panel, (above, below) in zip(axes, texts, strict=True):
            panel.set(title=above, xlabel=below, xlim=(-1.4, 1.4), ylim=(-1.3, 1.3))
            panel.set(aspect="equal", xticks=[], yticks=[])
            panel.spines[:].set_visible(False)
            panel.plot(0, 0, **style.dot(INK, markersize=5, zorder=3))
        for panel, labels in zip(axes, ((1, 1), (1, -1)), strict=False):
            for x, y in normals[(normals @ old.T * labels > 0).all(axis=1)]:
                line(panel, np.array([-y, x]), color="#B4BAC1", linewidth=1.2)
            for place, label in zip(old, labels, strict=True):
                point(panel, place, "+" if label > 0 else "−")
        for panel in axes[1:]:
            line(panel, along, color=INK, linewidth=2)
        line(axes[2], across, color=ORANGE, linewidth=3)
        for place, sign in zip(old, "+−", strict=True):
            shadow = (place @ across) * across
            axes[2].plot(*np.transpose([place, shadow]), ":", color=GREY, linewidth=1.5)
            axes[2].plot(*place, **style.dot(GREY, markersize=6))
            point(axes[2], shadow, sign)
        for panel in axes:
            point(panel, new, "?")
        return axes

    return picture(
        frame,
        "Two old points and a new one between them, with every line that gives the old labels. "
        "If the old labels agree, all these lines leave the new point on one side. If they differ, "
        "one line passes through it. Seen along that line, the old points lie in one dimension.",
    )


def _cover_frame(axes: Axes) -> None:
    axes.set(xlim=(0, 4), ylim=(-0.03, 1.03), xlabel="load α = P / N", ylabel="fraction separable")


def cover_explorer() -> Explorer:
    """Raise the dimension, and watch Cover's curve sharpen into a step."""
    dimensions = (2, 5, 10, 25, 100, 400, 1600)

    def frame() -> list[Axes]:
        curve, width = style.panels("Cover's curve sharpens at a rate that we can calculate", 2)
        _cover_frame(curve)
        curve.plot([0, 2, 2, 4], [1, 1, 0, 0], ":", color=GREY)
        width.set(xscale="log", yscale="log", xlabel="dimension N", ylabel="width, 90% to 10%")
        width.plot(dimensions, 3.6248 / np.sqrt(dimensions), color=GREY, label="3.62 / √N")
        exact = [transitions.cover_width(N) for N in dimensions]
        width.plot(dimensions, exact, label="from the count", **style.dot(BLUE, markersize=7))
        width.legend()
        return [curve, width]

    def draw(curve: Axes, width: Axes, *, N: int) -> str:
        P = np.unique(np.linspace(1, 4 * N, 400).astype(int))
        marker = "o" if N <= 10 else ""
        curve.plot(P / N, transitions.cover_fraction(P, N), color=BLUE, marker=marker)
        span = transitions.cover_width(N)
        width.plot(N, span, **style.dot(ORANGE, markersize=13))
        return (
            f"In {N} dimensions the fraction is {transitions.cover_fraction(2 * N, N):.3f} at "
            f"α = 2, and falls from 90% to 10% over a range of {span:.3f} in α."
        )

    return Explorer(frame, draw, {"N": steps("dimension N", dimensions, 10)})


def curie_weiss_explorer() -> Explorer:
    """The exact distribution of the mean of N spins, under the curve that the quartic gives."""
    fine = np.linspace(-1.3, 1.3, 521)

    def frame() -> list[Axes]:
        (axes,) = style.panels("Near K = 1, the quartic gives the exact distribution's shape")
        axes.set(xlim=(-1.3, 1.3), ylim=(0, 1.05), xlabel="mean spin m")
        axes.set(ylabel="probability, over its peak")
        looks = {"exact count": style.swatch(SKY), "a = 1 − K, b = 1/3": {"color": INK}}
        style.legend(axes, looks, **style.ABOVE)
        return [axes]

    def draw(axes: Axes, *, K: float, N: int) -> str:
        m, p = transitions.curie_weiss(N, K)
        style.bars(axes, m, p / p.max(), width=(1.6 if N < 200 else 2) / N, facecolors=SKY)
        F = transitions.landau(fine, 1 - K, 1 / 3)
        axes.plot(fine, np.exp(-N * (F - F.min())), color=INK, linewidth=2)
        quartic = transitions.landau_minima(round(1 - K, 9), 1 / 3)[-1]
        return (
            f"With K = {K:.2f} and N = {N:,} spins, the likeliest |m| is {abs(m[p.argmax()]):.2f}. "
            f"The quartic has its minimum at |m| = {quartic:.2f}."
        )

    controls = {"K": slider("K", 0.5, 1.5, 0.8), "N": steps("spins N", (20, 100, 1000), 100)}
    return Explorer(frame, draw, controls)


def rounding_picture(sizes: Sequence[int]) -> Picture:
    """The mean square order parameter of finite systems, against that of the infinite one."""
    slopes = np.linspace(-1, 1, 41)

    def mean_square(size: int, a: float) -> float:
        m, p = transitions.landau_density(size, a, 1)
        return float(p @ m**2)

    def frame() -> list[Axes]:
        (axes,) = style.panels("Illustration only: a finite system rounds the corner off")
        for size, colour in zip(sizes, (ORANGE, style.GREEN, BLUE), strict=True):
            axes.plot(slopes, [mean_square(size, a) for a in slopes], c=colour, label=f"N = {size}")
        axes.plot([-1, 0, 1], [1, 0, 0], ":", color=INK, label="N → ∞")
        axes.set(xlabel="control parameter a", ylabel="mean of m²")
        axes.legend()
        return [axes]

    values = ", ".join(f"{mean_square(size, 0):.3f} for N = {size}" for size in sizes)
    return picture(frame, f"At a = 0 the mean of m² is {values}. In the limit it is zero.")


def first_order_explorer() -> Explorer:
    """The quartic beside a form whose minima coexist and swap order."""
    m = np.linspace(-1.3, 1.3, 131)
    forms = ((1, 0), (-1, 1))

    def frame() -> list[Axes]:
        axes = style.panels(
            "Illustration only: a minimum can slide, or it can jump", 2, sharey=True
        )
        for panel, title in zip(
            axes, ("continuous: b = 1", "first order: b = −1, c = 1"), strict=True
        ):
            panel.set(title=title, xlim=(-1.3, 1.3), ylim=(-0.12, 0.06), xlabel="order parameter m")
            panel.axhline(0, color=PALE, linewidth=1)
        axes[0].set(ylabel="F(m)")
        looks = {"lowest": style.dot(ORANGE), "only local": style.dot(GREY, fillstyle="none")}
        style.legend(axes[0], looks, loc="lower center", ncols=2)
        return axes

    def draw(*axes: Axes, a: float) -> str:
        best = []
        for panel, (b, c) in zip(axes, forms, strict=True):
            minima = transitions.landau_minima(round(a, 9), b, c=c)
            depths = transitions.landau(minima, a, b, c=c)
            lowest = depths <= depths.min() + 1e-12
            panel.plot(m, transitions.landau(m, a, b, c=c), color=BLUE)
            panel.plot(minima[lowest], depths[lowest], **style.dot(ORANGE))
            panel.plot(minima[~lowest], depths[~lowest], **style.dot(GREY, fillstyle="none"))
            best.append(minima[lowest].max())
        return (
            f"At a = {a:z.2f} the lowest minimum has |m| = {best[0]:.3f} on the left, and "
            f"|m| = {best[1]:.3f} on the right."
        )

    return Explorer(frame, draw, {"a": slider("a", -0.05, 0.3, 0.22, step=0.01)})


def dichotomies_picture(N: int, patterns: Sequence[int], found: Array, trials: int) -> Picture:
    """Measured shares of separable labellings, over Cover's formula."""
    exact = np.asarray(transitions.cover_fraction(patterns, N))
    spread = np.sqrt(exact * (1 - exact) / trials)

    def frame() -> list[Axes]:
        (axes,) = style.panels("Random trials land on Cover's curve, with nothing fitted")
        _cover_frame(axes)
        P = np.arange(1, 4 * N + 1)
        axes.plot(P / N, transitions.cover_fraction(P, N), color=BLUE, label="the formula")
        look = style.dot(ORANGE, markersize=7)
        label = f"{trials} trials ± 2 standard errors"
        axes.errorbar(np.divide(patterns, N), found, 2 * spread, label=label, **look)
        axes.legend()
        return [axes]

    gap = np.abs(found - exact).max()
    return picture(frame, f"In {N} dimensions, no measured fraction is more than {gap:.3f} off.")
