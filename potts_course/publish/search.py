"""The texts that web/search.js looks through, in place of Sphinx's index.

That index drops numbers, stems "Ising" to "is", and cannot rank, and every page would load it.
"""

import re
from pathlib import Path

import nbformat

from .recording.notebook import Recording
from .recording.store import as_script


def write_texts(
    root: Path, pages: list[Path], recordings: dict[Path, Recording], site: Path
) -> None:
    """Write each page's words into the site."""
    texts = [_entry(root, path, recordings.get(path)) for path in pages]
    (site / "_course" / "texts.js").write_text(as_script(texts), encoding="utf-8")


def _entry(root: Path, path: Path, recording: Recording | None) -> dict[str, object]:
    if recording:
        cells = nbformat.read(root / path, as_version=4).cells
        prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        rest = [cell.source for cell in cells if cell.cell_type == "code"]
        rest += [widget.parts.get("question", "") for widget in recording.widgets.values()]
    else:
        prose, rest = (root / path).read_text(encoding="utf-8-sig"), []
    prose = re.sub(r"\]\([^)]*\)|<!--.*?-->", "]", prose)  # a reader sees neither
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", prose, flags=re.S), re.M)
    return {
        "address": path.with_suffix(".html").as_posix(),
        "notebook": recording is not None,
        "headings": headings or [path.stem],
        "terms": re.findall(r"\*\*([^*]+)\*\*", prose),
        "text": "\n".join([prose, *rest]),
    }
