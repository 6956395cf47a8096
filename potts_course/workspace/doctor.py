"""Does the course work on this machine? One finding per check, each with its fix."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

from potts_course.material import FIRST_LESSON, PACKAGE, student_files

from .extension import check_extension
from .folder import require_nothing_hidden

UTILS = PACKAGE.parent / "utils"
PYTHON = "py" if os.name == "nt" else "python3"
REINSTALL = f"Reinstall: delete the .venv folder, then run `{PYTHON} run.py start`."


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    detail: str

    def __str__(self) -> str:
        return f"{'ok  ' if self.ok else 'FAIL'}  {self.name}: {self.detail}"


def examine(folder: Path) -> Iterator[Finding]:
    """Run every check, even after one has failed."""
    checks: list[tuple[str, Callable[[], str], str]] = [
        ("Packages", _packages, REINSTALL),
        ("Lessons", _lessons, REINSTALL),
        ("Widgets", _widgets, REINSTALL),
        ("Extension", check_extension, ""),
        ("Figures", _figures, REINSTALL),
        ("Work folder", lambda: _writable(folder), "Name another: `potts-course start DIR`."),
        ("Name clashes", lambda: _not_hidden(folder), ""),
        ("Kernel", _kernel, REINSTALL),
        ("Protein lab", _protein_lab, "The lessons run without it."),
    ]
    for name, check, fix in checks:
        try:
            yield Finding(name, True, check())
        except Exception as error:
            yield Finding(name, False, f"{str(error).rstrip('.') or type(error).__name__}. {fix}")


def _packages() -> str:
    names = ("numpy", "scipy", "matplotlib", "ipywidgets", "jupyterlab")
    versions = [f"{name} {import_module(name).__version__}" for name in names]
    return ", ".join([f"Python {sys.version.split()[0]}", *versions])


def _lessons() -> str:
    files = student_files()
    if FIRST_LESSON not in files:
        raise RuntimeError(f"{FIRST_LESSON} is missing from the installation")
    return f"{sum(path.suffix == '.ipynb' for path in files)} notebooks found"


def _widgets() -> str:
    from jupyter_core.paths import jupyter_path

    manager = "@jupyter-widgets/jupyterlab-manager"
    if not any((Path(place) / manager).is_dir() for place in jupyter_path("labextensions")):
        raise RuntimeError("JupyterLab has no widget extension")
    return "JupyterLab has the widget extension"


def _figures() -> str:
    from potts_course.widgets.missing_spin import chain_explorer

    chain_explorer()
    return "the explorer of lesson 01 draws"


def _writable(folder: Path) -> str:
    nearest = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise RuntimeError(f"{nearest} is not a folder that you can write to")
    return f"{folder} can be written"


def _not_hidden(folder: Path) -> str:
    require_nothing_hidden(folder)
    return "no file of yours hides a package"


def _kernel() -> str:
    """Try the kernel that `start` gives, and say if another Jupyter would start another."""
    from jupyter_client.manager import KernelManager

    from .kernel import OwnPython, other_python

    probe = (
        "import pathlib, utils\n"
        f"assert pathlib.Path(utils.__file__).resolve().parent == pathlib.Path({str(UTILS)!r})"
    )
    manager = KernelManager(kernel_name="python3", kernel_spec_manager=OwnPython())
    with TemporaryDirectory(ignore_cleanup_errors=True) as empty, ExitStack() as running:
        manager.start_kernel(cwd=empty, stderr=DEVNULL)
        running.callback(manager.shutdown_kernel, now=True)
        client: Any = manager.client()
        client.start_channels()
        running.callback(client.stop_channels)
        client.wait_for_ready(timeout=60)
        reply = client.execute(probe, reply=True, timeout=60)
    if reply["content"]["status"] != "ok":
        raise RuntimeError("this Python's kernel does not import the course's utils package")
    if other := other_python():
        return (
            f"works under `start`. But a plain `jupyter lab` would run {other}, so use `start`, "
            f"and in an editor choose the interpreter {sys.executable}."
        )
    return "starts, and imports the course's utils"


def _protein_lab() -> str:
    from utils import proteins

    alignment_file, structure_file = proteins.dhfr_files()
    proteins.read_structure(structure_file, proteins.read_alignment(alignment_file).focus(0))
    return "reads its alignment and its structure"
