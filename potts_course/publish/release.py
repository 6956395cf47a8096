"""Which notebooks, problem pages and solutions a class has, and what a refresh changes in that."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from potts_course.cells import SOLUTION_FOLD, text
from potts_course.material import named, student_files

# The term of docs/teaching.md. Each name is the start of a file's.
WEEKS = (
    ("00", "01"),
    ("02", "03", "sheet_1"),
    ("04", "05"),
    ("recovery", "sheet_2"),
    ("06", "07"),
    ("08", "sheet_3"),
    ("09", "10"),
    ("protein",),
    ("11", "12"),
    ("13", "sheet_4", "projects"),
)


@dataclass(frozen=True)
class Release:
    """The notebooks and problem pages that are out, and those of them that keep their solutions."""

    files: frozenset[Path]
    solved: frozenset[Path]


def releasable(root: Path | None = None) -> list[Path]:
    """Return the students' files that can be held back. The glossary and its like always go."""
    return [p for p in student_files(root) if p.suffix == ".ipynb" or p.parent.name == "problems"]


def exactly(only: Sequence[str], unsolved: Sequence[str] | None) -> Release:
    """Return a release that owes nothing to the last. An empty list of names means all."""
    files = _with_problems(set(named(releasable(), only, whole_numbers=True)))
    bare = [] if unsolved is None else named(sorted(files), unsolved, whole_numbers=True)
    return Release(files, files.difference(bare))


def extended(
    last: Release, weeks: Sequence[int], add: Sequence[str], solutions: Sequence[str]
) -> Release:
    """Return the last release and more. No solution is revealed unless it is named."""
    if not all(1 <= week <= len(WEEKS) for week in weeks):
        raise ValueError(f"The weeks run from 1 to {len(WEEKS)}. Use --add for other plans.")
    added = {path for week in weeks for path in _of(WEEKS[week - 1])} | _chosen(add)
    files = _with_problems({*last.files, *added})
    if early := sorted(path.stem for path in _chosen(solutions) - files):
        raise ValueError(f"The class does not have {', '.join(early)} yet. Release it with --add.")
    return Release(files, last.solved | _chosen(solutions))


def held(folder: Path) -> Release:
    """Return what a handout holds now. Its files say so, whichever release wrote them."""
    files = frozenset(releasable(folder))
    return Release(files, frozenset(path for path in files if _has_solutions(folder / path)))


def changes(before: Release, after: Release) -> Iterator[str]:
    """Say what the class gains and loses."""
    kinds = {
        "Newly released": after.files - before.files,
        "Solutions newly revealed": after.solved - before.solved,
        "Withdrawn": before.files - after.files,
        "Solutions withdrawn": (before.solved - after.solved) & after.files,
    }
    yield from (f"{kind}: {listed(paths)}." for kind, paths in kinds.items() if paths)
    if before == after:
        yield "Nothing is newly released, revealed or withdrawn."


def options_for(release: Release) -> str:
    """Return the options of `handout` that give this release anew."""
    unsolved = listed(release.files - release.solved)
    bare = f" --without-solutions {unsolved}" if unsolved else ""
    return f"--only {listed(release.files)}{bare}".replace(",", "")


def listed(paths: frozenset[Path]) -> str:
    return ", ".join(path.stem for path in sorted(paths))


def _chosen(names: Sequence[str]) -> set[Path]:
    return set(named(releasable(), names, whole_numbers=True)) if names else set()


def _of(week: tuple[str, ...]) -> set[Path]:
    return {path for path in releasable() if path.name.startswith(week)}


def _with_problems(files: set[Path]) -> frozenset[Path]:
    """A problem page goes out with the last of its week's notebooks, if it was not named before."""
    for week in map(_of, WEEKS):
        notebooks = {path for path in week if path.suffix == ".ipynb"}
        if notebooks and notebooks <= files:
            files = files | week
    return frozenset(files)


def _has_solutions(path: Path) -> bool:
    try:
        cells = json.loads(path.read_bytes())["cells"] if path.suffix == ".ipynb" else []
        return any(SOLUTION_FOLD.search(text(cell)) for cell in cells)
    except (ValueError, LookupError, TypeError):
        raise ValueError(f"{path} is damaged. Move it away, and release it again.") from None
