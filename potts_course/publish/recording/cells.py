"""Running code cells in this process, and telling which of them end in a widget."""

import ast
import builtins
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr, redirect_stdout
from functools import reduce
from inspect import isclass, isroutine
from io import StringIO
from typing import Any, get_type_hints

from potts_course.teaching.drill import Drill
from potts_course.teaching.exercise import Exercise
from potts_course.teaching.explorer import Explorer
from potts_course.teaching.graph import ClickableGraph, TypedGraph
from potts_course.teaching.prediction import Ballot

from .answers import record_exercise, record_prediction
from .explorers import record_explorer
from .graphs import record_drill, record_graph, record_typed_graph
from .store import Recorded, Store

Names = dict[str, Any]
RECORDERS: dict[type, Callable[..., Recorded]] = {
    Explorer: record_explorer,
    ClickableGraph: record_graph,
    TypedGraph: record_typed_graph,
    Drill: record_drill,
    Ballot: lambda ballot, *_, **__: record_prediction(ballot.prediction),
}


def imported(sources: Iterable[str]) -> Names:
    """Run the cells' imports and nothing else, and return the names that they give."""
    statements = [statement for source in sources for statement in ast.parse(source).body]
    imports = [s for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]
    names: Names = {"__name__": "__main__"}
    run("\n".join(map(ast.unparse, imports)), names)
    return names


def run(source: str, names: Names) -> tuple[Any, str]:
    """Run a cell. Return the value of its last line, and what it printed."""
    tree, value = ast.parse(source), None
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    with redirect_stdout(StringIO()) as printed, redirect_stderr(StringIO()):
        exec(compile(tree, "<cell>", "exec"), names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), "<cell>", "eval"), names)
    return value, printed.getvalue()


def last_call(source: str) -> ast.Call | None:
    """Return the call in which a cell ends, if it ends in one."""
    match ast.parse(source).body[-1:]:
        case [ast.Expr(ast.Call() as call)]:
            return call
    return None


def called(source: str) -> str:
    """Return the name of that call.

    >>> called("answer = ...; tutor.scores.check(answer)")
    'tutor.scores.check'
    """
    call = last_call(source)
    return ast.unparse(call.func) if call else ""


def is_one_call(source: str) -> bool:
    """Is the cell a single call of `tutor` or `figures`, which tells a reader nothing?"""
    return len(ast.parse(source).body) == 1 and called(source).startswith(("tutor.", "figures."))


def stands_alone(source: str, imports: Names) -> bool:
    """Does the cell use nothing from the cells above it but their imports?"""
    used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    return used <= {*imports, *vars(builtins)}


def makes_widget(source: str, imports: Names) -> bool:
    """Tell from the last call's annotation, since running a cell may take a long time."""
    maker = _look_up(called(source), imports)
    if not (isroutine(maker) or isclass(maker)):
        return False
    if not f"{maker.__module__}".startswith("potts_course."):
        return False
    made = maker if isclass(maker) else get_type_hints(maker).get("return")
    return isinstance(made, type) and issubclass(made, tuple(RECORDERS))


def record_widget(value: Any, store: Store, *, coarse: bool) -> Recorded | None:
    """Return the recording of a cell's value, or None if it is not a widget."""
    for kind, recorder in RECORDERS.items():
        if isinstance(value, kind):
            return recorder(value, store, coarse=coarse)
    return None


def record_paper_exercise(source: str, imports: Names) -> Recorded | None:
    """Return a box for the answer, if the cell ends in the check of an exercise on paper."""
    owner, _, method = called(source).rpartition(".")
    exercise, call = _look_up(owner, imports), last_call(source)
    if not (call and method == "check" and isinstance(exercise, Exercise)) or exercise.inputs:
        return None
    variables = [argument.id for argument in call.args if isinstance(argument, ast.Name)]
    return record_exercise(exercise, variables[0] if variables else "")


def _look_up(dotted: str, names: Names) -> Any:
    first, *rest = dotted.split(".")
    return reduce(lambda owner, name: getattr(owner, name, None), rest, names.get(first))
