"""Finding the decimals in a notebook's prose that nothing near them supports.

A decimal is supported if, to its last place, it is
- printed or written by one of the code cells around its paragraph; or
- shown by the explorer above, at a setting that its own sentence or list item names; or
- computed in `tests/derived/NOTEBOOK.py`.
"""

import re
import runpy
from itertools import islice, product

from potts_course.material import ROOT
from potts_course.teaching.explorer import Explorer

ABOVE, BELOW = 2, 1  # how many code cells with numbers in them count as near
MOST_SETTINGS = 60
DECIMAL = re.compile(r"(?<![\d.])\d+\.\d+(?!\.?\d)")
NUMBER = re.compile(r"\d+\.?\d*(?:e[-+]?\d+)?")
NO_QUANTITY = re.compile(r"```.*?```|\]\([^)]*\)|arXiv:\S+|(?:[Ss]ections?|[Ff]igure) [\d.]+", re.S)


def quoted(notebook):
    """Yield (cell index, paragraph or list item, decimal), folds and exercises included."""
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            for item in re.split(r"\n\n|\n(?=\d+\. |- )", NO_QUANTITY.sub(" ", cell.source)):
                yield from ((index, item, decimal) for decimal in DECIMAL.findall(item))


def unsupported(notebook, name, results):
    """Describe each decimal that nothing supports. `results` are the values of the cells."""
    explorers = [r for r in results if isinstance(r, Explorer)]
    derived, problems = _derived(name), []
    needed = set()
    for index, item, decimal in quoted(notebook):
        if _among(decimal, _nearby(notebook, index)):
            continue
        if decimal in derived and _among(decimal, [derived[decimal]]):
            needed.add(decimal)
            continue
        explorer = _explorer_above(notebook, index, explorers)
        if not (explorer and any(_among(decimal, shown) for shown in _shown(explorer, item))):
            problems.append(f"{decimal} in: {' '.join(item.split())}")
    return problems + [f"{extra} is derived, but not needed" for extra in derived.keys() - needed]


def _derived(name):
    path = ROOT / "tests" / "derived" / f"{name}.py"
    return runpy.run_path(path)["DERIVED"] if path.exists() else {}


def _numbers(text):
    plain = re.sub(r"(?<=\d)(,|\{,\}|_)(?=\d{3})", "", text)
    return [float(number) for number in NUMBER.findall(plain)]


def _among(decimal, numbers):
    rounding = 0.5001 * 10 ** -len(decimal.partition(".")[2])
    return any(abs(float(decimal) - abs(number)) <= rounding for number in numbers)


def _printed(cell):
    outputs = cell.get("outputs", [])
    return " ".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)


def _nearby(notebook, index):
    def texts(cells, count):
        found = (f"{cell.source} {_printed(cell)}" for cell in cells if cell.cell_type == "code")
        return islice(filter(DECIMAL.search, found), count)

    cells = notebook.cells
    return _numbers(" ".join([*texts(cells[:index][::-1], ABOVE), *texts(cells[index:], BELOW)]))


def _explorer_above(notebook, index, explorers):
    """Return the explorer that the nearest picture above belongs to, by its caption."""
    for cell in notebook.cells[:index][::-1]:
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                caption = output.data["text/plain"]
                return next((e for e in explorers if e.picture.caption == caption), None)
    return None


def _shown(explorer, item):
    """Yield the numbers on show at each setting that the text names, fewest changes first."""
    start, choices = explorer.values, [_named(c, item) for c in explorer.controls.values()]
    settings = [dict(zip(start, values, strict=True)) for values in product(*choices)]
    settings.sort(key=lambda setting: sum(setting[name] != start[name] for name in start))
    for setting in settings[:MOST_SETTINGS]:
        try:
            caption = explorer.canvas.paint(explorer.draw, setting)[1]
        except ValueError:
            continue
        yield _numbers(f"{caption} {list(setting.values())}")


def _named(control, item):
    """Return the control's value, and those that the text may mean."""
    numbers = _numbers(item)
    if hasattr(control, "options"):
        values = [o[1] if isinstance(o, tuple) else o for o in control.options]
        if type(control).__name__ == "SelectionSlider":
            named = [v for v in values if not isinstance(v, int | float) or abs(v) in numbers]
            values = [values[0], values[-1], *named]
    elif isinstance(control.value, bool):
        values = [False, True]
    elif isinstance(control.value, str):
        values = re.findall(r"`([^`]+)`", item)
    else:
        signed = [sign * number for number in numbers for sign in (1, -1)]
        inside = [type(control.value)(v) for v in signed if control.min <= v <= control.max]
        values = [control.min, control.max, *inside]
    return [
        control.value,
        *(v for k, v in enumerate(values) if v not in [control.value, *values[:k]]),
    ]
