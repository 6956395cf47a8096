"""The figures of lesson 10."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, Picture, picture, slider, steps
from potts_course.teaching.lettering import outline, stamp
from potts_course.teaching.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, PURPLE, RED
from utils import transitions
from utils.transitions import Comparison
from utils.validation import Array

POSITIONAL, SEMANTIC = BLUE, RED
THEORY = style.dot(INK, marker="x", markersize=8, markeredgewidth=1.6, zorder=4)
UNIT = 1e-4  # losses over d are drawn in this unit
ALPHA = "α = M / d"


def matrices_explorer(dimension: int = 400) -> Explorer:
    """The attention of the teacher and of two hand-made students, on random sentences."""
    data = transitions.draw_sentences(dimension, 150, seed=0)
    positional = data.student_attention(np.full(dimension, 0.35))
    semantic = data.student_attention(data.teacher)

    def frame() -> list[Axes]:
        *tables, cloud = style.panels(
            "One student follows the positions, and the other the content",
            4,
            height=3.4,
            width_ratios=(1, 1, 1, 1.7),
        )
        names = ("teacher", "positional\nQ = 0.35 (1, …, 1)", "semantic\nQ = Q*")
        for axes, name in zip(tables, names, strict=True):
            style.table_frame(axes, name, ["1", "2"], xlabel="attends to token")
        tables[0].set(ylabel="token")
        cloud.set(xlim=(0.35, 0.95), ylim=(0.3, 1), xlabel="teacher's top-left weight")
        cloud.set(ylabel="student's weight")
        looks = {"positional": style.dot(POSITIONAL), "semantic": style.dot(SEMANTIC, marker="^")}
        style.legend(cloud, looks, **style.ABOVE)
        return [*tables, cloud]

    def draw(*panels: Axes, sentence: int, omega: float) -> str:
        teacher, k = replace(data, omega=omega).teacher_attention(), sentence - 1
        for axes, A in zip(panels, (teacher[k], positional[k], semantic[k]), strict=False):
            style.table(axes, A - 0.5, 0.6, digits=None)
            middles = [(0.25 + j / 2, 0.25 + i / 2) for i, j in np.ndindex(2, 2)]
            stamp(axes, middles, [outline(f"{weight:.2f}") for weight in A.flat], 13, INK)
        for A, colour, marker in ((positional, POSITIONAL, "o"), (semantic, SEMANTIC, "^")):
            x, y = teacher[:, 0, 0], A[:, 0, 0]
            panels[-1].plot(x, y, **style.dot(colour, marker=marker, markersize=4, alpha=0.5))
            ring = style.dot(colour, marker=marker, markersize=12, markeredgecolor=INK, zorder=3)
            panels[-1].plot(x[k], y[k], **ring)
        diagonal = [np.mean(A[:, [0, 1], [0, 1]].min(axis=1) > 0.5) for A in (positional, semantic)]
        return (
            f"In sentence {sentence}, token 1 gives itself the weight {teacher[k, 0, 0]:.2f} in "
            f"the teacher, {positional[k, 0, 0]:.2f} in the positional student and "
            f"{semantic[k, 0, 0]:.2f} in the semantic one. Both tokens favour their own position "
            f"in {diagonal[0]:.0%} of {len(teacher)} sentences for the positional student, and "
            f"in {diagonal[1]:.0%} for the semantic one."
        )

    controls = {
        "sentence": steps("sentence", range(1, 13), 1),
        "omega": slider("teacher's ω", 0, 1, 0.3, step=0.1),
    }
    return Explorer(frame, draw, controls)


def plane_explorer(dimension: int = 1000) -> Explorer:
    """The training loss on the plane Q = m (1, ..., 1) + theta Q*, as sentences are added."""
    data = transitions.draw_sentences(dimension, 2 * dimension, seed=0)
    alphas = [k / 10 for k in range(3, 21)]
    last = [max(round(alpha * dimension), 1) - 1 for alpha in alphas]
    m, theta = np.linspace(0, 0.45, 37), np.linspace(0, 1, 41)
    grid = np.stack([data.plane_loss(row, theta)[:, last] for row in m]) / (dimension * UNIT)
    losses = dict(zip(alphas, np.moveaxis(grid - grid.min(axis=(0, 1)), -1, 0), strict=True))
    levels = [0, 0.6, 1.5, 2.5, 3.5, 4.5, 6, 8, 11, 15, 20, 27, 36]

    def frame() -> list[Axes]:
        plane, valley = style.panels("Two wells, which swap order as α grows", 2, height=4.1)
        plane.set(xlim=(-0.03, 1), ylim=(-0.02, 0.45), title="training loss: darker is lower")
        plane.set(xlabel="θ, along the teacher", ylabel="m, along the positions")
        valley.set(xlim=(-0.03, 1), ylim=(-1, 21), xlabel="θ, with the best m for each")
        valley.set(ylabel="loss / d above the lowest ($10^{-4}$)")
        looks = {
            "positional well": style.dot(POSITIONAL),
            "semantic well": style.dot(SEMANTIC, marker="^"),
        }
        style.legend(valley, looks, **style.ABOVE)
        return [plane, valley]

    def draw(plane: Axes, valley: Axes, *, alpha: float) -> str:
        loss = losses[alpha]
        shades = [str(shade) for shade in np.linspace(0.25, 0.96, len(levels) - 1)]
        plane.contourf(theta, m, loss, levels=levels, colors=shades)
        floor, best_m = loss.min(axis=0), m[loss.argmin(axis=0)]
        valley.plot(theta, floor, color=GREY)
        walls = np.pad(floor, 1, constant_values=np.inf)
        words = []
        for k in np.flatnonzero((floor < walls[:-2]) & (floor < walls[2:])):
            positional = best_m[k] > theta[k]
            look = style.dot(POSITIONAL) if positional else style.dot(SEMANTIC, marker="^")
            look |= {"markersize": 13, "markeredgecolor": "white"}
            plane.plot(theta[k], best_m[k], **look)
            valley.plot(theta[k], floor[k], **look)
            depth = f"higher by {floor[k]:.1f} × 10⁻⁴" if floor[k] else "the lowest point"
            kind = "positional" if positional else "semantic"
            words.append(f"a {kind} well at m = {best_m[k]:.2f}, θ = {theta[k]:.2f} ({depth})")
        return f"At α = {alpha:g}, this plane has {' and '.join(words)}."

    return Explorer(frame, draw, {"alpha": steps("α = M / d", alphas, 0.8)})


def branches_picture(comparison: Comparison) -> Picture:
    """The loss gap, the overlaps and the test errors, over the authors' theory where we hold it."""
    positional, semantic = comparison.positional, comparison.semantic
    points = transitions.PUBLISHED_POINTS.get(comparison.omega, ())

    def curve(axes: Axes, runs: Array, column: str, unit: float, **look: Any) -> None:
        mean, error = transitions.mean_and_error(runs / unit)
        axes.errorbar(comparison.alphas, mean, error, linewidth=1.6, capsize=3, **look)
        axes.plot([p.alpha for p in points], [getattr(p, column) / unit for p in points], **THEORY)

    def frame() -> list[Axes]:
        gap, overlap, test = panels = style.panels(
            f"The two branches at d = {comparison.dimension}, ω = {comparison.omega:g}",
            3,
            height=4.2,
        )
        one, other = {"color": POSITIONAL, "marker": "o"}, {"color": SEMANTIC, "marker": "^"}
        curve(gap, comparison.gap, "gap", UNIT, color=GREEN, marker="s")
        curve(overlap, positional.m, "m", 1, **one)
        curve(overlap, semantic.theta, "theta", 1, **other)
        curve(test, positional.test_error, "positional_error", 1e-3, **one)
        curve(test, semantic.test_error, "semantic_error", 1e-3, **other)
        baseline: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 2}
        if comparison.linear_error is not None:
            test.plot(comparison.alphas, comparison.linear_error.mean(axis=1) / 1e-3, **baseline)
        gap.axhline(0, color=GREY, linewidth=1)
        gap.set(title="loss gap", ylabel="(positional − semantic) / d ($10^{-4}$)")
        overlap.set(title="overlaps", ylabel="positional m, semantic θ", ylim=(0, None))
        test.set(title="test error", ylabel="$|y - f|^2 / d$ ($10^{-3}$)", ylim=(0, None))
        for axes, clear_of_legend in zip(panels, [(0, 0.8), (0, 1), (0.3, 1)], strict=True):
            axes.set(xlabel=ALPHA)
            if (at := comparison.crossing) and (error := comparison.crossing_error):
                axes.axvspan(at - error, at + error, *clear_of_legend, color=PALE, zorder=0)
        looks = {"positional start": one, "semantic start": other}
        looks |= {} if comparison.linear_error is None else {"one fixed table": baseline}
        style.legend(
            test, looks, loc="lower left", handlelength=1.6, borderaxespad=0, labelspacing=0.25
        )
        looks = {"our crossing": style.swatch(PALE)} if comparison.crossing else {}
        looks |= {"authors' theory": THEORY} if points else {}
        style.legend(gap, looks, loc="upper left", handletextpad=0.1, borderaxespad=0)
        return panels

    return picture(
        frame,
        f"The loss gap, the overlaps and the test errors against alpha, as means of "
        f"{comparison.gap.shape[1]} data sets with their standard errors. {comparison.message}",
    )


def sizes_picture(comparisons: Sequence[Comparison]) -> Picture:
    """The crossing against d, and the share of data sets on which the semantic start wins."""
    colours = (ORANGE, PURPLE, GREEN, BLUE, RED, INK)

    def frame() -> list[Axes]:
        where, share = style.panels("A larger system makes a sharper change", 2, height=4.1)
        for k, run in enumerate(comparisons):
            look = style.dot(colours[k % 6], marker="vDso^P"[k % 6], markersize=7, linestyle="-")
            if run.crossing is not None:
                where.errorbar(run.dimension, run.crossing, run.crossing_error, capsize=4, **look)
            share.plot(run.alphas, run.semantic_share, label=f"d = {run.dimension}", **look)
        if published := transitions.PUBLISHED_CROSSINGS.get(comparisons[0].omega):
            where.axhline(
                published, color=INK, linestyle="--", linewidth=1.4, label="authors' theory"
            )
            where.legend(loc="upper right")
            where.set(ylim=np.add(where.get_ylim(), (-0.1, 0.1)))
        dimensions = [run.dimension for run in comparisons]
        where.set(xscale="log", xlabel="dimension d", ylabel="crossing α")
        where.set_xticks(dimensions, list(map(str, dimensions)))
        where.xaxis.set_minor_locator(NullLocator())
        share.set(xlabel=ALPHA, ylabel="share with semantic lower", ylim=(-0.04, 1.04))
        share.legend(loc="upper left")
        return [where, share]

    return picture(
        frame,
        "Left: the crossing and its standard error in each dimension. Right: the share of data "
        "sets on which the semantic start ends lower, against alpha, one curve per dimension.",
    )


def random_starts_picture(m: ArrayLike, theta: ArrayLike, missed: ArrayLike) -> Picture:
    """Where random starts ended, and which of them stopped above the semantic well."""
    m, theta, missed = np.asarray(m), np.asarray(theta), np.asarray(missed, dtype=bool)

    def frame() -> list[Axes]:
        title = f"{missed.sum()} of {len(missed)} random starts stop above the semantic well"
        (axes,) = style.panels(title)
        axes.plot(
            theta[missed], m[missed], **style.dot(POSITIONAL, alpha=0.6), label="stopped higher"
        )
        found = style.dot(SEMANTIC, marker="^", alpha=0.6)
        axes.plot(theta[~missed], m[~missed], **found, label="as low as the semantic start")
        axes.set(xlabel="final θ, along the teacher", ylabel="final m, along the positions")
        axes.legend(loc="upper right")
        return [axes]

    return picture(
        frame,
        f"The final overlaps of {len(missed)} runs from random starts. Circles stopped at a higher "
        "loss than the semantic start did on the same data, and triangles did not.",
    )
