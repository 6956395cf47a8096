"""Running JupyterLab on a work folder."""

import logging
import signal
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import quote

from .browser import open_browser
from .standing import where_to_resume

SETTINGS = Path(__file__).parent / "lab_settings"
# An author's jupytext may share the environment. page_config.json hides its menus.
SERVER_EXTENSIONS = {"potts_course.workspace.server": True, "jupyterlab_jupytext": False}
RUNNING = """
The course is running. If no browser opens, paste this address into one:

    {address}

Leave this window open while you work. To stop, save your notebook and press Ctrl-C here."""


def lab_command(folder: Path, options: Sequence[str] = ()) -> list[str]:
    """Return the arguments with which JupyterLab opens the course where the student stopped.

    `options` go to JupyterLab as they are.
    """
    return [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{quote(where_to_resume(folder).as_posix())}",
        f"--LabApp.app_settings_dir={SETTINGS}",
        f"--LabApp.extra_labextensions_path={SETTINGS / 'extensions'}",
        "--LabApp.log_level=ERROR",
        "--ServerApp.kernel_spec_manager_class=potts_course.workspace.kernel.OwnPython",
        "--MappingKernelManager.default_kernel_name=python3",
        f"--ServerApp.jpserver_extensions={SERVER_EXTENSIONS}",
        *options,
    ]


def open_lab(folder: Path, options: Sequence[str] = ()) -> int:
    """Run JupyterLab in this process until it is shut down. It logs only errors, unless asked."""
    from jupyterlab.labapp import LabApp

    server: Any = LabApp.initialize_server(
        lab_command(folder, options),
        log_level=logging.ERROR,
        allow_root=True,  # as in a container
    )
    wants_browser, server.open_browser = server.open_browser, False
    server.identity_provider.token_generated = False  # or it announces itself, at length
    token = server.identity_provider.token
    address = server.connection_url + (f"?token={quote(token)}" if token else "")
    # Ctrl-C ends the kernels in good order, as `kill` does, and on Windows too.
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGTERM))

    with ExitStack() as leftovers:

        def announce() -> None:
            print(RUNNING.format(address=address), flush=True)
            if wants_browser:
                open_browser(address, server.browser or None, leftovers)
                server.io_loop.call_later(120, leftovers.close)

        server.io_loop.add_callback(announce)
        server.start()
    print("\nThe course has stopped.")
    return 0
