"""The scenes of a clickable graph, one for each set of observed nodes."""

from itertools import combinations
from typing import Any

from potts_course.teaching.drill import Drill
from potts_course.teaching.graph import ClickableGraph, TypedGraph

from .answers import record_prediction
from .store import Recorded, Store

MOST_SCENES = 1024
MOST_COARSE_SCENES = 32
DRILL_QUESTIONS = 12


def record_graph(graph: ClickableGraph, store: Store, *, coarse: bool) -> Recorded:
    return Recorded("graph", {"examples": [("", store.data(scenes(graph, coarse=coarse)))]})


def record_typed_graph(typed: TypedGraph, store: Store, *, coarse: bool) -> Recorded:
    """The box to type in becomes a choice of examples."""
    examples = []
    for text in dict.fromkeys(typed.examples):
        typed.field.value = text
        examples.append((text, store.data(scenes(typed.graph, coarse=coarse))))
    return Recorded("graph", {"examples": examples})


def record_drill(drill: Drill, store: Store, *, coarse: bool) -> Recorded:
    """The drill's first questions, each with its graph before the answer and after."""
    questions = []
    for _ in range(DRILL_QUESTIONS):
        locked = drill.graph.widget.scene
        drill.graph.reveal()
        data = store.data(scenes(drill.graph, coarse=coarse) | {"locked": locked})
        questions.append((record_prediction(drill.ballot.prediction).parts, data))
        drill.next.click()
    return Recorded("drill", {"questions": questions})


def scenes(graph: ClickableGraph, *, coarse: bool = False) -> dict[str, Any]:
    """Click through the sets of observed nodes. X and Y stay as they are.

    A scene's key lists the numbers of its observed nodes. If there are too many sets, those are
    kept that are fewest clicks from the start, or from observing nothing.
    """
    number = {node: k for k, node in enumerate(graph.graph)}
    fixed = [*graph.nodes("x"), *graph.nodes("y")]
    free = [node for node in graph.graph if node not in fixed]
    start = set(graph.nodes("given"))
    sets = [set(nodes) for size in range(len(free) + 1) for nodes in combinations(free, size)]
    sets.sort(key=lambda nodes: (min(len(nodes), len(nodes ^ start)), len(nodes ^ start)))

    def key(nodes: set[Any]) -> str:
        return ",".join(map(str, sorted(number[node] for node in nodes)))

    found = {key(start): graph.widget.scene}
    for observed in sets[: MOST_COARSE_SCENES if coarse else MOST_SCENES]:
        _observe(graph, observed)
        found[key(observed)] = graph.widget.scene
    _observe(graph, start)
    refusals = {
        number[node]: f"{node} is in {graph.roles[node].upper()}. Click a node outside X and Y."
        for node in fixed
    }
    return {"start": key(start), "scenes": found, "refusals": refusals}


def _observe(graph: ClickableGraph, observed: set[Any]) -> None:
    """Change the roles directly but for the last, since every click computes a scene."""
    changes = list(observed ^ set(graph.nodes("given")))
    for node in changes[1:]:
        graph.roles[node] = "given" if node in observed else ""
    for node in changes[:1]:
        graph.click(node)
