"""What the last run wrote in grades.csv, and what has changed since. No mark depends on it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .scores import CHECK, MARKED, Score
from .sheets import Row, heading, read_sheet

GRADES = "grades.csv"


def read_grades(out: Path) -> dict[str, Row]:
    """Return the rows by their pages of feedback, whose names no spreadsheet will reformat."""
    if not (path := out / GRADES).exists():
        return {}
    needed = {"student", "lab", "status", "total", "file", "feedback"}
    sheet = read_sheet(path, needed.issubset, "the columns that this command wrote (move it away)")
    return {row["feedback"]: row for _, row in sheet.rows()}


def changes(before: dict[str, Row], scores: list[Score]) -> Iterator[str]:
    """List each final mark that is new, different or withdrawn, with its causes."""
    now, lines = {score.entry.feedback: score for score in scores}, []
    for page in before | now:
        old, score = before.get(page, {}), now.get(page)
        was = _value(old["total"]) if old.get("status") == MARKED else None
        total = score.total if score and score.status == MARKED else None
        if was != total:
            row = score.row() if score else old
            causes = "; ".join(_causes(old, score)) or "grades.csv had been edited"
            whose = ", ".join(filter(None, (row["student"], row["lab"])))
            lines.append((was is not None, f"  {whose}: {_step(was, total)}. Why: {causes}."))
    yield f"Final marks that have changed since the last run: {len(lines) or 'none'}."
    yield from (line for _, line in sorted(lines))  # those that may have been sent out come last


def _causes(old: Row, score: Score | None) -> Iterator[str]:
    if not (old and score):
        yield "the row is new" if score else "the row is gone"
        return
    new = score.row()
    if old.get("version", new["version"]) != new["version"]:
        yield "new work came in"
    if old.get("id", "").lstrip("0") != new["id"].lstrip("0"):
        yield f"the id is now {new['id']!r}"
    cells = [
        (f"{new['lab']}: {x.name}", x.name, f" ({x.source})") for x in score.steps + score.essays
    ]
    cells += [("out of", "the maximum", ""), ("adjustment", "the total's adjustment", "")]
    for column, name, source in cells:
        if (was := _value(old.get(heading(column), ""))) != new[column]:
            yield f"{name} {_step(was, new[column])}{source}"
    if score.flags or old["status"] == CHECK:
        yield "it is flagged" if score.flags else "no flag is left"


def _step(was: float | None, now: float | None) -> str:
    return "from {} to {}".format(*("none" if x is None else f"{x:g}" for x in (was, now)))


def _value(cell: str) -> float | None:
    with suppress(ValueError):
        return float(cell.replace(",", "."))
    return None
