"""What a student's own computer does differently: its browser, its antivirus, its packages."""

import os
import platform
import re
import signal
import subprocess
import sys
import time
import warnings
import webbrowser
from contextlib import ExitStack
from pathlib import Path
from queue import Queue
from types import SimpleNamespace
from urllib.request import url2pathname

import pytest

from potts_course.cli import main
from potts_course.workspace.browser import open_browser
from utils import storage


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="it would send Ctrl-C to the tests' own console")
def test_start_says_little_keeps_its_token_private_and_stops_on_ctrl_c(tmp_path):
    home, handed = tmp_path / "home", tmp_path / "handed"
    home.mkdir()
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > "{handed}"', "utf-8")
    browser.chmod(0o755)
    server = subprocess.Popen(
        [sys.executable, "-P", "-m", "potts_course", "start", tmp_path / "work"],
        env=os.environ | {"HOME": str(home), "BROWSER": str(browser)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    try:
        while not (handed.exists() and (argument := handed.read_text("utf-8").strip())):
            assert server.poll() is None, server.stdout.read()
            time.sleep(0.1)
        page = Path(url2pathname(argument.removeprefix("file://")))
        forwards, mode = page.read_text("utf-8"), page.stat().st_mode
    finally:
        server.send_signal(signal.SIGINT)
        said = server.communicate(timeout=120)[0]
    (address,) = re.findall(r"http://localhost:\d+/\?token=\w+", said)
    assert address in forwards and "token" not in argument and not mode & 0o077
    assert page.parent == home and not page.name.startswith(".") and not page.exists()
    assert len(said.splitlines()) <= 10 and said.endswith("The course has stopped.\n")
    assert server.returncode == 0


@pytest.mark.parametrize(
    ("system", "release"), [("Windows", "11"), ("Linux", "5.15.167.4-microsoft-standard-WSL2")]
)
def test_a_browser_of_windows_is_handed_the_address_and_no_file(monkeypatch, system, release):
    opened = Queue()
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "release", lambda: release)
    browser = SimpleNamespace(open=lambda page, _: opened.put(page))
    monkeypatch.setattr(webbrowser, "get", lambda _: browser)
    open_browser("http://localhost:8888/?token=1", None, ExitStack())
    assert opened.get(timeout=60) == "http://localhost:8888/?token=1"


def test_a_passing_lock_is_waited_for_and_a_lasting_one_loses_nothing(tmp_path, monkeypatch):
    locks, replace, path = [True, True], Path.replace, tmp_path / "marks.csv"

    def unless_locked(draft, target):
        if locks and locks.pop():
            raise PermissionError("The file is being used by another process")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", unless_locked)
    monkeypatch.setattr(storage, "PAUSES", (0, 0, 0))
    storage.write_whole(path, b"first")
    locks += [True] * 9
    with pytest.raises(PermissionError):
        storage.write_whole(path, b"second")
    assert path.read_bytes() == b"first" and list(tmp_path.iterdir()) == [path]


def test_no_command_passes_on_zmqs_warning_about_the_event_loop_of_windows(tmp_path):
    with warnings.catch_warnings(record=True) as shown:
        warnings.simplefilter("always")
        main(["start", str(tmp_path), "--no-lab"])
        warnings.warn("Proactor event loop does not implement add_reader", RuntimeWarning, 1)
    assert not [warning for warning in shown if warning.category is RuntimeWarning]


def test_without_its_packages_only_the_protein_lab_stops_and_it_names_the_cure():
    code = """import sys
sys.modules.update(gemmi=None, Bio=None)
from potts_course.exercises import protein_contacts
from potts_course.widgets import protein_contacts
from utils import proteins
alignment, structure = proteins.dhfr_files()
proteins.read_structure(structure, proteins.read_alignment(alignment))"""
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "`%pip install --only-binary=:all: biopython`" in said.splitlines()[-1]
