"""The student's own copy of the course. Nothing here ever replaces a file that they changed."""

import json
import sys
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from potts_course.material import CHECKOUT, ROOT, student_files
from potts_course.outputs import clear_outputs
from utils.identity import WORK_RECORD
from utils.storage import write_whole

from .copies import as_copy, signed, survey
from .updates import News, page_version, renew_notebook, renew_page

# {"format": 1, "files": {relative path: `page_version` of the page that was last handed over}}
# The first two releases stored the SHA-256 of the bytes, for notebooks too. A notebook now says
# itself which edition it is, so those entries are kept and not read.
VERSIONS = WORK_RECORD


@dataclass
class Report:
    """What a call of `fill` did. Paths are relative to the work folder."""

    copied: list[Path] = field(default_factory=list)
    news: list[News] = field(default_factory=list)
    unreadable: list[Path] = field(default_factory=list)  # notebooks that are no longer JSON


def default_folder() -> Path:
    return (CHECKOUT or Path.cwd()) / "my-work"


def student_copy(relative: Path) -> bytes:
    """Return a course file as a student gets it: a notebook comes without its outputs."""
    if relative.suffix == ".ipynb":
        return signed(unrun(relative))
    return (ROOT / relative).read_text(encoding="utf-8").encode()


def unrun(relative: Path) -> dict[str, Any]:
    """Return one of the course's notebooks as if it had never run."""
    notebook = json.loads((ROOT / relative).read_bytes())
    clear_outputs(notebook)
    return notebook


def fill(folder: Path, *, updates: bool = False) -> Report:
    """Copy the files that `folder` lacks, and say what is new in the others.

    With `updates`, hand that over too.
    """
    _prepare(folder)
    versions, report = _read_versions(folder), Report()
    originals = {relative: student_copy(relative) for relative in student_files()}
    try:
        for relative, content in originals.items():
            if _write_new(folder / relative, content):
                report.copied.append(relative)
            if relative.suffix != ".ipynb":
                key, version = relative.as_posix(), page_version(content)
                given = version if relative in report.copied else versions.get(key, version)
                news = renew_page(folder, relative, content, given, write=updates)
                report.news += [news] if news else []
                versions[key] = given if news and not news.put_in else version
    finally:  # also when a full disk stops the copying
        _write_versions(folder, versions)
    copies, damaged = survey(folder)
    report.unreadable = [path for path in damaged if path in originals]
    for relative, content in originals.items():
        is_there = relative.suffix == ".ipynb" and relative.stem in copies
        if is_there and (new := as_copy(json.loads(content), relative)):
            news = renew_notebook(folder, new, copies[relative.stem], write=updates)
            report.news += [news] if news else []
    return report


def hiding_files(folder: Path) -> list[Path]:
    """Return the student's files that a notebook would import in place of an installed package.

    A kernel looks in the notebook's folder after Python's own library, and before the packages.
    """
    places = [folder, *sorted({folder / relative.parent for relative in student_files()})]
    packages = [entry for entry in sys.path if Path(entry).name.endswith("-packages")]

    def is_installed(name: str) -> bool:
        found = name not in sys.stdlib_module_names and PathFinder.find_spec(name, packages)
        return name in ("utils", "potts_course") or bool(found and found.origin)

    files = [path for place in places for path in place.glob("*.py")]
    folders = [path.parent for place in places for path in place.glob("*/__init__.py")]
    return [path for path in sorted(files + folders) if is_installed(path.stem)]


def require_nothing_hidden(folder: Path) -> None:
    """Name the first file that hides a package, and the cure."""
    for path in hiding_files(folder):
        raise ValueError(
            f"{path} hides the package {path.stem}, so the lessons could not import it. "
            f"Rename it, for example to my_{path.name}."
        )


def _prepare(folder: Path) -> None:
    if folder.resolve() == ROOT or ROOT / "course" in (folder.resolve(), *folder.resolve().parents):
        raise ValueError(
            f"{folder} holds the course's own files, which an update replaces. "
            "Name another folder, or none."
        )
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for your work.")
    if not folder.exists():
        # Only in a folder of our making: one that exists may be the student's own repository.
        _write_new(folder / ".gitignore", b"# Delete this file to keep your work in git.\n*\n")


def _read_versions(folder: Path) -> dict[str, str]:
    path = folder / VERSIONS
    if not path.exists():
        return {}
    try:
        return dict(json.loads(path.read_text(encoding="utf-8"))["files"])
    except (ValueError, KeyError, TypeError):
        raise ValueError(
            f"{path} is damaged. Delete it and start again: it holds none of your work, only "
            "which version of each page you were given."
        ) from None


def _write_versions(folder: Path, versions: dict[str, str]) -> None:
    path = folder / VERSIONS
    if not path.exists() or _read_versions(folder) != versions:
        write_whole(path, json.dumps({"format": 1, "files": versions}, indent=1).encode())


def _write_new(path: Path, content: bytes) -> bool:
    """Create a file, unless it exists. Return whether it was created.

    A notebook that is only the beginning of `content` was cut short, and holds no work.
    """
    if path.exists() or path.is_symlink():
        if path.suffix != ".ipynb" or not path.is_file():
            return False
        if not content.removesuffix(b"}\n").startswith(path.read_bytes()):
            return False
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
    return True
