"""Retrograde analysis on a graph that is explored breadth first, and may have cycles or no end.

A vertex that has not been explored is undecided: never a draw, and never a position with no move.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from nimber.engines.whole import WholePositions, charged, lookup_steps
from nimber.model.budget import Budget, current
from nimber.model.errors import LimitError, UndecidedError
from nimber.model.game import Outcome, Parts
from nimber.model.phrases import phrase

_STEPS_A_VERTEX = 4
_STEPS_AT_ONCE = 1 << 12


def _walk(budget: Budget, neighbours: Sequence[Parts], steps: int) -> Iterable[Parts]:
    """The `neighbours` of one vertex at `steps` each: counted at once, unless that would leave long work unwatched."""
    if (total := len(neighbours) * steps) > _STEPS_AT_ONCE:
        return charged(neighbours, steps)
    budget.tick(_STEPS_A_VERTEX + total)
    return neighbours


class Explorer:
    """Finds outcomes, and adds them to `outcomes`, which others may add to as well."""

    def __init__(self, graph: WholePositions, outcomes: dict[Parts, Outcome]) -> None:
        self._graph, self.outcomes = graph, outcomes
        self._options: dict[Parts, tuple[Parts, ...]] = {}

    def widen(self, roots: Sequence[Parts]) -> None:
        """Double the part of the graph that the undecided `roots` depend on, and mark what follows."""
        outcomes, budget, steps = self.outcomes, current(), lookup_steps(roots)
        allowance = len(self._options) + 16
        reached = dict.fromkeys(root for root in roots if root not in outcomes)
        queue, closed = deque(reached), True
        allowance += len(queue)
        while queue:
            vertex = queue.popleft()
            if vertex not in self._options:
                if allowance == 0:
                    closed = False
                    continue
                allowance -= 1
                budget.tick(_STEPS_A_VERTEX)
                self._options[vertex] = _expand(self._graph, self._graph.options, vertex)
            for option in _walk(budget, self._options[vertex], steps):
                if option not in reached and option not in outcomes:
                    reached[option] = None
                    queue.append(option)
        explored = {vertex: self._options[vertex] for vertex in reached if vertex in self._options}
        outcomes.update({v: outcome for v, (outcome, _) in mark(self._graph, explored, outcomes).items()})
        if closed:
            outcomes.update({vertex: "D" for vertex in reached if vertex not in outcomes})
        budget.report(phrase("searching"), len(self._options))


def _expand(graph: WholePositions, options: Callable[[Parts], Iterable[Parts]], vertex: Parts) -> tuple[Parts, ...]:
    try:
        return () if graph.game.goal(vertex) else tuple(dict.fromkeys(options(vertex)))
    except LimitError as error:
        raise UndecidedError(phrase("the search grew too far, {error}", error=error)) from None


def mark(
    graph: WholePositions, explored: dict[Parts, tuple[Parts, ...]], known: dict[Parts, Outcome]
) -> dict[Parts, tuple[Outcome, int]]:
    """P/N marking from the ends backwards. With nothing `known`, the number with each is its remoteness."""
    budget, steps = current(), lookup_steps(islice(explored, 1))
    sources: dict[Parts, list[Parts]] = {}
    waiting: dict[Parts, int] = {}
    marked: dict[Parts, tuple[Outcome, int]] = {}
    for vertex, options in explored.items():
        waiting[vertex] = len(options)
        if not options:
            marked[vertex] = graph.game.goal(vertex) or graph.stuck, 0
        for option in _walk(budget, options, steps):
            sources.setdefault(option, []).append(vertex)
    marked |= {vertex: (known[vertex], 0) for vertex in sources if known.get(vertex, "D") != "D"}
    queue = deque(marked)
    while queue:
        outcome, distance = marked[vertex := queue.popleft()]
        for source in _walk(budget, sources.get(vertex, ()), steps):
            waiting[source] -= 1
            if source not in marked and (outcome == "P" or waiting[source] == 0):
                marked[source] = "N" if outcome == "P" else "P", distance + 1
                queue.append(source)
    return marked


def remoteness(
    graph: WholePositions, roots: Sequence[Parts], options: Callable[[Parts], Iterable[Parts]]
) -> dict[Parts, tuple[Outcome, int]]:
    """Outcomes and remoteness around `roots`, exact for them and their best options. A draw is left out.

    The figure for a root is final once every line of that length has been explored.
    """
    explored: dict[Parts, tuple[Parts, ...]] = {}
    budget, steps = current(), lookup_steps(roots)
    layer, depth, next_try = list(dict.fromkeys(roots)), 0, 1
    while True:
        for vertex in layer:
            explored[vertex] = _expand(graph, options, vertex)
            budget.tick(_STEPS_A_VERTEX)
        reached = (option for vertex in layer for option in _walk(budget, explored[vertex], steps))
        layer = list(dict.fromkeys(option for option in reached if option not in explored))
        if not layer or len(explored) + len(layer) >= next_try:
            marked = mark(graph, explored, {})
            if not layer or all(root in marked and marked[root][1] <= depth + 1 for root in roots):
                return marked
            next_try = 2 * (len(explored) + len(layer))
            budget.report(phrase("searching"), len(explored))
        depth += 1
