"""What each release left behind, in a folder named after its commit.

`stock.json` is what `stock.py` printed there. `handout.tar.xz` is its handout with the key
"spring", after `start --no-lab` and a small sweep saved as `my-work/labs/sweep.csv`. In that
of e28f1ec, lesson 01 was then run in JupyterLab: one wrong first choice, and one passed exercise.
`marked/` or `marked.tar.xz` is a class as it was marked, for tests/grading/test_releases.py.
"""

import json
import tarfile
from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/stock.json"))


def stock(release):
    return json.loads((release / "stock.json").read_bytes())


def unpack(release, folder):
    with tarfile.open(release / "handout.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder
