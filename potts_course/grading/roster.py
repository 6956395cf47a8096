"""The class list, which says whose id each submission is marked on."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from utils.identity import plain_id

from .owners import Owner
from .sheets import Row, Sheet, read_sheet

Platform = Literal["moodle", "canvas", ""]

# Headings without their spaces and hyphens, in order of preference.
_IDS = ("studentid", "idnumber", "idnummer", "studentnumber", "sisuserid", "sisloginid", "id")
_WHOLE_NAMES = ("fullname", "studentname", "name", "student")
_FIRST_NAMES = ("firstname", "givenname", "forename", "vorname", "name")
_LAST_NAMES = ("lastname", "surname", "familyname", "nachname")
_TEST_STUDENT = ("Student, Test", "Test Student")  # Canvas lists one in every course
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.I)
_MOVED = (
    "This looks like Canvas's gradebook with its first columns moved or removed, which Canvas "
    "would not take back. Download it again, and keep its columns as they are."
)


@dataclass(frozen=True)
class Student:
    place: int  # among the lines of the sheet
    id: str  # empty if a platform's sheet has none
    name: str
    number: str = ""  # the platform's own
    submission: str = ""  # an owner's label or number, where the instructor has named one
    group: str = ""
    status: str = ""  # Moodle's, such as "Submitted for grading - 2 hours late - Graded"


class Roster:
    def __init__(self, sheet: Sheet, students: list[Student]) -> None:
        self.sheet, self.students = sheet, students
        self.platform = _platform(sheet.headings)
        self._index: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in students:
            keys = [("submission", student.submission), ("number", student.number)]
            keys += [("group", _letters(student.group))]
            for key in [*keys, *(("name", spelling) for spelling in _spellings(student))]:
                if key[1]:
                    self._index[key].append(student)

    def fitting(self, owner: Owner) -> tuple[list[Student], bool]:
        """Return the students who fit an owner, and whether they are known to be one group.

        What a student typed in their notebook plays no part.
        """
        keys = [("submission", owner.label), ("submission", owner.number)]
        keys += [("group", _letters(name)) for name in owner.names if owner.number]
        for key in keys:
            if found := self._index.get(key):
                return found, True
        for student in self._index.get(("number", owner.number), []):
            # Moodle numbers its students anew in each assignment, so the name must agree too.
            named = not student.name or _letters(owner.names[0]) in _spellings(student)
            if named or self.platform != "moodle":
                return [student], False
        for name in owner.names:
            if found := self._index.get(("name", _letters(name))):
                # One whose submission is named is not also this one, unless nobody else fits.
                return [student for student in found if not student.submission] or found, False
        return [], False


def read_roster(path: Path, id_column: str | None = None) -> Roster:
    wanted = (_letters(id_column),) if id_column else _IDS
    needs = f"the column {id_column!r}" if id_column else "a column `id`"

    def is_header(headings: list[str]) -> bool:
        is_worksheet = _platform(headings) == "moodle" and not id_column
        return is_worksheet or any(_letters(name) in wanted for name in headings)

    sheet = read_sheet(path, is_header, f"{needs} (--id-column names the one that holds the ids)")
    platform, present = _platform(sheet.headings), set(map(_letters, sheet.headings))
    column = next((name for name in wanted if name in present), "")
    students: dict[str, Student] = {}
    for place, row in sheet.rows():
        student = _student(place, row, column, platform)
        where = f"{path}, row {place + 1}"
        if platform == "canvas" and (not student.number or student.name in _TEST_STUDENT):
            continue  # such as the rows "Points Possible" and "Manual Posting"
        if platform == "moodle" and not (student.number or student.id):
            continue  # such as a row of totals that someone added
        if rounded := next(filter(_ROUNDED.fullmatch, (student.id, student.number)), ""):
            raise ValueError(
                f"{where}: a spreadsheet has rounded the id to {rounded}. Download the list again "
                "and do not open it, or import that column as text."
            )
        if not (student.id or platform) or not student.id.isprintable():
            cure = _MOVED if student.name == "Points Possible" else "Add it, or drop the row."
            raise ValueError(f"{where}: {student.name!r} has no id. {cure}")
        if students.setdefault(plain_id(student.id) or f"row\n{place}", student) is not student:
            raise ValueError(f"{path} lists the id {student.id!r} twice. Keep one row for it.")
    if not students:
        raise ValueError(f"{path} lists no students.")
    return Roster(sheet, list(students.values()))


def _platform(headings: list[str]) -> Platform:
    """Know Moodle's grading worksheet and Canvas's gradebook by what their importers require."""
    if {"identifier", "grade"} <= set(headings):
        return "moodle"
    names = headings[:2] == ["student", "id"] or headings[:3] == ["lastname", "firstname", "id"]
    return "canvas" if names and any(name.startswith("sis ") for name in headings) else ""


def _student(place: int, row: Row, id_column: str, platform: Platform) -> Student:
    cells = {_letters(name): " ".join(cell.split()) for name, cell in row.items()}
    # pandas writes a column of whole numbers as 4711.0 if one of them is missing.
    cells = {name: re.sub(r"^(\d+)\.0$", r"\1", cell) for name, cell in cells.items()}

    def first(names: tuple[str, ...]) -> str:
        return next((cells[name] for name in names if cells.get(name)), "")

    given, last = first(_FIRST_NAMES), first(_LAST_NAMES)
    name = f"{given} {last}".strip() if last else first((*_WHOLE_NAMES, *_FIRST_NAMES))
    id_, submission = cells.get(id_column, ""), row.get("submission", "")
    if platform == "moodle":
        number = re.sub(r"\D", "", cells["identifier"])  # "Participant 4711"
        return Student(place, id_, name, number, submission, first(("group",)), first(("status",)))
    return Student(place, id_, name, cells["id"] if platform else "", submission)


def _spellings(student: Student) -> set[str]:
    """Platforms put either name first, and may drop spaces and accents."""
    words, own = _words(student.name), _letters(student.id)
    names = {"".join(words[k:] + words[:k]) for k in range(len(words))}
    return {own, *names, *(own + name for name in names), *(name + own for name in names)} - {""}


def _letters(text: str) -> str:
    return "".join(_words(text))


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
