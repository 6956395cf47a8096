"""Whether JupyterLab, as `start` opens it, will load the whole of the course's extension."""

import re
from importlib.metadata import version
from pathlib import Path

from .jupyter import SETTINGS

NAME = "potts-course"
_SCRIPT = re.compile(r'"(?:\./)?(\w+\.(?:js|css))"')  # how one of its files names another


def check_extension(settings: Path = SETTINGS) -> str:
    """Return what was found, or raise a RuntimeError that gives the cause and its cure.

    What a browser lacks cannot be seen from here. The extension says that on the page itself.
    """
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_page_config

    reinstall = "Reinstall the course, from a fresh copy."
    lab = version("jupyterlab")
    if not (4, 6) <= tuple(map(int, re.findall(r"\d+", lab)[:2])) < (5, 0):
        raise RuntimeError(f"it needs JupyterLab 4.6 or a later 4.x, not {lab}. {reinstall}")

    folder = settings / "extensions" / NAME
    files = [*folder.glob("*.js"), *folder.glob("*.json")]
    named = {name for file in files for name in _SCRIPT.findall(file.read_text(encoding="utf-8"))}
    if lost := sorted(name for name in {"package.json", *named} if not (folder / name).is_file()):
        raise RuntimeError(f"{folder} lacks {', '.join(lost)}. {reinstall}")

    page = get_page_config([str(folder.parent), *jupyter_path("labextensions")], str(settings))
    if any(name.partition(":")[0] == NAME for name in page.get("disabledExtensions", ())):
        raise RuntimeError(
            "JupyterLab's settings switch it off, so nothing would be hidden below a prediction. "
            f'Remove "{NAME}" from "disabledExtensions" in labconfig/page_config.json, which is '
            "in one of the folders that `jupyter --paths` lists under config."
        )
    return f"whole, and switched on in JupyterLab {lab}"
