"""An edition says what a notebook asks, whatever has happened to the notebook since."""

import json
from copy import deepcopy

import pytest

from potts_course.material import ROOT, needs_weights, student_files
from potts_course.publish.rebuild import unexecuted_notebooks
from potts_course.stamp import describe
from potts_course.teaching import edition
from potts_course.teaching.edition import edition_of, stamped
from tests.promises import editions


def stored(path):
    return json.loads((ROOT / path).read_bytes())


def test_each_stored_notebook_holds_the_edition_of_its_twin():
    for path, twin in unexecuted_notebooks().items():
        assert stamped(stored(path)) == stamped(twin) is not None, f"rebuild {path.stem}"


def test_the_table_is_what_the_releases_handed_out():
    assert edition.EARLIER.read_text(encoding="utf-8") == editions.table()


def test_a_lab_s_points_and_questions_are_read_from_its_cells():
    lab = describe("recovery", editions.released_notebooks("e28f1ec")["recovery"])
    assert [step.points for step in lab.exercises.values()] == [2, 3, 2, 2, 3, 2, 6, 4, 8]
    assert {q.name: (q.title, q.points) for q in lab.written.values()} == {
        "map-reading": ("Read your map", 6),
        "account": ("Write the account", 12),
    }
    assert (lab.lesson, lab.points) == ("recovery", 50)


@pytest.mark.parametrize("release", editions.UNSTAMPED)
def test_an_earlier_notebook_is_known_with_its_prose_altered_and_its_exercises_gone(release):
    for name, notebook in editions.released_notebooks(release).items():
        wanted = describe(name, notebook)
        for cell in notebook["cells"]:
            text = "".join(cell["source"])
            if ".ipynb" in text or "<details>" in text or ".check(" in text:
                cell.update(id="altered", source="")
        assert edition_of(notebook) == wanted


def test_a_notebook_whose_metadata_and_ids_were_stripped_is_known_by_its_text():
    for path in (path for path in student_files() if path.suffix == ".ipynb"):
        notebook = stored(path)
        cells = [{"source": cell["source"]} for cell in notebook["cells"]]
        assert edition_of({"cells": cells}) == stamped(notebook)
    assert edition_of({"cells": [{"source": "tutor.summary()"}], "metadata": None}) is None


def test_a_damaged_edition_is_not_half_read():
    notebook = stored("course/01_missing_spin.ipynb")
    damaged = deepcopy(notebook)
    damaged["metadata"][edition.KEY]["tasks"][0]["points"] = "many"
    assert stamped(damaged) is None and edition_of(damaged) == stamped(notebook)


def test_the_lessons_that_load_the_transformer_need_its_weights():
    needy = [path.name[:2] for path in student_files() if needs_weights(path)]
    assert "12" in needy and "11" not in needy
