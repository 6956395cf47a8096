"""A sweep's results as a CSV file, which only ever grows."""

import csv
import io
import math
import re
from pathlib import Path

from .trial import Result, Trial

COLUMNS = ["study", *Trial._fields, *Result._fields]
TRUTH_VALUES = {"true": True, "false": False}


class SweepFile:
    """The trials of one study that a file holds, if it exists, and a way to add more.

    A spreadsheet may have saved it since: with other line ends or separators, with its rows or
    columns in another order, or with columns added. New rows follow the layout that is found.
    A file that cannot be read in full raises ValueError, and is left as it is.
    """

    def __init__(self, path: Path, study: str) -> None:
        self.path, self.study = path, study
        self.results: dict[Trial, Result] = {}
        content = path.read_bytes() if path.exists() else b""
        text = content.decode("utf-8-sig", errors="replace")
        self._newline = found[0] if (found := re.search(r"\r\n|\r|\n", text)) else "\n"
        self._separator = max(",;\t", key=text.lstrip().partition(self._newline)[0].count)
        self._decimal = "," if self._separator != "," and re.search(r"\d,\d", text) else "."
        self._header: list[str] = []
        self._unended = re.split(r"[\r\n]", text)[-1]  # a last line with no line end
        self._cut_short = False
        self._read(text)

    def add(self, results: dict[Trial, Result]) -> None:
        """Write the trials that the file lacks. Only a row that a crash cut short is removed."""
        new = {trial: results[trial] for trial in sorted(results.keys() - self.results.keys())}
        if self._header and not new:
            return
        lines = io.StringIO()
        writer = csv.writer(lines, delimiter=self._separator, lineterminator=self._newline)
        if self._unended and not self._cut_short:
            lines.write(self._newline)
        if not self._header:
            writer.writerow(COLUMNS)
        for trial, result in new.items():
            values = dict(zip(COLUMNS, (self.study, *trial, *result), strict=True))
            row = (str(values.get(name, "")) for name in self._header or COLUMNS)
            writer.writerow(cell.replace(".", self._decimal) for cell in row)
        with self.path.open("ab") as file:
            if self._cut_short:
                file.truncate(file.tell() - len(self._unended))
            file.write(lines.getvalue().encode())
        self._header, self._unended, self._cut_short = self._header or COLUMNS, "", False
        self.results |= new

    def _read(self, text: str) -> None:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=self._separator)
        try:
            numbered = [(reader.line_num, row) for row in reader]
        except csv.Error as error:
            raise self._refusal(f"is not a CSV file ({error})", "Choose another name.") from None
        tidied = ((number, [cell.strip().lower() for cell in row]) for number, row in numbered)
        rows = {number: row for number, row in tidied if any(row)}
        if not rows:
            return
        self._header = next(iter(rows.values()))
        if any(self._header.count(name) != 1 for name in COLUMNS):
            raise self._refusal(
                f"does not begin with a sweep's headings ({', '.join(COLUMNS)})",
                "Choose another name. If it is a sweep's file, put that row first, and save it as "
                "CSV in UTF-8.",
            )
        for number, row in rows.items():
            if number == reader.line_num and self._is_cut_short(row):
                self._cut_short = True
            elif row != self._header:
                self._read_row(number, dict(zip(self._header, row, strict=False)))

    def _is_cut_short(self, row: list[str]) -> bool:
        """Whether the file ends in the middle of a row that this study was writing."""
        if not self._unended or not self._unended.isascii() or self._header[0] != "study":
            return False
        last = max(map(self._header.index, COLUMNS))
        ours = row[0] == self.study or (len(row) == 1 and self.study.startswith(row[0]))
        unfinished = len(row) == last + 1 and any(
            word != row[last] and word.startswith(row[last]) for word in TRUTH_VALUES
        )
        return ours and (len(row) <= last or unfinished)

    def _read_row(self, number: int, cells: dict[str, str]) -> None:
        values = []
        for name in COLUMNS[1:]:
            cell = cells.get(name, "")
            try:
                values.append(_value(name, cell.replace(self._decimal, ".")))
            except (KeyError, ValueError):
                wanted = "TRUE or FALSE" if name == "converged" else "a plain number"
                raise self._refusal(
                    f"is damaged at line {number}: {name} is {cell!r}, and should be {wanted}",
                    "Mend that line, or delete it.",
                ) from None
        if cells.get("study") != self.study:
            raise self._refusal(
                f"holds a sweep with another pattern, seed, family or held-out set (line {number})",
                "Choose another name.",
            )
        self.results[Trial._make(values[:4])] = Result._make(values[4:])

    def _refusal(self, fault: str, cure: str) -> ValueError:
        return ValueError(f"{self.path} {fault}. It was left alone. {cure}")


def _value(column: str, cell: str) -> float:
    if column == "converged":
        return TRUTH_VALUES[cell]
    if column in ("size", "repeat"):
        return int(re.sub(r"\.00?$", "", cell))  # not 1.000, which may mean a thousand
    if not math.isfinite(number := float(cell)):
        raise ValueError(cell)
    return number
