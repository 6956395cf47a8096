from io import BytesIO

import numpy as np
import pytest
from matplotlib.image import imread

from potts_course.teaching.canvas import Canvas
from potts_course.teaching.explorer import Explorer, slider
from potts_course.teaching.typed_table import read_table
from potts_course.widgets import gauge_freedom, missing_spin, style


def frame():
    (axes,) = style.panels("A dot")
    axes.set(xlim=(0, 1), ylim=(0, 1))
    return [axes]


def draw(axes, *, x):
    axes.plot(x, 0.5, "o", color="red")
    return f"The dot is at {x}."


def test_a_redraw_gives_the_pixels_of_a_figure_built_from_nothing():
    explorer = Explorer(frame, draw, {"x": slider("x", 0, 1, 0.2)})
    explorer.controls["x"].value = 0.7

    def whole():
        draw(*(axes := frame()), x=0.7)
        return axes

    fresh = np.asarray(Canvas(whole).figure.canvas.buffer_rgba())
    assert np.array_equal((imread(BytesIO(explorer.picture.png)) * 255).round(), fresh)


def test_a_slow_explorer_waits_for_release_and_says_that_it_is_working():
    explorer = Explorer(frame, draw, {"x": slider("x", 0, 1, 0.2)}, slow=True)
    said = []
    explorer.status.observe(lambda change: said.append(change["new"]), names="value")
    explorer.controls["x"].value = 0.7
    assert not explorer.controls["x"].continuous_update
    assert "Working" in said[0] and "at 0.7" in said[1]


def test_an_explorer_is_also_a_picture_with_its_caption_as_alternative_text():
    data, metadata = missing_spin.chain_explorer()._repr_mimebundle_()
    assert set(data) == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}
    assert " 0.900." in data["text/plain"] == metadata["image/png"]["alt"]


def test_two_explorers_share_no_state():
    first, second = missing_spin.chain_explorer(), missing_spin.chain_explorer()
    first.controls["left"].value = 0
    assert " 0.500." in first.picture.caption and " 0.900." in second.picture.caption


def test_a_typo_is_reported_in_the_widget_as_text_and_can_be_mended():
    explorer = gauge_freedom.table_explorer()
    before = explorer.picture
    explorer.controls["text"].value = "1 2; 3 <b>"
    assert "“&lt;b&gt;” in row 2 is not a number" in explorer.status.value
    assert explorer.picture is before
    explorer.controls["text"].value = "1 2; 3 5"
    assert "up to 0.25" in explorer.status.value


@pytest.mark.parametrize(
    "text",
    [
        "1 -2; 0.5 4",
        "[[1, -2], [0.5, 4]]",
        "np.array([[1., -2.], [.5, 4.]])",
        "[1 -2; 5e-1 +4];",
        " 1\t−2\r\n1/2\t4\n",
        "(1,-2),(0.5,4)",
    ],
)
def test_a_table_is_read_as_people_type_it(text):
    assert read_table(text).tolist() == [[1, -2], [0.5, 4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("  ", "empty"),
        ("1 2 3 4", "only one row"),
        ("1 2; 3", "length of row 2 is 1"),
        ("1,5 2; 3 4", "decimals like 0.5"),
        ("1 2; 3 1/0", "“1/0” in row 2"),
        ("nan 2; 3 4", "“nan” in row 1"),
        ("1e400 2; 3 4", "within ±1000"),
        ("; ".join(["0 " * 7] * 7), "At most 6"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(text)
