"""The instructor's own sheet: marks that are overruled, penalties, and flags that are settled."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from .entries import Entry
from .sheets import Row, number, read_sheet, write_sheet

SHEET = "adjustments.csv"
COLUMNS = ("student", "lab", "step", "set to", "add", "reason", "flag")
VERSION = "version"  # of the work that a change was made for. An empty one is filled in.
_GENERATED = {"student", "lab", "flag", VERSION}
_CHANGE = re.compile(r"(?P<sign>[-−–+]?)\s?(?P<size>[\d.,]+)\s?(?P<percent>%?)")


@dataclass(frozen=True)
class Change:
    step: str  # empty for the total
    set_to: float | None
    add: float
    reason: str


def applied(changes: list[Change], marks: float | None, most: float | None) -> float | None:
    """Set the marks, and then add to them, in whatever order the sheet has its rows."""
    marks = next((change.set_to for change in changes if change.set_to is not None), marks)
    if marks is None:
        return None
    marks = max(0.0, round(marks + sum(change.add for change in changes), 2))
    return marks if most is None else min(marks, most)


@dataclass
class Decisions:
    """What the sheet says about one entry."""

    changes: list[Change] = field(default_factory=list)
    settled: set[str] = field(default_factory=set)


class Adjustments:
    """The rows that a person has typed in. Any other row only lists a flag, and is made anew."""

    def __init__(self, path: Path) -> None:
        self.path, self.typed = path, {}
        if path.exists():
            needed = {"student", "set to", "add", "reason"}
            sheet = read_sheet(path, needed.issubset, f"the columns {', '.join(COLUMNS)}")
            for place, row in sheet.rows():
                if any(row[column] for column in row.keys() - _GENERATED):
                    self.typed[place + 1] = dict.fromkeys(COLUMNS, "") | row

    def decisions(self, entries: list[Entry], last_run: dict[str, Row]) -> list[Decisions]:
        """Return each entry's decisions, or refuse a row that is not clear."""
        found, places = [Decisions() for _ in entries], defaultdict(set)
        for place, entry in enumerate(entries):
            places["label", _plain(entry.owner.label)].add(place)
            for name in {entry.name, entry.student_id} - {""}:
                places["name", _plain(name)].add(place)
        for line, row in self.typed.items():
            who, lab = _plain(row["student"]), _plain(row["lab"])
            fits = places["label", who] or places["name", who]
            fits = {place for place in fits if lab in ("", entries[place].assignment)}
            is_change = bool(row["set to"] or row["add"])
            owners = {entries[place].owner for place in fits}
            # The same share of each notebook's points is that share of their sum.
            is_share = row["add"].endswith("%") and not (row["step"] or row["set to"])
            try:
                if len(fits) == 1 or (is_share and len(owners) == 1):
                    for place in fits:
                        _decide(row, entries[place], found[place])
                        _tie_to_work(row, entries[place], last_run)
                elif is_change and len(owners) == 1:
                    labs = " or ".join(sorted(entries[place].assignment for place in fits))
                    raise ValueError(
                        f"{row['student']} handed in several notebooks. Under `lab`, type {labs}"
                    )
                elif is_change:
                    raise ValueError(
                        f"{len(fits) or 'no'} rows of grades.csv fit {row['student']!r} and the "
                        f"lab {row['lab']!r}. Copy `student` and `lab` from there"
                    )
            except ValueError as error:
                raise ValueError(f"{self.path}, row {line}: {error}.") from None
        return found

    def write(self, entries: list[Entry], *, semicolons: bool) -> None:
        """Keep every typed row, and add one for each flag that has none."""
        rows = list(self.typed.values())
        listed = {(_plain(row["student"]), row["lab"], plain_flag(row["flag"])) for row in rows}
        rows += [
            {"student": entry.owner.label, "lab": entry.assignment, "flag": flag}
            for entry in entries
            for flag in dict.fromkeys(entry.flags)
            if (_plain(entry.owner.label), entry.assignment, plain_flag(flag)) not in listed
        ]
        write_sheet(self.path, COLUMNS, rows, semicolons=semicolons)


def plain_flag(flag: str) -> str:
    return " ".join(flag.split())


def _decide(row: Row, entry: Entry, decisions: Decisions) -> None:
    if row["reason"]:
        decisions.settled.add(plain_flag(row["flag"]))
    if not (row["set to"] or row["add"]):
        if row["step"] or (row["reason"] and not row["flag"]):
            raise ValueError("it changes nothing. Fill in `set to` or `add`, or drop the row")
        return
    if not row["reason"]:
        raise ValueError("give a reason, which the student will read")
    step, most = _step(row["step"], entry)
    set_to, add = number(row["set to"]), _CHANGE.fullmatch(row["add"] or "0")
    if row["set to"] and (set_to is None or (most is not None and set_to > most)):
        raise ValueError(f"`set to` is {row['set to']!r}, not a number from 0 to {most or 0:g}")
    if not add or (size := number(add["size"])) is None or (add["percent"] and most is None):
        raise ValueError(f"`add` is {row['add']!r}. Give points or a percentage, as -2 or -10%")
    if set_to is not None and any(
        c.step == step and c.set_to is not None for c in decisions.changes
    ):
        raise ValueError("another row sets the same mark. Keep one")
    size *= (1 if add["sign"] in "+" else -1) * ((most or 0) / 100 if add["percent"] else 1)
    decisions.changes.append(Change(step, set_to, size, row["reason"]))
    decisions.changes.sort(key=lambda change: change.set_to is None)  # as they are applied


def _tie_to_work(row: Row, entry: Entry, last_run: dict[str, Row]) -> None:
    """A change is for the work that the instructor had seen. Flag any that came later.

    A penalty on the total, as for lateness, stands whatever comes in.
    """
    if not (row["set to"] or (row["add"] and (row["step"] or row["add"][0] not in "-−–"))):
        return
    nothing = {VERSION: Entry(entry.owner).version} if last_run else {}
    seen = last_run.get(entry.feedback, nothing).get(VERSION)
    row[VERSION] = row.get(VERSION) or seen or entry.version
    if row[VERSION] != entry.version:
        done = f"set to {row['set to']}" if row["set to"] else "adjusted"
        entry.flags.append(
            f"{row['step'] or 'The total'} was {done} by hand, before the work "
            f"that is now marked ({entry.version}) came in."
        )


def _step(typed: str, entry: Entry) -> tuple[str, float | None]:
    """Return the name of a step, or "" for the total, and its points."""
    if _plain(typed) in ("", "total"):
        return "", entry.most
    steps = entry.work.assignment.parts if entry.work else {}
    for name, points in steps.items():
        if _plain(typed.rpartition(":")[2]).replace("_", "-") == name.replace("_", "-"):
            return name, points
    known = ", ".join(steps) or "nothing, as no notebook was marked"
    raise ValueError(f"there is no step {typed!r}. Leave it empty for the total, or give {known}")


def _plain(text: str) -> str:
    """A spreadsheet drops the zeros from the front of a number."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return text.lstrip("0") if text.isdecimal() else text
