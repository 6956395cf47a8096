"""A multiple sequence alignment, read as samples of a Potts model with 21 colours."""

import re
import string
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from utils.validation import IntArray, whole_number

from .files import FileName, read_lines
from .formats import Rows, split_rows

ALPHABET = "-ACDEFGHIKLMNPQRSTVWY"
Q = len(ALPHABET)
UNUSUAL = "BJOUXZ*?"  # ambiguous or rare amino acids, and stop codons
# HH-suite stores these beside the sequences.
ANNOTATION = re.compile(r"(ss_(pred|conf|dssp)|sa_(pred|conf|dssp)|aa_(pred|dssp))(\s|$)")
INSERTIONS = str.maketrans("", "", string.ascii_lowercase + ".")


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """Aligned sequences, and an account of all that was changed in reading them.

    sequences: shape (N, L), indices into ALPHABET.
    names: one for each row. They may be empty, or repeat.
    columns: each column's number among the file's match columns, counted from 1.
    notes: one sentence for each kind of change.
    """

    sequences: IntArray
    names: tuple[str, ...]
    columns: IntArray
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        shape = "Alignment of {:,} sequences and {:,} columns".format(*self.sequences.shape)
        return "\n  ".join([shape, *self.notes])

    def letters(self, row: int = 0) -> str:
        """Return one row as text."""
        if whole_number("row", row, least=0) >= len(self.sequences):
            raise ValueError(f"row is {row}, but the rows are 0 to {len(self.sequences) - 1}.")
        return "".join(ALPHABET[colour] for colour in self.sequences[row])

    def focus(self, row: int = 0) -> "Alignment":
        """Keep the columns in which this row, counted from 0, has a residue."""
        keep = np.array(list(self.letters(row))) != "-"
        if not keep.any():
            raise ValueError(f"row {row} holds only gaps. Choose another as the query.")
        if keep.all():
            return self
        note = f"Columns left out, as the query has a gap there: {np.sum(~keep):,}."
        sequences, columns = self.sequences[:, keep], self.columns[keep]
        return replace(self, sequences=sequences, columns=columns, notes=(*self.notes, note))

    def crop(self, start: int, stop: int) -> "Alignment":
        """Keep the columns start, start + 1, ..., stop - 1, counted from 0."""
        length = len(self.columns)
        if not whole_number("start", start, least=0) < whole_number("stop", stop) <= length:
            raise ValueError(f"start is {start} and stop is {stop}. Give start < stop <= {length}.")
        sequences, columns = self.sequences[:, start:stop], self.columns[start:stop]
        note = f"Cropped to columns {start} to {stop - 1}."
        return replace(self, sequences=sequences, columns=columns, notes=(*self.notes, note))


def read_alignment(path: FileName) -> Alignment:
    """Read FASTA, A2M, A3M, Stockholm, Clustal or one sequence a line, gzipped or not.

    In a file of mixed case, lower-case letters and dots are insertions, and are left out.
    Otherwise dots are gaps. X, B, Z, U and the like become gaps. Every sequence is kept.

    Insertions may be padded by dashes, if no column mixes the two cases. A trailing NUL is
    ignored. Stockholm with no closing // is read, with a note that it may be cut short. A file of
    over 95% A, C, G, T, U and N is refused as DNA or RNA.

    >>> from utils import proteins
    >>> alignment = read_alignment(proteins.dhfr_files()[0]).focus(0)
    >>> alignment.sequences.shape, alignment.letters(0)[:12]
    ((4422, 158), 'MISLIAALAVDR')
    """
    lines = read_lines(path)
    try:
        notes: list[str] = []
        return _from_rows(split_rows(lines, notes), notes)
    except ValueError as problem:
        raise ValueError(f"Cannot read {Path(path).name} as an alignment: {problem}") from None


def _from_rows(rows: Rows, notes: list[str]) -> Alignment:
    labels, names, texts, skipped = [], [], [], []
    for number, (name, text) in enumerate(rows, start=1):
        if ANNOTATION.match(name):
            skipped.append(name.split()[0])
            continue
        labels.append(f"row {number}" + (f" ({name[:40]!r})" if name else ""))
        if stray := re.search(r"[^A-Za-z.~*?-]", text):
            raise ValueError(f"{labels[-1]} holds {stray[0]!r}, which is no amino acid and no gap.")
        if not text:
            raise ValueError(f"{labels[-1]} has a name but no sequence.")
        names.append(name)
        texts.append(text.replace("~", "-"))
    if not texts:
        raise ValueError("it holds no sequences.")
    if skipped:
        notes.append(f"Annotation rows left out: {', '.join(skipped)}.")

    everything = "".join(texts)
    _refuse_nucleotides(everything)
    if everything.isupper() or everything.islower():
        matches = [text.upper().replace(".", "-") for text in texts]
    else:
        matches = _without_insertions(texts)
        inserted = sum(map(everything.count, string.ascii_lowercase))
        notes.append(f"Inserted (lower-case) residues left out: {inserted:,}.")
    _refuse_ragged(matches, texts, labels)

    joined = "".join(matches)
    if odd := [f"{joined.count(letter):,} {letter}" for letter in UNUSUAL if letter in joined]:
        notes.append(f"Unusual letters read as gaps: {', '.join(odd)}.")
    colour_of = np.array([max(0, ALPHABET.find(chr(code))) for code in range(128)])
    sequences = colour_of[np.frombuffer(joined.encode("ascii"), np.uint8)].reshape(len(texts), -1)
    if not sequences.any():
        raise ValueError("it holds only gaps.")
    return Alignment(sequences, tuple(names), np.arange(sequences.shape[1]) + 1, tuple(notes))


def _without_insertions(texts: list[str]) -> list[str]:
    matches = [text.translate(INSERTIONS) for text in texts]
    if len(set(map(len, matches))) > 1 and len(set(map(len, texts))) == 1:
        # Some tools pad an insertion with dashes, not dots. Its columns then hold no capital.
        grid = np.array(texts, dtype=bytes).view("S1").reshape(len(texts), -1)
        inserted = ((grid >= b"a") | (grid == b".")).any(axis=0)
        if not ((grid[:, inserted] >= b"A") & (grid[:, inserted] <= b"Z")).any():
            return [row.tobytes().decode() for row in grid[:, ~inserted]]
    return matches


def _refuse_nucleotides(text: str) -> None:
    text = text.upper()
    residues = len(text) - sum(map(text.count, "-.X?*"))
    if sum(map(text.count, "ACGTUN")) > 0.95 * residues:
        raise ValueError(
            "nearly all its letters are A, C, G, T, U or N, so it seems to hold nucleotides "
            "(DNA or RNA). Translate it, and align the proteins."
        )


def _refuse_ragged(matches: list[str], texts: list[str], labels: list[str]) -> None:
    lengths = Counter(map(len, matches))
    if len(lengths) == 1:
        return
    usual = lengths.most_common(1)[0][0]
    odd = next(k for k, row in enumerate(matches) if len(row) != usual)
    other = next(k for k, row in enumerate(matches) if len(row) == usual)
    if labels[odd] == "row 1" and lengths[usual] == len(matches) - 1:
        advice = "Only the first line differs. If it is a heading, remove it."
    elif len(set(map(len, texts))) == 1:
        advice = (
            "Lower case marks an insertion. If that is not meant, put the whole file in upper case."
        )
    elif not any("-" in row for row in matches):
        advice = "No row has a gap, so the sequences seem unaligned. Align them first."
    else:
        advice = "Rows must be of equal length. Was the file cut short, or a row added unaligned?"
    raise ValueError(
        f"{labels[odd]} has {len(matches[odd])} columns, but {labels[other]} has {usual}. {advice}"
    )
