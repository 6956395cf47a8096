"""The figures of lesson 09."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter, NullLocator
from numpy.typing import ArrayLike

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, Picture, buttons, picture, steps
from potts_course.teaching.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, PURPLE, RED
from utils import attention
from utils.validation import Array, IntArray

LOOKS = ((BLUE, "o"), (GREEN, "s"), (GREY, "D"), (ORANGE, "v"), (RED, "^"), (PURPLE, "P"))
RIDGES = (0, 0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 1, 3)


def three_sites_explorer(head: attention.Head) -> Explorer:
    """A head of width 2 on three sites of two colours, from its embeddings to its forecast."""

    def frame() -> list[Axes]:
        title = "A colour enters an embedding, and from there moves the weights"
        *tables, forecast = style.panels(title, 4, height=3.4, width_ratios=(2, 1, 1, 2))
        titles = ("1. embeddings\n$x_j$", "2. logits\n$x_0^\\top W x_j$", "weights\n$A_{0j}$")
        for axes, name in zip(tables, titles, strict=True):
            style.table_frame(axes, name)
            axes.set(aspect="auto")
        tables[0].set_yticks(np.arange(1, 6, 2) / 6, ["site 0\n(hidden)", "site 1", "site 2"])
        style.colour_frame(forecast, 2, title="3. forecast\nfor site 0")
        return [*tables, forecast]

    def draw(*panels: Axes, first: int, second: int) -> str:
        s = [0, first, second]
        x = head.P + head.C[s] * [[0], [1], [1]]
        weights, p = head.attention([s])[0, 0], head.conditionals([s])[0, 0]
        style.table(panels[0], x, 4, digits="z.0f")
        style.table(panels[1], (x @ (x[0] @ head.W))[:, None], 4, digits="z.0f")
        style.table(panels[2], weights[:, None], 1)
        style.colour_bars(panels[3], p)
        return (
            f"With {style.LETTERS[first]} at site 1 and {style.LETTERS[second]} at site 2, the "
            f"weights are {', '.join(f'{A:.2f}' for A in weights)}. The forecast for site 0 is "
            f"{style.in_words(p)}."
        )

    colours = style.colour_options(2)
    controls = {"first": buttons("site 1", colours, 0), "second": buttons("site 2", colours, 1)}
    return Explorer(frame, draw, controls)


def learning_curves_picture(
    sizes: Sequence[int], excess: Mapping[str, Sequence[float]], parameters: Mapping[str, int]
) -> Picture:
    """Each student's excess loss against the number of samples, with its parameter count."""

    def frame() -> list[Axes]:
        (axes,) = style.panels("Three students keep improving, and two level off", height=4.3)
        for k, (name, losses) in enumerate(excess.items()):
            colour, marker = LOOKS[k % len(LOOKS)]
            label = f"{name}\n{parameters[name]:,} parameters"
            axes.loglog(sizes, losses, color=colour, marker=marker, markersize=8, label=label)
        lowest = min(
            loss * M for row in excess.values() for loss, M in zip(row, sizes, strict=True)
        )
        guide = 0.6 * lowest / np.array(sizes)
        axes.loglog(sizes, guide, ":", color=INK, linewidth=1.4, label="slope of 1/M")
        axes.set(xlabel="training samples M", ylabel="held-out excess loss (nats per site)")
        axes.set_xticks(sizes, [f"{M:,}" for M in sizes])
        axes.xaxis.set_minor_locator(NullLocator())
        _plain_ticks(axes)
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), labelspacing=0.7)
        return [axes]

    return picture(
        frame,
        f"Held-out loss above the true model's, for {min(sizes):,} to {max(sizes):,} samples, on "
        f"logarithmic axes. There is one curve each for: {', '.join(excess)}.",
    )


def weights_picture(weights: Mapping[str, ArrayLike]) -> Picture:
    """Position weights side by side, without their diagonals, each scaled by its largest entry."""

    def frame() -> list[Axes]:
        title = "The learned weights trace the true graph"
        panels = style.panels(title, len(weights), height=2.9, gridspec_kw={"wspace": 0.1})
        for axes, (name, matrix) in zip(panels, weights.items(), strict=True):
            A = np.array(matrix, dtype=float)
            np.fill_diagonal(A, 0)
            style.table_frame(axes, name, xlabel="site j")
            style.table(axes, A / (A.flat[np.abs(A).argmax()] or 1), 1.1, digits=None)
        panels[0].set(ylabel="hidden site i")
        return panels

    return picture(
        frame,
        f"Tables of position weights for: {', '.join(weights)}. Dark red is each table's largest "
        "weight, white is zero, and blue is negative.",
    )


def head_explorer(heads: Mapping[str, attention.Head], graph: Array, samples: IntArray) -> Explorer:
    """One row of a trained head's weights, as the configuration changes."""
    sites, q = next(iter(heads.values())).fields.shape
    place, graph, samples = np.arange(sites), np.array(graph), np.array(samples[:500])
    weights = {name: head.attention(samples) for name, head in heads.items()}
    ranges = {name: np.percentile(A, [5, 95], axis=0) for name, A in weights.items()}
    top = 1.05 * max(max(A[:8].max(), ranges[name].max()) for name, A in weights.items())
    letters = style.LETTERS if q <= len(style.LETTERS) else [str(a) for a in range(q)]

    def frame() -> list[Axes]:
        bars, row = style.panels(
            "An ordinary head's weights move with the colours",
            rows=2,
            height=4.2,
            height_ratios=(5, 1),
            sharex=True,
        )
        bars.set(xlim=(-0.6, sites - 0.4), ylim=(0, top), ylabel="weight $A_{ij}$")
        looks = {
            "true neighbour": style.swatch(GREY),
            "not a neighbour": style.swatch(PALE),
            "itself": style.swatch(ORANGE),
            "90% of configurations": {"color": INK, "linewidth": 1.6},
        }
        style.legend(bars, looks, **style.ABOVE)
        row.set(ylim=(-1, 1), xticks=place, yticks=[], xlabel="site j")
        row.spines[:].set_visible(False)
        for axes in (bars, row):
            axes.tick_params(axis="x", length=0)
        return [bars, row]

    def draw(bars: Axes, row: Axes, *, configuration: int, site: int, head: str) -> str:
        s = samples[configuration - 1]
        fills = [ORANGE if j == site else GREY if graph[site, j] else PALE for j in place]
        style.bars(bars, place, weights[head][configuration - 1, site], facecolors=fills)
        bars.vlines(place, *ranges[head][:, site], color=INK, linewidth=1.6, zorder=3)
        labels = ["?" if j == site else letters[s[j]] for j in place]
        colours = [INK if j == site else style.COLOURS[s[j] % len(style.COLOURS)] for j in place]
        style.discs(row, place, 0, labels, colours, size=28)
        neighbours = ", ".join(map(str, np.flatnonzero(graph[site]))) or "none"
        return (
            f"The {head} sees {' '.join(labels)} and predicts site {site}, whose true neighbours "
            f"are {neighbours}. The bars are its weights now. Each black line spans that weight "
            f"over 90% of {len(samples)} configurations."
        )

    controls = {
        "configuration": steps("configuration", range(1, min(len(samples), 8) + 1), 1),
        "site": steps("hidden site", range(sites), 0),
        "head": buttons("", list(heads), next(iter(heads))),
    }
    return Explorer(frame, draw, controls)


def ridge_explorer(sites: int = 100, *, nu: float = 3.0, repeats: int = 20) -> Explorer:
    """The Gaussian version's test error against M/T, simulated now, with a slider for the ridge."""
    grid = np.r_[0.1:0.85:0.1, 0.9, 0.95, 1, 1.05, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.5, 3]
    counts = np.unique(np.maximum(np.rint(grid * sites), 1)).astype(int)
    runs = attention.gaussian_errors(sites, counts, ridges=RIDGES, nu=nu, repeats=repeats, seed=0)
    errors, top = dict(zip(RIDGES, runs.mean(axis=-1), strict=True)), 60 / nu
    above = 1 + np.geomspace(0.01, 2.1, 80)

    def frame() -> list[Axes]:
        (axes,) = style.panels("Double descent: the error peaks at M = T, unless there is a ridge")
        formula = attention.gaussian_formula(above, nu=nu)
        axes.semilogy(above, formula, color=ORANGE, label="formula, no ridge")
        axes.axhline(1 / nu, color=GREY, linestyle="--", linewidth=1.5, label="true model, 1/ν")
        axes.axvline(1, color=PALE, linewidth=1, zorder=0)
        axes.plot([], [], **style.dot(BLUE, markersize=7), label=f"simulated, mean of {repeats}")
        axes.plot([], [], **style.dot(BLUE, marker="^"), label="off the scale")
        axes.set(xlim=(0, 3.1), ylim=(0.8 / nu, 1.2 * top), ylabel="test error (mean square)")
        axes.set(xlabel=f"α = M / T, with T = {sites}")
        _plain_ticks(axes)
        axes.legend(loc="upper right")
        return [axes]

    def draw(axes: Axes, *, ridge: float) -> str:
        error, alphas = errors[ridge], counts / sites
        fits = error <= top
        axes.plot(alphas[fits], error[fits], **style.dot(BLUE, markersize=7))
        axes.plot(alphas[~fits], np.minimum(error, top)[~fits], **style.dot(BLUE, marker="^"))
        half, one, two = np.interp([0.5, 1, 2], alphas, error)
        return (
            f"With ridge {ridge:g}, the test error is {half:.2f} at M = T/2, {one:.2f} at M = T, "
            f"and {two:.2f} at M = 2T. The true model's is {1 / nu:.2f}."
        )

    return Explorer(frame, draw, {"ridge": steps("ridge", RIDGES, 0)})


def _plain_ticks(axes: Axes) -> None:
    """Label a logarithmic y axis 0.1, 0.3, 1, 3 and so on."""
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())
