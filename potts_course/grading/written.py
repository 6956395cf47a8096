"""The sheets on which people mark the written answers: written.csv, and assistants' copies of it.

A row's key names one text of one student, and what is typed in the row is for that text alone.
Nothing that is typed is ever moved, changed or dropped, so every run can work the marks out anew:
written.csv overrules, and without it the copies must agree. A copy is only read.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .assignments import Question
from .doubts import may_have_answered
from .entries import Entry
from .sheets import Row, number, read_sheet, write_sheet

SHEET = "written.csv"
COLUMNS = (
    *("student", "lab", "question", "out of", "mark", "comment"),
    *("status", "other marks", "answer", "key"),
)
TO_MARK, MARKED, BLANK, CHANGED, DISPUTED = "to mark", "marked", "blank", "changed", "disputed"
REPLACED, GONE = "replaced", "no submission"  # a row whose text is no longer the one to mark
_KEY = r"k[0-9a-f]{16}-[0-9a-f]{16}"
_GENERATED = {*COLUMNS} - {"mark", "comment"}
_LONGEST = 30_000  # a cell of Excel holds 32,767 characters


@dataclass(frozen=True)
class Ruling:
    """What all the sheets together say of one answer."""

    status: str
    mark: float | None
    comment: str
    sheets: str  # those that give the mark
    others: str  # the marks that are not in this answer's row of written.csv, in words


class Written:
    """Today's sheets, and the ruling on each of today's answers."""

    def __init__(self, out: Path, entries: list[Entry]) -> None:
        self.path, self.copies = out / SHEET, _copies(out)
        self.own = _read(self.path) if self.path.exists() else {}
        self.typed: dict[str, list[tuple[str, Row]]] = defaultdict(list)  # by a key's first half
        for sheet, rows in [(SHEET, self.own), *((p.name, _read(p)) for p in self.copies)]:
            for key, row in rows.items():
                self.typed[key.split("-")[0]] += [(sheet, row)] if row["mark"] else []
        self.rows: dict[str, Row] = {}
        self.rulings: dict[str, Ruling] = {}
        self.overruled: list[str] = []
        for entry in entries:
            for question in entry.work.assignment.questions if entry.work else ():
                self._rule(entry, question)

    def ruling(self, entry: Entry, question: Question) -> Ruling:
        return self.rulings[_name(entry.owner.label, entry.assignment, question.name)]

    def _rule(self, entry: Entry, question: Question) -> None:
        assert entry.work
        whose = {"student": entry.owner.label, "lab": entry.assignment, "question": question.name}
        name, answer = _name(*whose.values()), entry.work.answer_text(question.name)
        key = f"{name}-{_digest(float(question.points), *answer.split())}"
        own = self.own.get(key, {})
        rows = {sheet: row for sheet, row in self.typed[name] if row["key"] == key}
        marks = {sheet: number(row["mark"]) or 0.0 for sheet, row in rows.items()}
        earlier = [row["mark"] for _, row in self.typed[name] if row["key"] != key]
        # e28f1ec took a mark out of its cell if the answer changed, or if an assistant differed.
        earlier += filter(None, [own.get("earlier mark")])
        if erased := re.search(rf"([\d.]+) in {SHEET}$", own.get("disagreement", "")):
            marks.setdefault(f"{SHEET}'s `disagreement`", float(erased[1]))
        what = f"{entry.owner.label}'s {question.name}"
        if above := [sheet for sheet in marks if marks[sheet] > question.points]:
            raise ValueError(f"{above[0]}: the mark of {what} is above its {question.points:g}.")

        counted = {SHEET: marks[SHEET]} if SHEET in marks else marks
        values = set(counted.values())
        others = [f"{mark:g} in {sheet}" for sheet, mark in marks.items() if sheet != SHEET]
        if SHEET in marks and set(marks.values()) != values:
            self.overruled.append(f"{what} is {marks[SHEET]:g}, against {', '.join(others)}")
        if values:
            status, mark = (MARKED, values.pop()) if len(values) == 1 else (DISPUTED, None)
        elif earlier:
            status, mark, others = CHANGED, None, [f"{m} for an earlier text" for m in earlier]
        else:
            status, mark = (TO_MARK, None) if answer or may_have_answered(entry) else (BLANK, 0.0)
        # A comment goes with its mark: one that was written for another would contradict it.
        agreeing = (row.get("comment", "") for sheet, row in rows.items() if marks[sheet] == mark)
        comment = own.get("comment") or "\n\n".join(dict.fromkeys(filter(None, agreeing)))
        sheets = ", ".join(counted) if status == MARKED else ""
        self.rulings[name] = Ruling(status, mark, comment, sheets, ", ".join(others))
        shown = answer[:_LONGEST] + (" [cut short here]" if len(answer) > _LONGEST else "")
        self.rows[key] = {**own, **whose, "out of": f"{question.points:g}", "status": status}
        self.rows[key] |= {"other marks": ", ".join(others), "answer": shown, "key": key}

    def write(self, *, semicolons: bool) -> None:
        """One question's answers stand together. Rows for other texts follow, if typed in."""
        rows = sorted(self.rows.values(), key=lambda row: (row["lab"], row["question"]))
        for key, row in self.own.items():
            if key not in self.rows and any(row[column] for column in row.keys() - _GENERATED):
                status = REPLACED if key.split("-")[0] in self.rulings else GONE
                rows.append(row | {"status": status, "other marks": ""})
        with_numbers = [
            {**row, **{c: number(row[c]) for c in ("out of", "mark") if row.get(c)}} for row in rows
        ]
        write_sheet(self.path, COLUMNS, with_numbers, semicolons=semicolons)

    def remarks(self) -> Iterator[str]:
        if self.copies:
            yield f"The assistants' sheets are {', '.join(path.name for path in self.copies)}."
        yield from (f"{SHEET} overrules: {case}." for case in self.overruled)
        if gone := sum(bool(rows) for name, rows in self.typed.items() if name not in self.rulings):
            yield f"{gone} marked answer(s) are kept in the sheets, but fit no submission."


def _copies(out: Path) -> list[Path]:
    """A copy is any CSV file that has the sheet's name in its own, or a key in it.

    But one that a sync tool has set aside may hold marks that their writer has since taken back.
    """
    return [
        path
        for path in sorted(out.glob("[!.~]*.[cC][sS][vV]"))
        if path.name != SHEET and "conflict" not in path.name.lower()
        if "written" in path.name.lower() or re.search(_KEY.encode(), path.read_bytes())
    ]


def _read(path: Path) -> dict[str, Row]:
    """Return the rows by their keys, or refuse a sheet with a doubtful row.

    A key is `k`, a hash of whose answer to what, `-`, and a hash of the answer itself. A
    spreadsheet cannot reformat it, as it may a student's name or number.
    """
    rows: dict[str, Row] = {}
    needed = {"key", "mark", "out of"}
    sheet = read_sheet(path, needed.issubset, "the columns `key`, `mark` and `out of`")
    for place, row in sheet.rows():
        where = f"{path}, row {place + 1} ({row.get('student')}, {row.get('question')})"
        if not re.fullmatch(_KEY, row["key"]):
            raise ValueError(
                f"{where}: the key {row['key']!r} was edited. Restore it, or drop the row."
            )
        if rows.setdefault(row["key"], row) is not row:
            raise ValueError(f"{where} repeats another row. Keep one.")
        mark, most = number(row["mark"]), number(row["out of"])
        if row["mark"] and (mark is None or most is None or mark > most):
            raise ValueError(
                f"{where}: the mark {row['mark']!r} is not a number from 0 to {row['out of']}, "
                "with at most two decimals."
            )
    # A student's cell may have been reformatted. But if it fits another row's key, it has moved.
    names = {key.split("-")[0] for key in rows}
    for key, row in rows.items():
        fits = _name(row.get("student", ""), row.get("lab", ""), row.get("question", ""))
        if fits in names and not key.startswith(fits):
            raise ValueError(
                f"{path}: the key of {row['student']}'s {row['question']} is in another row. Were "
                "only some columns sorted? Undo that, or go back to a version in `previous`."
            )
    return rows


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _name(student: str, lab: str, question: str) -> str:
    return "k" + _digest(student, lab, question)
