"""`rebuild` loses no edit that was made in a notebook itself, and stops for nothing else."""

import json
import shutil

import pytest

from potts_course import material
from potts_course.cli import main
from potts_course.publish import figure_listing, rebuild
from tests.workspace.students import cell_with, edit, new_cell, sources

LESSON, TWIN = "course/01_missing_spin.ipynb", "course/source/01_missing_spin.md"
MASTER, LAB = "labs/solutions/tiny.ipynb", "labs/tiny.ipynb"
TINY_LAB = """\
# A lab

```{code-cell}
:grade_id: half
### BEGIN SOLUTION
half = 0.5
### END SOLUTION
```
"""


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """One lesson and a tiny lab, built without a kernel."""
    for folder in ("course/source", "labs/solutions/source"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(material.ROOT / TWIN, tmp_path / TWIN)
    (tmp_path / "labs/solutions/source/tiny.md").write_text(TINY_LAB, encoding="utf-8")
    monkeypatch.setattr(material, "ROOT", tmp_path)
    monkeypatch.setattr(rebuild, "_execute", lambda notebook, path: "")
    monkeypatch.setattr(figure_listing, "listing_path", lambda path: tmp_path / "listing")
    assert main(["rebuild"]) == 0
    return tmp_path


def add_to_twin(clone, line):
    with (clone / TWIN).open("a", encoding="utf-8") as twin:
        twin.write(f"\n+++\n\n{line}\n")


@pytest.mark.parametrize(
    ("path", "change", "shown"),
    [
        (LESSON, lambda n: n["cells"].append(new_cell("markdown", "Mine.")), "\n+Mine."),
        (LESSON, lambda n: n["cells"].remove(cell_with(n, "summary()")), "\n-tutor.summary()"),
        (MASTER, lambda n: cell_with(n, "0.5")["source"].insert(1, "# mine\n"), "\n+# mine"),
        (LAB, lambda n: n["cells"][0].update(source="# My lab"), "\n+# My lab"),
    ],
)
def test_an_edit_in_the_notebook_is_shown_and_nothing_is_rebuilt(
    clone, capsys, path, change, shown
):
    edit(clone / path, change)
    add_to_twin(clone, "Another edit.")
    before = {path: path.read_bytes() for path in clone.rglob("*.ipynb")}
    assert main(["rebuild"]) == 1 and shown in capsys.readouterr().err
    assert {path: path.read_bytes() for path in before} == before
    (clone / path).unlink()
    assert main(["rebuild"]) == 0


def test_once_the_twin_has_the_edit_too_the_notebook_is_rebuilt(clone):
    edit(clone / LESSON, lambda n: n["cells"].append(new_cell("markdown", "Mine.\n")))
    add_to_twin(clone, "Mine.")
    add_to_twin(clone, "And more.")
    assert main(["rebuild", "01"]) == 0 and sources(clone / LESSON)[-2:] == ["Mine.", "And more."]


def test_a_stale_notebook_is_rebuilt_even_if_it_was_run_and_saved(clone):
    edit(clone / LESSON, lambda n: n["cells"].append(new_cell("code", "", execution_count=7)))
    add_to_twin(clone, "New.")
    assert main(["rebuild", "01"]) == 0 and sources(clone / LESSON)[-1] == "New."


def test_a_conflict_in_git_is_cured(clone):
    built = (clone / LESSON).read_text(encoding="utf-8")
    conflict = '<<<<<<< HEAD\n"id": "a",\n=======\n"id": "b",\n>>>>>>> theirs\n"id"'
    (clone / LESSON).write_text(built.replace('"id"', conflict, 1), encoding="utf-8")
    assert main(["rebuild", "01"]) == 0
    assert json.loads((clone / LESSON).read_bytes()) == json.loads(built)
