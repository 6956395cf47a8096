"""The figures of lesson 08."""

import numpy as np
from matplotlib.axes import Axes

from potts_course.teaching import style
from potts_course.teaching.drill import Drill
from potts_course.teaching.explorer import Explorer, slider
from potts_course.teaching.graph import ClickableGraph, TypedGraph
from potts_course.teaching.lettering import outline, stamp
from potts_course.teaching.style import BLUE, GREY, ORANGE
from utils import graphical
from utils.validation import Seed

from .separation import IN_A_ROW

VEE = {"a": (0, 0), "b": (2, 0), "s": (1, 1), "c": (1, 2)}
EXAMPLES = (
    "music -> admitted -> degree, maths -> admitted",
    "dag { drug [exposure] recovery [outcome] age -> {drug recovery} drug -> dose -> recovery }",
    "digraph { x; u -> {x m}; v -> {m y} }",
)


def chain_graph(distribution: graphical.Distribution) -> ClickableGraph:
    """The chain a -> s -> b, beside a distribution over those three names."""
    graph = graphical.read_graph("a -> s -> b")
    return ClickableGraph(graph, "a", "b", distribution=distribution, places=IN_A_ROW)


def common_cause_graph(distribution: graphical.Distribution) -> ClickableGraph:
    """The common cause a <- s -> b."""
    graph, places = graphical.read_graph("a <- s -> b"), {"a": (0, 1), "s": (1, 0), "b": (2, 1)}
    return ClickableGraph(graph, "a", "b", distribution=distribution, places=places)


def collider_graph(distribution: graphical.Distribution) -> ClickableGraph:
    """The collider a -> s <- b."""
    graph = graphical.read_graph("a -> s <- b")
    return ClickableGraph(graph, "a", "b", distribution=distribution, places=VEE)


def descendant_graph(distribution: graphical.Distribution) -> ClickableGraph:
    """The collider a -> s <- b, whose child c is observed."""
    graph = graphical.read_graph("a -> s <- b, s -> c")
    return ClickableGraph(graph, "a", "b", given="c", distribution=distribution, places=VEE)


def five_graph() -> ClickableGraph:
    """Figure 16.9 of Goodfellow, Bengio and Courville: c has two parents and two children."""
    places = {"a": (0, 0), "b": (2, 0), "c": (1, 1), "d": (0, 2), "e": (2, 2)}
    graph = graphical.read_graph("a -> c <- b, d <- c -> e")
    return ClickableGraph(graph, "a", "b", places=places)


def your_graph() -> TypedGraph:
    """A box in which to type any graph."""
    text = "cloud -> rain -> wet; cloud -> hose -> wet -> slip"
    typed = TypedGraph(text, example="a - b - c - d - a", examples=EXAMPLES)
    typed.graph.show(typed.graph.graph, "rain", "hose")  # the question of the exercise above
    return typed


def drill(*, seed: Seed) -> Drill:
    """Generated d-separation questions. Another seed gives other questions."""
    return Drill(seed=seed)


def explaining_away_explorer() -> Explorer:
    """Belief in one cause of s = a OR b, as the effect and then the other cause are seen."""
    graph = graphical.read_graph("a -> s <- b")
    evidence: dict[str, dict] = {
        "nothing": {},
        "b = 1": {"b": 1},
        "s = 1": {"s": 1},
        "s = 1 and b = 1": {"s": 1, "b": 1},
        "s = 1 and b = 0": {"s": 1, "b": 0},
    }

    def frame() -> list[Axes]:
        (axes,) = style.panels(
            "One coin tells you about the other only once the lamp is seen", height=3.8
        )
        axes.set(xlim=(-0.6, 4.6), ylim=(0, 1.12), xlabel="what you have seen")
        axes.set(ylabel="p(a = 1 | what you saw)", yticks=np.linspace(0, 1, 5))
        style.legend(
            axes, {"belief before any news": {"color": style.INK, "ls": ":"}}, **style.ABOVE
        )
        axes.set_xticks(range(5), list(evidence))
        return [axes]

    def draw(axes: Axes, *, a: float, b: float, leak: float) -> str:
        on = np.array([[leak, 1], [1, 1]])
        tables: dict = {"a": [1 - a, a], "b": [1 - b, b], "s": np.stack([1 - on, on], axis=-1)}
        p = graphical.from_tables(graph, tables)
        belief = [p.probability({"a": 1}, given=seen) for seen in evidence.values()]
        style.bars(axes, range(5), belief, width=0.6, facecolors=[GREY, GREY, BLUE, ORANGE, ORANGE])
        numbers = [outline(f"{height:.2f}") for height in belief]
        stamp(axes, [(k, height + 0.06) for k, height in enumerate(belief)], numbers, 13, style.INK)
        axes.axhline(a, color=style.INK, linestyle=":", linewidth=1.5)
        return (
            f"Seeing s = 1 raises belief in a from {belief[0]:.3f} to {belief[2]:.3f}. Then b = 1 "
            f"takes it back to {belief[3]:.3f}, while b = 0 would take it to {belief[4]:.3f}."
        )

    controls = {
        "a": slider("p(a = 1)", 0.05, 0.95, 0.5),
        "b": slider("p(b = 1)", 0.05, 0.95, 0.5),
        "leak": slider("p(s = 1 | neither)", 0, 0.95, 0),
    }
    chances = (0.05, 0.1, 0.25, 0.5, 0.75, 0.95)
    grid = {"a": chances, "b": chances, "leak": (0, 0.25, 0.5, 0.75, 0.95)}
    return Explorer(frame, draw, controls, grid=grid)
