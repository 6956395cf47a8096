"""The lines of a graph's edges, in pixels. None of them passes behind a node."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse.csgraph import dijkstra

from utils.validation import Array

BENDS = (0, 25, -25, 45, -45, 70, -70, 100, -100, 140, -140)
CLEARANCE = 10  # between an edge and a node that it has nothing to do with
APART = 10  # between the tips of two arrows, or they read as one
CORNERS = 16  # of the ring of points by which a detour goes round a node


class Edges:
    """Draws edges among nodes that are ellipses, and do not touch."""

    def __init__(self, centres: Array, radii: Array) -> None:
        self.centres, self.radii = centres, radii
        self._tips = np.empty((0, 2))  # of the arrows that are drawn so far

    def between(self, tail: int, head: int, *, arrow: bool) -> dict[str, Any]:
        """Return a line from rim to rim: straight, or else bent, or else on a detour."""
        arc = self._arc(tail, head)
        curve, points = (self._detour(tail, head), 64) if arc is None else (arc, 16)
        curve = self._trimmed(curve, tail, head)
        tip, triangle = curve[-1], []
        if arrow:
            self._tips = np.vstack([self._tips, tip])
            curve = curve[np.linalg.norm(curve - tip, axis=1) >= 15]
            side = 0.5 * (tip - curve[-1])[::-1] * (1, -1)
            triangle = np.round([tip, curve[-1] + side, curve[-1] - side], 1).tolist()
        line = curve[np.linspace(0, len(curve) - 1, points).astype(int)].round(1).tolist()
        return {"ends": [tail, head], "line": line, "arrow": triangle}

    def _distances(self, points: Array, gap: float) -> Array:
        """Return each point's distance from each node, in which 1 is `gap` outside its rim."""
        offsets = (points[:, None] - self.centres) / (self.radii + gap)
        return np.asarray(np.linalg.norm(offsets, axis=-1))

    def _trimmed(self, curve: Array, tail: int, head: int) -> Array:
        return np.asarray(curve[(self._distances(curve, 2)[:, [tail, head]] >= 1).all(axis=1)])

    def _arc(self, tail: int, head: int) -> Array | None:
        """Return the least bent parabola that is clear of other nodes, and if it can of arrows."""
        t = np.linspace(0, 1, 200)[:, None]
        along = self.centres[head] - self.centres[tail]
        across = np.array([along[1], -along[0]]) / np.linalg.norm(along)
        curves = (self.centres[tail] + t * along + 4 * t * (1 - t) * k * across for k in BENDS)

        def is_clear(curve: Array) -> bool:
            others = np.delete(self._distances(curve, CLEARANCE), [tail, head], 1)
            return bool(others.min(initial=1) >= 1)

        def room(curve: Array) -> float:
            tip = self._trimmed(curve, tail, head)[-1]
            return float(np.linalg.norm(self._tips - tip, axis=1).min(initial=APART))

        return max(filter(is_clear, curves), key=room, default=None)

    def _detour(self, tail: int, head: int) -> Array:
        """Return the shortest way round the other nodes, as evenly spaced points."""
        points, lengths, blocked = self._sight_lines
        barred = np.delete(blocked, [tail, head], axis=2).any(axis=2)
        costs = np.where(barred, 1000 * lengths, lengths)  # so that there is always some way
        _, before = dijkstra(costs, indices=tail, return_predecessors=True)
        way = [head]
        while way[-1] != tail:
            way.append(before[way[-1]])
        corners = points[way[::-1]]
        gone = np.cumsum([0, *np.linalg.norm(np.diff(corners, axis=0), axis=1)])
        steps = np.linspace(0, gone[-1], 400)
        return np.column_stack([np.interp(steps, gone, axis) for axis in corners.T])

    @cached_property
    def _sight_lines(self) -> tuple[Array, Array, Array]:
        """Return the centres and the corners, their distances, and the nodes between each pair."""
        turn = 2 * np.pi * np.arange(CORNERS) / CORNERS
        ring = np.column_stack([np.cos(turn), np.sin(turn)])
        corners = self.centres[:, None] + (self.radii[:, None] + CLEARANCE + 4) * ring
        points = np.vstack([self.centres, *corners])
        blocked = np.zeros((len(points), len(points), len(self.centres)), dtype=bool)
        for k, (centre, radius) in enumerate(zip(self.centres, self.radii, strict=True)):
            x, y = ((points - centre) / (radius + CLEARANCE)).T  # this node is now a unit disc
            start = (x + 1j * y)[:, None]
            along = start.T - start
            nearest = np.clip(-(start * along.conj()).real / (abs(along) ** 2 + 1e-12), 0, 1)
            blocked[:, :, k] = abs(start + nearest * along) < 1
        return points, np.linalg.norm(points[:, None] - points, axis=-1), blocked
