"""Where a student stands in the course, read from the notebooks of their work folder."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from typing import Any
from urllib.parse import quote

from potts_course.material import FIRST_LESSON
from potts_course.teaching.edition import Task
from potts_course.teaching.record import PROGRESS_PAGE, Record
from utils.identity import WORK_RECORD
from utils.storage import write_whole

from .copies import Copy, main_copy, survey

# A file that does not start with this line is the student's own, and is left alone.
_MARK = "<!-- potts-course rewrites this page whenever a notebook is saved. -->"


@dataclass(frozen=True)
class Standing:
    """One lesson or lab. What was done in any of its copies is done."""

    copies: list[Copy]  # oldest first

    @cached_property
    def main(self) -> Copy:
        return main_copy(self.copies)

    @cached_property
    def record(self) -> Record:
        return reduce(Record.then, (copy.record for copy in self.copies))

    @cached_property
    def done(self) -> list[Task]:
        tasks = self.main.edition.tasks
        return [task for task in tasks if any(copy.is_done(task) for copy in self.copies)]

    def count(self, kind: str) -> int:
        return sum(task.kind == kind for task in self.done)


def where_to_resume(folder: Path) -> Path:
    """Return the notebook that the student worked in last, or else the first lesson."""
    latest = _latest([Standing(copies) for copies in survey(folder)[0].values()])
    return latest.path if latest else FIRST_LESSON


def write_progress(folder: Path) -> str:
    """Bring the folder's progress page up to date, if that can be done. It never raises OSError.

    Return a sentence for a returning student, or "" for one who has not begun.
    """
    copies, unreadable = survey(folder)
    standings = list(map(Standing, copies.values()))
    page = folder / PROGRESS_PAGE
    with suppress(OSError):
        if not page.exists() or page.read_bytes().startswith(_MARK.encode()):
            write_whole(page, _page(standings, unreadable).encode())
    latest = _latest(standings)
    return f"You stopped in {latest.path.as_posix()}. {_totals(standings)}" if latest else ""


def after_save(model: dict[str, Any], os_path: str, **_: Any) -> None:
    """JupyterLab's post-save hook. It acts only in a folder that `potts-course start` filled."""
    for folder in Path(os_path).parents[:2]:
        if model.get("type") == "notebook" and (folder / WORK_RECORD).is_file():
            write_progress(folder)


def _latest(standings: list[Standing]) -> Copy | None:
    """Return the copy that the student saved last, or the update that has since taken its work."""
    begun = [(copy, s.copies) for s in standings for copy in s.copies if copy.is_begun]
    if not begun:
        return None
    last, copies = max(begun, key=lambda pair: (not pair[0].is_untouched, pair[0].saved_at))
    return next((c for c in reversed(copies) if c.is_untouched and c.succeeds(last)), last)


def _totals(standings: list[Standing]) -> str:
    made, done = (sum(s.count(kind) for s in standings) for kind in ("prediction", "exercise"))
    return f"Predictions made so far: {made}. Exercises done: {done}."


def _page(standings: list[Standing], unreadable: list[Path]) -> str:
    latest = _latest(standings)
    lines = [_MARK, "", "# Your progress", ""]
    if latest:
        lines += [f"You stopped in {_link(latest)}. {_totals(standings)}"]
    elif standings:
        lines += [f"Nothing yet. Begin with {_link(standings[0].main)}."]
    lines += ["", "| Notebook | Predictions made | Right at first | Exercises done | State |"]
    lines += ["|:--|:-:|:-:|:-:|:--|", *map(_row, standings)]
    if mistakes := [(s, names) for s in standings if (names := _mistakes(s))]:
        lines += ["", "## Mistakes to look back on", ""]
        lines += [f"- {_link(standing.main)}: {names}." for standing, names in mistakes]
    for path in unreadable:
        lines += ["", f"{_plain(path.as_posix())} cannot be read as a notebook, and is left out."]
    lines += ["", "This page is made from your saved notebooks, and stays in your folder."]
    return "\n".join(lines) + "\n"


def _link(copy: Copy) -> str:
    which = "" if copy.path.stem == copy.edition.name else f" ({copy.path.name})"
    return f"[{_plain(copy.edition.title + which)}]({quote(copy.path.as_posix())})"


def _row(standing: Standing) -> str:
    edition, choices = standing.main.edition, standing.record.choices
    made = [choices[task.name] for task in standing.done if task.kind == "prediction"]
    columns = [
        _link(standing.main),
        f"{len(made)} of {len(edition.predictions)}",
        str(sum(choice.right for choice in made)) if made else "",
        f"{standing.count('exercise')} of {len(edition.exercises)}",
        _state(standing).replace(" ", "\N{NO-BREAK SPACE}"),
    ]
    return f"| {' | '.join(columns)} |"


def _state(standing: Standing) -> str:
    main = standing.main
    tasks = [task for task in main.edition.tasks if task.kind != "unchecked"]
    left = [task for task in tasks if task not in standing.done]
    if not main.is_begun:
        return "Not started"
    if not all(task.optional for task in left):
        return f"{len(left)} left"
    if broken := sum(map(main.is_broken, tasks)):
        return f"{broken} no longer {'passes' if broken == 1 else 'pass'}"
    return "**✓ Core finished**" if left else "**✓ Finished**"


def _mistakes(standing: Standing) -> str:
    names = (name for check in standing.record.checks.values() for name in check.mistakes)
    return _plain("; ".join(dict.fromkeys(names)))


def _plain(text: str) -> str:
    """Write as a character reference all that Markdown, a table or MathJax would act on."""
    one_line = " ".join(text.encode(errors="replace").decode().split())
    return re.sub(r"[\\`*_\[\]<>|$&~]", lambda sign: f"&#{ord(sign[0])};", one_line)
