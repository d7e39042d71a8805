"""The solver: it asks the cheapest oracle that can answer, and leaves the game's algebra to combine the parts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar, cast

from nimber.model.algebra import WHOLE, XOR, Algebra
from nimber.model.budget import OutOfBudget, OutOfTime, current, within
from nimber.model.errors import UndecidedError
from nimber.model.game import FEW_PARTS, Move, Outcome, Part, Parts, Ruleset, length_steps, once_each, sum_text
from nimber.model.messages import joined_notes
from nimber.model.notes import introduced
from nimber.model.oracle import BASES, Basis, Declined, NoGrundyValue, Oracle
from nimber.model.phrases import phrase, told
from nimber.solver.repeats import distinct as distinct
from nimber.solver.union import Union, tagged

if TYPE_CHECKING:
    from nimber.engines.search import Search
    from nimber.rules.list_family import ListFamily
    from nimber.solver.methods import Methods

T = TypeVar("T")

_STEPS_TO_ASK = 3
_UNSURE_PART, _UNSURE_PARTS = 0.5, 4
"""Seconds of work for a winning move in a part that may have none, and how many parts may use them up."""
_QUICKEST_WIN = 2.0
_EACH_MOVE = phrase("each move")
_FOUND_BASES = frozenset(("period", "proof", "quotient"))


def _started(items: Iterator[T]) -> Iterator[T]:
    """`items`, run up to its first item, so that a refusal is raised now."""
    return chain(list(islice(items, 1)), items)


def _size(summand: Parts) -> int:
    return sum(x for x in summand[0] if isinstance(x, int))


def _attempt(seconds: float, work: Callable[[], T]) -> T | None:
    """The result of `work` that the answer can do without, or None if it is long or cannot be decided."""
    try:
        return within(min(seconds, current().work_left / 2), work)
    except OutOfTime:
        raise
    except UndecidedError:
        current().check()
        return None


class Solver:
    """Answers about one game. It keeps its searches and tables, so later questions are cheaper.

    With `lists`, it looks for a law of that family when a list or a word is too large to search.
    """

    def __init__(self, game: Ruleset, bases: set[Basis] | None = None, *, lists: ListFamily | None = None) -> None:
        game.require_parameters()
        self.game, self._lists = game, lists
        self.bases: set[Basis] = set() if bases is None else bases
        """The bases that were used since the set was last cleared."""
        self.members = [Solver(member, self.bases) for member in game.members] if isinstance(game, Union) else []
        self._algebra = game.algebra
        """The game's, until a part is met that has no value."""
        self._finder: Oracle | None = None
        """The oracle that has found a period or a law. From then on it answers for small positions too."""
        self._found: Oracle | None = None
        """What it has found."""
        self._with_reasons: Oracle | None = None
        """The oracle of the last answer, if it `has_reasons`."""
        self._last: tuple[Parts, Algebra[Any, Any], set[Basis], list[Any]] | None = None
        """The sum that was valued last, with the bases of its values. One answer needs them several times."""

    @property
    def basis(self) -> Basis:
        return max(self.bases, key=BASES.index, default="search")

    @cached_property
    def search(self) -> Search:
        from nimber.engines.search import Search

        return Search(self.game)

    @cached_property
    def _general(self) -> Methods:
        from nimber.solver.methods import Methods

        return Methods(self.search, None if self._lists is None else (self._lists, Solver), Solver)

    @property
    def surely_ends(self) -> bool:
        return all(member.surely_ends for member in self.members) if self.members else self.search.surely_ends

    def home(self, part: Part) -> tuple[Solver, Part]:
        """The solver of the game that `part` belongs to, and the part's coordinates in that game."""
        return (self.members[part[0]], part[1:]) if self.members else (self, part)

    def expect(self, parts: Iterator[Part]) -> None:
        """Questions about `parts` will follow, in this order."""
        self._general.quotients.upcoming = parts

    # Asking the oracles

    def _oracles(self, parts: Parts) -> Iterator[Oracle]:
        # The game's own cost nothing, so the others need not even be loaded.
        yield from self.game.oracles  # type: ignore[misc]
        current().tick(_STEPS_TO_ASK + len(parts))
        if self._finder is not None:
            yield self._finder
        yield from self._general.first  # Even working out the others' costs would take longer than most searches.
        if self._general.heaps is not self._finder:
            yield self._general.heaps
        others = (oracle for oracle in self._general.by_cost if oracle is not self._finder)
        sample = parts[:FEW_PARTS]  # So would a cost for each part of a long sum.
        yield from sorted(others, key=lambda oracle: oracle.cost(sample))

    def consulted(self) -> Sequence[Oracle]:
        """The theorems and laws that may have had a say so far."""
        known = cast("Sequence[Oracle]", self.game.oracles)
        if self._with_reasons is not None:
            return [*known, self._with_reasons]
        if self._found is not None and self.bases & _FOUND_BASES:
            return [*known, self._found]
        return known

    def _ask(self, parts: Parts, question: Callable[[Oracle], T], wanted: str, *, grundy: bool) -> T:
        tried: list[str] = []
        try:
            for oracle in self._oracles(parts):
                try:
                    answer, source = oracle.answer(question, parts, grundy=grundy)
                except Declined as refusal:
                    tried += refusal.args
                    continue
                self.bases.add(source.basis)
                if source.basis in _FOUND_BASES and oracle not in self.game.oracles:
                    self._finder, self._found = oracle, source
                self._with_reasons = source if source.has_reasons else None
                return answer
        except OutOfBudget as error:
            raise type(error)(self._undecided(parts, wanted, [*tried, told(error)])) from None
        raise UndecidedError(self._undecided(parts, wanted, tried))

    def _undecided(self, parts: Parts, wanted: str, tried: list[str]) -> str:
        position = sum_text([self.home(part)[1] for part in parts])
        if len(parts) == 1 and (shape := self.home(parts[0])[0].game.shape) is not None:
            position = phrase("the position on the {shape}", shape=shape)
        if searched := self._general.searches.stored:
            tried = [phrase("a search decided {count:,} other positions", count=searched), *tried]
        opaque = (member.game.opacity for member in self.members or [self])
        unknown = phrase("{wanted} of {position} is not known: ", wanted=wanted, position=position)
        return introduced(unknown, joined_notes([*tried[:-1], *opaque, *tried[-1:]]))

    def _value(self, algebra: Algebra[T, Any], summand: Parts) -> T:
        if self.members and algebra.adds:
            home, own = self.home(summand[0])
            return home._value(algebra, (own,))
        return self._ask(
            summand, lambda oracle: algebra.value(oracle, summand), algebra.value_name, grundy=algebra.has_grundy
        )

    def _moves(self, algebra: Algebra[Any, T], summand: Parts, target: T, *, any_order: bool = False) -> Iterator[Move]:
        if self.members and algebra.adds:
            home, own = self.home(summand[0])
            moves = home._moves(algebra, (own,), target, any_order=any_order)
            return (Move(0, tagged(summand[0][0], move.result)) for move in moves)
        return self._ask(
            summand,
            lambda oracle: _started(algebra.moves(oracle.in_any_order() if any_order else oracle, summand, target)),
            _EACH_MOVE,
            grundy=algebra.has_grundy,
        )

    # Combining the parts

    def _values(self, algebra: Algebra[T, Any], parts: Parts) -> Iterator[T]:
        """The value of each summand, worked out only once the first is wanted."""
        last = self._last
        if last is None or last[0] is not parts or last[1] is not algebra or not last[2] <= self.bases:
            values = self._value_each(algebra, algebra.summands(parts))
            last = self._last = parts, algebra, set(self.bases), values
        yield from last[3]

    def _value_each(self, algebra: Algebra[T, Any], summands: Sequence[Parts]) -> list[T]:
        known: dict[Parts, T] = {}
        if len(summands) > 1 and not self.game.oracles:
            largest = max(summands, key=_size)  # What it needs serves the others.
            known[largest] = self._value(algebra, largest)
        many, values = len(summands) > FEW_PARTS, []
        for summand in summands:
            if many:
                current().tick(1 + length_steps(summand[0]))
            if (value := known.get(summand)) is None:
                value = known[summand] = self._value(algebra, summand)
            values.append(value)
        return values

    def combine(
        self, algebra: Algebra[Any, Any], parts: Parts, use: Callable[[Algebra[Any, Any], Iterable[Any]], T]
    ) -> T:
        """`use` on `algebra` and the values that it gives `parts`; or on the whole position, if a part has none."""
        try:
            return use(algebra, self._values(algebra, parts))
        except NoGrundyValue:
            self._algebra = WHOLE
            self.bases.add("search")
            return use(WHOLE, self._values(WHOLE, parts))

    def _algebra_for(self, parts: Parts) -> Algebra[Any, Any]:
        """A lone part needs only its outcome, which costs less than its value."""
        return WHOLE if len(parts) == 1 and not self.members else self._algebra

    # Grundy values

    def values(self, parts: Parts) -> list[int] | None:
        """The Grundy value of each part, or None where there are none."""
        if not self.game.algebra.has_grundy:
            return None
        return self.combine(XOR, parts, lambda algebra, values: list(values) if algebra.has_grundy else None)

    def grundy(self, parts: Parts) -> int | None:
        values = self.values(parts)
        return None if values is None else XOR.total(values)

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        return (move.result for move in self._moves(XOR, (part,), value))

    # Outcomes and moves

    def outcome(self, parts: Parts) -> Outcome:
        if (algebra := self._algebra_for(parts)) is WHOLE:
            return self._value(WHOLE, parts)
        return self.combine(algebra, parts, lambda algebra, values: algebra.outcome(values))

    def winning_moves(self, parts: Parts, *, any_will_do: bool = False) -> Iterator[Move]:
        """The distinct moves from an N-position to P-positions, part by part in the rule's order.

        With `any_will_do`, a move or a part is passed over if it would take long, and another is sure to do.
        """
        if self.game.goal(parts) is not None:
            return iter(())
        if (algebra := self._algebra_for(parts)) is WHOLE:
            return distinct(parts, self._moves(WHOLE, parts, "P", any_order=any_will_do))

        def moves(algebra: Algebra[Any, Any], values: Iterable[Any]) -> Iterator[Move]:
            values = list(values)
            sure = algebra.sure_moves(values) if any_will_do else None
            return self._moves_by_summand(algebra, algebra.summands(parts), algebra.targets(values), sure)

        return distinct(parts, self.combine(algebra, parts, moves))

    def _moves_by_summand(
        self, algebra: Algebra[Any, T], summands: Sequence[Parts], targets: Sequence[T], sure: Sequence[bool] | None
    ) -> Iterator[Move]:
        """Where `sure` is given, the other summands have a short try at one move each."""
        if len(summands) == 1:
            return self._moves(algebra, summands[0], targets[0], any_order=sure is not None)
        tries = _UNSURE_PARTS

        def moves_in(index: int) -> Iterable[Move]:
            nonlocal tries
            find = partial(self._moves, algebra, summands[index], targets[index], any_order=sure is not None)
            if sure is None or sure[index]:
                return find()
            if tries and (first := _attempt(_UNSURE_PART, lambda: list(islice(find(), 1)))) is not None:
                return first
            tries = max(tries - 1, 0)
            return ()

        return (Move(index, move.result) for index, move in once_each(summands, moves_in))

    def good_move(self, parts: Parts, outcome: Outcome) -> Move | None:
        """A winning move, or one that keeps a draw. Where play can cycle, the win that is quickest."""
        if outcome == "D":
            return next(self.search.moves_with(parts, "D"))
        if outcome == "P":
            return None
        move = next(self.winning_moves(parts, any_will_do=True), None)
        cycles = self._algebra is not self.game.algebra
        if move is not None and "search" in self.bases and (cycles or self.search.may_loop):
            from nimber.solver.remoteness import best_play

            return _attempt(_QUICKEST_WIN, lambda: best_play(self, parts)[1]) or move
        return move
