"""What must hold of the stored notebooks, without running them. nbval runs them."""

import re

import pytest

from potts_course.material import ROOT
from potts_course.outputs import WIDGET_VIEW
from potts_course.publish.rebuild import unexecuted_notebooks
from tests.notebooks import reading

BUILT = unexecuted_notebooks()
every_notebook = pytest.mark.parametrize("path", BUILT, ids=lambda p: f"{p.parent.name}/{p.stem}")
every_lesson = pytest.mark.parametrize("path", reading.LESSONS, ids=reading.name)


def test_every_notebook_has_a_source():
    folders = ("course", "labs", "labs/solutions")  # the earlier masters stay as they were released
    assert {path for name in folders for path in ROOT.glob(f"{name}/*.ipynb")} == set(BUILT)


@every_notebook
def test_notebook_matches_its_twin(path):
    def content(notebook):
        return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    assert content(reading.read(path)) == content(BUILT[path]), "run `python3 run.py rebuild`"


@every_notebook
def test_notebook_was_run_from_top_to_bottom(path):
    counts = [cell.execution_count for cell in reading.read(path).cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1)), "nbval skips cells that were never run"


@every_notebook
def test_outputs_hold_no_error_no_warning_and_no_dead_widget(path):
    notebook = reading.read(path)
    assert "widgets" not in notebook.metadata
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            assert output.output_type != "error"
            assert output.get("name") != "stderr"
            assert WIDGET_VIEW not in output.get("data", {}), cell.source


@every_notebook
def test_no_cell_opts_out_of_nbval_or_edits_the_import_path(path):
    for cell in reading.read(path).cells:
        assert "nbval" not in f"{cell.source} {cell.metadata}".lower()
        assert "sys.path" not in cell.source


@pytest.mark.style
@every_lesson
def test_lesson_has_all_its_parts(path):
    notebook = reading.read(path)
    prose = "\n".join(reading.sources(notebook, "markdown"))
    for part in ("**Goal.**", "**You need.**", "**Time.**", "## Checkpoints", "## The fine print"):
        assert part in prose
    assert re.search(r"\*\*(Exact|Stated|Heuristic)", prose.partition("## What we established")[2])
    assert re.search(r"### Exercise \d+ .*on paper", prose)
    assert len(reading.exercises(notebook)) == prose.count("### Exercise ") >= 3
    solved = [text for text in reading.sources(notebook, "markdown") if ">Solution<" in text]
    assert [text for text in solved if "<summary>Hint" not in text] == []


@pytest.mark.style
@every_notebook
def test_notebook_has_two_predictions_and_stands_alone_in_british_english(path):
    notebook = reading.read(path)
    assert "\n".join(reading.sources(notebook, "code")).count(".ask()") >= 2
    for text in reading.sources(notebook, "markdown"):
        assert not re.search(r"Week \d|[Tt]he book\b|\bcolors?\b", text), text


@every_notebook
def test_prose_renders_in_jupyterlab(path):
    for text in reading.sources(reading.read(path), "markdown"):
        assert "```{" not in text, text
        assert text.count("<details>") == text.count("</details>"), text
