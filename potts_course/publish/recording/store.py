"""What a recording is, and where its files go."""

import hashlib
import json
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

FOLDER = "_recorded"
TITLE_GAP = 9  # blank rows of pixels: more than part two lines of a title, fewer than follow it


@dataclass(frozen=True)
class Recorded:
    """An output as a page shows it: a macro of web/widgets.html, and the macro's arguments."""

    kind: str
    parts: dict[str, Any]


@dataclass(frozen=True)
class Store:
    """Writes one notebook's files into a site. Names follow content, so none is kept twice."""

    site: Path
    name: str

    def image(self, pixels: np.ndarray) -> str:
        """Save RGBA pixels without loss, and return their address within the site."""
        path = self._path(pixels.tobytes(), ".webp")
        if not path.exists():
            Image.fromarray(pixels).save(path, lossless=True, method=1, quality=25)
        return path.relative_to(self.site).as_posix()

    def data(self, value: Any) -> str:
        """Save a value, and return its address within the site."""
        script = as_script(value)
        path = self._path(script.encode(), ".js")
        path.write_text(script, encoding="utf-8")
        return path.relative_to(self.site).as_posix()

    def _path(self, content: bytes, suffix: str) -> Path:
        folder = self.site / FOLDER / self.name
        folder.mkdir(parents=True, exist_ok=True)
        return folder / (hashlib.sha1(content, usedforsecurity=False).hexdigest()[:12] + suffix)


def as_script(value: Any) -> str:
    """Return a value as a script, because a page opened from disk may load nothing else."""
    return f"document.currentScript.recorded = {json.dumps(value, separators=(',', ':'))};\n"


def still(png: bytes, caption: str, store: Store) -> Recorded:
    """Return a figure with no controls."""
    pixels = np.asarray(Image.open(BytesIO(png)).convert("RGBA"))
    return Recorded("still", {"box": box(pixels), "image": store.image(pixels), "caption": caption})


def box(pixels: np.ndarray) -> dict[str, int]:
    """Return a figure's size, and the row at which its title ends. A slide has its own title."""
    height, width, _ = pixels.shape
    inked = np.flatnonzero((pixels[..., :3] < 250).any(axis=(1, 2)))
    gaps = np.flatnonzero(np.diff(inked, append=height + TITLE_GAP) > TITLE_GAP)
    title_ends = int(inked[gaps[0]]) + 3 if len(gaps) else 0
    return {"width": width, "height": height, "top": title_ends if title_ends < 80 else 0}
