"""A game given as an explicit directed graph."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from nimber.api.game import Game, Position
from nimber.api.solve import Answer
from nimber.engines.graph import NONE, Digraph
from nimber.engines.graph_tokens import TokenGame, Verdict, by_search, by_xor
from nimber.formats.files import path_name
from nimber.formats.graph import GraphData, from_python
from nimber.formats.graph_reader import read_graph
from nimber.formats.graph_writer import Solved, format_for, write_texts, written
from nimber.model.budget import DEFAULT_TIMEOUT, Budget, OutOfBudget
from nimber.model.errors import InputError
from nimber.model.game import OUTCOMES, Move, Outcome, value_text
from nimber.model.oracle import Basis
from nimber.views.dot import dot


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

    def __init__(self, data: GraphData, misere: bool) -> None:
        self.misere, self._names = misere, data.names
        self._limits: tuple[float | None, int | None] = None, None
        self._graph = Digraph(len(data.names), data.sources, data.targets)
        self.outcomes, self.remoteness, self.moves = self._graph.marks(misere=misere)
        self._values: NDArray[Any] | None = None
        self._vertices: list[Any] | None = None
        self._rules = TokenGame(self._graph, data.names, misere=misere)

    @property
    def vertices(self) -> list[Any]:
        """The names: natural numbers in ascending order, then the others as they first appear."""
        if self._vertices is None:
            self._vertices = list(self._names)
        return self._vertices

    @property
    def grundy(self) -> NDArray[Any]:
        """Computed on first use. There is none in misère play, or where play can reach a cycle."""
        if self._values is None:
            with Budget(*self._limits):
                return self._grundy()
        return self._values

    def _grundy(self) -> NDArray[Any]:
        if self._values is None:
            self._values = self.moves * 0 + NONE if self.misere else self._graph.grundy()
        return self._values

    def _index(self, name: Any) -> int:
        if (index := self._names.find(name)) is None:
            raise InputError(f"{value_text(name)[:60]} is not a vertex of the graph")
        return index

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
        return self._vertex(self._index(name))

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
            return self._solve(tokens)

    def _solve(self, tokens: Iterable[Any]) -> Answer:
        if not (places := [self._index(token) for token in tokens]):
            raise InputError("no token given: name at least one vertex")
        game, parts = Game(self._rules, self._rules), tuple((self._names[place],) for place in places)
        position, values = Position([game] * len(parts), parts, game), self._grundy()
        if len(places) == 1:
            vertex = self._vertex(places[0])
            outcome, target, value = vertex.outcome, vertex.move, vertex.grundy
            moves = outcome != "P" and self.moves[places[0]] != NONE
            verdict = Verdict(outcome, Move(0, ((target,),)) if moves else None, value)
        elif values[places].min() != NONE:
            verdict = by_xor(self._rules, places, values)
        else:
            try:
                verdict = by_search(self._rules, places)
            except OutOfBudget as error:
                why = "in misère play" if self.misere else "where play can cycle"
                raise type(error)(f"tokens do not add {why}, so they were searched together; {error}") from None
        answer = Answer(position, verdict.outcome)
        answer.basis, answer.grundy, answer._asked = self.basis, verdict.grundy, {"grundy"}
        if verdict.move is not None:
            answer.move, answer.part = position._after(verdict.move, self._rules), verdict.move.part
        return answer

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write every vertex as text, csv, json or dot. By default the file's suffix chooses."""
        with Budget(*self._limits):
            write_texts(path, self._texts(format or format_for(path_name(path))))

    def _texts(self, form: str) -> Iterator[str]:
        solved = Solved(self._names, self.outcomes, self.remoteness, self.moves, self._grundy(), self.misere)
        if form == "dot":
            return dot(solved.rows(), solved.edges(self._graph.sources, self._graph.targets))
        return written(solved, form)

    def __repr__(self) -> str:
        counts = ", ".join(f"{(self.outcomes == code).sum():,} {name}" for code, name in enumerate(OUTCOMES))
        return f"<Graph of {len(self):,} vertices and {len(self._graph.sources):,} edges: {counts}>"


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
        solved = solve_graph(source, misere=misere, vertices=vertices, header=header, base=base)
    solved._limits = timeout, memory
    return solved


def solve_graph(
    source: Any, *, misere: bool, vertices: Iterable[Hashable] | None = None, header: bool | None, base: int | None
) -> Graph:
    """`graph`, under the budget that is in force."""
    if isinstance(source, str | os.PathLike):
        if vertices is not None:
            raise InputError("vertices= is not for a file, which lists such a vertex alone on a line")
        return Graph(read_graph(source, header=header, base=base), bool(misere))
    if header is not None or base is not None:
        raise InputError("header= and base= describe a file; for other input, vertices= names the vertices")
    return Graph(from_python(source, () if vertices is None else vertices), bool(misere))
