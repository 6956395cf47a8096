"""Handing the browser an address that holds a secret token."""

import platform
import webbrowser
from contextlib import ExitStack, suppress
from html import escape
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread


def open_browser(address: str, browser: str | None, leftovers: ExitStack) -> None:
    """Open the address, if there is a browser. Closing `leftovers` deletes what that needed."""
    with suppress(OSError, webbrowser.Error):  # the student has been shown the address
        opener = webbrowser.get(browser)
        page = address if is_on_windows() else _forwarding_page(address, leftovers)
        Thread(target=opener.open, args=(page, 2), daemon=True).start()


def is_on_windows() -> bool:
    """There a command line is private. Under WSL, too, the browser is a program of Windows."""
    return platform.system() == "Windows" or "microsoft" in platform.release().lower()


def _forwarding_page(address: str, leftovers: ExitStack) -> str:
    """Elsewhere every user can read a command line, so the token goes in a private file.

    It lies in plain sight in the home folder: Ubuntu's browsers may read no hidden folder.
    """
    page = leftovers.enter_context(
        NamedTemporaryFile(prefix="potts-course-", suffix=".html", dir=Path.home())  # noqa: SIM115
    )
    link = escape(address)
    forward = f'<meta http-equiv="refresh" content="0;url={link}">'
    page.write(f'<!doctype html>{forward}<a href="{link}">Open the course</a>'.encode())
    page.flush()
    return Path(page.name).as_uri()
