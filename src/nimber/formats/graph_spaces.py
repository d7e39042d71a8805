"""A space in a graph file: `New York` is one vertex, or an edge from New to York. The rest of the file must tell."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from nimber.formats.graph import Array, GraphData
from nimber.formats.graph_arrows import ARROWS
from nimber.formats.graph_lines import NO_EDGE, Row, are_columns, is_bare, is_short, read_row, vertex_name
from nimber.formats.graph_titles import HEAD_LINES
from nimber.formats.rows import Line
from nimber.formats.text import clipped, composed
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.phrases import phrase

_LINES_AHEAD = 1000
_JOINED = re.compile(r"\w++(?:[^\w\s.@'+]++\w++)+")


class Spaces:
    """Each line gets its likelier reading as it comes, and `doubts` holds those readings against the whole graph."""

    def __init__(self, start: str) -> None:
        """`start` is the first block of the file, since a lone vertex may stand above the edges that explain it."""
        self.has_columns = False
        """Whether a row such as `from,to` shows that the file is a table, whose cells may hold anything."""
        self.in_names = False
        """Whether a name has a space and no quotes, so that even `1 2` may be one."""
        self._marks: set[str] = set()
        """What separates the two names of some edge, other than a space."""
        self._has_marked_edges = False
        self._ahead: set[str] = set()
        """Names with a space on the edges of `start`."""
        self._names: dict[str, tuple[Line, str]] = {}
        """Names with a space and no quotes, each with its first line and the mark on that line."""
        self._edges: dict[str, tuple[Line, list[str]]] = {}
        """For each source, its first edge that could be one name."""
        self._joined: dict[str, Line] = {}
        """Lone vertices such as `a-b`."""
        self._look_ahead(start)

    def _look_ahead(self, start: str) -> None:
        rows: list[Row] = []
        for line in start.split("\n", _LINES_AHEAD)[:_LINES_AHEAD]:
            current().tick()
            with suppress(InputError):
                if (row := read_row(line)).names:
                    rows.append(row)
        for at, row in enumerate(rows[:HEAD_LINES]):
            if are_columns(row.names) or are_columns(row.names[::-1]):  # What stands above is a title.
                self._marks, rows = {row.mark} - {""}, rows[at + 1 :]
                break
        edges = [row for row in rows if row.mark and len(row.names) == 2]
        self._marks.update(row.mark for row in edges)
        self._has_marked_edges = bool(edges)
        spaced = [name for row in edges for name in row.names if " " in name]
        self._ahead, self.in_names = set(spaced), any(map(is_bare, spaced))

    def _is_one_name(self, row: Row) -> bool:
        """Whether the words on a line are one name: one that an edge has, or a cell before an empty one."""
        if len(row.names) < 2 or not all(map(is_bare, row.names)):
            return False
        if (name := " ".join(row.names)) in self._ahead or name in self._names:
            return True
        has_empty_cell = row.end in self._marks
        return has_empty_cell and bool(self._ahead or self._names or not all(map(is_short, row.names)))

    def is_surely_edge(self, names: list[str], mark: str, end: str) -> bool:
        """For two names of one word each. If so, `names` has nothing to add."""
        if mark:
            self._marks.add(mark)
            return True
        return not self._marks and (not end or names[0] in self._edges)

    def names(self, row: Row, line: Line) -> list[str]:
        """The two names of an edge, the name of a lone vertex, or none."""
        names, mark, end = row
        if mark in ARROWS and end in self._marks and end.strip() and not re.search('->|["#]', line.text):
            cell = composed(line.text).partition(end)[0]  # As in `x <= 1,` among rows such as `x <= 1,x <= 2`.
            names, mark = [" ".join(cell.split())], ""
        elif mark:
            self._marks.add(mark)
        elif self._marks and self._is_one_name(row):
            names = [" ".join(names)]
        elif len(names) == 2 and (self._marks or end.strip()) and all(map(is_bare, names)):
            self._edges.setdefault(names[0], (line, names))
        if len(names) > 2:
            advice = phrase('a name with a space goes in "double quotes", and a remark after #')
            if mark and mark not in ARROWS:
                advice = phrase(
                    'remove other columns, such as weights, or put a name with {mark!r} in "double quotes"', mark=mark
                )
            raise InputError(
                phrase(
                    "a line is an edge `from to` or one vertex, and this has {count} names; {advice}",
                    count=len(names),
                    advice=advice,
                )
            )
        for name in names:
            if " " in name and is_bare(name):
                self._names.setdefault(name, (line, mark))
                self.in_names = True
        if len(names) == 1 and is_bare(names[0]) and _JOINED.fullmatch(names[0]):
            self._joined.setdefault(names[0], line)
        return names

    def doubts(self, graph: GraphData) -> Iterator[tuple[Line, str]]:
        """Lines whose other reading is as likely, each with the reason."""
        yield from self._doubtful_names(graph)
        if self._edges:
            yield from self._doubtful_edges(graph)
        if self._joined:
            yield from self._doubtful_vertices(graph)

    def _doubtful_names(self, graph: GraphData) -> Iterator[tuple[Line, str]]:
        """`a -> b c` may list two moves, `a,b 5` has a weight, and a lone phrase among numbers is a title."""
        phrases = [line for line, mark in self._names.values() if not mark]
        if len(graph.names.numbers) and len(phrases) == len(graph.names.words) > 0:
            yield (
                phrases[0],
                phrase('this could be a title or a vertex: put # before a title, or a vertex in "double quotes"'),
            )
        for name, (line, mark) in self._names.items():
            current().tick()
            words = name.split()
            is_list = all(is_short(word) or _has(graph, word) for word in words)
            reason = phrase(
                '{name} could be {count} names or one: put one name in "double quotes"',
                name=clipped(name),
                count=len(words),
            )
            if mark in ARROWS and (is_list or any(_has(graph, word) for word in words)):
                yield line, reason
            elif is_list and not self.has_columns:
                yield line, reason + phrase(", or start the file with a row such as from,to")

    def _doubtful_edges(self, graph: GraphData) -> Iterator[tuple[Line, str]]:
        """Where no name has a space, an edge with short ends stands, and all do if one of them meets another edge."""
        edges = list(self._edges.values())
        if not self._names:
            edges = [(line, names) for line, names in edges if not all(map(is_short, names))]
            is_table = self.has_columns and self._has_marked_edges
            if edges and not is_table and self._meet_other_edges(graph):
                return
        for line, names in edges:
            name, edge = clipped(" ".join(names)), clipped(",".join(names))
            yield (
                line,
                phrase(
                    'this could be one vertex or an edge: write "{name}" for a vertex, or {edge} for an edge',
                    name=name,
                    edge=edge,
                ),
            )

    def _meet_other_edges(self, graph: GraphData) -> bool:
        degrees = _degrees(graph)
        ends = (vertex_name(name) for _, names in self._edges.values() for name in names)
        return any(degrees[graph.names.find(end)] > 1 for end in ends)

    def _doubtful_vertices(self, graph: GraphData) -> Iterator[tuple[Line, str]]:
        """A name such as `a-b` that no edge has, where there is no edge at all, or `a` and `b` are vertices."""
        degrees = _degrees(graph)
        for name, line in self._joined.items():
            current().tick()
            joins_vertices = all(_has(graph, part) for part in re.split(r"\W+", name))
            if not degrees[graph.names.find(name)] and (joins_vertices or not len(graph.sources)):
                yield line, NO_EDGE


def _has(graph: GraphData, word: str) -> bool:
    return graph.names.find(vertex_name(word)) is not None


def _degrees(graph: GraphData) -> Array:
    size = len(graph.names)
    current().reserve(8 * len(graph.sources) + 24 * size, phrase("the graph"))
    return np.bincount(graph.sources, minlength=size) + np.bincount(graph.targets, minlength=size)
