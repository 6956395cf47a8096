"""Marks on their way back: the platform's own sheet filled in, and its zip of feedback.

Moodle's rules are those of mod/assign/feedback/offline/importgradeslib.php and
feedback/file/importziplib.php. Canvas's are those of lib/gradebook_importer.rb, and of
`infer_comment_context_from_filename` in its model of an assignment.
"""

import io
import math
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from utils.storage import write_whole

from .owners import CANVAS, platform_name
from .render import with_latex
from .roster import Roster, Student
from .scores import MARKED, Score
from .sheets import PREVIOUS, Sheet, heading, keep_version, number, read_sheet

FOLDER, SHEET, ZIP = "upload", "{platform}.csv", "feedback.zip"
_MODIFIED = "last modified (grade)"
_ASSIGNMENT = re.compile(r".* \(\d+\)")  # Canvas heads an assignment's column "Title (id)"


@dataclass(frozen=True)
class Final:
    """One student's mark, over all the notebooks that were set."""

    scores: list[Score]
    out_of: float | None

    def mark(self, maximum: float | None) -> float:
        total = sum(score.total or 0 for score in self.scores)
        return round(total * maximum / self.out_of, 2) if maximum and self.out_of else total


def mark_column(roster: Roster, title: str | None) -> int | None:
    """Return the place of the column for the marks, or None if the instructor has to choose."""
    headings = roster.sheet.headings
    if roster.platform == "moodle":
        return headings.index("grade")
    columns = [place for place, name in enumerate(headings) if _ASSIGNMENT.fullmatch(name)]
    if title:
        wanted = heading(title)
        columns = [c for c in columns if wanted in (headings[c], headings[c].rpartition(" (")[0])]
        if len(columns) != 1:
            raise ValueError(f"--column {title!r} does not name one column. {_choices(roster)}")
    return columns[0] if len(columns) == 1 else None


def withdraw_upload(out: Path) -> None:
    """Take away the last run's files, whose marks may be out of date."""
    for platform in ("moodle", "canvas"):
        keep_version(path := out / FOLDER / SHEET.format(platform=platform), out)
        path.unlink(missing_ok=True)
    (out / FOLDER / ZIP).unlink(missing_ok=True)


class Upload:
    """The final marks, as they go into `column`. `expected` has the points of what was set."""

    def __init__(
        self, roster: Roster, column: int | None, scores: list[Score], expected: dict[str, float]
    ) -> None:
        self.roster, self.column, self.expected = roster, column, expected
        self.finals = _finals(scores, expected)
        self.cells: dict[tuple[int, int], str] = {}
        self.remarks: list[str] = []  # for the instructor
        said: dict[str, set[str]] = defaultdict(set)
        for student, final in self.finals.items():
            sentence = "" if column is None else self._enter(student, final, column)
            for score in final.scores:
                said[score.entry.feedback].add(sentence)
        # A group shares its page, so the sentence must be true of each member.
        self.recorded = {page: texts.pop() for page, texts in said.items() if len(texts) == 1}

    def _enter(self, student: Student, final: Final, column: int) -> str:
        """Fill in a student's cell. Return a sentence for their pages, if those do not show it."""
        sheet = self.roster.sheet
        cells = dict(zip(sheet.headings, sheet.lines[student.place], strict=False))
        limit = cells.get("maximum grade", "").strip() or _points_possible(sheet, column)
        maximum = number(limit)
        was = [*sheet.lines[student.place], *[""] * column][column]
        value = min(final.mark(maximum), maximum or math.inf)
        mark = f"{value:.2f}".replace(".", "," if "," in limit else ".")
        if cells.get("grade can be changed") == "No":
            self.remarks.append(f"{student.name}'s grade is locked in Moodle: {mark} is left out.")
            return ""
        if was.strip() and number(was) is None:  # such as Canvas's EX, for a student who is excused
            self.remarks.append(f"{student.name} keeps the platform's {was!r}, in place of {mark}.")
            return ""
        self.cells[student.place, column] = mark
        if was.strip() and number(was) != number(mark):
            self.remarks.append(f"{student.name} had {was} on the platform, and now gets {mark}.")
        if maximum and final.out_of and maximum != final.out_of:
            scaled = f"Marks out of {final.out_of:g} are scaled to the platform's {limit}."
            self.remarks.append(scaled)
        most = maximum or final.out_of
        if not most or all((s.total, s.out_of) == (value, most) for s in final.scores):
            return ""
        what = "With your other notebooks, that" if len(final.scores) > 1 else "That"
        return f"{what} makes {value:g} of {most:g} in the gradebook."

    def write(self, out: Path) -> Iterator[str]:
        """Write OUT/upload from the feedback pages, and yield what the instructor should know."""
        folder, roster = out / FOLDER, self.roster
        folder.mkdir(exist_ok=True)
        pages = (page for item in self.finals.items() for page in _pages(out, roster, *item))
        write_whole(path := folder / ZIP, _zipped(dict(pages)))
        if self.column is None:
            yield f"Wrote {path}. To fill in the gradebook, give --column. {_choices(roster)}"
            return
        path = folder / SHEET.format(platform=roster.platform)
        # Canvas would take the column `submission` for a new assignment.
        write_whole(path, roster.sheet.with_cells(self.cells, without="submission"))
        yield from dict.fromkeys(self.remarks)
        if names := self._marked_twice(out):
            yield (
                f"An earlier {path.name} from this same worksheet gave another mark to "
                f"{', '.join(names)}. If you uploaded it, Moodle will skip their new marks, though "
                'it takes their feedback. Download the worksheet again and rerun, or tick "Allow '
                'updating records that have been modified more recently in Moodle".'
            )
        yield (
            f"Wrote {path} and {ZIP}, with the final marks of {len(self.cells)} of "
            f"{len(roster.students)} students for {' + '.join(self.expected) or 'the assignment'}."
        )

    def _marked_twice(self, out: Path) -> list[str]:
        """Moodle skips a row whose grade has changed since the worksheet was downloaded."""
        given = defaultdict(set)
        for path in (out / PREVIOUS).glob("moodle *.csv"):
            with suppress(ValueError):  # someone has saved it as something else
                for _, row in read_sheet(path, {"identifier", "grade"}.issubset, "").rows():
                    given[row["identifier"], row.get(_MODIFIED)].add(number(row["grade"]))
        rows, names = dict(self.roster.sheet.rows()), []
        for student in self.finals:
            row, mark = rows[student.place], self.cells.get((student.place, self.column or 0))
            marks = given[row.get("identifier", ""), row.get(_MODIFIED)]
            if mark and marks - {None, number(mark), number(row.get("grade", ""))}:
                names.append(student.name)
        return names


def _finals(scores: list[Score], expected: dict[str, float]) -> dict[Student, Final]:
    """A student's mark is final when each notebook that counts has one row that is `marked`."""
    rows: dict[Student, dict[str, list[Score]]] = defaultdict(lambda: defaultdict(list))
    for score in scores:
        for student in score.entry.students:
            rows[student][score.entry.assignment].append(score)
    finals = {}
    for student, sent in rows.items():
        names = [name for name in sent if name in expected]
        # A notebook that was not set may be last week's, so only the instructor can let it count.
        changes = [(name, change) for name in sent for s in sent[name] for change in s.changes]
        others = list({name: None for name, change in changes if change.set_to is not None})
        counted = names or (list(sent) if len(sent) == 1 and not expected else others)
        marked = [[s for s in sent[name] if s.status == MARKED] for name in counted]
        if marked and all(len(found) == 1 for found in marked):
            own = [found[0] for found in marked]
            # An earlier edition of a lab may have other points than today's.
            lacking = sum(points for name, points in expected.items() if name not in sent)
            out_of = sum(s.out_of or 0 for s in own) + (lacking if names or "" in sent else 0)
            finals[student] = Final(own, out_of)
    return finals


def _points_possible(sheet: Sheet, column: int) -> str:
    lines = (cells for cells in sheet.lines if len(cells) > column)
    return next((cells[column].strip() for cells in lines if "Points Possible" in cells[0]), "")


def _pages(
    out: Path, roster: Roster, student: Student, final: Final
) -> Iterator[tuple[str, bytes]]:
    for score in final.scores:
        page, entry = (out / score.entry.feedback).read_bytes(), score.entry
        if roster.platform == "moodle":
            # Moodle splits the name at its underscores. Before 4.1 it also needs the last one.
            name = re.sub(r"[_/\\]", " ", student.name).strip(". ~") or "Participant"
            file = f"{entry.assignment} feedback.html".strip().replace(" ", "-")
            yield f"{name}_{student.number}_assignsubmission_file_/{file}", page
            continue
        # Canvas attaches a file only to one that was handed in, and gives it that one's name.
        files = [entry.file] if entry.file else list(entry.unread)
        named = platform_name(files[0].parts) if files else None
        if named and named.re is CANVAS and named["ending"].lower() in (".ipynb", ".zip"):
            is_zip = named["ending"].lower() == ".zip"
            inside = {f"{s.entry.assignment}-feedback.html": s.entry.feedback for s in final.scores}
            pages = {name: (out / path).read_bytes() for name, path in inside.items()}
            yield named.string, _zipped(pages) if is_zip else _as_notebook(page)


def _as_notebook(page: bytes) -> bytes:
    """Return a notebook that shows a page, since the student's download will end in .ipynb."""
    body = with_latex(page.decode().partition("<body>")[2].rpartition("</body>")[0])
    cell = new_code_cell(
        f"# Your feedback\nfrom IPython.display import HTML\nHTML({body!r})",  # so a run keeps it
        outputs=[new_output("display_data", {"text/html": body})],
        metadata={"jupyter": {"source_hidden": True}},
        id="feedback",
    )
    kernel = {"name": "python3", "display_name": "Python 3"}  # or Jupyter opens with a question
    notebook = new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    return str(nbformat.writes(notebook)).encode()


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _choices(roster: Roster) -> str:
    titles = filter(_ASSIGNMENT.fullmatch, roster.sheet.lines[roster.sheet.header_at])
    return f"The sheet's assignments are: {', '.join(titles) or 'none'}."
