"""The `potts-course` command: arguments in, one call out."""

import argparse
import errno
import io
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from . import material
from .own_utils import require_own_utils

# Each module adds its own subcommands. A handout carries the first alone.
PARTS = ("workspace.commands", "publish.commands", "grading.commands")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    split = arguments.index("--") if "--" in arguments else len(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a student's name must not stop an old console
    # On Windows zmq says this of every kernel that it talks to, and then copes by itself.
    warnings.filterwarnings("ignore", "Proactor event loop", RuntimeWarning)
    command = arguments[0] if arguments else ""
    try:
        require_own_utils()
        if command in ("rebuild", "book", "handout", "grade"):
            material.require_clone(f"`{command}`")
        options = _parser().parse_args(arguments[:split])
        options.lab_options = arguments[split + 1 :]
        return int(options.run(options))
    except (ValueError, OSError) as error:
        print(f"potts-course: {_with_cure(error)}", file=sys.stderr)
    except ModuleNotFoundError as error:
        print(
            f"potts-course: this command needs the package {error.name}. Run it as "
            f"`python3 run.py {command}`, which installs what it needs.",
            file=sys.stderr,
        )
    except KeyboardInterrupt:
        print("\npotts-course: stopped. Run the command again to finish.", file=sys.stderr)
        return 130
    return 1


def _with_cure(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space, and run the command again. Nothing was lost."
    if isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EROFS):
        return f"{error}. Close any program that has it open, or name a folder that you may use."
    return str(error)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="potts-course", description="An interactive course on the inverse Potts problem."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for part in PARTS:
        if (material.PACKAGE / part.partition(".")[0] / "commands.py").is_file():
            import_module(f"potts_course.{part}").add_to(commands)
    return parser
