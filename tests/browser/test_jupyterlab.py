"""The course in real JupyterLab.

The tests lie in lab/. They are collected here, so that they share one server and one page:
loading JupyterLab takes longer than most of them do.
"""

# ruff: noqa: F403, I001
import pytest

from tests.browser import driver
from tests.browser.lab.desk import Desk

from tests.browser.lab.first_visit import *  # first, since it has to load the page in any case
from tests.browser.lab.coming_back import *
from tests.browser.lab.formulas import *
from tests.browser.lab.graphs import *
from tests.browser.lab.veil import *
from tests.browser.lab.own_work import *
from tests.browser.lab.export import *
from tests.browser.lab.faults import *  # last, since it leaves the page broken


@pytest.fixture(scope="module")
def shared_desk(server):
    scratch, address = server
    with driver.browser_page() as page:
        yield Desk(page, scratch / "work", address)


@pytest.fixture
def desk(shared_desk):
    """No test may end with an uncaught error, a failed part, or a request to another host."""
    yield shared_desk
    assert shared_desk.clear() == []
