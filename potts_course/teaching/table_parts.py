"""The three parts of a typed table, written so that they can be read and so that they add up."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor

import numpy as np

from .lettering import width

MOST_DECIMALS = 12
HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Parts:
    """table[a, b] = interaction[a, b] + rows[a] + columns[b], to the last digit that is written.

    The arrays hold Fractions. `rows` are the row means r, and `columns` are c - m. They are
    written with at most `decimals` places, or as fractions if that is None. The table itself is
    never `rounded`, though the three parts may be.
    """

    table: np.ndarray
    interaction: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    decimals: int | None = None
    rounded: bool = False

    def write(self, value: Fraction) -> str:
        if self.decimals is None:
            return str(value).replace("-", "−")
        digits = Decimal(int(value * 10**self.decimals)).scaleb(-self.decimals).normalize()
        return f"{digits:f}".replace("-", "−")

    def widest(self) -> float:
        """Return the width of the longest number, in ems."""
        arrays = (self.table, self.interaction, self.rows, self.columns)
        return max(width(self.write(value)) for array in arrays for value in array.flat)


def take_apart(table: np.ndarray, room: float) -> Parts:
    """Split a square table of Fractions into parts whose numbers are at most `room` ems wide.

    >>> parts = take_apart(np.array([[1, 2], [3, 5]]) * Fraction(1), room=5)
    >>> [parts.write(value) for value in parts.interaction.flat]
    ['0.25', '−0.25', '−0.25', '0.25']
    """
    for parts in _ways_to_write(table):
        if parts.widest() <= room:
            return parts
    raise ValueError(
        f"The parts of this table have too many digits to be read in a {len(table)} × "
        f"{len(table)} picture. Round the entries, or use a smaller table."
    )


def _ways_to_write(table: np.ndarray) -> Iterator[Parts]:
    """Yield the most faithful way first, and then shorter ones."""
    rows, columns = table.mean(axis=1), table.mean(axis=0) - table.mean()
    interaction = table - rows[:, None] - columns
    typed = _decimals(table)
    if typed is None:
        yield Parts(table, interaction, rows, columns)
        return
    exact = _decimals(np.concatenate([rows, columns]))
    if exact is not None and exact <= max(4, typed + 2):
        yield Parts(table, interaction, rows, columns, max(exact, typed))
    elif typed == 0:
        yield Parts(table, interaction, rows, columns)  # ninths, for a 3 × 3 table of whole numbers
    # An interaction that is not zero has an entry of at least a quarter of the last typed digit,
    # so one more digit always shows it.
    for decimals in (typed + 2, typed + 1):
        unit = Fraction(1, 10**decimals)
        # Ties go up in rows and down in columns. Then a pure gauge leaves exactly zero.
        r = np.array([floor(value / unit + HALF) * unit for value in rows])
        c = np.array([ceil(value / unit - HALF) * unit for value in columns])
        yield Parts(table, table - r[:, None] - c, r, c, decimals, rounded=True)


def _decimals(values: np.ndarray) -> int | None:
    """Return how many decimals write all the values exactly, or None for a value such as 1/3."""
    for decimals in range(MOST_DECIMALS + 1):
        if all((value * 10**decimals).denominator == 1 for value in values.flat):
            return decimals
    return None
