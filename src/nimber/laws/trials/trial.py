"""The tests that a formula for lists or words must pass to be called checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from nimber.laws.lists import Reach, Tested
from nimber.laws.trials.corners import LONGEST_NEAR, lists_at, low_lists
from nimber.laws.trials.equation import Equation, Finding, Formula
from nimber.laws.trials.ladder import Ladders, Rung, attempted
from nimber.laws.trials.pool import Pool
from nimber.laws.trials.shrinking import shrunk
from nimber.model.budget import current, within
from nimber.model.errors import InputError, LimitError
from nimber.proof.list_statement import ListStatement, Point
from nimber.rules.constants import move_constants
from nimber.rules.hoisting import evaluate_quickly
from nimber.rules.tree import Expr

LARGE_CONSTANT = 8
"""Past this, a number in the rule may not show in the positions that can be searched."""

_FULL_WORK = 8.0
"""With less work than this to use, every test is cut in proportion."""
_FIRST_SEARCHES, _FRESH_SEARCHES, _LOCAL_TESTS = 0.6, 0.45, 0.8
_FEW_POSITIONS = 400
_MORE_SEARCHES = 4
_SHRINKING, _CONFIRMING = 0.3, 0.3
_WALK = 4
_LOW_TESTS, _LOW_SEARCHES = 3.0, 0.2
"""Only a rule with very many moves needs more than a small part of the first."""
_STEPS_TO_ASK = 4
_TOPS = (2, 4, 7, 12, 20, 33, 64, 130, 260, 520, 1100, 5000, 10**6, 10**9)
_LIST_LENGTHS = (9, 12, 15, 18, 23, 30, 40, 64, 100)
_WORD_LENGTHS = (6, 9, 12, 15, 19, 24, 31, 40, 55, 74, 101, 140, 200)


def _ladders(statement: ListStatement) -> list[list[Rung]]:
    if statement.is_word:
        return [[(length + extra, top) for length in _WORD_LENGTHS] for extra, top in ((0, 4), (1, 12), (2, 40))]
    by_value = [[(length, top) for top in _TOPS] for length in (1, 2, 3, 4, 5, 6, 7, 8, 11, 14)]
    return [*by_value, *([(length, top) for length in _LIST_LENGTHS] for top in (1, 2, 5, 12))]


def quick_function(statement: ListStatement, law: Expr) -> Formula:
    """For a formula that has no error at any point. It takes time near linear in the list."""
    return evaluate_quickly(law, statement.numbers, statement.family.rest, word=statement.is_word)


class Trial:
    """It keeps what it has searched, and where earlier formulas broke, for the next one.

    A formula may break only where it is carried beyond the family, at a point too large to search. That is a doubt.
    """

    def __init__(self, statement: ListStatement, least: int = 1, *, rejects_on_doubt: bool = True) -> None:
        self.statement, self.pool = statement, Pool(statement, least)
        self.flaws: list[Point] = []
        """Points at which the equation of some formula broke. The last is that of the last formula."""
        self.held: list[Point] = []
        """Those at which the equation of the last formula to pass it held."""
        self._rejects_on_doubt = rejects_on_doubt
        self.constants = [] if statement.tree is None else move_constants(statement.tree.rule, LARGE_CONSTANT)
        self.landmarks = self.constants[-3:]
        """The numbers near which the equation is tested with care."""
        self._scale = min(current().work_left / _FULL_WORK, 1.0)

    def start(self) -> None:
        """Search the first positions. Where moves are dear, that gets more work."""
        seconds = _FIRST_SEARCHES * self._scale
        for _ in range(3):
            self.pool.add_small(seconds / 2)
            self.pool.add_random(seconds)
            if len(self.pool.values) >= _FEW_POSITIONS or not self.pool.has_member:
                return
            seconds *= 2

    def search_more(self, seconds: float) -> None:
        for add in (self.pool.add_small, self.pool.add_random, self.pool.add_kin):
            add(seconds * self._scale / 3)

    def suspect(self, point: Point | None) -> bool:
        """Test the equation at `point` first from now on. False if it is no member, or is no news."""
        draws, given = self.pool.draws, (point or ())[: len(self.statement.parameters)]
        if point is None or point in self.flaws or any(x < draws.least for x in given):
            return False
        if is_member := draws.parts(point) is not None:
            self.flaws.append(point)
        return is_member

    def is_wrong(self, formula: Formula, point: Point) -> bool:
        """At a point of the pool. An error is wrong too."""
        current().tick(_STEPS_TO_ASK)
        try:
            claim = formula(point)
        except LimitError:
            raise
        except InputError:
            return True
        return bool((claim if self.statement.grundy else bool(claim)) != self.pool.values[point])

    def mistakes(self, formula: Formula, points: Iterable[Point] | None = None) -> Iterator[Point]:
        return (
            point for point in list(self.pool.values if points is None else points) if self.is_wrong(formula, point)
        )

    def passed(self, formula: Formula, part_value: Formula | None = None, *, wary: bool = False) -> Tested | None:
        """None if the formula has `mistakes` in the pool, which this may have added to, or else a flaw.

        More is searched for a formula to be `wary` of, and where its equation could hardly be tested.
        """
        pool = self.pool
        if next(self.mistakes(formula), None) is not None:
            return None
        seen = len(pool.values)
        if (local := self._local_tests(formula, Equation(pool, formula, part_value))) is None:
            return None
        is_weak = Tested(Reach(), local).is_weak
        for _ in self._at_low_lists(_LOW_SEARCHES, pool.decide) if is_weak else ():
            pass
        for turn in range(_MORE_SEARCHES if wary or is_weak else 1):
            self.search_more(_FRESH_SEARCHES * (1 + turn))
            if next(self.mistakes(formula, islice(pool.values, seen, None)), None) is not None:
                return None
            seen = len(pool.values)
        return Tested(self._reach(pool.values), local)

    def _reach(self, points: Iterable[Point]) -> Reach:
        extents = list(map(self.pool.extent, points))
        return Reach(len(extents), *(max(column) for column in zip(*extents, strict=True)))

    # The defining equation

    def _local_tests(self, formula: Formula, equation: Equation) -> Reach | None:
        held: dict[Point, None] = {}
        broken: list[Point] = []

        def walk(start: Point, steps: int = _WALK) -> bool:
            """On to the P-position that a winning move reaches, since few random positions are P."""
            point: Point | None = start
            for _ in range(steps):
                if point is None or point in held:
                    break
                found = equation.at(point)
                if found.holds is False:
                    broken.append(point)
                    break
                if found.holds and point not in self.pool.values:
                    held[point] = None
                point = found.onward
            return True

        for _ in self._walks(walk):
            if broken and self._is_real(formula, equation, broken.pop()):
                return None
        self.held = list(held)
        return self._reach(held)

    def _walks(self, walk: Callable[..., bool]) -> Iterator[object]:
        draws, seconds = self.pool.draws, _LOCAL_TESTS * self._scale
        yield from (attempted(seconds / 2, partial(walk, point)) for point in self.flaws[::-1])
        yield from Ladders(draws, _ladders(self.statement), wide=True).climb(seconds, walk)
        yield from self._at_low_lists(_LOW_TESTS, partial(walk, steps=1))
        for constant in self.landmarks:
            end = current().work_done + 2 * seconds
            for point in self._near(constant):
                if current().work_done < end and point is not None and draws.parts(point) is not None:
                    yield attempted(seconds, partial(walk, point))

    def _at_low_lists(self, seconds: float, work: Callable[[Point], bool]) -> Iterator[object]:
        budget = current()
        end = budget.work_done + seconds * self._scale
        for items in [] if self.statement.is_word else low_lists():
            if budget.work_done >= end:
                return
            if (point := self.pool.draws.member_with(items)) is not None and point not in self.pool.values:
                yield attempted(end - budget.work_done, partial(work, point))

    def _near(self, constant: int) -> Iterator[Point | None]:
        """Positions whose numbers, sum or length are just past a large constant, or well past it."""
        statement, draws = self.statement, self.pool.draws
        if not statement.is_word:
            yield from map(draws.member_with, lists_at(constant, draws.random))
        for turn in range(24):
            length, step = 1 + turn % 3, turn // 3 % 4
            member = draws.member(length, 4)
            if member is not None and not statement.is_word:
                items = statement.items(member)
                yield (*member[:-1], constant + step) if items else None
                yield (*member[: len(statement.numbers)], *(x + constant * (1 + turn // 12) - 2 for x in items))
            yield draws.member(length, constant * (2 + step))
            if constant <= LONGEST_NEAR:
                yield draws.member(constant + step + constant * (turn // 16), 1 + turn % 3)

    def _is_real(self, formula: Formula, equation: Equation, flaw: Point) -> bool:
        """Shrink `flaw` and search it. False if it shows only that the formula does not carry over to outsiders."""
        pool = self.pool
        flaw = shrunk(pool.draws, flaw, lambda point: equation.at(point).holds is False, _SHRINKING)
        found = within(2 * _CONFIRMING, lambda: equation.at(flaw)) or Finding(False)
        around = [point for point in (flaw, found.onward) if point is not None]
        searched = [point for point in around if attempted(_CONFIRMING, partial(pool.decide, point))]
        is_doubt = not found.certain and next(self.mistakes(formula, searched), None) is None
        if is_doubt and (not self._rejects_on_doubt or (searched == around and equation.extension is not None)):
            equation.extension = None
            return False
        self.flaws.append(flaw)
        return True
