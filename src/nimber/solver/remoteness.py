"""How long best play lasts: the winner hurries, and the loser delays."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from nimber.engines.retrograde import remoteness
from nimber.model.game import Move, Outcome, Parts
from nimber.solver.solver import Solver


def _ends(solver: Solver) -> bool:
    return all(map(_ends, solver.members)) if solver.members else solver.search.surely_ends


def distances(solver: Solver, positions: Sequence[Parts]) -> dict[Parts, tuple[Outcome, int]]:
    """The outcome and remoteness of each of `positions` that is not a draw, and of the vertices after them."""
    graph = solver.search.graph

    def worth_playing(vertex: Parts) -> Iterable[Parts]:
        """The winner plays only winning moves, which cuts most of the graph away."""
        if solver.outcome(vertex) == "P":
            return graph.options(vertex)
        return [graph.vertex(move.applied(vertex)) for move in solver.winning_moves(vertex)]

    solver.bases.add("search")
    return remoteness(graph, positions, worth_playing if _ends(solver) else graph.options)


def best_play(solver: Solver, parts: Parts) -> tuple[int | None, Move | None]:
    """The remoteness of a position that is not a draw, and the first move of best play."""
    graph = solver.search.graph
    marked = distances(solver, [parts])
    outcome, distance = marked[parts]
    wanted = "N" if outcome == "P" else "P", distance - 1
    moves = solver.winning_moves(parts) if outcome == "N" and _ends(solver) else graph.moves(parts)
    best = (move for move in moves if marked.get(graph.vertex(move.applied(parts))) == wanted)
    return distance, next(best) if distance else None
