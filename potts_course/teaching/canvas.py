"""A figure whose frame is drawn once, and whose data are painted over it again and again."""

import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import cast

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from .style import RC

Frame = Callable[[], list[Axes]]  # builds what never changes: axes, limits, labels, legends
Draw = Callable[..., str]  # draw(*axes, **values) adds the data, and returns the caption


class Canvas:
    """Laying out a figure and its ticks is most of its cost, so that is done only once."""

    def __init__(self, frame: Frame) -> None:
        with _styled():
            self.axes = frame()
            self.figure = cast(Figure, self.axes[0].figure)
            self._agg = FigureCanvasAgg(self.figure)
            self._agg.draw()
        self._background = self._agg.copy_from_bbox(self.figure.bbox)
        self._fixed = {artist for axes in self.axes for artist in axes.get_children()}
        for axes in self.axes:
            axes.set_autoscale_on(False)

    def paint(self, draw: Draw, values: dict[str, object]) -> tuple[bytes, str]:
        """Return the PNG and the caption for these values, and leave the frame bare again."""
        pixels, caption = self.render(draw, values)
        return _encode_png(pixels), caption

    def render(self, draw: Draw, values: dict[str, object]) -> tuple[np.ndarray, str]:
        """Like `paint`, with RGBA pixels for the PNG. The next call overwrites them."""
        try:
            with _styled():
                for axes in self.axes:
                    axes.set_prop_cycle(None)  # or a line with no colour would change at each move
                caption = draw(*self.axes, **values)
                self._agg.restore_region(self._background)
                for artist in sorted(self._added(), key=lambda artist: artist.get_zorder()):
                    self.figure.draw_artist(artist)
        finally:
            for artist in self._added():
                artist.remove()
        return np.asarray(self._agg.buffer_rgba()), caption

    def png(self) -> bytes:
        """Return what is on the canvas now."""
        return _encode_png(np.asarray(self._agg.buffer_rgba()))

    def _added(self) -> list[Artist]:
        return [a for axes in self.axes for a in axes.get_children() if a not in self._fixed]


@contextmanager
def _styled() -> Iterator[None]:
    """Like `rc_context(RC)`, which would copy every setting there is on each redraw."""
    before = {name: matplotlib.rcParams[name] for name in RC}
    matplotlib.rcParams.update(RC)
    try:
        yield
    finally:
        matplotlib.rcParams.update(before)


def _encode_png(pixels: np.ndarray) -> bytes:
    """Encode RGBA pixels, shape (height, width, 4).

    Pillow tries a filter on every row and cannot be told not to. For flat drawings that saves no
    space, and takes longer than all the rest of a redraw.
    """
    height, width, _ = pixels.shape
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # a leading 0 means "no filter"
    header = struct.pack(">II5B", width, height, 8, 6, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows.data, 1), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
