"""Depth-first search with a memo and its own stack. It stops at the first cycle that it meets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

from nimber.engines.whole import WholePositions
from nimber.model.algebra import WHOLE
from nimber.model.budget import current
from nimber.model.game import Outcome, Part, Parts, part_text
from nimber.model.oracle import NoGrundyValue
from nimber.model.phrases import phrase

Node = TypeVar("Node", Part, Parts)

_LOOK_AHEAD = 2048
_OPTIONS_KEPT = 8
_REPORT_EVERY = 1 << 12
_STEPS_TO_DESCEND = 14


class Cycle(Exception):
    """The search came back to a position that it was still working on, which is its argument."""


def mex(values: set[int]) -> int:
    """The least number, from 0, that is not in `values`.

    >>> mex({0, 1, 3})
    2
    """
    value = 0
    while value in values:
        value += 1
    return value


class DepthFirst:
    """What is found stays in the memos, so a search that was stopped loses only its stack."""

    def __init__(self, graph: WholePositions) -> None:
        self._graph, self._game = graph, graph.game
        self.values: dict[Part, int] = {}
        self.outcomes: dict[Parts, Outcome] = {}
        self._algebra = graph.game.algebra
        self.deepest: tuple[int, Part] = (0, ())
        """The greatest depth that the stack has had, and a part that stood there."""

    def _run(self, root: Node, work: Callable[[Node], Iterator[Node]], part_of: Callable[[Node], Part]) -> None:
        """Do the `work` of `root`, which yields each node whose work must be done before it can go on."""
        budget, path, stack = current(), {root: None}, [work(root)]
        while stack:
            needed = next(stack[-1], None)
            if needed is None:
                stack.pop()
                path.popitem()
                continue
            if needed in path:
                raise Cycle(needed)
            budget.tick(_STEPS_TO_DESCEND)
            if (depth := len(stack)) > self.deepest[0]:
                self.deepest = depth, part_of(needed)
            if (known := len(self.values) + len(self.outcomes) + depth) % _REPORT_EVERY == 0:
                budget.report(phrase("searching"), known)
            path[needed] = None
            stack.append(work(needed))

    def grundy(self, root: Part) -> int:
        """Raises `NoGrundyValue` if a cycle can be reached from `root`."""
        if root not in self.values:
            try:
                self._run(root, self._mex_of_options, lambda part: part)
            except Cycle as cycle:
                reason = phrase("play can return to {position}", position=part_text(cycle.args[0]))
                raise NoGrundyValue(reason) from None
        return self.values[root]

    def _mex_of_options(self, part: Part) -> Iterator[Part]:
        """Yields each part whose value it needs, then stores the value of `part`."""
        values, seen = self.values, set()
        for result in self._graph.results(part):
            total = 0
            for piece in result:
                if piece not in values:
                    yield piece
                total ^= values[piece]
            seen.add(total)
        values[part] = mex(seen)

    def outcome(self, root: Parts) -> Outcome:
        """The outcome of a vertex. Raises `Cycle` if it depends on one."""
        if root not in self.outcomes:
            self._run(root, self._find_a_win, lambda vertex: vertex[0] if vertex else ())
        return self.outcomes[root]

    def _find_a_win(self, vertex: Parts) -> Iterator[Parts]:
        """Yields each vertex whose outcome it needs, then stores the outcome of `vertex`."""
        outcomes, graph = self.outcomes, self._graph
        if result := self._game.goal(vertex) or self._by_parts(vertex):
            outcomes[vertex] = result
            return
        # A first pass finds a win that is already known, and meets any error among the position's moves.
        options = graph.options(vertex)
        few = list(islice(options, _OPTIONS_KEPT))
        if "P" in {*map(outcomes.get, few), *map(outcomes.get, islice(options, _LOOK_AHEAD - _OPTIONS_KEPT))}:
            outcomes[vertex] = "N"
            return
        options = iter(few) if len(few) < _OPTIONS_KEPT else graph.options(vertex)
        del few  # The stack may grow very deep, so it keeps only what it must.
        result = graph.stuck
        for option in options:
            if option not in outcomes:
                yield option
            result = "N" if outcomes[option] == "P" else "P"
            if result == "N":
                break
        outcomes[vertex] = result

    def _by_parts(self, vertex: Parts) -> Outcome | None:
        """The outcome from the values of the parts. That of a lone part costs less than its value."""
        algebra = self._algebra
        if not algebra.adds or (len(vertex) == 1 and vertex[0] not in self.values):
            return None
        current().tick(1 + len(vertex))
        try:
            return algebra.outcome([algebra.value(self, summand) for summand in algebra.summands(vertex)])
        except NoGrundyValue:
            self._algebra = WHOLE
            return None
