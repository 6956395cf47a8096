"""The students' subcommands."""

import argparse
from typing import Any

from potts_course import class_key
from potts_course.material import user_path

from . import doctor, folder, jupyter, standing
from .updates import News


def add_to(commands: Any) -> None:
    start = commands.add_parser(
        "start",
        help="copy missing notebooks to a work folder, and open JupyterLab there",
        epilog="A file that you changed is never overwritten. Options after -- go to JupyterLab.",
    )
    start.add_argument(
        "--updates",
        action="store_true",
        help="take corrections and released solutions, in new copies with your answers",
    )
    start.add_argument("--no-lab", action="store_true", help="copy, but do not open JupyterLab")
    start.set_defaults(run=_start)

    check = commands.add_parser("doctor", help="check that the course works on this machine")
    check.set_defaults(run=_doctor)
    for command in (start, check):
        command.add_argument(
            "folder",
            nargs="?",
            metavar="DIR",
            type=user_path,
            default=folder.default_folder(),
            help="your work folder (default: %(default)s)",
        )


def _start(options: argparse.Namespace) -> int:
    report = folder.fill(options.folder, updates=options.updates)
    print(f"Your work folder is {options.folder} ({len(report.copied)} new file(s)).")
    for news in report.news:
        print(_announcement(news))
    if report.news and not options.updates:
        print("Add --updates to get the new versions, with your answers in them.")
    for path in report.unreadable:
        print(
            f"{path} is damaged, and JupyterLab will not open it. Rename it, to keep what it "
            "holds, and start again for a fresh copy."
        )
    if not class_key.deliver_key(options.folder):
        print(
            f"Your {class_key.KEY_PATH} is not this handout's key, so your labs would be marked on "
            "other problems than you see. Delete it, and start again."
        )
    if welcome := standing.write_progress(options.folder):
        print(welcome)
    folder.require_nothing_hidden(options.folder)
    return 0 if options.no_lab else jupyter.open_lab(options.folder, options.lab_options)


def _announcement(news: News) -> str:
    if news.reason == "corrected":
        what = f"{news.path} has been corrected since you copied it."
    else:
        what = f"The solutions of {news.path} have been released."
    if news.put_in is None:
        return what
    if news.put_in == news.path:
        return f"{what} You had not changed it, so it was brought up to date."
    answers = f", with {news.carried} cell(s) of yours" if news.carried else ""
    return f"{what} Yours is untouched. Go on in {news.put_in}{answers}."


def _doctor(options: argparse.Namespace) -> int:
    failed = False
    for finding in doctor.examine(options.folder):
        print(finding, flush=True)
        failed |= not finding.ok
    return failed
