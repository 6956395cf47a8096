"""The figures of lesson 02."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, Picture, buttons, picture, steps
from potts_course.teaching.style import BLUE, GREY, ORANGE, PALE
from utils import potts
from utils.validation import Array

SIZES = (30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000)


def learning_explorer(truth: potts.PottsModel) -> Explorer:
    """Fit M samples of `truth`, and set the fitted conditionals against the true ones."""
    configurations, probabilities = potts.exact_distribution(truth)
    true = truth.conditionals(configurations)

    @cache
    def fitted(size: int, draw: int) -> Array:
        samples = potts.sample(truth, size, seed=draw)
        # A penalty that fades as 1/M keeps the smallest fits finite, and leaves the others alone.
        l2 = 0.01 / size
        fit = potts.fit_pseudolikelihood(samples, true.shape[-1], l2_couplings=l2, l2_fields=l2)
        return fit.model.conditionals(configurations)

    def error(size: int, draw: int) -> float:
        squares = ((fitted(size, draw) - true) ** 2).mean(axis=(1, 2))
        return float(np.sqrt(probabilities @ squares))

    def frame() -> list[Axes]:
        cloud, curve = style.panels("With more samples, the fit closes in on the truth", 2)
        cloud.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
        cloud.set(xlabel="true conditional probability", ylabel="fitted")
        cloud.plot([0, 1], [0, 1], color=PALE)
        curve.set(xscale="log", yscale="log", xlim=(20, 150_000), ylim=(1e-3, 0.6))
        curve.set(xlabel="samples M", ylabel="typical error")
        curve.plot(SIZES, 2.5 / np.sqrt(SIZES), ":", color=GREY, label="slope of 1/√M")
        curve.legend()
        return [cloud, curve]

    def draw(cloud: Axes, curve: Axes, *, size: int, draw: int) -> str:
        cloud.plot(true.ravel(), fitted(size, draw).ravel(), **style.dot(BLUE, markersize=3.5))
        curve.plot(SIZES, [error(m, draw) for m in SIZES], color=BLUE, marker=".")
        curve.plot(size, error(size, draw), **style.dot(ORANGE, markersize=13))
        return (
            f"Fitted to {size:,} samples, a conditional probability is typically wrong by "
            f"{error(size, draw):.4f} (root mean square)."
        )

    sizes = steps("samples M", [(f"{size:,}", size) for size in SIZES], 100)
    controls = {"size": sizes, "draw": buttons("data set", (1, 2, 3), 1)}
    return Explorer(frame, draw, controls, slow=True)


def products_picture(probabilities: Array, products: Array) -> Picture:
    """The three-spin chain's eight probabilities, beside the products of its conditionals."""

    def frame() -> list[Axes]:
        (axes,) = style.panels("The product of the conditionals is not the probability")
        axes.bar(np.arange(8) - 0.2, probabilities, 0.4, color=BLUE, label="probability")
        axes.bar(np.arange(8) + 0.2, products, 0.4, color=ORANGE, label="product of conditionals")
        axes.set_xticks(range(8), style.spin_names(3))
        axes.set(xlabel="configuration", ylabel="value")
        axes.legend(loc="upper center")
        return [axes]

    return picture(
        frame,
        f"For three aligned spins the probability is {probabilities[-1]:.3f} but the product is "
        f"{products[-1]:.3f}. The products sum to {products.sum():.3f}.",
    )


def context_picture() -> Picture:
    """What a masked prediction sees, and what an autoregressive one sees."""

    def frame() -> list[Axes]:
        (axes,) = style.panels("Two ways to hide a site ask two different questions", height=2.7)
        axes.set(xlim=(-3.2, 4.6), ylim=(-0.6, 1.6))
        axes.axis("off")
        style.masked_row(axes, [0, 2, None, 1, 0], y=1)
        style.masked_row(axes, [0, 2, None])
        style.discs(axes, [3, 4], 0, ["", ""], [PALE, PALE])
        axes.text(-3.1, 1, "masked:\nsees both sides", va="center")
        axes.text(-3.1, 0, "autoregressive:\nsees only what came before", va="center")
        return [axes]

    return picture(
        frame,
        "Two rows of five sites with the middle one unknown. In the masked row the other four are "
        "visible. In the autoregressive row only the first two are.",
    )
