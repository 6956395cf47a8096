"""The site and its decks, opened from the disk in a browser that has no network.

The tests lie in built/. They are collected here, so that one worker runs them on one build.
"""

import pytest

from tests.browser.built.decks import *  # noqa: F403
from tests.browser.built.pages import *  # noqa: F403
from tests.browser.built.reader import *  # noqa: F403
from tests.browser.built.recordings import *  # noqa: F403
from tests.browser.built.search import *  # noqa: F403
from tests.browser.built.site import build
from tests.browser.built.widgets import *  # noqa: F403

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(request, tmp_path_factory):
    """Only the notebooks that the selected tests name are recorded, so `-k 01` is quick."""
    tests = [test for test in request.session.items if test.path == request.path]
    wanted = {test.callspec.params.get("path") for test in tests if hasattr(test, "callspec")}
    return build(tmp_path_factory.mktemp("site"), wanted)
