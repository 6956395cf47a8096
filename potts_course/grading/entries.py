"""From an export's files to one entry for each student and assignment."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from potts_course.material import ROOT, student_files

from .assignments import Assignment, recognise
from .export import File, Parts
from .notebook import read_notebook
from .owners import Owner, as_sent, copy_number, owners, platform_name
from .roster import Roster, Student
from .runner import Result
from .store import Handed, Store, digest_of
from .work import Work

FEEDBACK = "feedback"
_NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.I)  # browsers add these endings


@dataclass
class Entry:
    """One row of grades.csv."""

    owner: Owner
    file: Handed | None = None  # the notebook that is marked
    work: Work | None = None  # in that notebook
    other_copies: dict[Handed, Work] = field(default_factory=dict)
    helpers: dict[Parts, Handed] = field(default_factory=dict)  # files that the notebook names
    unread: dict[Handed, str] = field(default_factory=dict)  # each other file, with the reason
    students: list[Student] = field(default_factory=list)  # one, or the members of a group
    student_id: str = ""
    most: float | None = None  # its notebook's points, or else those of all that was set
    result: Result | None = None
    really_solved: tuple[str, Result] | None = None  # which other problem, and the marks on it
    lacking: str = ""  # a sentence for the student, if a notebook that was set is not there
    notes: list[str] = field(default_factory=list)  # the student reads these too
    flags: list[str] = field(default_factory=list)  # for the instructor: they may name others

    @property
    def assignment(self) -> str:
        return self.work.assignment.name if self.work else ""

    @property
    def name(self) -> str:
        return "; ".join(student.name or student.id for student in self.students)

    @property
    def feedback(self) -> str:
        """The path of its page in the folder of results."""
        label, name = self.owner.label, self.assignment
        slug = "-".join(re.findall(r"[^\W_]+", f"{label[-40:]} {name}")) or "student"
        return f"{FEEDBACK}/{slug}-{digest_of(f'{label}/{name}'.encode())[:10]}.html"

    @property
    def version(self) -> str:
        """A name for the work as it stands. Its letter keeps a spreadsheet from seeing a number."""
        work = json.dumps(sorted(self.work.content) if self.work else None)
        return f"v{digest_of(work.encode())[:6]}"

    @property
    def late(self) -> str:
        """What the platform says: Moodle in its worksheet, and Canvas in the file's name."""
        named = platform_name(self.file.parts) if self.file else None
        said = (part for student in self.students for part in student.status.split(" - "))
        in_name = "late" if named and named.groupdict().get("late") else ""
        return next((part for part in said if part.endswith(" late")), in_name)


class Reader:
    """Reads each stored file once, as a notebook if it is one."""

    def __init__(self, store: Store, assignments: list[Assignment]) -> None:
        self.store, self.assignments = store, assignments
        self._found: dict[str, Work | str] = {}

    def take(self, source: str, files: Iterable[File]) -> list[Handed]:
        """Store a source's files, and say whose each one is."""
        kept, notebooks = [], {}
        for file in files:
            if digest_of(file.content) in _course_files() and not _NOTEBOOK.search(file.parts[-1]):
                continue  # it came along in a zip of the student's whole folder
            handed = Handed(source, Owner("", ()), file.parts, self.store.keep(file.content))
            kept.append((handed, file.problem))
            if not file.problem and isinstance(work := self.read(handed), Work):
                notebooks[file.parts] = work.assignment.name
        owner = owners(notebooks, [file.parts for file, _ in kept])
        return [Handed(source, owner[f.parts], f.parts, f.digest, problem) for f, problem in kept]

    def read(self, file: Handed) -> Work | str:
        """Return the work in a file, or why it has none, in words that follow the file's name."""
        if not file.problem and file.digest not in self._found:
            try:
                notebook = read_notebook(self.store.read(file))
                known = recognise(notebook, self.assignments)
                wrong = "is the wrong notebook: it is none of the course's"
                self._found[file.digest] = Work(known, notebook) if known else wrong
            except ValueError as error:
                if not _NOTEBOOK.search(file.parts[-1]):
                    return "is not a notebook"
                self._found[file.digest] = str(error)
        return file.problem or self._found[file.digest]


def collect(handed: list[Handed], reader: Reader, roster: Roster | None = None) -> list[Entry]:
    """Return the entries of these files, and one for each student who has none."""
    files = defaultdict(list)
    for file in handed:
        files[file.owner].append(file)
    entries = [entry for owner in sorted(files) for entry in _entries(owner, files[owner], reader)]
    for entry in entries:
        _identify(entry, roster)
    present = {student for entry in entries for student in entry.students}
    for student in roster.students if roster else ():
        if student not in present:
            absent = Owner(f"{student.name} [{student.id or student.number}]".strip(), ())
            notes = ["No submission was found."]
            entries.append(Entry(absent, students=[student], student_id=student.id, notes=notes))
    return entries


def _entries(owner: Owner, files: list[Handed], reader: Reader) -> list[Entry]:
    """Of each assignment, take the copy with most answers, and then the latest.

    An untouched notebook counts only if all are so: a whole work folder may be handed in. What a
    platform's later export replaces is no rival. Elsewhere, two students may share a file's name.
    """
    found = {file: reader.read(file) for file in files}
    works = {file: work for file, work in found.items() if isinstance(work, Work)}
    others = {file: why for file, why in found.items() if isinstance(why, str)}
    latest = {file.source: place for place, file in enumerate(files)}

    def rank(file: Handed) -> tuple[object, ...]:
        work, order = works[file], (latest[file.source], copy_number(file.parts), file.parts)
        return work.attempted, bool(work.content), work.assignment.is_lab, *order

    copies = sorted(works, key=rank, reverse=True)
    begun = [file for file in copies if works[file].is_begun] or copies[:1]
    entries = []
    for name in sorted({works[file].assignment.name for file in begun}):
        best, *rest = (file for file in copies if works[file].assignment.name == name)
        later = [file for file in rest if latest[file.source] > latest[best.source]]
        rest = [f for f in rest if f not in later and (f.source == best.source or not owner.number)]
        helpers = _helpers(best, works[best], list(others), reader.store)
        entries.append(Entry(owner, best, works[best], {f: works[f] for f in rest}, helpers))
        for source in sorted({Path(file.source).name for file in later if works[file].content}):
            entries[-1].notes += ["A later copy has fewer answers, and was not marked."]
            entries[-1].flags += [f"The later copy in {source} has fewer answers, so is unmarked."]
    used = {file for entry in entries for file in entry.helpers.values()}
    used |= {file for file in others if entries and _is_empty(file, reader.store)}
    for entry in (entries := entries or [Entry(owner)]):
        entry.unread = {file: why for file, why in others.items() if file not in used}
        entry.notes += [f"{file.path} {why}." for file, why in list(entry.unread.items())[:10]]
        entry.notes += [f"Another copy, {f.path}, was not marked." for f in entry.other_copies]
    return entries


def _helpers(
    notebook: Handed, work: Work, files: list[Handed], store: Store
) -> dict[Parts, Handed]:
    """Return the files that the student's cells name, by their paths from the notebook's folder.

    They are modules, which may name more, and data, and the pictures of a written answer.
    """
    home, found, beside = as_sent(notebook.parts)[:-1], {}, dict[Parts, Handed]()
    for file in files:
        parts = as_sent(file.parts)
        if not file.problem and parts[: len(home)] == home and (rest := parts[len(home) :]):
            beside |= {} if rest[0] in ("utils", "potts_course") else {rest: file}
    texts = [statement.code for statement in work.own_code]
    texts += re.findall(r"!\[.*?\]\(.*?\)", "\n".join(c.source for c in work.own_cells))
    for text in texts:  # the list grows as modules are found
        for parts, file in beside.items():
            module = rf"(?m)^\s*(import|from|get_ipython)\b.*\b{re.escape(parts[-1][:-3])}\b"
            is_module = parts[-1].endswith(".py") and re.search(module, text)
            if parts not in found and (is_module or parts[-1] in text):
                found[parts] = file
                texts += [store.read(file).decode(errors="replace")] if is_module else []
    return found


def _is_empty(file: Handed, store: Store) -> bool:
    """Moodle exports a page of online text even where the student typed nothing."""
    is_page = file.parts[-1].endswith(".html") or file.parts[-1] == "__init__.py"
    tags = rb"<(?!img|a )[^<>]*>|&nbsp;"
    return is_page and not file.problem and not re.sub(tags, b"", store.read(file)).strip()


def _identify(entry: Entry, roster: Roster | None) -> None:
    entry.student_id = entry.work.notebook.typed_id if entry.work else ""
    if roster:
        found, is_group = roster.fitting(entry.owner)
        if len(found) == 1 or is_group:
            entry.students = found
        else:
            entry.flags.append(
                f"{len(found) or 'No'} students on the roster fit, so the typed id is used. "
                "Put this row's `student` in the roster's `submission` column."
            )
    ids = [student.id for student in entry.students if student.id]
    if ids and entry.student_id not in ids:  # a group may work on any one member's problem
        entry.student_id = ids[0]


@cache
def _course_files() -> set[str]:
    pages = (ROOT / path for path in student_files() if path.suffix == ".md")
    code = [*ROOT.glob("utils/**/*.*"), *ROOT.glob("potts_course/**/*.*"), ROOT / "run.py"]
    paths: list[Path] = [path for path in [*pages, *code] if path.suffix != ".pyc"]
    return {digest_of(content) for path in paths if (content := path.read_bytes())}
