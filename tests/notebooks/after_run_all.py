"""What must hold of a notebook's kernel once nbval has run all its cells, stubs untouched.

Each test takes a `session.Notebook`. They run in the order of `tests_of`, as the later ones move
the controls and fill in the blanks.
"""

import ast

from potts_course.publish import figure_listing
from tests.notebooks import reading


def tests_of(path):
    shown = [test_figures_draw_what_their_listing_says]
    worked = [
        test_each_decimal_in_the_prose_is_printed_nearby_or_derived,
        test_every_control_of_every_explorer_changes_its_picture,
        test_every_option_of_every_prediction_gets_its_reply,
    ]
    if path in reading.LESSONS:
        return [*shown, *worked, test_every_stub_is_unattempted_and_every_folded_solution_passes]
    if path in reading.LABS:
        return [*shown, *worked, test_a_blank_lab_scores_nothing_and_the_solutions_everything]
    return shown


def test_figures_draw_what_their_listing_says(notebook):
    fresh = ast.literal_eval(notebook.ask("list_figures()"))
    outputs = [output for cell in notebook.nb.cells for output in cell.get("outputs", [])]
    pictures = sum("image/png" in output.get("data", {}) for output in outputs)
    assert fresh.count("FIGURE ") == pictures, "a figure must be the last line of its cell"
    stored = figure_listing.listing_path(notebook.path).read_text(encoding="utf-8")
    changed = list(figure_listing.differences(stored, fresh))
    assert not changed, "\n".join(
        [*changed[:5], "If this is meant, run `rebuild` and read the diff."]
    )


def test_each_decimal_in_the_prose_is_printed_nearby_or_derived(notebook):
    found = ast.literal_eval(notebook.ask(f"unsupported_numbers({str(notebook.path)!r})"))
    assert not found, "Print these, or derive them in tests/derived/:\n" + "\n".join(found)


def test_every_control_of_every_explorer_changes_its_picture(notebook):
    assert int(notebook.ask("work_explorers()")) >= 1


def test_every_option_of_every_prediction_gets_its_reply(notebook):
    asked = "\n".join(reading.sources(notebook.nb, "code")).count(".ask()")
    assert int(notebook.ask("work_ballots()")) >= asked


def test_every_stub_is_unattempted_and_every_folded_solution_passes(notebook):
    for check, solution in reading.exercises(notebook.nb):
        assert notebook.run(check).startswith("Not attempted yet."), check
        notebook.run(solution)
        assert (verdict := notebook.run(check)).startswith("Correct."), f"{check}: {verdict}"


def test_a_blank_lab_scores_nothing_and_the_solutions_everything(notebook):
    master = reading.master_of(notebook.path)
    hidden = reading.graded(master, solution=False, grade=True).values()
    for cell in hidden:
        assert notebook.run(cell.source) == "0.0", cell.source
    for cell in reading.graded(master, solution=True, grade=False).values():
        notebook.run(cell.source)
    notebook.run("tutor = None")  # a hidden test imports what it needs, whatever has been renamed
    for cell in hidden:
        assert float(notebook.run(cell.source)) == cell.metadata.nbgrader.points, cell.source
