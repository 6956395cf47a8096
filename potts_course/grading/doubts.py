"""Everything about an entry that was passed over, chosen, or not understood: its flags.

Each file must be the marked notebook, a copy with the same work, or a file that the notebook uses.
Each cell of the student's must have run as it did for them, or be put before a marker. And each
mark must agree with what the student was told. Whatever is left over is flagged.
"""

from collections import defaultdict
from collections.abc import Iterator

from potts_course.teaching.verdict import HEADINGS
from utils.identity import plain_id

from .assignments import Test
from .entries import Entry
from .runner import Result
from .work import Work

_LONG_ANSWER = 100  # letters: a shorter answer can recur by chance


def flag_class(entries: list[Entry], expected: list[str]) -> None:
    """Add each entry's flags. `expected` names the assignments that were set."""
    for entry in entries:
        entry.flags += _files(entry)
        if entry.work and entry.result:
            entry.flags += _cells(entry.work, entry.result)
            entry.flags += _marks(entry.work, entry.result)
    _shared(entries)
    _missing(entries, expected)


def may_have_answered(entry: Entry) -> bool:
    """Whether a blank written answer may stand somewhere else, so that it cannot be given 0."""
    return bool(entry.unread or (entry.work and entry.work.loose_cells))


def _files(entry: Entry) -> Iterator[str]:
    if entry.unread:
        files = [f"{file.path} {why}" for file, why in entry.unread.items()]
        yield f"Not read: {_some(files, '; ')}."
    for student in entry.students:
        if student.status.startswith("Submitted") and not entry.owner.names:
            yield "Moodle lists a submission, but the export holds no file of it."
        if student.status.startswith("Draft") and entry.owner.names:
            yield "Moodle lists this as a draft, which the student has not submitted."
    if (file := entry.file) and (work := entry.work):
        # The same account in two editions of a lab may have been written for either's scheme.
        copies = {file: work} | {f: w for f, w in entry.other_copies.items() if w.content}
        holds = {f: (w.content, w.notebook.typed_id, w.assignment) for f, w in copies.items()}
        if rivals := [other.path for other in holds if holds[other] != holds[file]]:
            yield (
                f"{file.path} was marked, as the fullest or latest copy. Other work, perhaps "
                f"another student's, is in {_some(rivals)}."
            )


def _cells(work: Work, result: Result) -> Iterator[str]:
    answers = {cell.number for q in work.assignment.questions for cell in work.answer(q.name)}
    for incident in result.incidents:
        # An error that the student saw too is understood: it is their mistake, and not ours.
        seen = incident.error and incident.error == work.notebook.cells[incident.cell - 1].error
        if incident.cell not in answers and not (seen and incident.parses):
            yield incident.text
    asked, theirs = work.assignment.edition, work.notebook.edition or work.assignment.edition
    if other := {name for s in work.notebook.code for name in s.checks} - asked.exercises.keys():
        yield f"It may be from another edition: no mark is given for {_some(sorted(other))}."
    elif absent := asked.exercises.keys() - theirs.exercises.keys():
        yield f"It may be from another edition, which did not ask for {_some(sorted(absent))}."
    missing = [name for name, outcome in result.outcomes.items() if not outcome.attempted]
    missing += [q.name for q in work.assignment.questions if not work.answer(q.name)]
    # With no gap to fill, they are notes. The marking page shows them beside the answers.
    if missing and work.loose_cells:
        cells = _some([str(cell.number) for cell in work.loose_cells])
        yield f"No answer was found for {_some(missing)}, but these cells hold work: {cells}."


def _marks(work: Work, result: Result) -> Iterator[str]:
    for test in work.assignment.tests:
        outcome, told = result.outcomes[test.name], _saved_verdict(work, test)
        if outcome.doubt:
            yield f"{test.name}: {outcome.doubt}"
        elif told == "correct" and outcome.share < 1:
            yield f"{test.name} lost marks, but the notebook's saved check says that it passed."
        elif told == "recorded" and not outcome.attempted:
            yield f"{test.name} was not found, but the notebook's saved check had read an answer."


def _saved_verdict(work: Work, test: Test) -> str:
    """Return the status of a step's last visible check, from the record or the saved output."""
    record = work.notebook.records.get(work.assignment.edition.lesson)
    if record and test.exercise in record.checks:
        return record.checks[test.exercise].latest
    checking = {s.cell for s in work.notebook.code if test.exercise in s.checks}
    cells = [c for c in work.notebook.cells if c.number in checking or c.grade_id == test.name]
    last = ["", *(text for cell in cells for text in cell.texts[-1:])][-1]
    return next((status for status, (word, _) in HEADINGS.items() if last.startswith(word)), "")


def _shared(entries: list[Entry]) -> None:
    """Flag an id or a written answer that stands in more than one entry."""
    sharing = defaultdict(list)
    for entry in entries:
        if not (work := entry.work):
            continue
        if entry.student_id and entry.student_id != work.assignment.given.typed_id:
            sharing["id", entry.assignment, plain_id(entry.student_id)].append(entry)
        if entry.students and not entry.students[0].id:
            sharing["student", entry.assignment, str(entry.students[0].place)].append(entry)
        for question in work.assignment.questions:
            if len(text := " ".join(work.answer_text(question.name).split())) > _LONG_ANSWER:
                sharing[f"answer to {question.name}", entry.assignment, text].append(entry)
    for (what, _, _), group in sharing.items():
        for entry in group if len(group) > 1 else ():
            others = [other.owner.label for other in group[:6] if other is not entry][:5]
            more = " and others" * (len(group) > 6)
            entry.flags.append(f"The same {what} as {', '.join(others)}{more}.")


def _missing(entries: list[Entry], expected: list[str]) -> None:
    sent = defaultdict(set)
    for entry in entries:
        sent[entry.owner].add(entry.assignment)
    for entry in entries:
        if entry.work and (lacking := [name for name in expected if name not in sent[entry.owner]]):
            entry.lacking = f"No work on {_some(lacking)} was found."
            flag = f"{entry.lacking} It is missing, untouched or the wrong notebook."
            advice = " No mark is uploaded until you set this row's total."
            entry.flags.append(flag + advice * (lacking == expected))


def _some(names: list[str], between: str = ", ") -> str:
    return between.join(names[:8]) + f" and {len(names) - 8} more" * (len(names) > 8)
