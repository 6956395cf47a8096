"""The students' copy of the course: a folder that installs by itself, and holds no solution."""

import json
import shutil
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from potts_course.cells import LINK, SOLUTION_FOLD, as_bytes, give_ids, text
from potts_course.class_key import KEY_PATH, read_key
from potts_course.masters import secret_lines
from potts_course.material import PACKAGE, ROOT, require_clone, student_files
from potts_course.stamp import describe
from potts_course.teaching import edition
from potts_course.workspace.folder import unrun

from .hand_edits import would_lose
from .handout_folder import refresh
from .rebuild import unexecuted_notebooks
from .release import Release, changes, exactly, held, listed, options_for, releasable

README = Path(__file__).with_name("handout_readme.md")
INSTRUCTORS_ONLY = (PACKAGE / "grading", PACKAGE / "publish")


def write_handout(folder: Path, release: Release, *, key: str = "") -> list[str]:
    """Fill a new folder or refresh an earlier handout, or else leave it as it was.

    Return lines that say what was done.
    """
    require_clone("A handout")
    folder = folder.resolve()
    own = ("utils", "potts_course", "course", "labs")
    if folder == ROOT or any(folder.is_relative_to(ROOT / part) for part in own):
        raise ValueError(f"{folder} lies among the course's own files. Name a folder elsewhere.")
    key = _lasting_key(folder, key)
    if not any(path.suffix == ".ipynb" for path in release.files):
        raise ValueError(f"{folder} would hold no notebook. Begin with --week 1, or name some.")
    twins = unexecuted_notebooks()  # a malformed marker stops here
    files = dict(_files(key, release))
    if found := list(leaks(files, _secrets(twins))):
        raise ValueError("No handout was written, since a solution leaks:\n" + "\n".join(found))
    before = held(folder)
    kept = refresh(folder, files)
    shutil.copymode(ROOT / "run.py", folder / "run.py")
    after = held(folder)
    holds = "every notebook" if after.files >= set(releasable()) else listed(after.files)
    solved = f"the folded solutions of {listed(after.solved)}" if after.solved else "no solutions"
    names = {path.stem for path in after.files}
    undo = f"That is everything. If you forgot an option, run it again with: {options_for(before)}"
    is_drastic = before.files and before != after and release == exactly([], None)
    return [
        f"The handout is in {folder}, {'with' if key else 'without'} a class key.",
        f"It holds {holds}, with {solved}.",
        *changes(before, after),
        *([undo] if is_drastic else []),
        *kept,
        *dict.fromkeys(
            _out_of_step(path, twin)
            for path, twin in twins.items()
            if path.stem in names and _is_stale(path, twin)
        ),
    ]


def _lasting_key(folder: Path, key: str) -> str:
    """A refresh keeps the handout's key, since another would change each student's problem."""
    earlier = read_key(folder / KEY_PATH) if (folder / KEY_PATH).is_file() else ""
    if key and earlier and key != earlier:
        raise ValueError(
            f"{folder} was handed out with another key, and a new one would change every student's "
            f"problem. Leave out --key-file to keep it. For a new class, delete {KEY_PATH} there."
        )
    return key or earlier


def leaks(files: dict[Path, bytes], secrets: set[str]) -> Iterator[str]:
    """Name each secret line that a file holds, however it is spaced."""
    squeezed = {"".join(line.split()): line for line in sorted(secrets)}
    for path, content in sorted(files.items()):
        held = content.decode(errors="replace")
        if path.suffix == ".ipynb":
            held = "".join(_strings(json.loads(held)))
        held = "".join(held.split())
        name = path.as_posix()
        yield from (f"  {name}: {line}" for short, line in squeezed.items() if short in held)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _secrets(twins: dict[Path, nbformat.NotebookNode]) -> set[str]:
    """Return the lines to look for, from the stored masters and their twins."""
    secrets: set[str] = set()
    for path in sorted(ROOT.glob("labs/solutions/*.ipynb")):
        stored = nbformat.read(path, as_version=4)
        try:
            for master in (stored, twins.get(path, stored)):
                secrets |= secret_lines(master)
        except ValueError as error:
            raise ValueError(f"labs/solutions/{path.name}: {error}") from None
    return secrets


def _is_stale(path: Path, twin: nbformat.NotebookNode) -> bool:
    stored = nbformat.read(path, as_version=4).cells if path.exists() else []
    return [cell.source for cell in stored] != [cell.source for cell in twin.cells]


def _out_of_step(path: Path, twin: nbformat.NotebookNode) -> str:
    if would_lose(path, twin):
        return f"{path.relative_to(ROOT)} was edited itself. Make that edit in its twin too."
    return f"It lacks the latest edits to {path.stem}. Run `python3 run.py rebuild {path.stem}`."


def _released(path: Path, release: Release) -> bytes:
    """Return a page with no link to a file that is withheld, and perhaps no solution."""
    withheld = {other.name for other in releasable() if other not in release.files}

    def edit(prose: str) -> str:
        return LINK.sub(lambda link: link[1] if Path(link[2]).name in withheld else link[0], prose)

    if path.suffix != ".ipynb":
        return edit((ROOT / path).read_text(encoding="utf-8")).encode()
    notebook = unrun(path)
    give_ids(notebook["cells"])
    # Stamped again, so that an edit made in the notebook itself reaches students as a correction.
    notebook["metadata"][edition.KEY] = describe(path.stem, notebook).as_stored()
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            prose = text(cell) if path in release.solved else SOLUTION_FOLD.sub("", text(cell))
            cell["source"] = edit(prose).splitlines(keepends=True)
    give_ids(notebook["cells"])
    return as_bytes(notebook)


def _files(key: str, release: Release) -> Iterator[tuple[Path, bytes]]:
    for relative in set(student_files()) - (set(releasable()) - release.files):
        yield relative, _released(relative, release)
    code = [path for name in ("utils", "potts_course") for path in (ROOT / name).rglob("*")]
    for path in [ROOT / "run.py", ROOT / "LICENSE", *filter(Path.is_file, code)]:
        relative = path.relative_to(ROOT)
        litter = any(part.startswith(".") or part == "__pycache__" for part in relative.parts)
        if not litter and not any(map(path.is_relative_to, INSTRUCTORS_ONLY)):
            yield relative, path.read_bytes()
    yield Path("README.md"), _released(README, release)
    yield Path(".gitignore"), b"/my-work/\n/.venv/\n__pycache__/\n.ipynb_checkpoints/\n"
    yield Path("pyproject.toml"), _pyproject(with_key=bool(key)).encode()
    if key:
        yield KEY_PATH, f"{key}\n".encode()


def _pyproject(*, with_key: bool) -> str:
    """Keep what installs the course, and drop the tools of authors and instructors."""
    whole = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project, wheel = whole["project"], whole["tool"]["hatch"]["build"]["targets"]["wheel"]
    project["optional-dependencies"] = {"dask": project["optional-dependencies"]["dask"]}
    if with_key:
        wheel["include"].append(f"/{KEY_PATH.as_posix()}")
    tables = {
        "build-system": whole["build-system"],
        "project": project,
        "tool.hatch.build.targets.wheel": wheel,
    }
    return "\n".join(
        f"[{name}]\n" + "".join(f"{key} = {_toml(value)}\n" for key, value in table.items())
        for name, table in tables.items()
    )


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
