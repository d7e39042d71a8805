"""`--on`: from a size, a file, edges or a NetworkX graph to the shape that a rule's header asks for."""

from __future__ import annotations

import os
from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING, Any, NamedTuple

from nimber.formats.files import PathName, path_name
from nimber.formats.numbers import grid_size
from nimber.formats.text import clipped
from nimber.model.errors import InputError
from nimber.model.phrases import joined, phrase, told
from nimber.model.shape import Shape, require_room

if TYPE_CHECKING:
    from nimber.formats.graph import GraphData

_VERTICES_SHOWN = 100


class GraphFile(NamedTuple):
    """`header` and `base` are as `read_graph` takes them."""

    path: PathName
    header: bool | None = None
    base: int | None = None


def described(on: Any, header: bool | None, base: int | None) -> Any:
    """`on`, with what is said about its file."""
    if header is None and base is None:
        return on
    if not isinstance(on, str | os.PathLike) or _size(GraphFile(on)) is not None:
        raise InputError(phrase("--header, --no-header and --base describe the file of --on, and none is given"))
    return GraphFile(on, header, base)


def shape_for(kind: str, source: Any) -> Shape:
    """`kind` is that of the rule's header."""
    if isinstance(source, Shape) and source.kind == kind:
        return source
    if isinstance(source, str | os.PathLike):
        source = GraphFile(source)
    if (size := _size(source)) is not None:
        return Shape.grid(*size, kind)
    if kind == "grid":
        given = phrase("this {kind}", kind=type(source).__name__)
        if isinstance(source, GraphFile):
            given = clipped(path_name(source.path))
        raise InputError(
            phrase(
                "the rule is on a grid, so --on is its rows and columns, such as 5x7 (in Python, on=(5, 7)), "
                "not {given}",
                given=given,
            )
        )
    if not isinstance(source, GraphFile):
        return _linked(kind, _from_python(source))
    from nimber.formats.graph_reader import read_graph

    data = read_graph(source.path, header=source.header, base=source.base, directed=False)
    try:
        return _linked(kind, data, counted=bool(source.header) or source.base is not None)
    except InputError as error:
        name = phrase("the input") if source.path == "-" else path_name(source.path)
        raise type(error)(joined(": ", (name, told(error)))) from None


def typed_shape(kind: str, text: str, name: str, *, header: bool | None, base: int | None) -> Shape:
    """From a size, or from what a graph's file would hold. It never opens a file."""
    if (size := grid_size(text.strip())) is not None:
        return Shape.grid(*size, kind)
    if kind == "grid":
        raise InputError(phrase("a grid is its rows and columns, such as 5x7, not {text!r}", text=clipped(text)))
    from nimber.formats.graph_reader import read_graph_text

    lines = "".join(f"{line}\n" for line in text.splitlines())
    data = read_graph_text(name, iter([lines]), header=header, base=base, directed=False)
    return _linked(kind, data, counted=bool(header) or base is not None)


def _size(source: Any) -> tuple[int, int] | None:
    if isinstance(source, GraphFile):
        return grid_size(source.path) if isinstance(source.path, str) else None
    is_pair = isinstance(source, Sequence) and len(source) == 2
    if is_pair and all(hasattr(side, "__index__") and not hasattr(side, "__len__") for side in source):
        return index(source[0]), index(source[1])
    return None


def _from_python(source: Any) -> GraphData:
    from nimber.formats.graph import from_python

    return from_python(source.adj if hasattr(source, "is_directed") and hasattr(source, "adj") else source)


def _linked(kind: str, data: GraphData, *, counted: bool = False) -> Shape:
    """In a file whose vertices are `counted` by a header, that names the lowest first."""
    require_room(len(data.names), len(data.sources))
    edges = list(zip(data.sources.tolist(), data.targets.tolist(), strict=True))
    starts_at_root = counted or not len(data.names.numbers) or data.names[0] == 0
    root = edges[0][0] if kind == "tree" and edges and not starts_at_root else 0
    return Shape.linked(kind, list(data.names), edges, root)


def shape_repr(shape: Shape) -> str:
    """What `on=` takes to give the same shape again, unless that would be long."""
    if shape.cols:
        return f"({shape.rows}, {shape.cols})"
    if shape.size > _VERTICES_SHOWN:
        return f"<{shape}>"
    cells = sorted(range(shape.size), key=lambda cell: cell != shape.root)
    return repr({shape.names[cell]: [shape.names[other] for other in shape.neighbours(cell)] for cell in cells})
