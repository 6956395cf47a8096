"""The subcommand `grade`. It imports its tools only when it runs."""

import argparse
from typing import Any

from potts_course.material import user_path
from utils.identity import KEY_FILE, KEY_VARIABLE

_RISK = "This runs the students' code with your rights. See docs/grading.md to isolate it."
_ROSTER = "the class's ids and names, Moodle's grading worksheet, or Canvas's gradebook"
_ONLY = "the notebooks that were set, such as 01 02 (default: what most of the class sent)"
_KEY = f"holds the class's key (default: the variable {KEY_VARIABLE}, or ./{KEY_FILE})"
_TIMEOUT = "for each statement and each test (default: %(default)s)"


def add_to(commands: Any) -> None:
    grade = commands.add_parser("grade", help="mark a class's labs or lessons", epilog=_RISK)
    add = grade.add_argument
    add("source", metavar="DIR", type=user_path, help="the folder or zip")
    add("--out", required=True, type=user_path, help="the folder for this assignment's results")
    add("--roster", metavar="CSV", type=user_path, help=_ROSTER)
    add("--id-column", metavar="HEADING", help="the roster's column of ids")
    add("--column", metavar="TITLE", help="the assignment in Canvas's gradebook")
    add("--only", metavar="NAME", nargs="+", default=(), help=_ONLY)
    add("--key-file", metavar="FILE", type=user_path, help=_KEY)
    add("--timeout", metavar="SECONDS", type=int, default=60, help=_TIMEOUT)
    add("--semicolons", action="store_true", help="write CSV with semicolons and decimal commas")
    grade.set_defaults(run=_grade)


def _grade(options: argparse.Namespace) -> int:
    from .grade import grade_class  # needs the `grade` extra

    for line in grade_class(options):  # a file's name may hold what would command a terminal
        print("".join(letter if letter.isprintable() else " " for letter in line), flush=True)
    return 0
