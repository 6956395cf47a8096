"""An explorer's own `draw`, run at every setting of its grid."""

import numpy as np

from potts_course.teaching.explorer import Explorer

from . import grid
from .store import Recorded, Store, box


def record_explorer(explorer: Explorer, store: Store, *, coarse: bool) -> Recorded:
    """Store the bare frame once, and for each setting only the pixels that `draw` changes."""
    axes = grid.axes(explorer)
    bare = explorer.canvas.render(lambda *_: "", {})[0].copy()
    frames: dict[str, tuple[str | None, str]] = {}
    for setting in grid.settings(axes, coarse=coarse):
        values = {axis.name: axis.choices[k][1] for axis, k in zip(axes, setting, strict=True)}
        key = ",".join(map(str, setting))
        try:
            pixels, caption = explorer.canvas.render(explorer.draw, values)
        except ValueError as refusal:
            frames[key] = None, str(refusal)
        else:
            frames[key] = store.image(_changes(pixels, bare)), caption
    image, caption = frames[",".join(str(axis.start) for axis in axes)]
    parts = {
        "axes": axes,
        "box": box(bare),
        "bare": store.image(bare),
        "image": image,
        "caption": caption,
        "longest": max((caption for _, caption in frames.values()), key=len),
        "data": store.data(frames),
    }
    return Recorded("explorer", parts)


def _changes(pixels: np.ndarray, bare: np.ndarray) -> np.ndarray:
    """Make transparent whatever the bare frame already shows."""
    words = pixels.view(np.uint32)  # one number a pixel, which is quicker to compare than four
    return np.where(words == bare.view(np.uint32), np.uint32(0), words).view(np.uint8)
