"""What a page says when it is printed."""

import os
import shutil
import subprocess

import pytest


def pdf_text(page, path, **options):
    """Print the page to a real PDF, and return the text of each sheet."""
    if not shutil.which("pdftotext"):
        stop = pytest.fail if os.environ.get("POTTS_REQUIRE_BROWSER") else pytest.skip
        stop("no pdftotext found: install poppler-utils")
    page.pdf(path=path, **options)
    command = ["pdftotext", "-raw", "-enc", "UTF-8", path, "-"]
    return subprocess.check_output(command, encoding="utf-8").split("\f")[:-1]
