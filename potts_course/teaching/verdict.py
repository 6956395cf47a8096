"""What a check says, and the wrong answers that it is taught to recognise."""

from dataclasses import dataclass
from typing import Any, Literal

from .card import NEUTRAL, RIGHT, WRONG, card

Status = Literal["correct", "not attempted", "mistake", "wrong", "error", "recorded"]

HEADINGS = {
    "correct": ("Correct.", RIGHT),
    "not attempted": ("Not attempted yet.", NEUTRAL),
    "mistake": ("Nearly.", WRONG),
    "wrong": ("Not yet.", WRONG),
    "error": ("Your code stopped.", WRONG),
    "recorded": ("Recorded.", NEUTRAL),  # well formed, and marked only after it is handed in
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of one check. As the last line of a cell, it shows its message."""

    status: Status
    message: str
    share: float = 0.0  # of the random inputs, those on which the answer was right
    mistake: str = ""  # the name of the mistake, if the check knew it
    credit: float = 0.0  # the share of a lab step's points that this mistake earns

    @property
    def score(self) -> float:
        return float(self.status == "correct")

    def __repr__(self) -> str:
        return f"{HEADINGS[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        heading, colour = HEADINGS[self.status]
        return card(heading, self.message, colour)


@dataclass(frozen=True)
class Mistake:
    """A usual wrong answer (a function, or a value on paper), and what to tell its author."""

    answer: Any
    message: str
    credit: float = 0.5  # the share of a lab step's points that it earns
    name: str = ""  # a few words for a summary, such as "counted each pair twice"

    def verdict(self, share: float = 0.0) -> Verdict:
        """What costs no marks is called correct, and its message is a piece of advice."""
        status: Status = "correct" if self.credit == 1 else "mistake"
        return Verdict(status, self.message, share, self.name, self.credit)
