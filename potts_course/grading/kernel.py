"""A new kernel in an empty folder, driven by nbclient one piece of code at a time."""

import json
import logging
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from utils.cores import LIMITS

from . import in_kernel
from .export import Parts

_SILENT = logging.Logger("grading", logging.CRITICAL)


class Stopped(Exception):
    """The kernel cannot go on. The message says what the code did."""

    kind = ""  # for no error was raised


class Died(Stopped):
    """The kernel's process ended. The code may be to blame, or something outside it."""


class Raised(Exception):
    """The code raised an error, of this `kind`."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(f"raised {kind}: {message[:200]}")
        self.kind = kind


@dataclass(frozen=True)
class Kernel:
    client: NotebookClient
    reply: Path

    def run(self, code: str, timeout: int | None) -> None:
        self.client.timeout = timeout
        try:
            outputs = self.client.execute_cell(new_code_cell(code), 0).outputs
        except CellTimeoutError:
            raise Stopped(f"ran for over {timeout} seconds, and was stopped") from None
        except DeadKernelError:
            raise Died("crashed Python, or its kernel was killed from outside") from None
        for error in (output for output in outputs if output.output_type == "error"):
            if error.ename == "MemoryError":
                raise Stopped("ran out of memory")
            if error.ename == "KeyboardInterrupt":
                raise Died("was interrupted")
            # A syntax error names the kernel's temporary file, and counts from its statement.
            raise Raised(error.ename, re.sub(r" \(\d+\.py, line \d+\)$", "", error.evalue))

    def ask(self, function: str, *arguments: str, timeout: int | None) -> Any:
        """Call a function of `in_kernel`, and return its answer."""
        self.reply.unlink(missing_ok=True)
        self.run(_call(function, *arguments, str(self.reply)), timeout)
        return json.loads(self.reply.read_bytes())


@contextmanager
def new_kernel(variables: dict[str, str], files: Mapping[Parts, bytes]) -> Iterator[Kernel]:
    """Start this Python, whatever kernels and profiles the instructor has, beside these files."""
    client = NotebookClient(
        new_notebook(cells=[new_code_cell()]),
        allow_errors=True,
        raise_on_iopub_timeout=True,
        iopub_timeout=60,
        shutdown_kernel="immediate",
        startup_timeout=300,
        extra_arguments=["--HistoryManager.enabled=False"],
        log=_SILENT,
    )
    client.km = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client.reset_execution_trackers()
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        (folder := Path(name, "work")).mkdir()
        variables = os.environ | dict.fromkeys(LIMITS, "1") | variables
        variables |= {"IPYTHONDIR": name, "JPY_SESSION_NAME": ""}
        options = {"cwd": str(folder), "env": variables, "cleanup_kc": True}
        with client.setup_kernel(stdout=DEVNULL, stderr=DEVNULL, **options):
            kernel = Kernel(client, Path(name, "reply.json"))
            kernel.run(_call("prepare"), None)
            for parts, content in files.items():
                if (path := folder.joinpath(*parts)).resolve().is_relative_to(folder.resolve()):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content)
            yield kernel


def _call(function: str, *arguments: str) -> str:
    return f"__import__('importlib').import_module({in_kernel.__name__!r}).{function}(*{arguments})"
