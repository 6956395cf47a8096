"""Where a graph's nodes and edges go, in pixels. The live and the static drawing share this."""

from collections.abc import Mapping
from typing import Any

import networkx as nx
import numpy as np

from utils.validation import Array

from .graph_edges import Edges
from .graph_labels import labels, width

WIDTH, HEIGHT = 380, 290  # of a drawing that stands beside its words
FULL_WIDTH = 900  # a larger drawing stands above them, so that its labels keep their size
SHRINK = 0.85  # how far a drawing may be scaled down to stay beside its words
RADIUS, MARGIN, GAP = 21, 20, 28
Places = Mapping[Any, tuple[float, float]]  # x to the right and y downward, in any unit


def lay_out(graph: nx.Graph, places: Places | None = None) -> dict[str, Any]:
    """Return the drawing as plain data: its box, its nodes in graph order, and its edges."""
    texts = labels([str(node) for node in graph])
    radii = np.array([_radii(lines) for lines in texts])
    choices = [places] if places else _arrangements(graph)
    centres = _centres([np.array([c[node] for node in graph], dtype=float) for c in choices], radii)
    number = {node: k for k, node in enumerate(graph)}
    router, arrows = Edges(centres, radii), graph.is_directed()
    edges = [router.between(number[a], number[b], arrow=arrows) for a, b in graph.edges]
    points = np.vstack([centres - radii, centres + radii, *(edge["line"] for edge in edges)])
    low, high = points.min(axis=0), points.max(axis=0)
    size = np.maximum(high - low + 2 * MARGIN, (WIDTH, 0))
    nodes = [
        {"name": str(node), "lines": lines, "at": centre.tolist(), "radii": radius.tolist()}
        | {"badge": _badge(centre, radius, edges)}
        for node, lines, centre, radius in zip(graph, texts, centres, radii, strict=True)
    ]
    box = [*((low + high - size) / 2).tolist(), *size.tolist()]
    wide = bool(np.any(SHRINK * size > (WIDTH, HEIGHT)))
    return {"box": box, "wide": wide, "nodes": nodes, "edges": edges}


def _radii(lines: list[str]) -> tuple[float, float]:
    half = max(map(width, lines)) / 2
    return (max(RADIUS, half + 10), RADIUS) if len(lines) == 1 else (1.15 * half + 10, 32)


def _badge(centre: Array, radius: Array, edges: list[dict[str, Any]]) -> list[float]:
    """Return the offset of a node's X or Y: the first corner that is clear of every edge."""
    ink = np.array([p for edge in edges for p in edge["line"] + edge["arrow"]]).reshape(-1, 2)
    corners = 0.85 * radius * np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])
    clear = np.linalg.norm(ink[:, None] - centre - corners, axis=-1).min(axis=0, initial=16)
    return list(corners[clear.argmax()].tolist())


def _arrangements(graph: nx.Graph) -> list[Places]:
    """Return ways to place the nodes, best first. The last has room for any labels."""
    order = list(nx.dfs_preorder_nodes(graph.to_undirected(as_view=True)))
    turn = np.arange(len(order)) / len(order)
    circle = np.column_stack([-np.cos(2 * np.pi * turn), -np.sin(2 * np.pi * turn)])
    down = 1 - 4 * abs(turn - 0.5)  # an oval with evenly spaced rows, as words are wide and low
    oval = np.column_stack([np.sign(0.5 - turn) * np.sqrt(1 - down**2), down])
    rings: list[Places] = [dict(zip(order, ring, strict=True)) for ring in (circle, oval)]
    if not graph.is_directed():
        return rings
    above: dict[Any, tuple[float, float]] = {}  # parents above their children
    rows = list(nx.topological_generations(graph))
    for y, row in enumerate(rows):
        row.sort(key=lambda n: np.mean([above[parent][0] for parent in graph.pred[n]] or [0]))
        above |= {node: (x - (len(row) - 1) / 2, y) for x, node in enumerate(row)}
    beside = {node: (y, x) for node, (x, y) in above.items()}
    tall = len(rows) > max(3, *map(len, rows))
    return [*((beside, above) if tall else (above, beside)), *rings]


def _centres(choices: list[Array], radii: Array) -> Array:
    """Stretch one of the two best choices to the small box, or else any to a large one."""
    boxes = [(FULL_WIDTH * 2 / 3, 1.3 * HEIGHT), (FULL_WIDTH, 1.3 * HEIGHT), (FULL_WIDTH, 600)]
    tries: list[tuple[Array, tuple[float, float]]] = [(c, (WIDTH, HEIGHT)) for c in choices[:2]]
    tries += [(c, box) for group in (choices[:2], choices[2:]) for box in boxes for c in group]
    for places, box in tries:
        centres, crowding = _stretched(places, radii, box)
        if crowding <= (1 / SHRINK if box[0] == WIDTH else 1):
            break
    return centres * crowding


def _stretched(places: Array, radii: Array, box: tuple[float, float]) -> tuple[Array, float]:
    """Fill a box. Return the centres, and the factor by which they must spread to keep a GAP."""
    span = np.ptp(places, axis=0)
    room = np.subtract(box, 2 * (radii.max(axis=0) + MARGIN))
    longest = 140 if box[0] == WIDTH else np.inf
    centres = places * np.minimum(room / np.where(span > 1e-9, span, 1), longest)
    i, j = np.triu_indices(len(centres), k=1)
    gaps = np.linalg.norm((centres[i] - centres[j]) / (radii[i] + radii[j] + GAP), axis=1)
    return centres, 1 / gaps.min(initial=1)
