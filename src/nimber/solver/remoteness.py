"""How long best play lasts: the winner hurries, and the loser delays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from nimber.engines.retrograde import remoteness
from nimber.engines.search import Search
from nimber.model.game import Move, Outcome, Parts
from nimber.model.oracle import Basis
from nimber.solver.repeats import in_first_copies


class Player(Protocol):
    """What is needed here of a `Solver`, which in turn asks here for its quickest win."""

    bases: set[Basis]

    @property
    def search(self) -> Search: ...
    @property
    def surely_ends(self) -> bool: ...
    def outcome(self, parts: Parts) -> Outcome: ...
    def winning_moves(self, parts: Parts) -> Iterator[Move]: ...


def distances(solver: Player, positions: Sequence[Parts]) -> dict[Parts, tuple[Outcome, int]]:
    """The outcome and remoteness of each of `positions` that is not a draw, and of the vertices after them."""
    graph = solver.search.graph

    def worth_playing(vertex: Parts) -> Iterable[Parts]:
        """The winner plays only winning moves, which cuts most of the graph away."""
        if solver.outcome(vertex) == "P":
            return graph.options(vertex)
        return (graph.after(vertex, move) for move in in_first_copies(vertex, solver.winning_moves(vertex)))

    solver.bases.add("search")
    return remoteness(graph, positions, worth_playing if solver.surely_ends else graph.options)


def best_play(solver: Player, parts: Parts) -> tuple[int | None, Move | None]:
    """The remoteness of a position that is not a draw, and the first move of best play."""
    graph = solver.search.graph
    marked = distances(solver, [parts])
    outcome, distance = marked[parts]
    wanted = "N" if outcome == "P" else "P", distance - 1
    moves = solver.winning_moves(parts) if outcome == "N" and solver.surely_ends else graph.moves(parts)
    best = (move for move in in_first_copies(parts, moves) if marked.get(graph.after(parts, move)) == wanted)
    return distance, next(best) if distance else None
