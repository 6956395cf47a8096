"""The subcommands that publish the course. Each imports its tools only when it runs."""

import argparse
from typing import Any

from potts_course import class_key, material
from potts_course.material import user_path


def add_to(commands: Any) -> None:
    rebuild = commands.add_parser("rebuild", help="authors: run the twins and store the notebooks")
    rebuild.add_argument("names", nargs="*", metavar="NAME", help="part of a name, such as 03")
    rebuild.set_defaults(run=_rebuild)

    book = commands.add_parser("book", help="build the site and its lecture decks")
    book.add_argument("--out", type=user_path, help="where to put it (default: _build/html)")
    book.set_defaults(run=_book)

    handout = commands.add_parser("handout", help="write the students' copy, without lab solutions")
    handout.add_argument(
        "folder", metavar="DIR", type=user_path, help="a new folder, or an earlier handout"
    )
    more = handout.add_argument_group("to add to what DIR holds")
    more.add_argument(
        "--week", nargs="+", type=int, metavar="N", help="a week of the plan, without its solutions"
    )
    more.add_argument(
        "--add",
        nargs="*",
        metavar="NAME",
        help="these, without their solutions; with no name, corrections alone",
    )
    more.add_argument("--solutions", nargs="+", metavar="NAME", help="these lessons' solutions")
    anew = handout.add_argument_group("to say anew all that DIR holds (by default, everything)")
    anew.add_argument(
        "--only",
        nargs="+",
        default=[],
        metavar="NAME",
        help="these notebooks alone: 00 01 recovery",
    )
    anew.add_argument(
        "--without-solutions",
        nargs="*",
        metavar="NAME",
        help="leave out the folded solutions of these lessons, or with no name of all",
    )
    handout.add_argument("--key-file", metavar="FILE", type=user_path, help="holds the class's key")
    handout.set_defaults(run=_handout)


def _rebuild(options: argparse.Namespace) -> int:
    from .rebuild import rebuild  # needs the `edit` extra

    for path in rebuild(options.names):
        print(f"rebuilt {path.relative_to(material.ROOT)}", flush=True)
    return 0


def _book(options: argparse.Namespace) -> int:
    from .book import build_site  # needs the `book` extra

    print(f"The site is built. Open {build_site(options.out) / 'index.html'}")
    return 0


def _handout(options: argparse.Namespace) -> int:
    from . import release
    from .handout import write_handout  # needs the `edit` extra

    additions = (options.week, options.add, options.solutions)
    if all(names is None for names in additions):
        wanted = release.exactly(options.only, options.without_solutions)
    elif options.only or options.without_solutions is not None:
        raise ValueError(
            "--week, --add and --solutions add to a handout, and reveal no solution unasked. "
            "--only and --without-solutions describe a whole one. Use one kind or the other."
        )
    else:
        wanted = release.extended(release.held(options.folder), *(a or () for a in additions))
    key = class_key.read_key(options.key_file) if options.key_file else ""
    for line in write_handout(options.folder, wanted, key=key):
        print(line)
    return 0
