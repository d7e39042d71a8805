"""Depth-first search with a memo and its own stack. It stops at the first cycle that it meets."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from nimber.engines.whole import WholePositions
from nimber.model.budget import current
from nimber.model.game import Outcome, Part, Parts, part_text
from nimber.model.oracle import NoGrundyValue

_LOOK_AHEAD = 2048
_REPORT_EVERY = 1 << 12


class Cycle(Exception):
    """The search came back to a position that it was still working on."""


def mex(values: set[int]) -> int:
    """The least number, from 0, that is not in `values`.

    >>> mex({0, 1, 3})
    2
    """
    return next(value for value in range(len(values) + 1) if value not in values)


class DepthFirst:
    """What is found stays in the memos, so a search that was stopped loses only its stack."""

    def __init__(self, graph: WholePositions) -> None:
        self._graph, self._game = graph, graph.game
        self.values: dict[Part, int] = {}
        self.outcomes: dict[Parts, Outcome] = {}
        self.adds = graph.game.adds_by_xor
        self.deepest: tuple[int, Part] = (0, ())
        """The greatest depth that the stack has had, and a part that stood there."""

    def _descend(self, depth: int, part: Part) -> None:
        budget = current()
        budget.tick(8)
        if depth > self.deepest[0]:
            self.deepest = depth, part
        if (known := len(self.values) + len(self.outcomes) + depth) % _REPORT_EVERY == 0:
            budget.report("searching", known)

    def grundy(self, root: Part) -> int:
        """Raises `NoGrundyValue` if a cycle can be reached from `root`."""
        values = self.values
        if root not in values:
            stack = {root: self._mex_of_options(root)}
            while stack:
                top = next(reversed(stack))
                needed = next(stack[top], None)
                if needed is None:
                    stack.popitem()
                elif needed in stack:
                    raise NoGrundyValue(f"play can return to {part_text(needed)}")
                else:
                    self._descend(len(stack), needed)
                    stack[needed] = self._mex_of_options(needed)
        return values[root]

    def _mex_of_options(self, part: Part) -> Iterator[Part]:
        """Yields each part whose value it needs, then stores the value of `part`."""
        values, seen = self.values, set()
        for result in self._game.moves(part):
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
            stack = {root: self._find_a_win(root)}
            while stack:
                top = next(reversed(stack))
                needed = next(stack[top], None)
                if needed is None:
                    stack.popitem()
                elif needed in stack:
                    raise Cycle
                else:
                    self._descend(len(stack), needed[0] if needed else ())
                    stack[needed] = self._find_a_win(needed)
        return self.outcomes[root]

    def _find_a_win(self, vertex: Parts) -> Iterator[Parts]:
        """Yields each vertex whose outcome it needs, then stores the outcome of `vertex`."""
        outcomes, options = self.outcomes, self._graph.options
        result = self._game.goal(vertex) or self._by_xor(vertex)
        # A first pass finds a win that is already known, and meets any error among the position's moves.
        if result is None and "P" in set(map(outcomes.get, islice(options(vertex), _LOOK_AHEAD))):
            result = "N"
        if result is None:
            result = self._graph.stuck
            for option in options(vertex):
                if option not in outcomes:
                    yield option
                result = "N" if outcomes[option] == "P" else "P"
                if result == "N":
                    break
        outcomes[vertex] = result

    def _by_xor(self, vertex: Parts) -> Outcome | None:
        if not self.adds or (len(vertex) == 1 and vertex[0] not in self.values):
            return None
        total = 0
        try:
            for part in vertex:
                total ^= self.grundy(part)
        except NoGrundyValue:
            self.adds = False
            return None
        return "N" if total else "P"
