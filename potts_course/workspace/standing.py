"""Where a student stands in the course, read from the notebooks of their work folder."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any
from urllib.parse import quote

from potts_course.material import FIRST_LESSON
from potts_course.teaching.outline import Outline, outline
from potts_course.teaching.record import PROGRESS_PAGE, Record, read_records
from utils.identity import WORK_RECORD
from utils.storage import write_whole

# A file that does not start with this line is the student's own, and is left alone.
_MARK = "<!-- potts-course rewrites this page whenever a notebook is saved. -->"


@dataclass(frozen=True)
class Standing:
    """One notebook: what it asks, and what its record holds of that."""

    path: Path  # relative to the work folder
    outline: Outline
    record: Record
    started: bool
    saved_at: float

    @property
    def title(self) -> str:
        return self.outline.title or self.path.stem

    @property
    def made(self) -> list[str]:
        return [name for name in self.outline.predictions if name in self.record.choices]

    @property
    def done(self) -> list[str]:
        checks = self.record.checks
        return [name for name in self.outline.exercises if name in checks and checks[name].done]

    def left(self, *, optional: bool) -> int:
        """Count the tasks that are still open under "Going further", or else in the core."""
        places = self.outline.predictions | self.outline.exercises
        finished = {*self.made, *self.done}
        return sum(p.optional == optional for name, p in places.items() if name not in finished)


def survey(folder: Path) -> tuple[list[Standing], list[Path]]:
    """Return the standing in each of the course's notebooks, and the files that cannot be read."""
    standings, unreadable = [], []
    for path in [*sorted(folder.glob("course/*.ipynb")), *sorted(folder.glob("labs/*.ipynb"))]:
        try:
            standing = _standing(folder, path)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            unreadable.append(path.relative_to(folder))
        else:
            if standing.outline.predictions or standing.outline.exercises:
                standings.append(standing)
    return sorted(standings, key=lambda s: (s.path.parent, s.title)), unreadable


def where_to_resume(folder: Path) -> Path:
    """Return the notebook that the student worked in last, or else the first lesson."""
    latest = _latest(survey(folder)[0])
    return latest.path if latest else FIRST_LESSON


def write_progress(folder: Path) -> str:
    """Bring the folder's progress page up to date, if that can be done. It never raises OSError.

    Return a sentence for a returning student, or "" for one who has not begun.
    """
    standings, unreadable = survey(folder)
    page = folder / PROGRESS_PAGE
    with suppress(OSError):
        if not page.exists() or page.read_bytes().startswith(_MARK.encode()):
            write_whole(page, _page(standings, unreadable).encode())
    latest = _latest(standings)
    return f"You stopped in {latest.path.as_posix()}. {_totals(standings)}" if latest else ""


def after_save(model: dict[str, Any], os_path: str, **_: Any) -> None:
    """JupyterLab's post-save hook. It acts only in a folder that `potts-course start` filled."""
    folder = Path(os_path).parent.parent
    if model.get("type") == "notebook" and (folder / WORK_RECORD).is_file():
        write_progress(folder)


def _standing(folder: Path, path: Path) -> Standing:
    notebook = json.loads(path.read_bytes())
    record = reduce(Record.then, read_records(notebook).values(), Record())
    has_run = any(cell.get("execution_count") for cell in notebook["cells"])
    return Standing(
        path=path.relative_to(folder),
        outline=outline(notebook),
        record=record,
        started=has_run or record != Record(),
        saved_at=path.stat().st_mtime,
    )


def _latest(standings: list[Standing]) -> Standing | None:
    return max((s for s in standings if s.started), key=lambda s: s.saved_at, default=None)


def _totals(standings: list[Standing]) -> str:
    made, done = sum(len(s.made) for s in standings), sum(len(s.done) for s in standings)
    return f"Predictions made so far: {made}. Exercises done: {done}."


def _page(standings: list[Standing], unreadable: list[Path]) -> str:
    titles = [standing.title for standing in standings]

    def link(standing: Standing) -> str:
        copy = f" ({standing.path.name})" if titles.count(standing.title) > 1 else ""
        return f"[{_plain(standing.title + copy)}]({quote(standing.path.as_posix())})"

    latest = _latest(standings)
    lines = [_MARK, "", "# Your progress", ""]
    if latest:
        lines += [f"You stopped in {link(latest)}. {_totals(standings)}"]
    elif standings:
        lines += [f"Nothing yet. Begin with {link(standings[0])}."]
    lines += ["", "| Notebook | Predictions made | Right at first | Exercises done | State |"]
    lines += ["|:--|:-:|:-:|:-:|:--|", *(_row(link(s), s) for s in standings)]
    if mistakes := [(s, names) for s in standings if (names := _mistakes(s))]:
        lines += ["", "## Mistakes to look back on", ""]
        lines += [f"- {link(standing)}: {names}." for standing, names in mistakes]
    for path in unreadable:
        lines += ["", f"{_plain(path.as_posix())} cannot be read as a notebook, and is left out."]
    lines += ["", "This page is made from your saved notebooks, and stays in your folder."]
    return "\n".join(lines) + "\n"


def _row(link: str, standing: Standing) -> str:
    made, done = standing.made, standing.done
    right = sum(standing.record.choices[name].right for name in made)
    core, optional = standing.left(optional=False), standing.left(optional=True)
    if core:
        state = f"{core + optional} left"
    else:
        state = "**✓ Core finished**" if optional else "**✓ Finished**"
    columns = [
        link,
        f"{len(made)} of {len(standing.outline.predictions)}",
        str(right) if made else "",
        f"{len(done)} of {len(standing.outline.exercises)}",
        (state if standing.started else "Not started").replace(" ", "\N{NO-BREAK SPACE}"),
    ]
    return f"| {' | '.join(columns)} |"


def _mistakes(standing: Standing) -> str:
    names = (name for check in standing.record.checks.values() for name in check.mistakes)
    return _plain("; ".join(dict.fromkeys(names)))


def _plain(text: str) -> str:
    """Write as a character reference all that Markdown, a table or MathJax would act on."""
    one_line = " ".join(text.encode(errors="replace").decode().split())
    return re.sub(r"[\\`*_\[\]<>|$&~]", lambda sign: f"&#{ord(sign[0])};", one_line)
