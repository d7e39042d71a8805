"""The search of removal games as an oracle."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from itertools import chain, islice
from sys import byteorder
from typing import TYPE_CHECKING, Self

from nimber.model.budget import within
from nimber.model.errors import UndecidedError
from nimber.model.game import Move, Outcome, Part, Parts, Ruleset
from nimber.model.oracle import Declined, Oracle, only
from nimber.model.phrases import phrase
from nimber.rules.evaluator import tree_of

if TYPE_CHECKING:
    from nimber.engines.removal.model import Removal
    from nimber.engines.removal.search import RemovalSearch

_READING, _READING_ON_A_SHAPE = 2.0, 15.0
"""The seconds of work in which a rule must be seen to only remove. On a shape no law is kept waiting."""
_FAILURES, _BOARDS_KEPT = 3, 4
_IN_ORDER = 0.5
"""The seconds of work for the first move in the rule's order, where any move will do."""


class _Board:
    """The positions that follow from one. Their search is only made when it is needed."""

    def __init__(self, removal: Removal) -> None:
        self.removal = removal
        self.search: RemovalSearch | None = None


class RemovalOracle(Oracle):
    """For one part of a game that only removes or only fills, in normal or misère play, and with no goals."""

    basis = "search"

    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self._boards: list[_Board] = []
        self._failed: set[Part] = set()
        self._any_order = False

    @property
    def stored(self) -> int:
        return sum(board.search.stored for board in self._boards if board.search is not None)

    @property
    def may_apply(self) -> bool:
        """A rule that has failed a few times is not read again."""
        has_hope = bool(self._boards) or len(self._failed) < _FAILURES
        return has_hope and not self.game.has_goals and byteorder == "little" and tree_of(self.game) is not None

    @property
    def has_applied(self) -> bool:
        return bool(self._boards)

    def has_searched(self, part: Part) -> bool:
        """Whether `part` is on a board whose search has begun."""
        return any(board.search is not None and board.removal.position(part) is not None for board in self._boards)

    def count_moves(self, part: Part) -> int:
        return self._located(part)[1].bit_count()

    def _located(self, part: Part) -> tuple[_Board, int]:
        if not self.may_apply or part in self._failed:
            raise Declined
        for board in self._boards:
            if (position := board.removal.position(part)) is not None:
                return board, position
        from nimber.engines.removal.model import read_removal

        tree = tree_of(self.game)
        assert tree is not None
        seconds = _READING if self.game.shape is None else _READING_ON_A_SHAPE
        if (removal := within(seconds, lambda: read_removal(tree, part))) is None:
            self._failed.add(part)
            raise Declined
        self._boards[:] = [_Board(removal), *self._boards][:_BOARDS_KEPT]
        return self._boards[0], (1 << len(removal.kills)) - 1

    def _search(self, part: Part) -> tuple[Removal, RemovalSearch, int]:
        board, position = self._located(part)
        if board.search is None:
            from nimber.engines.removal.search import RemovalSearch

            board.search = RemovalSearch(board.removal.kills, misere=self.game.misere)
        return board.removal, board.search, position

    def grundy(self, part: Part) -> int:
        if not self.game.algebra.has_grundy:
            raise Declined
        _, search, position = self._search(part)
        return search.value(position)

    def outcome(self, parts: Parts) -> Outcome:
        _, search, position = self._search(only(parts))
        return "P" if search.has_value(position, 0) else "N"

    def in_any_order(self) -> Self:
        other = copy(self)
        other._any_order = True
        return other

    def _results(self, part: Part, value: int) -> Iterator[Parts]:
        removal, search, position = self._search(part)

        def reaching(*, may_search: bool) -> Iterator[Parts]:
            for result in self.game.moves(part):
                after = removal.position(result[0])
                assert after is not None
                if search.has_value(after, value, may_search=may_search):
                    yield result

        results = reaching(may_search=True)
        if self._any_order:
            # To refute the moves before the one that the search has found may take far longer than that search.
            first = within(_IN_ORDER, lambda: next(reaching(may_search=True), ()))
            if first is None and not search.has_value(position, value):
                first = next(reaching(may_search=False), None)
            results = chain([first] if first else [], results)
        yield from islice(results, 1)
        try:
            yield from results
        except Declined:  # It is too late for another method.
            raise UndecidedError(phrase("play lasts too many moves for a search of the other winning moves")) from None

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        if not self.game.algebra.has_grundy:
            raise Declined
        return self._results(part, value)

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        return (Move(0, result) for result in self._results(only(parts), 0))
