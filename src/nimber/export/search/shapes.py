"""The functions of a grid, a graph or a tree as helpers of a program, each with the tables that it reads."""

from __future__ import annotations

from collections.abc import Collection
from itertools import accumulate, chain
from typing import Any

from nimber.export.text import wrapped
from nimber.model.shape import Shape

_CPP = {
    "cell": """Int cell(Int v) {{
    if (v < 0 || v >= {size}) refuse("a cell is off the {kind}");
    return v;
}}""",
    "at": """Int at(Int row, Int col) {{
    if (row < 0 || row >= {rows} || col < 0 || col >= {cols}) refuse("a cell is off the grid");
    return row * {cols} + col;
}}""",
    "neighbours": """List<Int> neighbours(Int v) {{
    return NEIGHBOURS.slice(NEIGHBOURS_AT[cell(v)], NEIGHBOURS_AT[cell(v) + 1]);
}}""",
    "parent": "Int parent(Int v) {{ return PARENT[cell(v)]; }}",
    "children": """List<Int> children(Int v) {{
    return CHILDREN.slice(CHILDREN_AT[cell(v)], CHILDREN_AT[cell(v) + 1]);
}}""",
    "depth": "Int depth(Int v) {{ return DEPTH[cell(v)]; }}",
    "subtree": "List<Int> subtree(Int v) {{ return PREORDER.slice(FIRST[cell(v)], PAST[cell(v)]); }}",
    "ancestors": """List<Int> ancestors(Int v) {{
    List<Int> found;
    for (cell(v); v >= 0; v = parent(v)) found.push(v);
    return found;
}}""",
}

_PYTHON = {
    "cell": """def cell(v):
    if not 0 <= v < {size}:
        raise ValueError("a cell is off the {kind}")
    return v""",
    "at": """def at(row, col):
    if not (0 <= row < {rows} and 0 <= col < {cols}):
        raise ValueError("a cell is off the grid")
    return row * {cols} + col""",
    "neighbours": "def neighbours(v):\n    return NEIGHBOURS[cell(v)]",
    "parent": "def parent(v):\n    return PARENT[cell(v)]",
    "children": "def children(v):\n    return CHILDREN[cell(v)]",
    "depth": "def depth(v):\n    return DEPTH[cell(v)]",
    "subtree": "def subtree(v):\n    return PREORDER[FIRST[cell(v)] : PAST[v]]",
    "ancestors": """def ancestors(v):
    found = [cell(v)]
    while parent(found[-1]) >= 0:
        found.append(parent(found[-1]))
    return tuple(found)""",
}

SHAPE_NAMES = tuple(_CPP)


def _tables(function: str, shape: Shape) -> dict[str, tuple[Any, ...]]:
    if function in ("neighbours", "parent", "children", "depth"):
        return {function.upper(): tuple(map(getattr(shape, function), range(shape.size)))}
    if function != "subtree":
        return {}
    first, sizes = [0] * shape.size, [1] * shape.size
    for place, cell in reversed(list(enumerate(shape.order))):
        first[cell] = place
        if cell != shape.root:
            sizes[shape.parent(cell)] += sizes[cell]
    return {"PREORDER": shape.order, "FIRST": tuple(first), "PAST": tuple(map(sum, zip(first, sizes, strict=True)))}


def _cpp_tables(name: str, rows: tuple[Any, ...]) -> list[str]:
    """Rows stand end to end, since a compiler takes very long over many small lists."""
    if isinstance(rows[0], tuple):
        starts = tuple(accumulate(map(len, rows), initial=0))
        return _cpp_tables(name, tuple(chain(*rows)) or (0,)) + _cpp_tables(f"{name}_AT", starts)
    return [f"const List<Int> {name} = {{{', '.join(map(str, rows))}}};"]


def shape_helpers(shape: Shape | None, called: Collection[str], target: str) -> list[str]:
    """The code in the `target` language for the functions of `shape` that are `called`."""
    if shape is None:
        return []
    needed = set(called).intersection(SHAPE_NAMES) - {"cell"}
    needed |= {"parent"} if "ancestors" in needed else set()
    needed |= {"cell"} if needed - {"at"} else set()
    code = []
    for function, text in (_CPP if target == "cpp" else _PYTHON).items():
        if function not in needed:
            continue
        declared = []
        for name, rows in _tables(function, shape).items():
            declared += _cpp_tables(name, rows) if target == "cpp" else [f"{name} = {rows}"]
        if declared:
            code.append("\n".join(row for line in declared for row in wrapped(line)))
        code.append(text.format(size=shape.size, kind=shape.kind, rows=shape.rows, cols=shape.cols))
    return code
