"""What was recorded is what the notebook's live widget shows."""

import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from potts_course.material import ROOT
from potts_course.publish import live
from potts_course.publish.lectures.source import Cell, read_deck
from potts_course.publish.recording import cells, grid
from tests.browser.built.site import DECKED, NOTEBOOKS
from tests.notebooks import reading
from tests.publish import named_settings

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=reading.name)


@each_notebook
def test_every_widget_is_recorded_and_starts_as_the_stored_notebook_shows_it(site, path):
    site.widgets(path)  # skips if the weights are missing
    widgets = site.recordings[path].widgets
    for number, cell in enumerate(reading.read(ROOT / path).cells):
        call = cells.called(cell.source) if cell.cell_type == "code" else ""
        if re.fullmatch(r"tutor\.\w+\.ask|figures\.(\w+_explorer|\w+_graph|drill)", call):
            assert number in widgets, f"{call} must say in its annotation what it returns"
        if number in widgets and widgets[number].kind == "explorer":
            assert widgets[number].parts["caption"] == cell.outputs[-1].data["text/plain"]


@each_notebook
def test_recorded_frames_and_captions_equal_the_live_ones(site, path):
    for made in site.widgets(path, "explorer"):
        explorer, parts = made.live, made.recorded.parts
        frames = site.data(parts["data"])
        bare = Image.open(site.folder / parts["bare"]).convert("RGBA")
        start = explorer.values
        for k, axis in enumerate(parts["axes"]):  # move each control in turn
            setting = [other.start for other in parts["axes"]]
            setting[k] = grid.far_end(axis)
            explorer.controls[axis.name].value = axis.choices[setting[k]][1]
            file, caption = frames[",".join(map(str, setting))]
            assert caption == (explorer.problem or explorer.picture.caption)
            assert (file is None) == bool(explorer.problem)
            if file:
                shown = Image.alpha_composite(bare, Image.open(site.folder / file).convert("RGBA"))
                assert np.array_equal(shown, Image.open(BytesIO(explorer.picture.png))), caption
            explorer.controls[axis.name].unobserve(explorer._redraw, names="value")
            explorer.controls[axis.name].value = start[axis.name]  # a redraw may be a fit


@each_notebook
def test_recorded_scenes_equal_those_that_clicks_give(site, path):
    for made in site.widgets(path, "graph"):
        for text, address in made.recorded.parts["examples"]:
            if text:
                made.live.field.value = text
            graph, recording = made.live.graph if text else made.live, site.data(address)
            nodes = list(graph.graph)
            looks = dict(zip(nodes, recording["scenes"][recording["start"]]["nodes"], strict=True))
            for role in ("x", "y"):  # a lesson may have moved them in its first example
                for node in {n for n in nodes if looks[n]["role"] == role} ^ set(graph.nodes(role)):
                    graph.click(node, role)
            for key, scene in recording["scenes"].items():
                observed = {nodes[int(number)] for number in key.split(",") if number}
                for node in observed ^ set(graph.nodes("given")):
                    graph.click(node)
                for part in ("question", "verdict", "information", "paths"):
                    assert scene[part] == graph.widget.scene[part]


@pytest.mark.style
@each_notebook
def test_a_notebook_has_something_to_explore_and_no_lesson_tells_the_site_to_type(site, path):
    assert site.widgets(path, "explorer", "graph")
    prose = "\n".join(reading.sources(reading.read(ROOT / path), "markdown"))
    if "labs" not in path.parts:
        assert re.findall(r"\bType .*", prose) == [], 'write "Try", or "In the notebook, type"'


def texts_about_explorers(site, path):
    """Yield each recorded explorer with the prose beside it, and with its slide and notes."""
    stored = reading.read(ROOT / path).cells
    for number, widget in site.recordings[path].widgets.items():
        above = stored[number - 1].source.split("\n\n")[-1]
        below = "".join(cell.source for cell in stored[number + 1 : number + 2])
        yield widget, f"{above}\n\n{re.split(r'^#', below, flags=re.M)[0]}"
    outputs = iter(site.shown.get(path.stem, []))
    for slide in read_deck(live.deck_of(ROOT, path)) if path in DECKED else []:
        text = " ".join(block for block in slide.blocks if isinstance(block, str))
        for _ in (block for block in slide.blocks if isinstance(block, Cell)):
            yield from ((widget, f"{text} {slide.notes}") for widget in next(outputs))


@each_notebook
def test_the_grid_holds_each_setting_that_the_prose_or_the_notes_name(site, path):
    missing = [
        setting
        for widget, text in texts_about_explorers(site, path)
        if widget.kind == "explorer"
        for setting in named_settings.missing(site.live(widget), text)
    ]
    assert not missing, "add these to the explorer's `grid=`"
