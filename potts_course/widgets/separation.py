"""The figures of lesson 07."""

import networkx as nx
import numpy as np
from matplotlib.axes import Axes

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, slider, steps
from potts_course.teaching.graph import ClickableGraph
from utils import graphical, potts

SIX = "a - b - c, a - d, b - e - f"
SIX_PLACES = {name: (k % 3, k // 3) for k, name in enumerate("abcdef")}
IN_A_ROW = {"a": (0, 0), "s": (1, 0), "b": (2, 0)}


def chain_graph(distribution: graphical.Distribution) -> ClickableGraph:
    """The chain a - s - b, beside a distribution over those three names."""
    graph = graphical.read_graph("a - s - b")
    return ClickableGraph(graph, "a", "b", distribution=distribution, places=IN_A_ROW)


def ring_graph(distribution: graphical.Distribution) -> ClickableGraph:
    """Two routes from a to b, one through s and one through t."""
    places = {"a": (0, 0), "s": (1, -1), "b": (2, 0), "t": (1, 1)}
    graph = graphical.read_graph("a - s - b - t - a")
    return ClickableGraph(graph, "a", "b", given="s", distribution=distribution, places=places)


def six_graph() -> ClickableGraph:
    """The six-variable graph of lesson 06, with a question about two sets."""
    return ClickableGraph(graphical.read_graph(SIX), {"a", "d"}, {"c", "f"}, places=SIX_PLACES)


def grid_graph() -> ClickableGraph:
    """Twelve spins on a grid. One of them is asked about the far column."""
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(3, 4))
    places = {site: (site % 4, site // 4) for site in graph}
    return ClickableGraph(graph, 5, {3, 7, 11}, given={6}, places=places)


def correlation_explorer() -> Explorer:
    """The correlations in samples from a five-spin chain, beside the couplings fitted to them."""
    sites = 5
    gap = abs(np.subtract.outer(range(sites), range(sites)))

    def frame() -> list[Axes]:
        both = style.panels("Correlation spreads along the chain; coupling does not", 2, height=4.1)
        for axes, title in zip(both, ("correlation", "fitted coupling K"), strict=True):
            style.table_frame(axes, title, list("01234"), xlabel="site", ylabel="site")
        return both

    def draw(left: Axes, right: Axes, *, K: float, count: int) -> str:
        chain = potts.chain(sites, K * np.array([[1, -1], [-1, 1]]))
        samples = potts.sample(chain, count, seed=0)
        correlation = np.asarray(np.corrcoef(samples.T))
        fit = potts.fit_pseudolikelihood(samples, 2, l2_couplings=1e-5, l2_fields=1e-5)
        coupling = potts.zero_sum(fit.model.couplings)[:, :, 0, 0]
        for axes, values in ((left, correlation), (right, coupling)):
            style.table(axes, values, 1.2)
            for i in range(sites):  # a site and itself are not a pair
                low, high = i / sites, (i + 1) / sites
                axes.fill([low, high, high, low], [low, low, high, high], style.PALE, zorder=4)
        return (
            f"With K = {K:z.2f} and {count:,} samples, pairs with no edge have correlations of "
            f"size up to {abs(correlation[gap > 1]).max():.2f}, and fitted couplings of size up to "
            f"{abs(coupling[gap > 1]).max():.2f}. On the four edges the fit averages "
            f"{coupling[gap == 1].mean():z.2f}."
        )

    controls = {
        "K": slider("true coupling K", -1.2, 1.2, 0.9, step=0.1),
        "count": steps("samples M", [200, 2000, 20000], 20000),
    }
    return Explorer(
        frame, draw, controls, slow=True, grid={"K": [k / 10 for k in range(-12, 13, 3)]}
    )
