"""A notebook's code as top-level statements, with the global names that each reads and changes."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

from potts_course.teaching.record import CHECK

# Magics that only time or hide the Python that they are given, and those that set a session up.
_WRAPPERS = {"time", "timeit", "capture", "prun"}
_SET_UP = re.compile(r"(matplotlib|config|load_ext|reload_ext|autoreload|pip3?|conda)\b")
# Code that uses one of these may reach any variable without naming it. Magics use get_ipython.
_OPAQUE = {"eval", "exec", "globals", "locals", "vars", "get_ipython", "__main__", "In", "Out"}


@dataclass(frozen=True)
class Statement:
    code: str  # without comments, and in one layout
    cell: int  # counted from 1
    reads: frozenset[str] = frozenset()
    binds: frozenset[str] = frozenset()
    alters: frozenset[str] = frozenset()  # as `x[0] = 1`, `x.a = 1` and `x.run()` may alter x
    is_import: bool = False
    opaque: bool = False  # it may read or change names that it does not spell out
    parses: bool = True

    @property
    def checks(self) -> frozenset[str]:
        """The exercise whose visible check this calls."""
        return frozenset(CHECK.findall(self.code))


def statements(source: str, cell: int) -> list[Statement]:
    """Split a cell. One that does not parse stays whole, for the kernel to report.

    >>> [s.code for s in statements("%%time\\n%pip install x\\na=1; b=2", cell=1)]
    ['a = 1', 'b = 2']
    """
    return [replace(statement, cell=cell) for statement in _parsed(source)]


@lru_cache(maxsize=4096)  # most cells are the same in every student's notebook
def _parsed(source: str) -> tuple[Statement, ...]:
    try:
        with warnings.catch_warnings(action="ignore"):  # such as "\l" in a label
            tree = ast.parse(TransformerManager().transform_cell(source))
            return tuple(statement for node in tree.body for statement in _unwrapped(node))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return (Statement(source, 0, parses=False),)


def _unwrapped(node: ast.stmt) -> tuple[Statement, ...]:
    """IPython has turned each magic into a call, with the magic's words as strings."""
    match node:
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), [ast.Constant(name), *rest])
        ) if isinstance(name, str):
            if _SET_UP.match(name):
                return ()
            if name in _WRAPPERS and rest and isinstance(body := rest[-1], ast.Constant):
                inside = _parsed(str(body.value))
                if all(statement.parses for statement in inside):
                    return inside
    return (_statement(node),)


def _statement(node: ast.stmt) -> Statement:
    code = ast.unparse(node)
    try:
        top = symtable.symtable(code, "cell", "exec")
    except SyntaxError:  # IPython allows a little more than Python does
        return Statement(code, 0, opaque=True)
    symbols = [s for scope in _scopes(top) for s in scope.get_symbols() if s.is_global()]
    symbols += top.get_symbols()
    reads = {s.get_name() for s in symbols if s.is_referenced()}
    binds = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    if isinstance(node, ast.For):  # it reads its own variable, and no earlier one of that name
        reads -= _names(node.target) - _names(node.iter)
    alters = set()
    for inner in ast.walk(node):
        match inner:
            case ast.AugAssign(target=ast.Name(id=name)) if name in binds:
                reads.add(name)
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name))):
                alters.add(name)
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                alters |= _names(inner.value)
    is_import = isinstance(node, ast.Import | ast.ImportFrom)
    opaque = bool((reads | binds) & _OPAQUE or (reads - binds) & {"_", "__", "___"})
    opaque |= isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
    return Statement(
        code, 0, frozenset(reads), frozenset(binds), frozenset(alters & reads), is_import, opaque
    )


def _names(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def _scopes(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    for child in table.get_children():
        yield child
        yield from _scopes(child)
