"""The static drawing of a graph, for pages and notebooks that have no kernel."""

import textwrap
import warnings
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, Polygon

from . import style
from .explorer import Picture, picture
from .graph_layout import FULL_WIDTH, HEIGHT, WIDTH
from .style import BLUE, GREEN, GREY, INK, RED

RINGS = {"x": BLUE, "y": GREEN}
SHADE = "#5F6770"
BESIDE = (0, 0, 0.42, 1)  # the part of the figure that a small drawing takes


def draw_graph(axes: Axes, scene: dict[str, Any]) -> None:
    """Draw a layout, with the roles of its nodes and its active edges if it has them."""
    left, top, width, height = scene["box"]
    axes.set(xlim=(left, left + width), ylim=(top + height, top), aspect="equal")
    axes.axis("off")
    scale = _scale(scene)
    for edge in scene["edges"]:
        colour, thickness = (RED, 4) if edge.get("active") else (GREY, 1.6)
        axes.plot(*np.transpose(edge["line"]), color=colour, linewidth=thickness * scale)
        if edge["arrow"]:
            axes.add_patch(Polygon(edge["arrow"], color=colour, linewidth=0))
    for node in scene["nodes"]:
        (x, y), (rx, ry), role = node["at"], node["radii"], node.get("role", "")
        fill, ink = (SHADE, "white") if role == "given" else ("white", INK)
        ring: Any = {"edgecolor": RINGS.get(role, INK), "linewidth": 3.2 if role in RINGS else 1.3}
        axes.add_patch(Ellipse((x, y), 2 * rx, 2 * ry, facecolor=fill, zorder=3, **ring))
        for k, line in enumerate(node["lines"]):
            drop = 19 * (k - (len(node["lines"]) - 1) / 2)
            style.centred(axes, x, y + drop, line, color=ink, size=13 * scale, parse_math=False)
        if role in RINGS:
            badge = {"boxstyle": "circle,pad=0.15", "color": RINGS[role]}
            look = {"color": "white", "size": 9 * scale, "weight": "bold", "bbox": badge}
            dx, dy = node["badge"]
            style.centred(axes, x + dx, y + dy, role.upper(), zorder=4, **look)


def _scale(scene: dict[str, Any]) -> float:
    _, _, width, height = scene["box"]
    return min(1, FULL_WIDTH / width) if scene["wide"] else min(1, WIDTH / width, HEIGHT / height)


def graph_picture(scene: dict[str, Any]) -> Picture:
    """Return the graph, with the question, the verdict and the paths written beside or below it."""
    paths = [f"{path['text']} is {path['state']}: {path['reason']}." for path in scene["paths"]]
    blocks = [(scene["question"], 12.0, "normal"), (scene["verdict"], 14.0, "bold")]
    blocks += [(text, 11.5, "normal") for text in (scene["information"], *paths, scene["note"])]
    blocks = [block for block in blocks if block[0]]

    def frame() -> list[Axes]:
        wide = scene["wide"]
        above = _scale(scene) * scene["box"][3] * 10 / FULL_WIDTH if wide else 0  # in inches
        height = above + (3.3 if scene["box"][3] > HEIGHT / 2 or len(paths) > 1 else 2.0)
        height -= 1.0 if wide else 0  # lines of words are then longer, and fewer
        figure = Figure(figsize=(10, height), dpi=110)
        axes = figure.add_axes((0, 1 - above / height, 1, above / height) if wide else BESIDE)
        draw_graph(axes, scene)
        left, letters, top = (0.02, 108, height - above) if wide else (0.44, 62, height - 0.2)
        for text, size, weight in blocks:
            lines = textwrap.wrap(text, letters)
            if crowded := top - 0.22 * len(lines) < 0.25:
                lines = ["The list goes on in the live notebook."]
            look: Any = {"size": size, "weight": weight, "va": "top", "parse_math": False}
            figure.text(left, top / height, "\n".join(lines), **look)
            top -= 0.22 * len(lines) + 0.12
            if crowded:
                break
        return [axes]

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the caption has every name
        return picture(frame, " ".join([scene["description"], *(text for text, _, _ in blocks)]))
