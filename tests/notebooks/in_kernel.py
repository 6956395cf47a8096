"""What the tests do inside a notebook's own kernel."""

import gc
import os
import warnings
from itertools import product
from pathlib import Path

import ipywidgets
from IPython import get_ipython

from potts_course.publish import figure_listing
from potts_course.teaching.drill import Drill
from potts_course.teaching.explorer import Explorer
from potts_course.teaching.graph import ClickableGraph, TypedGraph
from potts_course.teaching.prediction import Ballot
from tests.notebooks import prose, reading

RESULTS = []  # the value of each cell's last line; nbval keeps no `Out`


def begin(folder):
    os.chdir(folder)
    get_ipython().events.register("post_run_cell", lambda cell: RESULTS.append(cell.result))


def list_figures():
    return figure_listing.listing(RESULTS)


def alive(kind):
    return [thing for thing in gc.get_objects() if type(thing) is kind]


def settings(control):
    """Return a slider's extremes, or every option of any other control."""
    if hasattr(control, "options"):
        return [o[1] if isinstance(o, tuple) else o for o in control.options]
    if isinstance(control, ipywidgets.Checkbox):
        return [False, True]
    if isinstance(control, ipywidgets.Text):
        assert control.placeholder != control.value
        return [control.placeholder, control.value]
    return [control.min, control.max]


def move(explorer, **values):
    with warnings.catch_warnings(action="error"):
        for name, value in values.items():
            explorer.controls[name].value = value
    assert not explorer.problem, f"at {explorer.values}: {explorer.problem}"
    assert "nan" not in explorer.picture.caption.lower().split(), explorer.picture.caption
    return bytes(explorer.image.value)


def work_explorer(explorer):
    """Every setting of every control must change the picture, and every corner must draw."""
    start, first = explorer.values, bytes(explorer.image.value)
    for name, control in explorer.controls.items():
        values = settings(control)
        pictures = {move(explorer, **{name: value}) for value in values}
        assert len(pictures) == len(values) > 1, (
            f"{explorer.draw.__qualname__}: {len(values)} settings of {name!r} "
            f"gave {len(pictures)} different pictures"
        )
        assert move(explorer, **start) == first, f"{name!r} left a trace in the picture"
    if not explorer.slow:
        ends = [(settings(c)[0], settings(c)[-1]) for c in explorer.controls.values()]
        for corner in product(*ends):
            move(explorer, **dict(zip(explorer.controls, corner, strict=True)))


def work_graph(graph):
    """Every click must change the scene, and no verdict may contradict the information."""
    start = graph.widget.scene
    for node, role in product(graph.graph, ("given", "x", "y")):
        old = graph.roles.get(node)
        graph.click(node, role)
        scene = graph.widget.scene
        assert scene != start, f"a click on {node!r} did nothing"
        if scene["verdict"] and "not" not in scene["verdict"]:
            assert "= 0 nats" in scene["information"], scene["question"]
        if not scene["notice"]:
            graph.click(node, role)
            if old and old != role:
                graph.click(node, old)
            assert graph.widget.scene == start, f"{node!r} left a trace"


def work_typed_graph(typed):
    """The example must draw, and a typo must be reported without losing the picture."""
    text = typed.field.value
    typed.field.value = typed.field.placeholder
    example = typed.graph.widget.scene
    assert not typed.problem, typed.problem
    typed.field.value = "a -> -> b"
    assert typed.problem and typed.graph.widget.scene == example | {"notice": typed.problem}
    typed.field.value = text
    assert not typed.problem and typed.graph.widget.scene["nodes"] != example["nodes"]


def work_drill(drill):
    """Each question keeps its verdict back until an answer is in, and then agrees with it."""
    for _ in range(6):
        assert not drill.graph.widget.scene["verdict"]
        work_ballot(drill.ballot)
        assert drill.graph.widget.scene["verdict"].endswith(
            f"are {drill.ballot.prediction.answer}."
        )
        drill.next.click()


def work_explorers():
    """Work every explorer, clickable graph, typed graph and drill. Return how many there are."""
    drills = alive(Drill)
    graphs = [g for g in alive(ClickableGraph) if all(g is not drill.graph for drill in drills)]
    explorers = alive(Explorer)
    with warnings.catch_warnings(action="error"):
        for typed in alive(TypedGraph):  # each holds one of the graphs, and is counted by it
            work_typed_graph(typed)
        for graph in graphs:
            work_graph(graph)
        for drill in drills:
            work_drill(drill)
    for explorer in explorers:
        work_explorer(explorer)
    return len(explorers) + len(graphs) + len(drills)


def work_ballot(ballot):
    assert ballot.reply.value == ""
    for option in ballot.prediction.replies:
        ballot.options.value = option
        ballot.commit.click()
        assert (": correct." in ballot.reply.value) == (option == ballot.prediction.answer)
    replies = list(ballot.prediction.replies.values())
    assert len(set(replies)) == len(replies) >= 2


def work_ballots():
    """Work the lesson's own predictions. Those of a drill, open or closed, are not among them."""
    drilled = [drill.ballot for drill in alive(Drill)]
    ballots = [b for b in alive(Ballot) if b.widget.comm and b not in drilled]
    for ballot in ballots:
        work_ballot(ballot)
    return len(ballots)


def unsupported_numbers(path):
    return prose.unsupported(reading.read(path), Path(path).stem, RESULTS)
