"""What a script's function lacks because the code under `if __name__ == "__main__":` is never run."""

from __future__ import annotations

import ast
import builtins
import sys
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.positions.script_names import Change, Names, as_parameter
from nimber.rules.python.definitions import mentioned, own_nodes

_GUARD = '`if __name__ == "__main__":`'
_DEEPEST_TABLE = 4


def guarded(module: ast.Module) -> Iterator[ast.stmt]:
    """The statements that run only where the file is the main program."""
    for node in own_nodes(module.body):
        if isinstance(node, ast.If):
            for test in _conjuncts(node.test):
                if isinstance(test, ast.Compare) and "__name__" in mentioned(test) and "__main__" in ast.unparse(test):
                    yield from node.orelse if isinstance(test.ops[0], ast.NotEq | ast.NotIn) else node.body


def _conjuncts(test: ast.expr) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


def check_guarded(function: str, names: Names, values: Mapping[str, Any], tree: ast.Module, path: str) -> list[str]:
    """Refuse `function` if it needs a name that has no real value yet. Give a warning for each that would change."""
    root = function.partition(".")[0]
    changes = [change for change in names.changes_for(root, guarded(tree)) if _matters(change, values)]
    for name, line, _ in changes:
        is_unset = name not in values or _is_placeholder(values[name])
        if is_unset and not names.is_kept_by(root, name):
            advice = as_parameter(name, values.get(name))
            raise InputError(
                phrase(
                    "{function} needs {name}, which line {line} of {path} sets under {guard}, and that code is never "
                    "run: set {name} at the top level of the file, or {advice}",
                    function=function,
                    name=name,
                    line=line,
                    path=path,
                    guard=_GUARD,
                    advice=advice,
                )
            )
    first_lines = {name: line for name, line, _ in reversed(changes)}
    return [
        phrase(
            "{function} uses {name} as the top level of {path} leaves it. Line {line} may change it, but "
            "code under {guard} is never run",
            function=function,
            name=name,
            path=path,
            line=line,
            guard=_GUARD,
        )
        for name, line in first_lines.items()
    ]


def _matters(change: Change, values: Mapping[str, Any]) -> bool:
    if change.name not in values:
        return not hasattr(builtins, change.name)
    value = values[change.name]
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0] not in sys.stdlib_module_names and not change.is_rebound
    return change.is_rebound or not isinstance(value, int | str | frozenset | range)


def _is_placeholder(value: Any, depth: int = _DEEPEST_TABLE) -> bool:
    """As in `None`, `0`, `-1`, `[]`, and a table that is yet to be filled, such as `[True] * 100`."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if isinstance(value, list | tuple | bytearray) and value and depth:
        is_blank_sieve = len(value) > 1 and all(item is True for item in value)
        return is_blank_sieve or all(_is_placeholder(item, depth - 1) for item in value)
    if isinstance(value, int):
        is_switch = isinstance(value, bool) and depth == _DEEPEST_TABLE  # As in `DEBUG = False`.
        return value in (0, -1) and not is_switch
    return value is None or (hasattr(type(value), "__len__") and len(value) == 0)
