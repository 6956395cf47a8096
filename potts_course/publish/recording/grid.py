"""The settings of an explorer that the site records."""

from dataclasses import dataclass
from itertools import product
from math import isclose, prod
from numbers import Real
from typing import Any, Literal

import ipywidgets as widgets

from potts_course.teaching.explorer import Explorer

MOST_SETTINGS = 400
MOST_SLOW_SETTINGS = 60

Kind = Literal["slider", "buttons", "switch", "examples"]
Choice = tuple[str, Any]  # a label, and the value that `draw` gets


@dataclass(frozen=True)
class Axis:
    """One control, and those of its values that are recorded. `start` indexes its default."""

    name: str
    label: str
    kind: Kind
    choices: list[Choice]
    start: int


def axes(explorer: Explorer) -> list[Axis]:
    """Return the grid.

    >>> from potts_course.widgets.start_here import first_guess_explorer
    >>> [label for label, _ in axes(first_guess_explorer())[0].choices]
    ['R', 'G', 'B']
    """
    grid = [_axis(name, c, explorer.grid.get(name)) for name, c in explorer.controls.items()]
    sizes = [len(axis.choices) for axis in grid]
    limit = MOST_SLOW_SETTINGS if explorer.slow else MOST_SETTINGS
    if prod(sizes) > limit:
        raise ValueError(
            f"The explorer has {' × '.join(map(str, sizes))} = {prod(sizes):,} settings, and at "
            f"most {limit} are recorded. Name fewer values with `grid=`."
        )
    return grid


def settings(grid: list[Axis], *, coarse: bool) -> list[tuple[int, ...]]:
    """Return the index of each control's value, for each setting that is recorded.

    A `coarse` recording moves one control at a time: to each of its options, or if it is a slider
    to its far end.
    """
    if not coarse:
        return list(product(*(range(len(axis.choices)) for axis in grid)))
    start = tuple(axis.start for axis in grid)
    found = [start]
    for k, axis in enumerate(grid):
        stops = range(len(axis.choices))
        moves = [far_end(axis)] if axis.kind == "slider" else stops
        found += [(*start[:k], stop, *start[k + 1 :]) for stop in moves]
    return list(dict.fromkeys(found))


def far_end(axis: Axis) -> int:
    return 0 if axis.start else len(axis.choices) - 1


def _axis(name: str, control: Any, named: Any) -> Axis:
    kind, choices = all_choices(control)
    if named is not None and kind == "examples":
        choices = [(text, text) for text in dict.fromkeys([control.value, *named])]
    elif named is not None:
        for value in named:
            if not any(_same(value, option) for _, option in choices):
                raise ValueError(f"The grid gives {name} the value {value}, which it cannot take.")
        choices = [c for c in choices if any(_same(c[1], v) for v in [control.value, *named])]
    start = next(k for k, (_, value) in enumerate(choices) if _same(value, control.value))
    return Axis(name, control.description.strip(), kind, choices, start)


def all_choices(control: Any) -> tuple[Kind, list[Choice]]:
    """Return what a control is, and every value that it can take in the notebook."""
    if isinstance(control.value, bool) and not control.has_trait("options"):
        return "switch", [("off", False), ("on", True)]
    if control.has_trait("placeholder"):
        texts = dict.fromkeys([control.value, control.placeholder.strip("\u200b") or control.value])
        return "examples", [(text, text) for text in texts]
    if control.has_trait("options"):
        pairs = all(isinstance(option, tuple) and len(option) == 2 for option in control.options)
        choices = [(str(o[0]), o[1]) if pairs else (str(o), o) for o in control.options]
        return "slider" if isinstance(control, widgets.SelectionSlider) else "buttons", choices
    count = int((control.max - control.min) / control.step + 1e-9) + 1
    stops = {round(control.min + k * control.step, 10) + 0 for k in range(count)}
    digits = max(len(f"{value:g}".partition(".")[2]) for value in {*stops, control.value})
    values = sorted({value for value in stops if not _same(value, control.value)} | {control.value})
    return "slider", [(f"{value:z.{digits}f}".replace("-", "−"), value) for value in values]


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, Real) and isinstance(b, Real):
        return isclose(a, b, rel_tol=1e-9, abs_tol=1e-12)
    return a is b or bool(a == b)
