"""`--on`: from a size, a file, edges or a NetworkX graph to the shape that a rule's header asks for."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING, Any, NamedTuple

from nimber.formats.files import PathName, path_name
from nimber.formats.numbers import read_number
from nimber.formats.text import clipped, plain, unquoted
from nimber.model.errors import InputError
from nimber.model.shape import Shape, require_room

if TYPE_CHECKING:
    from nimber.formats.graph import GraphData


class GraphFile(NamedTuple):
    """`header` and `base` are as `read_graph` takes them."""

    path: PathName
    header: bool | None = None
    base: int | None = None


def grid_size(text: str) -> tuple[int, int] | None:
    """The rows and columns, if `text` is a size.

    >>> grid_size("5x7"), grid_size("5 × 7"), grid_size("5x7.txt")
    ((5, 7), (5, 7), None)
    """
    match = re.fullmatch(r"(-?[0-9]+) *[xX×*] *(-?[0-9]+)", unquoted(plain(text)).strip())
    return None if match is None else (read_number(match[1]), read_number(match[2]))


def shape_for(kind: str, source: Any) -> Shape:
    """`kind` is that of the rule's header."""
    if isinstance(source, Shape) and source.kind == kind:
        return source
    if isinstance(source, str | os.PathLike):
        source = GraphFile(source)
    if (size := _size(source)) is not None:
        return Shape.grid(*size, kind)
    if kind == "grid":
        given = clipped(path_name(source.path)) if isinstance(source, GraphFile) else f"this {type(source).__name__}"
        raise InputError(
            f"the rule is on a grid, so --on is its rows and columns, such as 5x7 (in Python, on=(5, 7)), not {given}"
        )
    if not isinstance(source, GraphFile):
        return _linked(kind, _from_python(source))
    from nimber.formats.graph_reader import read_graph

    data = read_graph(source.path, header=source.header, base=source.base)
    try:
        return _linked(kind, data, counted=bool(source.header) or source.base is not None)
    except InputError as error:
        raise type(error)(f"{'the input' if source.path == '-' else path_name(source.path)}: {error}") from None


def _size(source: Any) -> tuple[int, int] | None:
    if isinstance(source, GraphFile):
        return grid_size(source.path) if isinstance(source.path, str) else None
    if isinstance(source, Sequence) and len(source) == 2:
        if all(hasattr(side, "__index__") and not hasattr(side, "__len__") for side in source):
            return index(source[0]), index(source[1])
    return None


def _from_python(source: Any) -> GraphData:
    from nimber.formats.graph import GraphData, from_python

    if isinstance(source, GraphData):
        return source
    return from_python(source.adj if hasattr(source, "is_directed") and hasattr(source, "adj") else source)


def _linked(kind: str, data: GraphData, *, counted: bool = False) -> Shape:
    """In a file whose vertices are `counted` by a header, that names the lowest first."""
    require_room(len(data.names), len(data.sources))
    edges = list(zip(data.sources.tolist(), data.targets.tolist(), strict=True))
    starts_at_root = counted or not len(data.names.numbers) or data.names[0] == 0
    root = edges[0][0] if kind == "tree" and edges and not starts_at_root else 0
    return Shape.linked(kind, list(data.names), edges, root)
