"""A graph whose nodes can be clicked: the verdict, its reasons, and the exact information."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import networkx as nx
import traitlets

from utils import graphical
from utils.graphical.checks import Node, Nodes, listed, question, require_graph

from .explorer import Picture, with_picture
from .graph_layout import Places, lay_out
from .graph_picture import graph_picture

MAX_NODES = 16


class _View(anywidget.AnyWidget):
    """Draws a scene, and sends back {"node": number, "role": role} for each click."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    scene = traitlets.Dict().tag(sync=True)


class ClickableGraph:
    """Are the sets x and y separated? A click observes a node, or moves it into x or y.

    The information is that of `distribution`, which is by default a random one on the graph.
    A `locked` graph takes no clicks, and keeps its verdict back until `reveal` is called.
    """

    def __init__(
        self,
        graph: nx.Graph,
        x: Nodes,
        y: Nodes,
        *,
        given: Nodes = (),
        distribution: graphical.Distribution | None = None,
        places: Places | None = None,
        locked: bool = False,
    ) -> None:
        self.widget = _View()
        self.show(graph, x, y, given=given, distribution=distribution, places=places, locked=locked)
        self.widget.on_msg(self._clicked)

    def show(
        self,
        graph: nx.Graph,
        x: Nodes,
        y: Nodes,
        *,
        given: Nodes = (),
        distribution: graphical.Distribution | None = None,
        places: Places | None = None,
        locked: bool = False,
    ) -> None:
        """Change to another graph and question. If they are refused, nothing changes."""
        require_graph(graph)
        if len(graph) > MAX_NODES:
            raise ValueError(
                f"The graph has {len(graph):,} nodes, and there is room to draw {MAX_NODES}. "
                "graphical.is_separated and graphical.explain_paths take graphs of any size."
            )
        sets = zip(("x", "y", "given"), question(graph, x, y, given), strict=True)
        distribution = distribution or graphical.random_distribution(graph, seed=0)
        if set(distribution.names) != set(graph):
            raise ValueError(
                f"distribution is over {listed(distribution.names)}, but the graph has "
                f"{listed(graph)}. Give both the same names."
            )
        self._layout = lay_out(graph, places)
        self.graph, self.distribution, self.locked = graph.copy(), distribution, locked
        self.roles = {node: role for role, nodes in sets for node in nodes}
        self._update()

    def reveal(self) -> None:
        self.locked = False
        self._update()

    def nodes(self, role: str) -> list[Node]:
        """Return the nodes whose role is "x", "y" or "given"."""
        return [node for node in self.graph if self.roles.get(node) == role]

    def click(self, node: Node, role: str = "given") -> None:
        """Give a node this role, or take the role away if it has it."""
        old = self.roles.get(node, "")
        if self.locked:
            return
        if role == "given" and old in ("x", "y"):
            self._update(f"{node} is in {old.upper()}. Take it out before you observe it.")
            return
        self.roles[node] = "" if old == role else role
        self._update()

    def _clicked(self, _view: object, message: dict[str, Any], _buffers: object) -> None:
        if message["node"] < len(self.graph):  # a late click may be meant for the last graph
            self.click(list(self.graph)[message["node"]], message["role"])

    def _update(self, notice: str = "") -> None:
        nodes = zip(self.graph, self._layout["nodes"], strict=True)
        scene = self._layout | self._words()
        scene.update(notice=notice, locked=self.locked)
        scene["nodes"] = [look | {"role": self.roles.get(node, "")} for node, look in nodes]
        active = scene.pop("active")
        scene["edges"] = [edge | {"active": k in active} for k, edge in enumerate(scene["edges"])]
        self.widget.scene = scene

    def _words(self) -> dict[str, Any]:
        x, y, given = map(self.nodes, ("x", "y", "given"))
        mark = "→" if self.graph.is_directed() else "—"
        edges = ", ".join(f"{a} {mark} {b}" for a, b in self.graph.edges)
        words: dict[str, Any] = {
            "description": f"A graph of {listed(self.graph)}, with edges: {edges or 'none'}.",
            "question": f"X = {{{listed(x)}}}, Y = {{{listed(y)}}}. "
            f"Observed: {listed(given) or 'nothing'}.",
            "verdict": "",
            "information": "",
            "paths": [],
            "active": set(),
            "note": "",
        }
        if not (x and y):
            return words | {"note": f"Put at least one node in {'Y' if x else 'X'}."}
        if self.locked:
            return words
        found = graphical.explain_paths(self.graph, x, y, given=given)
        number = {frozenset(edge): k for k, edge in enumerate(self.graph.edges)}

        def edges_of(path: graphical.Path) -> list[int]:
            return [number[frozenset(edge)] for edge in pairwise(path.nodes)]

        for path in found.paths:
            look = {"text": path.text, "reason": path.reason, "edges": edges_of(path)}
            words["paths"].append(look | {"state": "active" if path.active else "blocked"})
        # The drawing has room for active paths that the list has not.
        drawn = found
        if not found.complete and found.paths[-1].active:
            drawn = graphical.explain_paths(self.graph, x, y, given=given, limit=1000)
        words["active"] = {k for path in drawn.paths if path.active for k in edges_of(path)}
        value = nats(self.distribution.information(x, y, given=given))
        term = "d-separated" if self.graph.is_directed() else "separated"
        information = f"Exact information: I(X; Y{' | observed' if given else ''}) = {value} nats."
        if value == "0" and not found.separated:
            information += " Independent all the same, for these particular tables."
        verdict = f"X and Y are {'' if found.separated else 'not '}{term}."
        return words | {"verdict": verdict, "information": information, "note": found.note}

    @property
    def picture(self) -> Picture:
        return graph_picture(self.widget.scene)

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return with_picture(self.widget, self.picture, options)


class TypedGraph:
    """A box in which to type a graph, above that graph ready to be clicked.

    The empty box shows `example`. A page with no kernel offers it, and the other `examples`.
    """

    def __init__(self, text: str, *, example: str, examples: Sequence[str] = ()) -> None:
        self.examples = [text, example, *examples]
        self.field = widgets.Textarea(
            text,
            description="your graph",
            placeholder=example,
            rows=3,
            style={"description_width": "initial"},
            continuous_update=False,
            layout={"width": "640px", "max_width": "80%"},
        )
        self.draw = widgets.Button(description="Draw", button_style="primary")
        graph, x, y, given = _first_question(text)
        self.graph = ClickableGraph(graph, x, y, given=given)
        self.problem, self._drawn = "", text
        self.widget = widgets.VBox([widgets.HBox([self.field, self.draw]), self.graph.widget])
        self.field.observe(self._read, names="value")
        self.draw.on_click(self._read)

    def _read(self, _event: object) -> None:
        try:
            if self.field.value != self._drawn:
                graph, x, y, given = _first_question(self.field.value)
                self.graph.show(graph, x, y, given=given)
            self.problem, self._drawn = "", self.field.value
        except ValueError as error:
            self.problem = f"{error} The picture still shows the last valid graph."
        self.graph.widget.scene = self.graph.widget.scene | {"notice": self.problem}

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return with_picture(self.widget, self.graph.picture, options)


def nats(information: float) -> str:
    """Write an information so that none is "0", and a small one never looks like none."""
    if information < 1e-24:
        return "0"
    return f"{information:.4f}" if information >= 1e-3 else f"{information:.1e}"


def _first_question(text: str) -> tuple[nx.Graph, Nodes, Nodes, Nodes]:
    """Return a typed graph, with X, Y and the observed nodes.

    These are dagitty's exposure, outcome and adjusted nodes, if it marked the first two. Otherwise
    X is the first node, and Y the last that is not its neighbour, if there is one.
    """
    graph = graphical.read_graph(text)
    first, *others = graph
    if not others:
        raise ValueError(f"The graph has only the node {first}. A question needs two.")
    roles = graph.nodes(data="role")
    x, y, given = ([n for n, role in roles if role == wanted] for wanted in ("x", "y", "given"))
    if x and y:
        return graph, x, y, given
    near = set(nx.all_neighbors(graph, first))
    return graph, first, ([node for node in others if node not in near] or others)[-1], ()
