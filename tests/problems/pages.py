"""Read the problem pages, and hold their numbers to values that a test has computed.

A problem is a section "## 1.2 Title", whose parts open with "**(a)**". Its solution has the same
heading and parts, in labs/solutions/problems.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np

from potts_course.material import ROOT

SET, SOLVED = ROOT / "course/problems", ROOT / "labs/solutions/problems"
PAPERS = {
    **{str(n): (SET / f"sheet_{n}.md", SOLVED / f"sheet_{n}.md") for n in (1, 2, 3, 4)},
    "E": (SOLVED / "exam.md", SOLVED / "exam_solutions.md"),
}

# Digits that name something, and the half that stands in front of a logarithm.
LABELS = re.compile(
    r"\]\([^)]*\)|\[\d\]|`[^`]*`|\\mathtt\{\d+\}|_\{[^{}]*\}|_\d|\^\{\(\d\)\}|\\tfrac12"
    r"|\b(?:[Ll]esson|[Ss]ite|[Hh]ead)s? \d+(?:(?:,| and| to) \d+)*"
)
TABLE = re.compile(r"\\begin\{pmatrix\}.*?\\end\{pmatrix\}")
NUMBER = re.compile(r"-?\d+(?:\.\d+|/\d+)?")


@dataclass(frozen=True)
class Problem:
    title: str
    story: str
    parts: dict[str, str]

    @property
    def text(self):
        return " ".join([self.story, *self.parts.values()])


def read(path):
    return path.read_text(encoding="utf-8")


@cache
def problems(path):
    """Return the problems of a page by their numbers, each with its lines joined."""
    found = {}
    for section in read(path).split("\n## ")[1:]:
        heading, _, body = section.partition("\n")
        number, title = heading.split(" ", 1)
        body = " ".join(body.replace("\n> ", "\n").split())
        story, *rest = re.split(r"\*\*\(([a-z])\)\*\*", body)
        found[number] = Problem(title, story, dict(zip(rest[::2], rest[1::2], strict=True)))
    return found


def question_and_solution(number):
    return [problems(path)[number] for path in PAPERS[number[0]]]


def numbers(text):
    """Return the numbers of a text as printed. Outside a table, a bare 0, 1 or 2 is algebra."""
    text = LABELS.sub(" ", text)
    tables = [range(*table.span()) for table in TABLE.finditer(text)]
    return [
        found[0]
        for found in NUMBER.finditer(text)
        if found[0].lstrip("-") not in ("0", "1", "2") or any(found.start() in t for t in tables)
    ]


def is_printed_as(value, printed):
    """A decimal must be the value rounded, and a whole number or a fraction must be exact."""
    decimals = len(printed.partition(".")[2])
    allowed = 0.5 * 10**-decimals if decimals else 0
    return abs(float(Fraction(printed)) - value) <= allowed + 1e-7


def agrees(number, asked=(), formulas=(), **solved):
    """Assert that a problem and its solution print these numbers, in this order, and no others.

    `asked` lists those of the question, and a=..., b=... those of the solution's parts. Arrays
    count entry by entry. `formulas` quotes the algebra that the calling test has checked. Each
    must be on one of the two pages, and its digits are not listed again.
    """
    question, solution = question_and_solution(number)
    for formula in formulas:
        assert formula in question.text + solution.text, f"{number} no longer says {formula}"
    assert set(solved) <= set(solution.parts)
    texts = {"question": question.text, **solution.parts}
    for name, text in texts.items():
        for formula in formulas:
            text = text.replace(formula, " ")
        listed = asked if name == "question" else solved.get(name, ())
        values = [float(value) for entry in listed for value in np.ravel(entry)]
        printed = numbers(text)
        same = len(values) == len(printed) and all(map(is_printed_as, values, printed))
        assert same, f"{number} {name} prints {printed}, and not {np.round(values, 5).tolist()}"
