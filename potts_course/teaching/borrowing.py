"""Noticing that a student's function leaves its work to one of the course's."""

import inspect
import sys
from collections.abc import Callable, Iterable
from functools import partial, wraps
from types import CodeType, FrameType
from typing import Any

from .answers import unrolled
from .verdict import Verdict


def watch(
    function: Callable[..., Any], banned: Iterable[Callable[..., Any]]
) -> tuple[Callable[..., Any], list[str]]:
    """Return the function under watch, and a list that grows by each banned one that it calls.

    Watching the calls, rather than reading the source, sees through aliases and wrappers. It stops
    lazy copying, and cannot stop a student who retypes our code.
    """
    codes = {id(_code(ours)) for ours in banned}  # equal code is no proof: ours must be what runs
    borrowed: list[str] = []

    def notice(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and id(frame.f_code) in codes:
            name = frame.f_code.co_name
            borrowed.append(f"`{name}`" if name[0].isalpha() else "answer")

    @wraps(function)
    def watched(*arguments: Any) -> Any:
        before = sys.getprofile()
        sys.setprofile(notice)
        try:
            return unrolled(function(*arguments))  # a generator does its work only when read
        finally:
            sys.setprofile(before)

    return watched, borrowed


def refusal(borrowed: str) -> Verdict:
    return Verdict(
        "wrong",
        f"This uses the course's own {borrowed}, which earns no marks here. Write the calculation "
        "out yourself.",
    )


def _code(function: Callable[..., Any]) -> CodeType | None:
    """A library's function may stand for a mistake, and still be a fair part of an answer."""
    function = inspect.unwrap(function.func if isinstance(function, partial) else function)
    ours = inspect.isfunction(function) and not function.__module__.startswith(("numpy", "scipy"))
    return function.__code__ if ours else None
