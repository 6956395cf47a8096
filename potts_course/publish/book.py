"""The static site: jupyter-book, run on a copy of the pages of _toc.yml, with recorded widgets."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupyter_book  # noqa: F401  (if it is missing, say so before any work is done)
import yaml

from potts_course.material import require_clone
from utils import language

from . import live, search, web
from .recording.store import FOLDER
from .staging import stage

# jupyter-book always loads sphinx_thebe, whose script we do not use, and which errs on each page.
BUILD = """
import sphinx_thebe
from jupyter_book.cli.main import main
sphinx_thebe.init_thebe_core = lambda *_: None
main()
"""


def build_site(out: Path | None = None, *, coarse: bool = False) -> Path:
    """Build the site and its decks, and return their folder. A warning of Sphinx is an error.

    A `coarse` site moves only one control of an explorer at a time, which is enough for a test.
    """
    root = require_clone("Building the site")
    out = (out or root / "_build" / "html").resolve()
    if out.exists() and not (out / ".buildinfo").exists() and (out.is_file() or any(out.iterdir())):
        raise ValueError(f"{out} holds something other than a site. Name a new or empty folder.")
    listed = pages(root)
    notebooks = [path for path in listed if path.suffix == ".ipynb"]
    fetch_weights()
    with TemporaryDirectory() as scratch:
        played, source = Path(scratch, "played"), Path(scratch, "source")
        recordings = live.record_all(root, notebooks, played, coarse=coarse)
        web.copy_assets(played)
        search.write_texts(root, listed, recordings, played)
        stage(root, listed, recordings, source)
        print("Writing the pages.", file=sys.stderr)
        _run_jupyter_book(source)
        shutil.rmtree(out / FOLDER, ignore_errors=True)  # or an earlier build's frames would stay
        for part in (source / "_build" / "html", played):
            shutil.copytree(part, out, dirs_exist_ok=True)
    (out / ".nojekyll").touch()  # GitHub Pages would leave out folders that start with _
    for path, recording in sorted(recordings.items()):
        if recording.left_still:
            print(
                f"{path.stem}: its explorers are still pictures, without the weights or a package."
            )
    return out


def fetch_weights() -> None:
    """Download here, where the progress shows, and not inside a cell."""
    try:
        language.weights_folder()
    except language.WeightsUnavailable as error:
        print(f"{error}\nThe site is built without them.", file=sys.stderr)


def pages(root: Path) -> list[Path]:
    """Return the files that _toc.yml lists, relative to root. The front page is the first."""
    contents = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
    chapters = [name for part in contents["parts"] for name in _names(part["chapters"])]
    found = []
    for name in [contents["root"], *chapters]:
        files = [Path(name + end) for end in (".ipynb", ".md") if (root / (name + end)).is_file()]
        if not files:
            raise ValueError(f"_toc.yml lists {name}, but there is no such notebook or page.")
        if "solutions" in files[0].parts:
            raise ValueError(f"_toc.yml lists {name}, which would publish a lab's solutions.")
        found.append(files[0])
    return found


def _names(entries: list[dict[str, Any]]) -> Iterator[str]:
    for entry in entries:
        yield entry["file"]
        yield from _names(entry.get("sections", []))


def _run_jupyter_book(source: Path) -> None:
    options = ["build", str(source), "--warningiserror", "--keep-going", "--quiet"]
    command = [sys.executable, "-X", "utf8", "-c", BUILD, *options]
    result = subprocess.run(
        command, cwd=source, capture_output=True, encoding="utf-8", errors="replace"
    )
    if result.returncode:
        complaints = result.stderr.partition("Traceback")[0] or result.stderr
        raise ValueError(f"The site was not built.\n{complaints.replace(str(source), '.')}")
