"""The figures of lesson 01."""

from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator
from scipy.special import expit

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, Picture, buttons, picture, slider
from potts_course.teaching.style import ARROWS, BLUE, GREY, ORANGE, PALE
from utils import potts


def chain_explorer() -> Explorer:
    """Three spins in a row: flip the two ends, and move the coupling K."""
    couplings = np.linspace(-1.5, 1.5, 61)

    def frame() -> list[Axes]:
        joint, curve = style.panels(
            "Two of the eight configurations decide the middle spin", 2, width_ratios=(3, 2)
        )
        joint.set(xlim=(-0.6, 7.6), ylim=(0, 0.6), xlabel="configuration", ylabel="probability")
        joint.set_xticks(range(8), style.spin_names(3))
        entries = {"middle up": BLUE, "middle down": ORANGE, "other ends": PALE}
        style.legend(
            joint,
            {name: style.swatch(colour) for name, colour in entries.items()},
            loc="upper center",
            ncols=3,
            columnspacing=0.8,
            handletextpad=0.1,
        )
        curve.set(xlim=(-1.6, 1.6), ylim=(-0.04, 1.04), xlabel="coupling K")
        curve.set(ylabel="p(middle up | ends)")
        curve.axvline(0, color=PALE, linewidth=1)
        looks = {"formula": {"color": GREY}, "from the bars": style.dot(BLUE)}
        style.legend(curve, looks, **style.ABOVE)
        return [joint, curve]

    def draw(joint: Axes, curve: Axes, *, left: int, right: int, K: float) -> str:
        _, p = potts.exact_distribution(potts.chain(3, K * np.array([[1, -1], [-1, 1]])))
        down, up = 4 * left + right, 4 * left + 2 + right
        colours = [{up: BLUE, down: ORANGE}.get(k, PALE) for k in range(8)]
        style.bars(joint, np.arange(8), p, facecolors=colours)
        for k in (up, down):
            joint.text(k, p[k] + 0.01, f"{p[k]:.4f}", ha="center")
        conditional = p[up] / (p[up] + p[down])
        neighbours = (2 * left - 1) + (2 * right - 1)
        curve.plot(couplings, expit(2 * couplings * neighbours), color=GREY)
        curve.plot(K, conditional, **style.dot(BLUE))
        return (
            f"With ends {ARROWS[left]} and {ARROWS[right]} and K = {K:z.2f}, the middle spin is up "
            f"with probability {p[up]:.4f} / ({p[up]:.4f} + {p[down]:.4f}) ≈ {conditional:.3f}. "
            "The six grey configurations play no part."
        )

    spins = [("↑ up", 1), ("↓ down", 0)]
    controls = {
        "left": buttons("left end", spins, 1),
        "right": buttons("right end", spins, 1),
        "K": slider("coupling K", -1.5, 1.5, 0.55),
    }
    return Explorer(frame, draw, controls, grid={"K": [k / 10 for k in range(-15, 16)]})


def missing_site_picture() -> Picture:
    """A configuration with one colour missing, and the pairs that touch the missing site."""

    def frame() -> list[Axes]:
        (axes,) = style.panels("Only the pairs that touch the missing site matter", height=3.3)
        axes.set(xlim=(-0.4, 6.1), ylim=(-1.25, 1.0))
        axes.axis("off")
        for i, j in combinations(range(5), 2):
            height, colour = (0.4, style.INK) if 2 in (i, j) else (-0.275, PALE)
            style.arc(axes, i, j, height * (j - i), color=colour)
        style.masked_row(axes, [0, 2, None, 1, 0])
        for site in range(5):
            axes.text(site - 0.21, 0, str(site), ha="right", va="center_baseline", color=GREY)
        axes.text(4.4, 0.45, "4 pairs change with\nthe missing colour")
        axes.text(4.4, -0.9, "6 pairs do not,\nand cancel", color=GREY)
        return [axes]

    return picture(
        frame,
        "Five sites coloured R, B, unknown, G, R. Four dark arcs join the unknown site to the "
        "others. Six pale arcs join the known sites to each other.",
    )


def cost_picture(q: int) -> Picture:
    """How many terms the joint and the conditional need, against the number of sites."""
    sites = np.arange(2, 31)

    def frame() -> list[Axes]:
        (axes,) = style.panels(f"With q = {q} colours, only the joint's normaliser explodes")
        axes.semilogy(sites, float(q) ** sites, color=style.RED, label="Z: $q^T$ weights")
        axes.semilogy(sites, q * sites, "--", color=GREY, label="forming the scores: $qT$ numbers")
        axes.semilogy(sites, q + 0 * sites, color=BLUE, label="normalising them: $q$ weights")
        axes.set(xlabel="number of sites T", ylabel="terms to add up")
        axes.yaxis.set_major_locator(LogLocator(base=1e10))
        axes.yaxis.set_major_formatter(lambda terms, _: f"$10^{{{np.log10(terms):.0f}}}$")
        axes.legend()
        return [axes]

    return picture(
        frame,
        f"At {sites[-1]} sites and {q} colours, Z has {float(q) ** sites[-1]:.0e} terms. One "
        f"conditional needs {q * sites[-1]} numbers for its scores, and {q} to normalise them.",
    )
