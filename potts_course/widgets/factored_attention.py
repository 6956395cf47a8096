"""The figures of lesson 03."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import softmax

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, Picture, buttons, picture, slider, switch
from potts_course.teaching.lettering import outline, stamp
from potts_course.teaching.style import BLUE, COLOURS, INK, LETTERS, ORANGE, PALE
from utils import potts
from utils.validation import Array


def layer_picture() -> Picture:
    """One prediction of a factored layer, from the neighbours' colours to the softmax."""
    U = np.array([[2, -1, 0], [-1, 2, 0], [0, 0, 1]])
    colours, weights = [0, 2, 0], np.array([0.5, 0.3, 0.2])
    scores = U[:, colours] @ weights
    p = softmax(scores)

    def frame() -> list[Axes]:
        axes = style.panels(
            "Each neighbour offers a column of U, and the layer adds them up",
            6,
            height=3.4,
            width_ratios=(3, 1, 1, 1, 1, 3.4),
        )
        table, *values, total, guess = axes
        style.table_frame(table, "colour table $U$", "RGB", xlabel="neighbour's colour")
        table.set(aspect="auto", ylabel="hidden colour")
        style.table(table, U, 2.5, digits="z.0f")
        for k, (column, a, weight) in enumerate(zip(values, colours, weights, strict=True)):
            _column(column, "\n", f"{'+' * bool(k)} {weight} ×", "its value")
            style.table(column, U[:, [a]], 2.5, digits="z.0f")
            style.discs(column, [0.5], -0.14, LETTERS[a], [COLOURS[a]], 28)
        _column(total, "scores $z$", "=", "")
        style.table(total, scores[:, None], 2.5, digits="z.1f")
        style.colour_frame(guess, 3, title="softmax of $z$", xlabel="hidden colour")
        style.colour_bars(guess, p)
        return axes

    return picture(
        frame,
        "Three neighbours show R, B and R. Each offers that column of U as its value. With the "
        f"weights {_listed(weights)}, the values add up to the scores {_listed(scores)}. Their "
        f"softmax is {style.in_words(p)}.",
    )


def _column(axes: Axes, title: str, before: str, below: str) -> None:
    """Prepare axes for one vector of a sum, with what multiplies it written to its left."""
    style.table_frame(axes, title, xlabel=below)
    axes.set(aspect="auto")
    axes.set_ylabel(before, rotation=0, size=16, ha="right", va="center")


def vote_explorer() -> Explorer:
    """Four neighbours vote on a hidden colour, through uniform A and U = u I."""

    def frame() -> list[Axes]:
        row, guess = style.panels(
            "With equal weights, the neighbours vote on the colour", 2, height=3
        )
        row.set(xlim=(-0.6, 4.6), ylim=(-0.5, 1.1))
        row.axis("off")
        for j in (0, 1, 3, 4):
            style.arc(row, 2, j, 0.42 * abs(j - 2), color=style.GREY)
            style.centred(row, j, -0.38, "A = ¼")
        style.colour_frame(guess, 3, xlabel="hidden colour", ylabel="probability")
        return [row, guess]

    def draw(row: Axes, guess: Axes, *, neighbours: str, u: float) -> str:
        colours = [LETTERS.index(letter) for letter in neighbours]
        p = softmax(u * potts.one_hot(colours, 3).mean(axis=0))
        style.masked_row(row, [*colours[:2], None, *colours[2:]])
        style.colour_bars(guess, p)
        return f"With neighbours {neighbours} and u = {u:z.1f}, the guess is {style.in_words(p)}."

    controls = {
        "neighbours": buttons("neighbours", ["RRGB", "BGRR", "RRBB", "GGGG"], "RRGB"),
        "u": slider("u", -8, 12, 4, step=0.5),
    }
    return Explorer(frame, draw, controls)


def factors_picture(A: Array, U: Array) -> Picture:
    """A, U, and the block matrix of all the tables that they make."""
    sites, q = len(A), len(U)
    blocks = np.kron(A, U)
    limit = max(np.abs(table).max() for table in (A, U, blocks))

    def frame() -> list[Axes]:
        axes = style.panels("Every pair gets the same table, scaled by its weight", 3)
        numbers = [str(i) for i in range(sites)]
        style.table_frame(axes[0], "position weights A", numbers, xlabel="site j", ylabel="site i")
        style.table_frame(axes[1], "colour table U", LETTERS[:q], xlabel="b", ylabel="a")
        style.table_frame(axes[2], "all the tables J", numbers, xlabel="site j", ylabel="site i")
        style.table(axes[0], A, limit, digits="z.1f")
        style.table(axes[1], U, limit, digits="z.1f")
        style.table(axes[2], blocks, limit, digits=None)
        for edge in np.linspace(0, 1, sites + 1):
            axes[2].plot([0, 1], [edge, edge], [edge, edge], [0, 1], color=INK, linewidth=1)
        return axes

    return picture(
        frame,
        f"A {sites} by {sites} table A and a {q} by {q} table U make a grid of tables J. Each is "
        "a copy of U: pale where A is small, and with red and blue swapped where A is negative.",
    )


def joint_explorer() -> Explorer:
    """Break the symmetry of A or of U, and see two routes give different ratios."""
    names = [first + second for first in "RGB" for second in "RGB"]

    def frame() -> list[Axes]:
        first, second, walks = style.panels(
            "A joint exists only if both routes give the same ratios", 3, width_ratios=(1, 1, 1.9)
        )
        for axes, title in [
            (first, "site 0 uses $J_{01}(a, b)$"),
            (second, "site 1 uses $J_{10}(b, a)$"),
        ]:
            style.table_frame(axes, title, "RGB", xlabel="b at site 1", ylabel="a at site 0")
        walks.set(xlim=(-0.6, 8.6), ylim=(0, 2.8), xlabel="colours a, b")
        walks.set(ylabel="p(a, b) / p(R, R)")
        walks.set_xticks(range(9), names)
        looks = {"site 0 first": style.swatch(BLUE), "site 1 first": style.swatch(ORANGE)}
        style.legend(walks, looks, **style.ABOVE)
        return [first, second, walks]

    def draw(first: Axes, second: Axes, walks: Axes, *, skew_U: bool, skew_A: bool) -> str:
        U = np.eye(3) + skew_U * 0.8 * np.roll(np.eye(3), 1, axis=0)
        seen_from_0, seen_from_1 = U, (0.3 if skew_A else 1) * U.T  # both indexed [a, b]
        style.table(first, seen_from_0, 1.5, digits="z.1f")
        style.table(second, seen_from_1, 1.5, digits="z.1f")
        # Walk from RR to (a, b). A ratio of conditionals is e to the difference of two scores.
        step_0, step_1 = seen_from_0 - seen_from_0[:1], seen_from_1 - seen_from_1[:, :1]
        zero_first = np.exp(step_0[:, :1] + step_1).ravel()
        one_first = np.exp(step_1[:1] + step_0).ravel()
        style.bars(walks, np.arange(9) - 0.2, zero_first, width=0.4, facecolors=BLUE)
        style.bars(walks, np.arange(9) + 0.2, one_first, width=0.4, facecolors=ORANGE)
        parted = [
            f"{name} ({one:.2f} against {other:.2f})"
            for name, one, other in zip(names, zero_first, one_first, strict=True)
            if not np.isclose(one, other)
        ]
        if not parted:
            return "The two routes agree on all nine ratios: the conditionals share a joint."
        return f"The two routes disagree at {', '.join(parted)}. No joint has these conditionals."

    controls = {
        "skew_U": switch("make U asymmetric"),
        "skew_A": switch("make A asymmetric (A₀₁ = 1, A₁₀ = 0.3)"),
    }
    return Explorer(frame, draw, controls)


def content_explorer() -> Explorer:
    """The weights of a hidden site, set by position alone and by position and content."""
    by_position = np.log([0.1, 0.4, 0.4, 0.1])
    others = [0, 1, 3, 4]

    def frame() -> list[Axes]:
        axes = style.panels("Only ordinary attention changes its weights", 2, sharey=True)
        for panel, title in zip(axes, ("factored", "content-dependent"), strict=True):
            panel.set(title=title, xlim=(-0.6, 4.6), ylim=(-0.25, 1.12), xlabel="site j")
            panel.set(xticks=range(5), yticks=(0, 0.5, 1))
            panel.axhline(0, color=PALE, linewidth=1)
        axes[0].set(ylabel="weight given by site 2")
        return axes

    def draw(factored: Axes, content: Axes, *, neighbours: str, liking: float) -> str:
        colours = np.array([LETTERS.index(letter) for letter in neighbours])
        fixed, moving = softmax(by_position), softmax(by_position + liking * (colours == 2))
        for axes, weights in [(factored, fixed), (content, moving)]:
            style.bars(axes, others, weights, facecolors=[COLOURS[a] for a in colours])
            style.masked_row(axes, [*colours[:2], None, *colours[2:]], y=-0.125, size=23)
            numbers = [outline(f"{weight:.2f}") for weight in weights]
            stamp(axes, np.column_stack([others, weights + 0.06]), numbers, 13, INK)
        return (
            f"With {neighbours}, the weights are {_listed(fixed)} if factored, and "
            f"{_listed(moving)} if content-dependent."
        )

    controls = {
        "neighbours": buttons("neighbours", ["BRGR", "RBGR", "RRGB", "BBGB", "RRGG"], "BRGR"),
        "liking": slider("liking for blue", 0, 4, 2.5, step=0.25),
    }
    return Explorer(frame, draw, controls)


def _listed(weights: Array) -> str:
    return ", ".join(f"{weight:.2f}" for weight in weights).replace("-", "−")
