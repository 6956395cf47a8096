"""The packages that this lab alone needs. All else in the course runs without them."""

import sys


class MissingPackage(ValueError):
    """One of them is not installed. The message gives the cure."""

    def __init__(self, requirement: str) -> None:
        super().__init__(
            f"The protein lab needs the package {requirement}, which is not installed. Run "
            f"`%pip install --only-binary=:all: {requirement}` in a cell, and restart the kernel. "
            f"If pip finds no version, there is none for Python 3.{sys.version_info.minor} yet: "
            "install the Python before it, delete the course's folder .venv, and start the "
            "course with that Python. Your notebooks are not in .venv, and stay as they are."
        )
