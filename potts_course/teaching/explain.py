"""Telling a student what their function did, when it is no mistake that the check knows."""

import ast
import dis
import inspect
import re
import traceback
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pathlib import Path
from textwrap import dedent
from typing import Any

import numpy as np

from .answers import UNWRITTEN, Answer, Case, Unreadable, flat, shapes, size
from .verdict import Verdict

MOST_SHOWN = 40  # an argument with more numbers than this is described by its shape
# All that a stub may hold besides its docstring. Any other line is the student's work.
STUB_LINE = r"return \.\.\.|raise NotImplementedError.*|(\w+) = \1\.copy\(\)"


def failure(error: BaseException, share: float = 0.0, function: object = None) -> Verdict:
    """Return the verdict on an answer that raised, or that could not be read."""
    if isinstance(error, NotImplementedError):
        if leftover := _leftover_blank(function):
            return Verdict("wrong", leftover, share)
        advice = "Fill in the blank and run the cell again. Nothing below needs it."
        return Verdict("not attempted", advice, share)
    if isinstance(error, Unreadable):
        return Verdict("wrong", str(error), share)
    return Verdict("error", _describe(error), share)


def _leftover_blank(function: Any) -> str:
    """If a function holds work and yet returns the stub's dots, say what is in the way."""
    try:
        tree = ast.parse(dedent(inspect.getsource(function))).body[0]
    except (OSError, TypeError, SyntaxError):
        return ""
    if not isinstance(tree, ast.FunctionDef):
        return ""
    body = tree.body[1:] if ast.get_docstring(tree) else tree.body
    lines = [ast.unparse(statement) for statement in body]
    work = [k for k, line in enumerate(lines) if not re.fullmatch(STUB_LINE, line)]
    if not work:
        return ""
    if "return ..." in lines[: work[-1]]:
        return (
            "The line `return ...` ends your function, so the work below it never runs. Delete "
            "that line."
        )
    if "return ..." in lines:
        return "Your function still ends in `return ...`. Put your result in place of the dots."
    return UNWRITTEN


def wrong_shape(found: Answer, wanted: Answer) -> str:
    return f"Your answer is {_shape(found)}, but it should be {_shape(wanted)}."


def wrong_values(found: Answer, wanted: Answer, wrong: int, tried: int) -> str:
    """Show one answer beside a right one, with enough decimals to tell them apart."""
    if shapes(found) != shapes(wanted):
        return wrong_shape(found, wanted)
    mine, right = flat(found), flat(wanted)
    if np.any(~np.isfinite(mine) & np.isfinite(right)):
        opening = (
            "Your answer holds NaN or infinity. Look for an overflow, a 0/0, a log of 0 or the "
            "root of a negative number."
        )
    else:
        opening = (
            f"The shape is right, but the values are off for {wrong} of {tried} inputs, in a way "
            "that this check does not know."
        )
    gaps = np.nan_to_num(np.abs(mine - right), nan=1, posinf=1)
    decimals = int(np.clip(1 - np.floor(np.log10(max(gaps.max(initial=0), 1e-12))), 3, 12))
    if len(mine) > MOST_SHOWN:
        k = int(gaps.argmax())
        places = [(n, at) for n, part in enumerate(wanted) for at in np.ndindex(part.shape)]
        part, at = places[k]
        within = f" of result {part + 1}" if len(wanted) > 1 else ""
        return (
            f"{opening} At entry `{list(at)}`{within} you returned `{mine[k]:.{decimals}f}` where "
            f"a right answer is `{right[k]:.{decimals}f}`."
        )
    shown = ("\n".join(_brief(part, decimals) for part in answer) for answer in (found, wanted))
    return "{} You returned\n`{}`\nwhere a right answer is\n`{}`".format(opening, *shown)


def the_input(function: Callable[..., Any], case: Case) -> str:
    """Show each argument under the student's name for it."""
    lines = (
        f"{label} = {_brief(part, margin=len(label) + 3)}"
        for name, value in zip(_names(function, len(case)), case, strict=True)
        for label, part in _labelled(name, value)
    )
    return "\nThe input was\n`{}`".format("\n".join(lines))


def changed_arguments(function: Callable[..., Any], places: set[int]) -> str:
    names = _names(function, max(places) + 1)
    changed = " and ".join(f"`{names[k]}`" for k in sorted(places))
    return (
        f"Take care: your function changes its argument {changed}, so it would spoil the caller's "
        "data, or stop on a model's read-only arrays. A slice such as `x[i]` is a view and not a "
        "copy, and `+=` writes through it. Use `.copy()` first, or write `z = z + ...`."
    )


def strays(answer: Any) -> str:
    """Point out the notebook's own numbers and arrays, which will not fit the check's inputs."""
    function = inspect.unwrap(answer) if callable(answer) else None
    if not inspect.isfunction(function):
        return ""
    codes, names = [function.__code__], set()
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
        names |= {op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"}
    data = (int, float, tuple, list, np.ndarray, np.number)
    read = sorted(name for name in names if isinstance(function.__globals__.get(name), data))
    if not read:
        return ""
    return (
        f"\nYour function reads `{'`, `'.join(read)}` from the notebook. The check uses other "
        "sizes and values, so take all that you need from the arguments."
    )


def ignored(answer: Callable[..., Any], truth: Callable[..., Any]) -> str:
    """Point out the arguments that the right answer needs, and that this one never reads."""
    places = _unread(answer) - _unread(truth)
    if not places or not inspect.isfunction(truth):
        return ""
    names = _names(answer, max(places) + 1)[: truth.__code__.co_argcount]
    unread = [f"`{name}`" for k, name in enumerate(names) if k in places]
    return f"\nYour function never uses its argument {' or '.join(unread)}." if unread else ""


def _unread(answer: Callable[..., Any]) -> set[int]:
    function = inspect.unwrap(answer)
    if not inspect.isfunction(function):
        return set()
    code = function.__code__
    read = set(code.co_cellvars)  # an inner function reads these
    for op in dis.get_instructions(code):
        if "LOAD_FAST" in op.opname:  # newer Pythons load two names at once
            read.update(op.argval if isinstance(op.argval, tuple) else [op.argval])
    return {k for k, name in enumerate(code.co_varnames[: code.co_argcount]) if name not in read}


def _names(function: Callable[..., Any], count: int) -> list[str]:
    try:
        parameters = inspect.signature(function).parameters.values()
        names = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
    except (ValueError, TypeError):  # some compiled functions have no signature
        names = []
    return [*names, *(f"argument {k + 1}" for k in range(len(names), count))][:count]


def _labelled(name: str, value: Any) -> list[tuple[str, Any]]:
    """A small model is shown by its arrays."""
    if is_dataclass(value) and size(value) <= MOST_SHOWN:
        return [(f"{name}.{field.name}", getattr(value, field.name)) for field in fields(value)]
    return [(name, value)]


def _shape(answer: Answer) -> str:
    names = {(): "a number", (0,): "a blank"}
    words = [names.get(part.shape, f"an array of shape {part.shape}") for part in answer]
    return words[0] if len(words) == 1 else f"{len(words)} things ({', '.join(words)})"


def _brief(value: Any, decimals: int = 3, margin: int = 0) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if not isinstance(value, np.ndarray):
        return str(value)
    if value.size > MOST_SHOWN:
        return f"an array of shape {value.shape}"
    if value.ndim > 2:  # one line for each table
        lines = (
            f"{list(at)}: {' '.join(_brief(value[at], decimals).split())}"
            for at in np.ndindex(value.shape[:-2])
        )
        return f"\n{' ' * margin}".join(lines)
    return np.array2string(
        value + 0 if value.dtype == float else value,
        100,
        decimals,
        suppress_small=True,
        separator=", ",
        prefix=" " * margin,
    )


def _describe(error: BaseException) -> str:
    """Name the error, and the last line of the student's own code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent]
    text = f"`{type(error).__name__}: {error}`"
    if "ellipsis" in text.lower():
        text += f"\n{UNWRITTEN}"
    if not theirs:
        return f"{text}\nKeep the arguments that the stub has, in the same order."
    own = [frame for frame in theirs if frame.filename == theirs[0].filename]
    name = next((f.name for f in reversed(own) if not f.name.startswith("<")), own[-1].name)
    return f"{text}\nIt happened in `{name}`" + (f", at `{own[-1].line}`" if own[-1].line else ".")
