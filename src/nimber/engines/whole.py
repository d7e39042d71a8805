"""Whole positions as the vertices of one graph, for whenever parts do not add."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeVar

from nimber.model.budget import current
from nimber.model.game import Move, Outcome, Part, Parts, Ruleset, length_steps
from nimber.rules.evaluator import TreeGame

T = TypeVar("T")

_STEPS_TO_READ = 4
"""For each move of a rule that is not plain. A plain one is a few clauses on named coordinates, and counts its own."""
_FEW_CLAUSES = 8
_SHORT_NUMBER = 1 << 2048


def charged(items: Iterable[T], steps: int) -> Iterator[T]:
    """`items`, at `steps` of work each."""
    budget = current()
    for item in items:
        budget.tick(steps)
        yield item


def lookup_steps(vertices: Iterable[Parts]) -> int:
    """The steps that it takes to look up the longest of `vertices`, or one of its options."""
    return 1 + max((len(vertex) // 16 + length_steps(vertex[0]) // 4 for vertex in vertices if vertex), default=0)


class _Places(dict[Part, int]):
    """Coordinates need not be comparable, so parts sort by when they were met. 0 marks a dead part."""

    def __init__(self, graph: WholePositions) -> None:
        self._graph = graph

    def __missing__(self, part: Part) -> int:
        graph = self._graph
        alive = graph.game.goal((part,)) is not None or next(graph.results(part), None) is not None
        self[part] = len(self) + 1 if alive else 0
        return self[part]


class WholePositions:
    """A vertex is a sum in a canonical order, less the parts that can never matter again.

    Every move that a search makes comes from here, and is counted as work by its length.
    """

    def __init__(self, game: Ruleset) -> None:
        self.game = game
        self.stuck: Outcome = "N" if game.misere else "P"
        self._place = _Places(self).__getitem__
        self._plain = isinstance(game, TreeGame) and game.rest is None and len(game.rule.clauses) <= _FEW_CLAUSES

    def results(self, part: Part) -> Iterator[Parts]:
        """The result of each move from `part`."""
        if self._plain and abs(sum(part)) < _SHORT_NUMBER:
            return self.game.moves(part)
        length = length_steps(part)
        current().tick(length)
        return charged(self.game.moves(part), _STEPS_TO_READ + length)

    def vertex(self, parts: Parts) -> Parts:
        if len(parts) < 2:
            return parts
        current().tick(2 + len(parts) // 4)
        return tuple(sorted(filter(self._place, parts), key=self._place))

    def after(self, parts: Parts, move: Move) -> Parts:
        return self.vertex(move.applied(parts))

    def moves(self, parts: Parts) -> Iterator[Move]:
        """Every move from a position that no goal has ended."""
        return (Move(i, result) for i, part in enumerate(parts) for result in self.results(part))

    def options(self, vertex: Parts) -> Iterator[Parts]:
        if len(vertex) == 1 and not self.game.may_split:
            return self.results(vertex[0])
        return (
            self.vertex(vertex[:i] + result + vertex[i + 1 :])
            for i, part in enumerate(vertex)
            if i == 0 or part != vertex[i - 1]
            for result in self.results(part)
        )
