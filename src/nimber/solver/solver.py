"""The solver: it asks the cheapest oracle that can answer, and adds the parts of a sum."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import chain, islice
from operator import xor
from typing import TYPE_CHECKING, TypeVar

from nimber.model.budget import OutOfBudget, current
from nimber.model.errors import UndecidedError
from nimber.model.game import Move, Outcome, Part, Parts, Ruleset, part_text
from nimber.model.oracle import BASES, Basis, Declined, NoGrundyValue, Oracle
from nimber.solver.union import Union, tagged

if TYPE_CHECKING:
    from nimber.engines.search import Search

T = TypeVar("T")


def _started(items: Iterator[T]) -> Iterator[T]:
    """`items`, run up to its first item, so that a refusal is raised now."""
    return chain(list(islice(items, 1)), items)


def _size(part: Part) -> int:
    return sum(x for x in part if isinstance(x, int))


def distinct(parts: Parts, moves: Iterable[Move]) -> Iterator[Move]:
    """`moves`, less each one that leads to the same ordered position as an earlier one."""
    seen: set[object] = set()
    for move in moves:
        changes_in_place = len(move.result) == 1 and move.result[0] != parts[move.part]
        if (key := move if changes_in_place else move.applied(parts)) not in seen:
            seen.add(key)
            yield move


class Solver:
    """Answers about one game. It keeps its searches and tables, so later questions are cheaper."""

    def __init__(self, game: Ruleset, bases: set[Basis] | None = None) -> None:
        game.require_parameters()
        self.game = game
        self.bases: set[Basis] = set() if bases is None else bases
        """The bases that were used since the set was last cleared."""
        self.members = [Solver(member, self.bases) for member in game.members] if isinstance(game, Union) else []
        self._cycles = False
        self._proved: Oracle | None = None
        """A period or a law that has been found. From then on it answers for small positions too."""

    @property
    def basis(self) -> Basis:
        return max(self.bases, key=BASES.index, default="search")

    @cached_property
    def search(self) -> Search:
        from nimber.engines.search import Search

        return Search(self.game)

    @cached_property
    def _general(self) -> Sequence[Oracle]:
        from nimber.solver.methods import general_oracles

        return general_oracles(self.search)

    def _oracles(self, parts: Parts) -> Iterator[Oracle]:
        yield from self.game.oracles  # These cost nothing, so the others need not even be loaded.
        if self._proved is not None:
            yield self._proved
        glance, *others = (oracle for oracle in self._general if oracle is not self._proved)
        yield glance  # Even working out the others' costs would take longer than most searches.
        yield from sorted(others, key=lambda oracle: oracle.cost(parts))

    def consulted(self) -> Sequence[Oracle]:
        """The oracles that may have had a say so far."""
        return [*self.game.oracles, *(self._general if self.bases & {"period", "proof"} else ())]

    def ask(
        self, parts: Parts, question: Callable[[Oracle], T], wanted: str = "the outcome", *, grundy: bool = False
    ) -> T:
        tried: list[str] = []
        for oracle in self._oracles(parts):
            try:
                answer, source = oracle.answer(question, parts, grundy=grundy)
            except Declined as refusal:
                tried += refusal.args
            except OutOfBudget as error:
                raise type(error)(self._undecided(parts, wanted, [*tried, str(error)])) from None
            else:
                self.bases.add(source.basis)
                if source.basis in ("period", "proof") and oracle not in self.game.oracles:
                    self._proved = oracle
                return answer
        raise UndecidedError(self._undecided(parts, wanted, tried))

    def _undecided(self, parts: Parts, wanted: str, tried: list[str]) -> str:
        position = " + ".join(part_text(part[bool(self.members) :]) for part in parts[:8])
        if searched := len(self.search.deep.values) + len(self.search.deep.outcomes):
            tried = [f"a search decided {searched:,} other positions", *tried]
        return f"{wanted} of {position} is not known: " + "; ".join(dict.fromkeys(tried))

    # Grundy values

    def part_grundy(self, part: Part) -> int:
        """Raises `NoGrundyValue` if play can cycle."""
        if self.members:
            return self.members[part[0]].part_grundy(part[1:])
        return self.ask((part,), lambda oracle: oracle.grundy(part), "the Grundy value", grundy=True)

    def values(self, parts: Parts) -> list[int] | None:
        """The Grundy value of each part, or None where parts do not add by xor."""
        if not self.game.adds_by_xor:
            return None
        try:
            if len(parts) > 1 and not self.game.oracles:
                self.part_grundy(max(parts, key=_size))  # What the largest part needs serves the others.
            return list(map(self.part_grundy, parts))
        except NoGrundyValue:
            self._cycles = True
            self.bases.add("search")
            return None

    def grundy(self, parts: Parts) -> int | None:
        values = self.values(parts)
        return None if values is None else reduce(xor, values, 0)

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        if self.members:
            return (tagged(part[0], result) for result in self.members[part[0]].moves_to(part[1:], value))
        return self.ask((part,), lambda oracle: _started(oracle.moves_to(part, value)), "each move", grundy=True)

    def _summands(self, parts: Parts) -> list[int] | None:
        """The Grundy values of the parts, if the position is to be answered by adding them."""
        return self.values(parts) if (len(parts) != 1 or self.members) and not self._cycles else None

    # Outcomes and moves

    def outcome(self, parts: Parts) -> Outcome:
        if (values := self._summands(parts)) is not None:
            return "N" if reduce(xor, values, 0) else "P"
        return self.ask(parts, lambda oracle: oracle.outcome(parts))

    def winning_moves(self, parts: Parts, *, any_will_do: bool = False) -> Iterator[Move]:
        """The distinct moves from an N-position to P-positions, part by part in the rule's order.

        With `any_will_do`, a part is passed over if that would take long, and another is sure to have a move.
        """
        if self.game.goal(parts) is not None:
            return iter(())
        if (values := self._summands(parts)) is not None:
            return distinct(parts, self._moves_by_xor(parts, values, any_will_do))
        return distinct(parts, self.ask(parts, lambda oracle: _started(oracle.winning_moves(parts)), "each move"))

    def _moves_by_xor(self, parts: Parts, values: list[int], any_will_do: bool) -> Iterator[Move]:
        total = reduce(xor, values, 0)
        for index, (part, value) in enumerate(zip(parts, values, strict=True)):
            if any_will_do and value ^ total > value:
                try:
                    with current().share(0.5):
                        results = list(islice(self.moves_to(part, value ^ total), 1))
                except UndecidedError:
                    continue
                yield from (Move(index, result) for result in results)
            else:
                yield from (Move(index, result) for result in self.moves_to(part, value ^ total))

    def good_move(self, parts: Parts, outcome: Outcome) -> Move | None:
        """A winning move, or one that keeps a draw. Where play can cycle, the win that is quickest."""
        if outcome == "D":
            return next(self.search.moves_with(parts, "D"))
        if outcome == "P":
            return None
        move = next(self.winning_moves(parts, any_will_do=True), None)
        if move is not None and "search" in self.bases and (self._cycles or self.search.may_loop):
            from nimber.solver.remoteness import best_play

            try:
                with current().share(2):
                    return best_play(self, parts)[1]
            except UndecidedError:
                return move
        return move
