"""What `doctor` can tell of the JupyterLab extension without a browser."""

import json
import re
import shutil

import pytest

from potts_course.workspace import extension
from potts_course.workspace.jupyter import SETTINGS


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "config"))
    return tmp_path / "config"


def test_the_extension_is_whole_and_the_loss_of_any_file_is_named(tmp_path):
    settings = shutil.copytree(SETTINGS, tmp_path / "settings")
    assert "switched on" in extension.check_extension(settings)
    for file in list((settings / "extensions" / extension.NAME).iterdir()):
        aside = file.rename(tmp_path / "aside")
        with pytest.raises(RuntimeError, match=f"lacks {file.name}"):
            extension.check_extension(settings)
        aside.rename(file)


def test_a_setting_that_switches_it_off_is_named(config):
    (config / "labconfig").mkdir(parents=True)
    page = json.dumps({"disabledExtensions": {"potts-course": True}})
    (config / "labconfig" / "page_config.json").write_text(page, encoding="utf-8")
    with pytest.raises(RuntimeError, match="disabledExtensions"):
        extension.check_extension()


@pytest.mark.parametrize("found", ["3.6.8", "4.5.9", "5.0.0a1"])
def test_a_jupyterlab_that_it_was_not_written_for_is_named(monkeypatch, found):
    monkeypatch.setattr(extension, "version", lambda _: found)
    with pytest.raises(RuntimeError, match=f"not {found}"):
        extension.check_extension()


def test_no_script_needs_safari_17():
    scripts = list((SETTINGS / "extensions" / extension.NAME).glob("*.js"))
    recent = re.compile(r"checkVisibility|withResolvers|groupBy|fromAsync|URL\.(canP|p)arse")
    assert scripts and not [s.name for s in scripts if recent.search(s.read_text(encoding="utf-8"))]
