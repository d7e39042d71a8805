"""All the moves of a part, in a form that answers questions about them even if they are too many to list.

A long loop stays one run of targets. Each number of a target is monotone along its run, so bisection finds where it
has a given value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from nimber.model.budget import current, within
from nimber.model.game import Part, Parts, Ruleset, length_steps
from nimber.model.oracle import Declined
from nimber.play.formulas import Formulas, Names, entered
from nimber.play.trends import Trends, is_linear
from nimber.rules.evaluator import TreeGame, tree_of
from nimber.rules.tree import Expr, If, Step

Measure = Callable[[Parts], int]
"""A number about the result of a move. It must be monotone along every run."""

_SECONDS_TO_LIST = 0.03
_SHORT_LOOP = 64
_MOST_ITEMS = 5000
_MOST_SKIPPED = 500


class Run(NamedTuple):
    """The targets `at` each turn from `low` to `high`, of which some may be no moves."""

    at: Callable[[int], Parts]
    is_move: Callable[[int], bool]
    low: int
    high: int
    is_line: bool

    def first_move(self, *, backwards: bool = False) -> Parts | None:
        turns = range(self.high, self.low - 1, -1) if backwards else range(self.low, self.high + 1)
        for skipped, turn in enumerate(turns):
            if self.is_move(turn):
                return self.at(turn)
            if skipped == _MOST_SKIPPED:
                raise Declined
        return None

    def falls(self, measure: Measure) -> bool:
        return self.low < self.high and measure(self.at(self.low)) > measure(self.at(self.high))

    def from_value(self, measure: Measure, least: int) -> Run | None:
        """The stretch in which `measure` is at least `least`."""
        first, last = measure(self.at(self.low)), measure(self.at(self.high))
        if min(first, last) >= least:
            return self
        if max(first, last) < least:
            return None
        inside, outside = (self.low, self.high) if first > last else (self.high, self.low)
        if self.is_line:
            slope = abs(last - first) // (self.high - self.low)
            spare = (max(first, last) - least) // slope
            inside += spare if first > last else -spare
        else:
            while abs(inside - outside) > 1:
                middle = (inside + outside) // 2
                inside, outside = (middle, outside) if measure(self.at(middle)) >= least else (inside, middle)
        return self._replace(high=inside) if first > last else self._replace(low=inside)


def _single(result: Parts) -> Run:
    return Run(lambda _: result, lambda _: True, 0, 0, is_line=True)


def _negated(measure: Measure) -> Measure:
    return lambda result: -measure(result)


class Options:
    """Every answer is exact. One that cannot be had raises `Declined`."""

    def __init__(self, runs: Sequence[Run]) -> None:
        current().tick(len(runs))
        self.runs = runs

    def __bool__(self) -> bool:
        return any(run.first_move() is not None for run in self.runs)

    @property
    def are_lines(self) -> bool:
        """Then a sum or a difference of coordinates is a `Measure` too."""
        return all(run.is_line for run in self.runs)

    def listed(self) -> list[Parts]:
        if any(run.high - run.low > _SHORT_LOOP for run in self.runs):
            raise Declined
        return [run.at(turn) for run in self.runs for turn in range(run.low, run.high + 1) if run.is_move(turn)]

    def ends(self) -> Iterator[tuple[Parts, Parts]]:
        """The first and the last move of each run."""
        for run in self.runs:
            first, last = run.first_move(), run.first_move(backwards=True)
            if first is not None and last is not None:
                current().tick(1 + sum(map(length_steps, first)))
                yield first, last

    def of_form(self, lengths: Sequence[int]) -> Options:
        """Those whose parts have these lengths."""
        return Options([run for run in self.runs if list(map(len, run.at(run.low))) == list(lengths)])

    def from_value(self, measure: Measure, least: int) -> Options:
        return Options([kept for run in self.runs if (kept := run.from_value(measure, least)) is not None])

    def up_to(self, measure: Measure, most: int) -> Options:
        return self.from_value(_negated(measure), -most)

    def at_value(self, measure: Measure, value: int) -> Options:
        return self.from_value(measure, value).up_to(measure, value)

    def least(self, measure: Measure) -> int | None:
        current().tick(len(self.runs))
        lowest = (run.first_move(backwards=run.falls(measure)) for run in self.runs)
        return min((measure(result) for result in lowest if result is not None), default=None)

    def most(self, measure: Measure) -> int | None:
        found = self.least(_negated(measure))
        return None if found is None else -found

    def values(self, measure: Measure, most: int) -> list[int] | None:
        """All the values of `measure`, rising; None if there are more than `most`."""
        found: list[int] = []
        rest = self
        while (value := rest.least(measure)) is not None:
            if len(found) == most:
                return None
            found.append(value)
            rest = rest.from_value(measure, value + 1)
        return found

    def common_factor(self, measure: Measure) -> int:
        """A number that divides every value of `measure`."""
        if not self.are_lines:
            return 1
        return gcd(*(measure(run.at(turn)) for run in self.runs for turn in (run.low, min(run.low + 1, run.high))))


def options_of(rules: Ruleset, part: Part) -> Options:
    """The listed moves if they are few, and otherwise their runs."""

    def listed() -> list[Run]:
        results: dict[Parts, None] = {}
        for result in rules.moves(part):
            current().tick(4 + sum(map(length_steps, result)))
            if not all(_is_plain(rules, each) for each in result):
                raise Declined
            results[result] = None
        return list(map(_single, results))

    if (runs := within(_SECONDS_TO_LIST, listed)) is not None:
        return Options(runs)
    try:
        return runs_of(tree_of(rules), part)
    except Declined:
        return Options(listed())


def _is_plain(rules: Ruleset, part: Part) -> bool:
    """A Python function may yield what no rule could."""
    if rules.letters is None:
        return all(type(value) is int for value in part)
    return bool(part) and isinstance(part[-1], str)


def runs_of(tree: TreeGame | None, part: Part) -> Options:
    """It declines unless each long loop is the last of its clause, and its targets are monotone."""
    if tree is None or tree.letters is not None:
        raise Declined
    formulas = Formulas(tree)
    names = formulas.names_at(part)
    clauses = [(clause.target, tree.clipped_steps(clause)) for clause in tree.rule.clauses]
    return Options([run for target, steps in clauses for run in _runs(formulas, target, steps, names)])


def _runs(formulas: Formulas, target: Expr, steps: Sequence[Step], names: Names) -> Iterator[Run]:
    if not steps:
        if formulas.is_position(result := formulas.result(target, names)):
            yield _single(result)
        return
    step, inner = steps[0], steps[1:]
    if isinstance(step, If):
        if formulas.value(step.test, names):
            yield from _runs(formulas, target, inner, names)
        return
    values = formulas.value(step.values, names)
    guards = [each.test for each in inner if isinstance(each, If)]
    if isinstance(values, range) and values[_SHORT_LOOP:] and len(guards) == len(inner) and not step.unpack:
        yield _long_run(formulas, target, guards, names, step.names[0], values)
        return
    if len(items := formulas.items(step.values, names, _MOST_ITEMS + 1)) > _MOST_ITEMS:
        raise Declined
    for item in items:
        yield from _runs(formulas, target, inner, entered(step, item, names))


def _long_run(formulas: Formulas, target: Expr, guards: list[Expr], names: Names, variable: str, values: range) -> Run:
    def names_at(turn: int) -> Names:
        return {**names, variable: values[turn]}

    @lru_cache(maxsize=16)
    def at(turn: int) -> Parts:
        return formulas.result(target, names_at(turn))

    def is_move(turn: int) -> bool:
        return formulas.is_position(at(turn)) and all(formulas.value(guard, names_at(turn)) for guard in guards)

    last = (values[-1] - values[0]) // values.step
    if not Trends(formulas, variable, names_at(0), names_at(last)).is_monotone(target):
        raise Declined
    if list(map(len, at(0))) != list(map(len, at(last))):
        raise Declined
    run: Run | None = Run(at, is_move, 0, last, is_linear(target, variable))
    places = [] if formulas.tree.signed else [(i, j) for i, part in enumerate(at(0)) for j in range(len(part))]
    for index, place in places:
        run = run and run.from_value(coordinate(place, index), 0)
    return run or Run(at, lambda _: False, 0, 0, is_line=True)


def coordinate(place: int, index: int = 0) -> Measure:
    """One number of the part at `index`."""
    return lambda result: int(result[index][place])
