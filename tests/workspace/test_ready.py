"""What a real lab's hand-in check says in a real kernel, held against what `grade` gives."""

import os
import re

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from tests.grading.submissions import Paper, grade, steps, table
from utils.identity import KEY_VARIABLE

# The cells that only show things are deleted, as a student is free to do.
NEEDED = re.compile(r"(?m)^(from utils|student_id =|cases =|tutor\.(\w+\.check|hand_in))")


@pytest.mark.slow
def test_ready_means_that_the_saved_file_earns_what_the_check_shows(tmp_path, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "")
    paper = Paper("a1", "recovery").solve().set("map-reading", "It is brightest at the left.")
    paper.note("account", "My account went into the next cell.")
    notebook, path = paper.notebook, tmp_path / "in" / "Ann.ipynb"
    notebook.cells = [c for c in notebook.cells if c.cell_type != "code" or NEEDED.search(c.source)]
    path.parent.mkdir()
    nbformat.write(notebook, path)
    client = NotebookClient(nbformat.v4.new_notebook(), kernel_name="python3")

    def run(source):
        client.nb.cells.append(new_code_cell(source))
        cell = client.execute_cell(client.nb.cells[-1], len(client.nb.cells) - 1)
        return "".join(output.get("data", {}).get("text/plain", "") for output in cell.outputs)

    with client.setup_kernel(env=os.environ | {"JPY_SESSION_NAME": str(path)}):
        *_, ready = (run(cell.source) for cell in notebook.cells if cell.cell_type == "code")
        as_it_was = path.read_bytes()
        paper.cell("student_id =").source = paper.cell("student_id =").source.replace("a1", "b2")
        nbformat.write(notebook, path)
        another_id = run("tutor.hand_in(student_id)")
        paper.cell("student_id =").source = paper.cell("student_id =").source.replace("b2", "a1")
        paper.cell("plant").source = paper.cell("plant").source.replace("T):", "T)", 1)
        nbformat.write(notebook, path)
        broken = run("tutor.hand_in(student_id)")
        path.write_bytes(as_it_was)
        assert run("tutor.hand_in(student_id)") == ready

    assert ready.startswith("Ready.") and str(path.resolve()) in ready
    assert another_id.startswith("Not ready") and broken.startswith("Not ready")
    assert "points" not in another_id + broken
    (ann,) = grade(path.parent, tmp_path / "out")
    shown = [float(points) for points in re.findall(r"for (\d+) points", ready)]
    assert shown == [marks for step, marks in steps(ann).items() if step != "diagnoses"] != []
    assert "7 words" in ready
    assert "went into the next cell" in str(table(tmp_path / "out" / "written.csv"))
