"""Recording small made-up widgets. tests/browser/built/ tests the course's own."""

import os
import sys
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from potts_course.material import ROOT
from potts_course.publish import book, live, web
from potts_course.publish.recording import grid
from potts_course.publish.recording.answers import record_prediction
from potts_course.publish.recording.explorers import record_explorer
from potts_course.publish.recording.notebook import record_notebook
from potts_course.publish.recording.store import Store
from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, field, slider
from potts_course.teaching.prediction import Prediction
from tests.publish import named_settings
from utils.identity import KEY_VARIABLE
from utils.language import weights

IMPORTS = """from potts_course.exercises import missing_spin as tutor
from potts_course.widgets import missing_spin as figures"""
NOTES = "```{notes} 1\nSay so.\n```\n"


def line(step=0.25, **options):
    def draw(axes, slope, text):
        if not text.isdecimal():
            raise ValueError("Type a number.")
        axes.plot([0, 1], [0, slope])
        return f"{slope} and {text}"

    controls = {"slope": slider("slope a", -1, 1, 0.5, step=step)}
    controls["text"] = field("text", "7", example="8")
    return Explorer(lambda: style.panels("A line"), draw, controls, **options)


def test_the_grid_holds_the_default_and_the_named_values_in_order():
    slope, text = grid.axes(line(grid={"slope": [1, -1], "text": ["9"]}))
    assert slope.choices == [("−1.00", -1), ("0.50", 0.5), ("1.00", 1)] and slope.start == 1
    assert [value for _, value in text.choices] == ["7", "9"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"grid": {"slope": [0.3]}}, "the value 0.3, which it cannot take"),
        ({"step": 0.01}, "201 × 2 = 402 settings"),
        ({"step": 0.05, "slow": True}, "at most 60"),
    ],
)
def test_a_grid_that_cannot_be_recorded_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        grid.axes(line(**options))


def test_a_setting_that_a_text_names_is_found_if_the_grid_lacks_it():
    explorer = line(grid={"slope": [0, 1]})
    text = "Set $a = -0.25$. Slide the slope from 0 to 0.75, and see 0.25. Type `8`, `12` or `x`."
    missing = set(named_settings.missing(explorer, text))
    assert missing == {"slope = -0.25", "slope = 0.75", "text = '12'"}


def test_a_refusal_is_recorded_in_place_of_a_frame_and_equal_frames_are_kept_once(tmp_path):
    explorer = line(grid={"slope": [1], "text": ["8", "x"]})
    parts = record_explorer(explorer, Store(tmp_path, "line"), coarse=False).parts
    assert '"1,2":[null,"Type a number."]' in (tmp_path / parts["data"]).read_text(encoding="utf-8")
    assert len(list(tmp_path.rglob("*.webp"))) == 3  # the bare frame, and two slopes


def test_a_question_stays_text_on_a_page():
    asked = Prediction("Is <b> bold?", {"<i>": "a & b", "`x<y`": "No."}, answer="<i>")
    page = web.widget(record_prediction(asked), root="")
    assert "Is &lt;b&gt; bold?" in page and "<i>" not in page and "x&lt;y</code>" in page


def notebook_of(*sources):
    return new_notebook(cells=[new_code_cell(source) for source in sources])


def test_a_cell_is_run_only_if_a_widget_may_need_it(tmp_path):
    store, first = Store(tmp_path, "lesson"), (IMPORTS, "1 / 0", "tutor.both_ends_up.ask()")
    assert list(record_notebook(notebook_of(*first), store).widgets) == [2]
    with pytest.raises(ValueError, match=r"lesson: `figures\.chain_explorer` .* ZeroDivisionError"):
        record_notebook(notebook_of(*first, "figures.chain_explorer(K)"), store)


def record_deck(root, cells, code):
    (root / "course/lectures").mkdir(parents=True)
    nbformat.write(notebook_of(*cells), root / "course/a.ipynb")
    slides = [f"## Slide\n```{{code-cell}}\n{source}\n```\n{NOTES}" for source in code]
    (root / "course/lectures/a.md").write_text("".join(slides)[1:], encoding="utf-8")
    (root / "site").mkdir()
    _, recording = live.record(
        root, (root / "course/a.ipynb").relative_to(root), root / "site", coarse=True
    )
    return recording, (root / "site/lectures/a.html").read_text(encoding="utf-8")


def test_a_deck_that_has_drifted_from_its_lesson_stops_the_build(tmp_path):
    with pytest.raises(ValueError, match=r"The deck a failed in this cell:\ntutor\.gone\.ask"):
        record_deck(tmp_path, [IMPORTS], ["tutor.gone.ask()"])


def test_the_class_key_does_not_reach_the_site(tmp_path, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "hush")
    _, page = record_deck(tmp_path, ["import os"], [f"print(os.environ['{KEY_VARIABLE}'], 6 * 7)"])
    assert "42" in page and "hush" not in page and os.environ[KEY_VARIABLE] == "hush"


def test_without_the_weights_a_lesson_keeps_its_predictions_and_says_why(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv(weights.VARIABLE, str(tmp_path / "nowhere"))
    book.fetch_weights()
    assert weights.VARIABLE in capsys.readouterr().err
    lesson = ROOT / "course/12_a_real_transformer.ipynb"
    _, recording = live.record(ROOT, lesson.relative_to(ROOT), tmp_path, coarse=True)
    assert recording.left_still
    assert {widget.kind for widget in recording.widgets.values()} == {"prediction", "exercise"}
    deck = (tmp_path / "lectures" / f"{lesson.stem}.html").read_text(encoding="utf-8")
    assert "potts-figure" in deck and "potts-prediction" in deck and "potts-explorer" not in deck


def test_a_missing_package_leaves_a_figure_still_and_stops_no_deck(tmp_path):
    imports = f"{IMPORTS}\nfrom utils.proteins.packages import MissingPackage"
    lack = "raise MissingPackage('gemmi')"
    recording, page = record_deck(tmp_path, [imports, lack, "figures.chain_explorer(K)"], [lack])
    assert recording.left_still == {2} and "This output is missing" in page


def test_a_folder_that_holds_something_else_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine", encoding="utf-8")
    with pytest.raises(ValueError, match="something other than a site"):
        book.build_site(tmp_path)
    assert (tmp_path / "index.html").read_text(encoding="utf-8") == "mine"


def test_a_labs_solutions_cannot_be_listed_as_a_page(tmp_path):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions/lab.md").touch()
    (tmp_path / "_toc.yml").write_text("root: solutions/lab\nparts: []", encoding="utf-8")
    with pytest.raises(ValueError, match="would publish a lab's solutions"):
        book.pages(tmp_path)


@pytest.mark.slow
def test_a_worker_that_grows_large_is_replaced_without_a_warning(monkeypatch, recwarn, tmp_path):
    def grow(root, path, site, *, coarse):
        if hasattr(sys, "held"):  # joblib compares with a worker's size after its first job
            sys.held = b"x" * 320_000_000
            time.sleep(1.1)  # and looks once a second
        else:
            sys.held = b""
        return path, os.getpid()

    monkeypatch.setattr(live, "record", grow)
    monkeypatch.setattr(live.os, "cpu_count", lambda: 2)
    workers = live.record_all(ROOT, range(7), tmp_path, coarse=True)
    assert len(workers) == 7 and len(set(workers.values())) > 2
    assert [str(warning.message) for warning in recwarn] == []
