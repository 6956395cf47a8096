"""One page of JupyterLab, on a work folder that each test finds as new."""

import json
import re
import shutil
from urllib.parse import urlsplit

from nbformat.v4 import new_notebook

from potts_course.workspace import folder, standing
from tests.browser import driver

OPEN = """async ([path, kernel]) => {
    await jupyterapp.restored;
    const panel = await jupyterapp.commands.execute("docmanager:open", {
        path, kernelPreference: kernel ? undefined : {shouldStart: false, canStart: false},
    });
    await panel.context.ready;
    await panel.revealed;
}"""
# A save that is cut short leaves a dialog open, so let it end, and let no other begin.
CLOSE_ALL = """async () => {
    for (const view of [...window.jupyterapp?.shell.widgets("main") ?? []]) {
        if (view.context) view.context._save = async () => {};
        await view.context?.save();
        view.dispose();
    }
}"""
# ipywidgets throws this for a notebook that is opened with no kernel, as only these tests do.
NO_KERNEL = re.compile(r"reading 'kernel'.*\n.*jupyterlab-manager")


class Desk:
    def __init__(self, page, work, address):
        self.page, self.work, self.address = page, work, address
        self._size, self._troubles = page.viewport_size, []
        page.on("pageerror", self._note_error)
        page.on("request", self._note_host)

    def _note_error(self, error):
        if not NO_KERNEL.search(error.stack):
            self._troubles.append(error.stack)

    def _note_host(self, request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):  # None: a picture's data
            self._troubles.append(request.url)

    def write(self, name, *cells):
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        self.store(name, new_notebook(cells=list(cells), metadata=kernel))

    def cut(self, name, needed, *, source=None, **metadata):
        """Keep only the cells that match `needed`, as each cell takes long to draw."""
        notebook = json.loads((source or self.work / name).read_bytes())
        notebook["cells"] = [
            c for c in notebook["cells"] if re.search(needed, "".join(c["source"]))
        ]
        notebook["metadata"] |= metadata
        self.store(name, notebook)

    def store(self, name, notebook):
        (self.work / name).write_text(json.dumps(notebook), encoding="utf-8")

    def read(self, name):
        return json.loads((self.work / name).read_bytes())

    def saving(self, text):
        """Return a block that ends when a notebook that holds `text` has been saved."""
        return self.page.expect_response(
            lambda response: (
                response.request.method == "PUT"
                and "/api/contents/" in response.url
                and text.encode() in response.request.post_data_buffer
            )
        )

    def open(self, name, *, kernel=True):
        if self.page.url == "about:blank":
            self.page.goto(self.address("lab/workspaces/empty"))
            self.page.wait_for_function("window.jupyterapp")
        self.page.evaluate(OPEN, [str(name).replace("\\", "/"), kernel])
        if kernel:
            self.page.wait_for_function(f"{driver.KERNEL}?.status === 'idle'")

    def close(self):
        self.page.evaluate(CLOSE_ALL)

    def go_home(self):
        """Close every notebook, saved or not, and stop Python."""
        self.close()
        self.page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")

    def clear(self):
        """Make all as new, and return what went wrong on the page since the last time."""
        troubles = self._troubles + self.page.locator(".potts-faults p").all_inner_texts()
        self.go_home()
        self.page.set_viewport_size(self._size)
        for used in ("course", "labs"):
            shutil.rmtree(self.work / used)
        folder.fill(self.work)
        standing.write_progress(self.work)
        self._troubles.clear()
        return troubles
