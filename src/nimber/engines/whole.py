"""Whole positions as the vertices of one graph, for whenever parts do not add by xor."""

from __future__ import annotations

from collections.abc import Iterator

from nimber.model.game import Move, Outcome, Part, Parts, Ruleset


class WholePositions:
    """A vertex is a sum in a canonical order, less the parts that can never matter again."""

    def __init__(self, game: Ruleset) -> None:
        self.game = game
        self.stuck: Outcome = "N" if game.misere else "P"
        self._order: dict[Part, int] = {}

    def _place(self, part: Part) -> int:
        """Coordinates need not be comparable, so parts sort by when they were met. 0 marks a dead part."""
        if (place := self._order.get(part)) is None:
            alive = self.game.goal((part,)) is not None or next(self.game.moves(part), None) is not None
            place = self._order[part] = alive * (len(self._order) + 1)
        return place

    def vertex(self, parts: Parts) -> Parts:
        return parts if len(parts) < 2 else tuple(sorted(filter(self._place, parts), key=self._place))

    def moves(self, parts: Parts) -> Iterator[Move]:
        """Every move from a position that no goal has ended."""
        return (Move(i, result) for i, part in enumerate(parts) for result in self.game.moves(part))

    def options(self, vertex: Parts) -> Iterator[Parts]:
        if len(vertex) == 1 and not self.game.may_split:
            return self.game.moves(vertex[0])
        return (
            self.vertex(vertex[:i] + result + vertex[i + 1 :])
            for i, part in enumerate(vertex)
            if i == 0 or part != vertex[i - 1]
            for result in self.game.moves(part)
        )
