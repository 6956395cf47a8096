"""One run of each notebook serves nbval and all that we ask of its kernel afterwards."""

import tempfile
from functools import partial

import pytest
from nbval.plugin import IPyNbFile

from potts_course.material import needs_weights
from tests.language.weights import require_weights
from tests.notebooks import after_run_all


class Notebook(IPyNbFile):
    """nbval's test of each cell, and then the tests of `after_run_all` in the same kernel."""

    def collect(self):
        for cell in super().collect():
            cell.name = "Cell"  # or `-k 11` would also run cell 11 of every other notebook, alone
            yield cell
        for test in after_run_all.tests_of(self.path):
            yield pytest.Function.from_parent(self, name=test.__name__, callobj=partial(test, self))

    def setup(self):
        if needs_weights(self.path):
            require_weights()
        super().setup()
        # A student's copy lies far from the checkout, so no notebook may need a file beside it.
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.addfinalizer(folder.cleanup)
        self.ask(f"begin({folder.name!r})")

    def run(self, code):
        """Run more code in the kernel, and return its result as text."""
        messages, text = [], ""
        self.kernel.kc.execute_interactive(
            code, output_hook=messages.append, store_history=False, timeout=900
        )
        for content in (message["content"] for message in messages):
            assert "traceback" not in content, "\n".join(content["traceback"])
            assert content.get("name") != "stderr", content["text"]
            if "execution_count" in content and "data" in content:
                text = content["data"]["text/plain"]
        return text

    def ask(self, call):
        """Return the result of a function of `in_kernel`, as text."""
        return self.run(f"from tests.notebooks import in_kernel\nin_kernel.{call}")
