"""One browser and one JupyterLab serve all the tests here. Each test finds both as new."""

import os

import pytest
from playwright.sync_api import expect

from tests.browser import driver

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def chromium():
    if driver.find_chromium() is None:
        reason = "no Chromium found: install it, or put its path in the variable CHROMIUM"
        (pytest.fail if os.environ.get("POTTS_REQUIRE_BROWSER") else pytest.skip)(reason)
    with driver.chromium() as browser:
        yield browser


@pytest.fixture
def page(chromium):
    with driver.browser_page() as page:
        yield page


@pytest.fixture(scope="package")
def server(chromium, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("server")
    with driver.lab_server(scratch) as address:
        yield scratch, address
