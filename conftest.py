"""Settings for the whole test run, notebooks included."""

import os
from importlib.util import find_spec

import pytest

# The matrices here are small. Test workers that each start a thread per core only slow each other.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

# On a new machine this builds matplotlib's font cache, whose notice would fail a notebook's output.
import matplotlib.font_manager  # noqa: E402, F401

NO_GEMMI = "" if find_spec("gemmi") else "the protein lab needs gemmi, which is not installed"

collect_ignore_glob = [
    "labs/solutions/earlier/*",
    "tests/*.ipynb",
    "tests/benchmarks/*",
    "tests/derived/*",
    *(["utils/proteins/coordinates.py", "utils/proteins/matching.py"] if NO_GEMMI else []),
]


def pytest_addoption(parser):
    parser.addoption("--style", action="store_true", help="also check the house style, as CI does")


@pytest.hookimpl(tryfirst=True)  # before -k chooses
def pytest_collection_modifyitems(config, items):
    from tests.notebooks.selection import notebooks_of

    for item in items:
        slow = bool(item.get_closest_marker("slow"))
        item.extra_keyword_matches |= notebooks_of(item.nodeid, slow=slow)
        if NO_GEMMI and "protein_contacts" in item.nodeid:
            item.add_marker(pytest.mark.skip(NO_GEMMI))
    if not config.getoption("--style"):
        items[:] = [item for item in items if not item.get_closest_marker("style")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Any other test that turns out to need gemmi is skipped too, where there is none."""
    report = yield
    if NO_GEMMI and "needs the package gemmi" in report.longreprtext:
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, NO_GEMMI)
    return report


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".ipynb":
        from tests.notebooks.session import Notebook

        return Notebook.from_parent(parent, path=file_path)
