"""An endless supply of d-separation questions, each put as a prediction and then explained."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import ipywidgets as widgets
import networkx as nx
import numpy as np

from utils import graphical
from utils.validation import Seed, generator

from .explorer import with_picture
from .graph import ClickableGraph
from .graph_picture import graph_picture
from .prediction import Prediction

YES, NO = "d-separated", "not d-separated"
Question = tuple[nx.DiGraph, str, str, list[str]]


def questions(rng: np.random.Generator) -> Iterator[Question]:
    """Of every four, two are d-separated. So even a class that takes three meets both answers."""
    while True:
        for separated in rng.permutation([True, True, False, False]):
            yield random_question(rng, bool(separated))


def random_question(rng: np.random.Generator, separated: bool | None = None) -> Question:
    """Return a graph, two nodes with no edge between them, and the observed nodes.

    The answer is given, or else drawn first. Some path has a collider on it.
    """
    separated = rng.random() < 0.5 if separated is None else separated
    while True:
        order = [str(name) for name in rng.permutation(list("abcdef"[: rng.integers(5, 7)]))]
        graph = nx.from_edgelist(
            (p for p in combinations(order, 2) if rng.random() < 0.4), nx.DiGraph
        )
        if len(graph) < len(order) or len(graph.edges) > 7 or not nx.is_weakly_connected(graph):
            continue
        x, y, *others = (str(name) for name in rng.permutation(order))
        given = sorted(others[: rng.integers(3)])
        found = graphical.explain_paths(graph, x, y, given=given, limit=3)
        if (
            found.complete
            and found.separated == separated
            and all(len(path.nodes) > 2 for path in found.paths)
            and not all(path.active for path in graphical.explain_paths(graph, x, y).paths)
        ):
            return graph, x, y, given


def as_prediction(graph: nx.DiGraph, x: str, y: str, given: list[str]) -> Prediction:
    """Return the question, with replies that point at the path which decides it."""
    found = graphical.explain_paths(graph, x, y, given=given)
    first = found.paths[0]
    if found.separated:
        which = "There is one path." if len(found.paths) == 1 else "Take the first."
        replies = {YES: "Every path is blocked.", NO: f"No path gets through. {which} {first}"}
    else:
        active = sum(path.active for path in found.paths)
        count = "One path gets" if active == 1 else f"{active} paths get"
        count += " through" + ("." if active == 1 else ", and one would be enough.")
        replies = {YES: f"{count} {first}", NO: count}
    text = f"Are {x} and {y} d-separated, given {' and '.join(given) or 'nothing'}?"
    return Prediction(text, replies, answer=YES if found.separated else NO)


class Drill:
    """One question at a time. The score counts first answers."""

    def __init__(self, *, seed: Seed) -> None:
        self._questions = questions(generator(seed))
        self.answered = self.right = 0
        self.next = widgets.Button(description="Next question")
        self.score = widgets.Label()
        question = graph, x, y, given = next(self._questions)
        self.graph = ClickableGraph(graph, x, y, given=given, locked=True)
        self.widget = widgets.VBox().add_class("potts-drill")
        self._footer = widgets.HBox([self.next, self.score])
        self._ask(question)
        self.next.on_click(self._advance)

    def _ask(self, question: Question) -> None:
        self.ballot = as_prediction(*question).ask()
        self.ballot.commit.on_click(self._committed)
        self.widget.children = [self.graph.widget, self.ballot.widget, self._footer]

    def _committed(self, _button: object) -> None:
        if self.graph.locked and self.ballot.options.value is not None:
            self.answered += 1
            self.right += self.ballot.options.value == self.ballot.prediction.answer
            self.score.value = f"{self.right} of {self.answered} right at the first try"
            self.graph.reveal()

    def _advance(self, _button: object) -> None:
        old = self.ballot.widget
        question = graph, x, y, given = next(self._questions)
        self.graph.show(graph, x, y, given=given, locked=True)
        self._ask(question)
        for part in (*old.children, old):
            part.close()

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        scene = self.graph.widget.scene | {"verdict": self.ballot.prediction.question}
        scene["note"] = "Run the notebook to answer, and to get more questions."
        return with_picture(self.widget, graph_picture(scene), options)
