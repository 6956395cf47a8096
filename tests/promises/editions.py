"""Makes the table of editions for the releases that recorded none in their notebooks.

Run it as `python -m tests.promises.editions`. Later releases need no entry.
"""

import json
import tarfile
from pathlib import Path

from potts_course.stamp import describe
from potts_course.teaching.edition import EARLIER

UNSTAMPED = ("4766d3f", "e28f1ec")


def released_notebooks(release):
    with tarfile.open(Path(__file__).parent / release / "handout.tar.xz") as archive:
        paths = ((Path(member.name), member) for member in archive)
        return {
            path.stem: json.load(archive.extractfile(member))
            for path, member in paths
            if path.suffix == ".ipynb" and "my-work" not in path.parts
        }


def table():
    entries = (
        describe(name, notebook).as_stored()
        | {"release": release, "cells": " ".join(cell["id"] for cell in notebook["cells"])}
        for release in UNSTAMPED
        for name, notebook in sorted(released_notebooks(release).items())
    )
    return "[\n" + ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in entries) + "\n]\n"


if __name__ == "__main__":
    EARLIER.write_bytes(table().encode())
