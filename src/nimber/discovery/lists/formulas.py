"""The synthesiser: formulas of the grammar that fit every position that has been searched."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from nimber.discovery.lists.batch import Batch
from nimber.discovery.lists.enumeration import Enumeration, Level
from nimber.discovery.lists.examples import Examples, balanced, can_be_example, productions, seems_symmetric
from nimber.discovery.lists.guess import Guess
from nimber.discovery.lists.views import Views
from nimber.discovery.synthesis.combining import Combiner
from nimber.discovery.synthesis.phrasing import plainly, shortcuts
from nimber.discovery.synthesis.terms import Tests
from nimber.laws.trials.draws import size_of
from nimber.laws.trials.trial import Trial, quick_function
from nimber.model.budget import current
from nimber.model.phrases import phrase
from nimber.proof.list_statement import Point
from nimber.rules.printer import expr_text
from nimber.rules.tree import Expr

_FIRST_EXAMPLES, _MOST_EXAMPLES = 224, 512
_FORMULAS_A_ROUND = 3
_MISTAKES_SEEN, _MISTAKES_ADDED = 60, 8
_VALUES_A_ROUND = 3


def _length(formula: Expr) -> int:
    """How much there is to read."""
    return len(expr_text(plainly(formula)).replace(", default=0", ""))


class Synthesiser:
    """It enumerates on a few examples. Where a formula is wrong in the pool, those points become examples too."""

    def __init__(self, trial: Trial) -> None:
        self._trial, self._pool, self._statement = trial, trial.pool, trial.statement
        self._points = balanced(self._pool, _FIRST_EXAMPLES)
        self._wanted: dict[Point, None] = {}
        """The points that are to join the examples."""
        self._offered: set[Expr] = set()
        self._renew()

    def _renew(self) -> None:
        random, fresh = self._pool.draws.random, [point for point in self._wanted if point not in self._points]
        kept = self._points[: _MOST_EXAMPLES - len(fresh)]
        self._points, self._wanted = random.sample([*kept, *fresh], len(kept) + len(fresh)), {}
        self._examples = Examples(self._pool, self._points, symmetric=seems_symmetric(self._pool))
        self._views = Views(self._examples)
        self._tests: dict[Level, Tests] = {}

    def guesses(self, level: Level, most: int, rounds: int) -> Iterator[Guess]:
        """Formulas that cost at most `most`. Whoever takes one may add to the pool before asking for the next."""
        for _ in range(rounds):
            if self._wanted:
                self._renew()
            current().report(phrase("enumerating formulas"), level.views)
            costs = self._fitting(level, most)
            right = {self._phrased(formula): cost for formula, cost in costs.items() if self._is_right(formula)}
            if right:
                self._wanted.clear()
            for formula in sorted(right, key=_length):
                if formula not in self._offered and not self._wanted:
                    self._offered.add(formula)
                    yield Guess(formula, cost=right[formula])
                    self._is_right(formula)
            if not self._wanted:
                return

    def _fitting(self, level: Level, most: int) -> dict[Expr, int]:
        """Formulas and their costs. Each comes with the cheapest tests that fit the examples, and with the plainest."""
        examples, found = self._examples, dict[Expr, int]()
        if self._statement.grundy:
            found |= self._values(Enumeration(examples, self._views, level), most)
        if examples.values.max() <= 1:
            if level not in self._tests:
                self._tests = {level: Enumeration(examples, self._views, level).tests()}
            spellings = self._tests[level].spellings
            for each in Combiner(self._tests[level], examples.values == 1).combinations(most)[:_FORMULAS_A_ROUND]:
                found.setdefault(each.spelled(lambda index: spellings(index)[0]), each.cost)
                found.setdefault(each.spelled(lambda index: min(spellings(index), key=_length)), each.cost)
        return found

    def _values(self, enumeration: Enumeration, most: int) -> dict[Expr, int]:
        found: list[tuple[int, Expr]] = []
        wanted, rows = self._examples.values, productions(self._statement, "value")
        first = slice(16)  # Nearly every number is wrong on one of these.
        for block in enumeration.numbers():
            for row in rows:
                sample = block.values[:, first]
                values = Batch({"a": sample.ravel()}, sample.size).number(row.formula).reshape(sample.shape)
                for index in np.flatnonzero((values == wanted[first]).all(axis=1)):
                    cost = int(block.costs[index]) + row.row.cost
                    is_equal = np.array_equal(
                        Batch({"a": block.values[index]}, len(wanted)).number(row.formula), wanted
                    )
                    if is_equal and cost <= most:
                        found.append((cost, row.applied(a=block.spell(int(index)))))
        return {formula: cost for cost, formula in sorted(found, key=lambda each: each[0])[:_VALUES_A_ROUND]}

    def _is_right(self, formula: Expr) -> bool:
        """All through the pool. If not, its smallest mistakes and a few others are wanted as examples."""
        pool, random = self._pool, self._pool.draws.random
        points = random.sample(list(pool.values), len(pool.values))
        mistakes = list(islice(self._trial.mistakes(quick_function(self._statement, formula), points), _MISTAKES_SEEN))
        usable = [point for point in mistakes if can_be_example(pool, point)]
        smallest = sorted(usable, key=partial(size_of, self._statement))
        self._wanted |= dict.fromkeys([*smallest[: _MISTAKES_ADDED // 2], *usable[: _MISTAKES_ADDED // 2]])
        return not mistakes

    def _phrased(self, formula: Expr) -> Expr:
        statement, pool = self._statement, self._pool
        shortest = min(len(statement.items(point)) for point in pool.values)
        positive = {name for at, name in enumerate(statement.numbers) if all(point[at] for point in pool.values)}
        formula = plainly(formula)
        for shortcut in shortcuts(shortest=min(shortest, 3), positive=positive):
            shorter = shortcut(formula)
            if shorter != formula and not list(self._trial.mistakes(quick_function(statement, shorter), self._points)):
                formula = shorter
        return formula
