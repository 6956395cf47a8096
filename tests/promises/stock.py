"""Taking stock of what a release promises: its names, flags, and the problem of each id.

In a checkout of the release, with its own Python, this prints that release's `stock.json`:

    python PATH/TO/stock.py
"""

import ast
import hashlib
import inspect
import json
import os
import pkgutil
import re
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

# Named by the manual's prose, and so by no code that could be parsed.
DOCUMENTED = [
    "utils.exercises.exercise.Exercise",
    "utils.exercises.exercise.Mistake",
    "utils.exercises.graded.Step",
    "utils.exercises.prediction.Prediction",
    "utils.widgets.explorer.Explorer",
    "utils.widgets.explorer.picture",
    "utils.widgets.style.panels",
    "utils.widgets.lettering.stamp",
    "utils.widgets.progress.progress",
    "utils.teaching.exercise.Exercise",
    "utils.teaching.exercise.Mistake",
    "utils.teaching.explorer.Explorer",
    "utils.teaching.explorer.picture",
    "utils.teaching.hand_in.HandIn",
    "utils.teaching.lettering.stamp",
    "utils.teaching.marks.Marks",
    "utils.teaching.prediction.Prediction",
    "utils.teaching.record.read_records",
    "utils.teaching.step.OpenStep",
    "utils.teaching.step.Step",
    "utils.teaching.style.panels",
    "utils.teaching.summary.Summary",
    "utils.identity.personal_seed",
    "utils.recovery.recipes.plan",
]
PACKAGES = ("utils", "potts_course")
STUDENTS = [("example", ""), ("ab123", "spring"), (" Zoë  M ", "été 26")]


def code_of(notebook):
    """Yield each code cell, and each piece of Python in a fold."""
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        is_code = cell["cell_type"] == "code"
        yield from [source] if is_code else re.findall(r"```python\n(.*?)```", source, re.S)


def names_used(pieces):
    """Yield the dotted name of all that the code reaches by importing from the course."""
    nodes = [node for piece in pieces for node in ast.walk(ast.parse(piece))]
    imported = {
        alias.asname or alias.name: f"{node.module}.{alias.name}"
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] in PACKAGES
        for alias in node.names
    }
    yield from imported.values()
    for node in nodes:
        if isinstance(node, ast.Attribute) and re.fullmatch(r"[\w.]+", dotted := ast.unparse(node)):
            first, _, rest = dotted.partition(".")
            if first in imported:
                yield f"{imported[first]}.{rest}"


def parameters(thing):
    """Return a signature as words: `a`, `b=` if it has a default, and `*` before keywords."""
    if not callable(thing) or not str(getattr(thing, "__module__", "")).startswith(PACKAGES):
        return None
    try:
        listed = inspect.signature(thing).parameters.values()
    except ValueError:  # a warning's class has no signature of its own
        return None
    fixed = [p for p in listed if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    words = [(p.kind == p.KEYWORD_ONLY, p.name + "=" * (p.default is not p.empty)) for p in fixed]
    return " ".join([*(w for key, w in words if not key), "*", *(w for key, w in words if key)])


def members(kind):
    return sorted(n for n in {*dir(kind), *getattr(kind, "__annotations__", ())} if n[0] != "_")


def names(root):
    notebooks = [json.loads(p.read_bytes()) for p in root.glob("[cl]*/**/*.ipynb")]
    used = {name for notebook in notebooks for name in names_used(code_of(notebook))}
    for package in root.glob("utils/*/__init__.py"):
        module = import_module(f"utils.{package.parent.name}")
        used |= {f"{module.__name__}.{name}" for name in getattr(module, "__all__", ())}
    found = {}
    for name in sorted({*used, *DOCUMENTED}):
        found[name] = parameters(thing := pkgutil.resolve_name(name))
        if isinstance(thing, type) and not issubclass(thing, Warning | tuple):
            found |= {f"{name}.{m}": parameters(getattr(thing, m, None)) for m in members(thing)}
    return found


def flags():
    (commands,) = import_module("utils.cli")._parser()._subparsers._group_actions
    return {
        name: " ".join(sorted(parser._option_string_actions))
        for name, parser in commands.choices.items()
    }


def problem(student_id, key):
    """Return all that a student's recovery lab is made from."""
    with patch.dict(os.environ, POTTS_COURSE_KEY=key, POTTS_STUDENT_ID=""):
        mine = import_module("utils.exercises.recovery").assignment(student_id)
    drawn = import_module("utils.potts").sample(mine.pattern, 50, seed=mine.seed)
    return {
        "pattern": digest(mine.pattern.fields, mine.pattern.couplings, drawn),
        "mysteries": {
            name: f"{m.l2_couplings} {digest(m.truth.couplings, m.samples)}"
            for name, m in mine.mysteries().items()
        },
        "changed": " ".join(
            import_module("utils.recovery.recipes").plan(seed=mine.mystery_seed).values()
        ),
    }


def digest(*arrays):
    rounded = [(array.round(6) + 0.0).tolist() for array in arrays]
    return hashlib.sha256(repr(rounded).encode()).hexdigest()[:12]


if __name__ == "__main__":
    problems = [[*student, problem(*student)] for student in STUDENTS]
    stock = {"flags": flags(), "problems": problems, "names": names(Path.cwd())}
    print(json.dumps(stock, indent=1, ensure_ascii=False))
