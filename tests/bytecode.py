"""Sparing a new environment from compiling NumPy, SciPy and JupyterLab all over again."""

import os
import sysconfig
from contextlib import suppress
from pathlib import Path


def lend_bytecode(environment):
    """Link in this environment's compiled files. Python ignores any whose source differs."""
    ours = Path(sysconfig.get_path("purelib"))
    theirs = Path(sysconfig.get_path("purelib", "venv", {"base": environment}))
    for compiled in ours.rglob("__pycache__/*.pyc"):
        with suppress(OSError):  # a package that only the tests need
            (target := theirs / compiled.relative_to(ours)).parent.mkdir(exist_ok=True)
            os.link(compiled, target)
