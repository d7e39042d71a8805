"""The grid, graph or tree whose cells a position fills. No move changes it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

from nimber.arith.decimal import brief
from nimber.model import limits
from nimber.model.budget import current
from nimber.model.errors import InputError, LimitError
from nimber.model.phrases import joined, phrase

KINDS = ("grid", "graph", "tree")

_NAME_SHOWN = 60
_BYTES_A_VERTEX, _BYTES_AN_EDGE = 300, 32


def kind_word(kind: str) -> str:
    """One of `KINDS`, for a message."""
    return {"grid": phrase("grid"), "graph": phrase("graph"), "tree": phrase("tree")}[kind]


def require_room(cells: int, edges: int = 0) -> None:
    if cells > limits.SHAPE_CELLS:
        reason = phrase(
            "the shape passes the limit of {limit:,} cells: it has {count}",
            limit=limits.SHAPE_CELLS,
            count=brief(cells),
        )
        raise LimitError(reason)
    if edges > limits.SHAPE_EDGES:
        reason = phrase(
            "the shape passes the limit of {limit:,} edges: it has {count}", limit=limits.SHAPE_EDGES, count=edges
        )
        raise LimitError(reason)


class Shape:
    """Its cells are numbered from 0, those of a grid row by row. A bad argument to a method is a `ValueError`.

    `rows` and `cols` are 0 unless the cells are laid out as a grid, as those of a graph may be too.
    `names` has the vertex of each cell, as the user calls it.

    >>> Shape.grid(2, 3).at(1, 0)
    3
    >>> tree = Shape.linked("tree", "abcd", [(0, 1), (1, 2), (0, 3)])
    >>> tree.subtree(1), tree.ancestors(2), tree.parent(0)
    ((1, 2), (2, 1, 0), -1)
    """

    def __init__(
        self, kind: str, names: Sequence[Hashable], links: Sequence[tuple[int, ...]], cols: int, root: int
    ) -> None:
        self.kind, self.names, self.size, self.root = kind, names, len(names), root
        self.rows, self.cols = self.size // cols if cols else 0, cols
        self._links = links
        self._parents: list[int] = []
        self._depths: list[int] = []
        self.order: tuple[int, ...] = ()
        """The cells of a tree, each followed by those below it."""
        if kind == "tree":
            self._hang()

    @classmethod
    def grid(cls, rows: int, cols: int, kind: str = "grid") -> Shape:
        """As a graph, it joins each cell to those beside, above and below it."""
        if rows < 1 or cols < 1:
            reason = phrase(
                "a grid has at least one row and one column, not {rows}x{cols}", rows=brief(rows), cols=brief(cols)
            )
            raise InputError(reason)
        require_room(rows * cols)
        return cls(kind, range(rows * cols), (), cols, 0)

    @classmethod
    def linked(cls, kind: str, names: Sequence[Hashable], edges: Sequence[Sequence[int]], root: int = 0) -> Shape:
        """`edges` are pairs of cells. Each goes both ways, and counts once however often it is given."""
        if not names:
            raise InputError(phrase("the {kind} has no vertex", kind=kind_word(kind)))
        require_room(len(names), len(edges))
        budget = current()
        size = _BYTES_A_VERTEX * len(names) + _BYTES_AN_EDGE * len(edges)
        budget.reserve(size, phrase("the {kind}", kind=kind_word(kind)))
        ends: list[list[int]] = [[] for _ in names]
        for one, other in edges:
            budget.tick()
            ends[one].append(other)
            ends[other].append(one)
        return cls(kind, tuple(names), tuple(tuple(sorted(set(each))) for each in ends), 0, root)

    def _hang(self) -> None:
        """Walk the tree from its root, and refuse what is no tree."""
        parents, depths = [-1] * self.size, [-1] * self.size
        depths[self.root] = 0
        order, pending = [], [self.root]
        while pending:
            order.append(cell := pending.pop())
            for other in reversed(self.neighbours(cell)):
                if other == parents[cell]:
                    continue
                if depths[other] >= 0:
                    ends = joined(" and ", (self._shown(cell), self._shown(other)))
                    raise InputError(phrase("this is not a tree: the edge between {ends} is on a cycle", ends=ends))
                parents[other], depths[other] = cell, depths[cell] + 1
                pending.append(other)
            current().tick()
        if len(order) < self.size:
            apart = depths.index(-1)
            vertex, root = self._shown(apart), self._shown(self.root)
            reason = phrase("the vertex {vertex} is not connected to the root {root}", vertex=vertex, root=root)
            if self.names[apart] == len(order) == self.size - 1:
                reason = joined("; ", (reason, phrase("if that is the count of vertices, leave it out")))
            raise InputError(phrase("this is not a tree: {reason}", reason=reason))
        self._parents, self._depths, self.order = parents, depths, tuple(order)

    def _shown(self, cell: int) -> str:
        name = self.names[cell]
        return repr(name[:_NAME_SHOWN] if isinstance(name, str) else name)

    @cached_property
    def _stretches(self) -> tuple[list[int], list[int]]:
        """For each cell, where its subtree starts in `order`, and its size."""
        starts, sizes = [0] * self.size, [1] * self.size
        for place in range(self.size - 1, 0, -1):
            cell = self.order[place]
            starts[cell] = place
            sizes[self._parents[cell]] += sizes[cell]
        return starts, sizes

    def _cell(self, function: str, cell: Any) -> int:
        if function != "neighbours" and self.kind != "tree":
            raise ValueError(
                phrase("{function} needs a tree, and this is a {kind}", function=function, kind=kind_word(self.kind))
            )
        if not 0 <= _number(function, cell) < self.size:
            reason = phrase(
                "{call} is off the {kind}, whose cells are 0..{last}",
                call=f"{function}({brief(cell)})",
                kind=kind_word(self.kind),
                last=self.size - 1,
            )
            raise ValueError(reason)
        return int(cell)

    def at(self, row: int, col: int) -> int:
        if type(row) is not int or type(col) is not int:
            row, col = _number("at", row), _number("at", col)
        if 0 <= row < self.rows and 0 <= col < self.cols:
            return row * self.cols + col
        if not self.cols:
            raise ValueError(phrase("at needs a grid, and this is a {kind}", kind=kind_word(self.kind)))
        reason = phrase(
            "{call} is off the grid, whose rows are 0..{last_row} and whose columns are 0..{last_column}",
            call=f"at({brief(row)}, {brief(col)})",
            last_row=self.rows - 1,
            last_column=self.cols - 1,
        )
        raise ValueError(reason)

    def neighbours(self, cell: int) -> tuple[int, ...]:
        """In rising order. A vertex with a loop is among its own."""
        cell = self._cell("neighbours", cell)
        if not self.cols:
            return self._links[cell]
        row, col = divmod(cell, self.cols)
        around = ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col))
        return tuple(r * self.cols + c for r, c in around if 0 <= r < self.rows and 0 <= c < self.cols)

    def parent(self, cell: int) -> int:
        """-1 at the root."""
        return self._parents[self._cell("parent", cell)]

    def children(self, cell: int) -> tuple[int, ...]:
        parent = self._parents[self._cell("children", cell)]
        return _charged(other for other in self.neighbours(cell) if other != parent)

    def depth(self, cell: int) -> int:
        return self._depths[self._cell("depth", cell)]

    def subtree(self, cell: int) -> tuple[int, ...]:
        """`cell`, and then the subtree of each of its children."""
        cell = self._cell("subtree", cell)
        starts, sizes = self._stretches
        return _charged(self.order[starts[cell] : starts[cell] + sizes[cell]])

    def ancestors(self, cell: int) -> tuple[int, ...]:
        """From `cell` up to the root."""
        path = [self._cell("ancestors", cell)]
        while (parent := self._parents[path[-1]]) >= 0:
            path.append(parent)
        return _charged(path)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Shape):
            return NotImplemented
        return all(getattr(self, key) == getattr(other, key) for key in ("kind", "cols", "root", "names", "_links"))

    def __hash__(self) -> int:
        return hash((self.kind, self.size, self.cols))

    def __str__(self) -> str:
        """What follows "a" or "the" in a message."""
        if self.cols:
            return phrase("{rows}x{cols} grid", rows=self.rows, cols=self.cols)
        if self.size == 1:
            return phrase("{kind} of 1 vertex", kind=kind_word(self.kind))
        return phrase("{kind} of {count:,} vertices", kind=kind_word(self.kind), count=self.size)


def _number(function: str, value: Any) -> int:
    if not isinstance(value, int):
        reason = phrase("{function} takes whole numbers, not a {kind}", function=function, kind=type(value).__name__)
        raise ValueError(reason)
    return int(value)


def _charged(cells: Iterable[int]) -> tuple[int, ...]:
    current().tick(len(found := tuple(cells)))
    return found
