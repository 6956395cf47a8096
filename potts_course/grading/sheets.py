"""CSV files that go to a spreadsheet and come back."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, count
from pathlib import Path

from utils.storage import write_whole

Row = dict[str, str]

PREVIOUS = "previous"  # the folder among the results that holds each sheet that was replaced
_FORMULA = r"(?=\s*[=+\-@＝＋－＠]|[\t\r])"
_BOM, _END = "\ufeff", "end of file"


@dataclass(frozen=True)
class Sheet:
    """A file's text and cells, and the place of its header among the lines."""

    path: Path
    lines: list[list[str]]
    header_at: int
    delimiter: str
    text: str

    @property
    def headings(self) -> list[str]:
        return [heading(cell) for cell in self.lines[self.header_at]]

    def rows(self) -> Iterator[tuple[int, Row]]:
        """Yield each row with its place, by lower-case heading.

        Sorting can move the header down, so the lines above it are rows too. A title, which
        fills a single cell, is not.
        """
        headings = self.headings
        fewest = min(len(headings), 2)
        for place, cells in enumerate(self.lines):
            filled = sum(bool(cell.strip()) for cell in cells)
            is_row = filled >= (fewest if place < self.header_at else 1)
            if is_row and [heading(cell) for cell in cells] != headings:
                yield place, self._row(headings, place)

    def with_cells(self, changes: Mapping[tuple[int, int], str], *, without: str) -> bytes:
        """Return the file as it came, but for new values at some (line, column), and one column."""
        text, ending = io.StringIO(), "\r\n" if "\r\n" in self.text else "\n"
        original = io.StringIO(self.text.removeprefix(_BOM), newline="")
        lines = list(csv.reader(original, delimiter=self.delimiter))  # with their leading spaces
        for (place, column), value in changes.items():
            lines[place] += [""] * (column + 1 - len(lines[place]))
            lines[place][column] = value
        for cells in lines if without in self.headings else ():
            del cells[(column := self.headings.index(without)) : column + 1]
        csv.writer(text, delimiter=self.delimiter, lineterminator=ending).writerows(lines)
        return (_BOM * self.text.startswith(_BOM) + text.getvalue()).encode()

    def _row(self, headings: list[str], place: int) -> Row:
        cells = [re.sub(f"^'{_FORMULA}", "", cell).strip() for cell in self.lines[place]]
        names = [name or f"column {n}" for n, name in enumerate(headings, 1)]
        if any(cells[len(names) :]):
            raise ValueError(
                f"{self.path}, row {place + 1}, has more cells than the header. Give every "
                "column a heading, and put quotes around a value that holds a comma."
            )
        row: Row = {}
        for name, cell in zip(names, cells + [""] * len(names), strict=False):
            if cell and row.get(name, "") not in ("", cell):
                raise ValueError(f"{self.path} has two columns named {name!r}. Rename one.")
            if cell or name in headings:
                row[name] = row.get(name) or cell
        return row


def heading(cell: str) -> str:
    return " ".join(cell.lower().replace("_", " ").split())


def read_sheet(path: Path, is_header: Callable[[list[str]], bool], needs: str) -> Sheet:
    """Find the delimiter and the header. `needs` describes the header, in case there is none."""
    try:
        text = path.read_bytes().decode()
    except UnicodeDecodeError:
        raise ValueError(f'{path} is not UTF-8 text. Save it again as "CSV UTF-8".') from None
    csv.field_size_limit(max(len(text) + 100, csv.field_size_limit()))  # online text can be long
    first: list[str] = []
    for delimiter in ",;\t":
        # A quote that is never closed swallows the rows below it, and so the added last line too.
        stream = io.StringIO(f"{text.removeprefix(_BOM)}\n{_END}", newline="")
        *lines, last = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
        for place, cells in enumerate(lines):
            if is_header([heading(cell) for cell in cells]):
                if last != [_END]:
                    raise ValueError(f"{path}, row {len(lines) + 1}: a quote is never closed.")
                return Sheet(path, lines, place, delimiter, text)
        first = max(first, *lines[:5], [], key=len)
    found = f"Its headings seem to be: {', '.join(first)[:300]}." if first else "It is empty."
    raise ValueError(f"{path} has no header row with {needs}. {found}")


def write_sheet(
    path: Path, columns: Iterable[str], rows: Sequence[Mapping[str, object]], *, semicolons: bool
) -> None:
    """Excel needs the byte-order mark to see UTF-8, and an apostrophe to keep text from running."""

    def shown(value: object) -> str:
        if isinstance(value, int | float):
            return f"{value:g}".replace(".", "," if semicolons else ".")
        text = "" if value is None else str(value)
        return (
            text if re.fullmatch(r"[+-][\d.,]+\s?%?", text) else re.sub(f"^{_FORMULA}", "'", text)
        )

    text, columns = io.StringIO(), dict.fromkeys(chain(columns, *rows))  # with any that were added
    writer = csv.writer(text, delimiter=";" if semicolons else ",", quoting=csv.QUOTE_ALL)
    writer.writerow(map(shown, columns))
    writer.writerows([shown(row.get(column)) for column in columns] for row in rows)
    content = (_BOM + text.getvalue()).encode(errors="replace")
    if path.exists() and path.read_bytes() == content:
        return
    keep_version(path, path.parent)  # someone may have typed in it
    try:
        write_whole(path, content)
    except PermissionError:
        raise ValueError(
            f"{path} cannot be written. If it is open in a spreadsheet, close it and run again."
        ) from None


def keep_version(path: Path, out: Path) -> None:
    """Copy a sheet among the previous versions, unless it is there already."""
    kept = (out / PREVIOUS).glob(f"{path.stem} *{path.suffix}")
    if path.exists() and all(old.read_bytes() != path.read_bytes() for old in kept):
        (out / PREVIOUS).mkdir(exist_ok=True)
        stem = f"{path.stem} {datetime.now():%Y-%m-%d %H.%M.%S}"
        names = (out / PREVIOUS / f"{stem} ({number}){path.suffix}" for number in count(1))
        write_whole(next(name for name in names if not name.exists()), path.read_bytes())


def number(text: str) -> float | None:
    """Read 3, 2.5 or 2,5. With three decimals, the mark might be a separator of thousands."""
    readable = re.fullmatch(r"\+?(\d+|\d*[.,]\d{1,2}0*)", text)
    return float(text.replace(",", ".")) if readable else None
