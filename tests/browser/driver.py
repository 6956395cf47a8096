"""Driving real JupyterLab, started by `potts-course start`, in Chromium."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 240_000  # milliseconds: a limit for hangs, not a measure of speed
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
# A pattern, unlike a function, is matched in the browser's driver, so other requests never wait.
ELSEWHERE = re.compile(r"^(?!file:)\w+://(?!127\.0\.0\.1[:/])")


def find_chromium():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


_browsers = []  # the one that is open, if any: Playwright cannot be started twice in a thread


@contextmanager
def chromium():
    """Yield the browser that is already open, or else one that lasts as long as this block."""
    if _browsers:
        yield _browsers[0]
        return
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        _browsers.append(browser)
        try:
            yield browser
        finally:
            _browsers.pop().close()


@contextmanager
def browser_page(width=1280, height=900):
    """Yield a page, with no cookies or storage, that can reach this machine and nothing else."""
    with chromium() as browser:
        context = browser.new_context(viewport={"width": width, "height": height})
        context.set_default_timeout(PATIENCE)
        context.route(ELSEWHERE, lambda route: route.abort())
        try:
            yield context.new_page()
        finally:
            context.close()


@contextmanager
def lab_server(scratch, command=None):
    """Start the course in scratch/work. Yield a function from a path in Lab to its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, log = secrets.token_hex(8), scratch / "lab.log"
    options = ["--no-browser", "--expose-app-in-browser", "--ip=127.0.0.1", f"--port={port}"]
    options += ["--port-retries=0", f"--IdentityProvider.token={token}"]
    options += ["--LanguageServerManager.autodetect=False"]  # it runs node, and nothing needs it
    command = [command] if command else [sys.executable, "-P", "-m", "potts_course"]
    private = {f"JUPYTER_{kind}_DIR": str(scratch / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with log.open("w", encoding="utf-8") as file:
        server = subprocess.Popen(
            [*command, "start", scratch / "work", "--", *options],
            stdout=file,
            stderr=file,
            cwd=scratch,
            env=os.environ | private,
        )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while "The course is running" not in (text := log.read_text(encoding="utf-8")):
            assert server.poll() is None and time.monotonic() < deadline, text
            time.sleep(0.2)
        yield lambda path="": f"http://127.0.0.1:{port}/{path}?token={token}"
    finally:
        server.terminate()
        server.wait(60)


def open_notebook(page, address):
    page.goto(address)
    page.wait_for_function(f"{KERNEL}?.status === 'idle'")


def command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => null)", name)


def run_all(page, *, veiled=False):
    """Run every cell. Unless `veiled`, first skip the predictions, so that all can be seen."""
    if not veiled:
        unveil(page)
    command(page, "notebook:run-all-cells")
    page.wait_for_function(f"{KERNEL}.status === 'idle'")


def unveil(page):
    """Show the whole notebook, as its button does, if a prediction is holding it back."""
    page.evaluate("document.querySelector('.potts-veil button:last-child')?.click()")


def cell_with(page, code):
    return page.locator(".jp-CodeCell", has=page.locator(".jp-InputArea", has_text=code))
