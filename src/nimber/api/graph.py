"""A game given as an explicit directed graph."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from nimber.api.game import position_in, public_game
from nimber.api.solve import Answer
from nimber.engines.graph import NONE
from nimber.formats.files import path_name, save
from nimber.formats.graph import from_python
from nimber.formats.graph_reader import read_graph
from nimber.formats.graph_writer import format_for
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError
from nimber.model.game import OUTCOMES, Outcome
from nimber.model.oracle import Basis
from nimber.model.phrases import phrase
from nimber.positions.graphs import SolvedGraph


@dataclass(frozen=True)
class Vertex:
    """One vertex of a `Graph`. What does not exist is None."""

    name: Any
    outcome: Outcome
    remoteness: int | None
    move: Any
    grundy: int | None


class Graph:
    """A solved graph. `graph[name]` is a vertex, with its `outcome`, `remoteness`, best `move` and `grundy` value.

    The same stand in NumPy arrays that run parallel to `vertices`: `outcomes` (0 for P, 1 for N, 2 for D),
    `remoteness`, `moves` (indexes into `vertices`) and `grundy`. In them -1 marks what does not exist.
    """

    basis: Basis = "search"

    def __init__(self, solved: SolvedGraph, timeout: float | None, memory: int | None) -> None:
        self._solved, self._names, self._limits = solved, solved.names, (timeout, memory)
        self.outcomes, self.remoteness, self.moves = solved.outcomes, solved.remoteness, solved.moves
        self.misere = solved.misere

    @cached_property
    def vertices(self) -> list[Any]:
        """The names: natural numbers in ascending order, then the others as they first appear."""
        return list(self._names)

    @cached_property
    def grundy(self) -> NDArray[Any]:
        """Computed on first use. There is none in misère play, or where play can reach a cycle."""
        with Budget(*self._limits):
            return self._solved.grundy

    def _vertex(self, index: int) -> Vertex:
        distance, move, value = (int(column[index]) for column in (self.remoteness, self.moves, self.grundy))
        return Vertex(
            self._names[index],
            OUTCOMES[self.outcomes[index]],
            None if distance == NONE else distance,
            None if move == NONE else self._names[move],
            None if value == NONE else value,
        )

    def __getitem__(self, name: Any) -> Vertex:
        return self._vertex(self._solved.index(name))

    def __contains__(self, name: Any) -> bool:
        return self._names.find(name) is not None

    def __iter__(self) -> Iterator[Vertex]:
        return map(self._vertex, range(len(self)))

    def __len__(self) -> int:
        return len(self._names)

    def solve(self, *tokens: Any, timeout: float | None = DEFAULT_TIMEOUT, memory: int | None = None) -> Answer:
        """Who wins with a token on each of these vertices, when a move slides one token.

        Raises `UndecidedError` if the position has to be searched whole, and the budget ends first.
        """
        with Budget(timeout, memory or self._limits[1]):
            found = self._solved.solve(tokens)
            return Answer(position_in(public_game(found.position.home), found.position.parts), found.outcome, found)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write every vertex as text, csv, json or dot. By default the file's suffix chooses."""
        with Budget(*self._limits):
            save(path, self._solved.texts(format or format_for(path_name(path))))

    def __repr__(self) -> str:
        counts = ", ".join(f"{(self.outcomes == code).sum():,} {name}" for code, name in enumerate(OUTCOMES))
        return f"<Graph of {len(self):,} vertices and {len(self._solved.digraph.sources):,} edges: {counts}>"


def graph(
    source: Any,
    *,
    misere: bool = False,
    vertices: Iterable[Hashable] | None = None,
    header: bool | None = None,
    base: int | None = None,
    timeout: float | None = None,
    memory: int | None = None,
) -> Graph:
    """Solve every vertex of a game whose moves are the edges of a directed graph.

    `source` is the name of a file, pairs `(from, to)`, a dict from each vertex to its options, a NumPy array of
    shape (m, 2), a tuple of two arrays `(sources, targets)`, or a NetworkX graph. `vertices` adds some that
    may be on no edge. For a file, `header` says whether it starts with a line `n m`, and `base` whether its
    vertices then count from 0 or from 1.

    >>> import nimber
    >>> solved = nimber.graph({"a": ["b", "c"], "b": ["c"], "d": ["d", "b"]})
    >>> solved["a"]
    Vertex(name='a', outcome='N', remoteness=1, move='c', grundy=2)
    >>> solved["d"].outcome, solved.solve("a", "b").move.parts
    ('D', (('b',), ('b',)))
    """
    with Budget(timeout, memory):
        if isinstance(source, str | os.PathLike):
            if vertices is not None:
                raise InputError(phrase("vertices= is not for a file, which lists such a vertex alone on a line"))
            data = read_graph(source, header=header, base=base)
        elif header is not None or base is not None:
            raise InputError(phrase("header= and base= describe a file; for other input, vertices= names the vertices"))
        else:
            data = from_python(source, () if vertices is None else vertices)
        return Graph(SolvedGraph(data, bool(misere)), timeout, memory)
