"""Solving tests over a frame: for its explicit numbers by trying each value, and for its tracks by automata."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from nimber.model.budget import current
from nimber.proof.automaton import Automaton
from nimber.proof.folds.terms import names
from nimber.proof.sweeps.sets import Sets, evaluated
from nimber.rules.tree import Expr, Name, Num

State: TypeAlias = tuple[int, ...]
Solution: TypeAlias = tuple[State, list[Automaton]]

_STEPS_A_TEST = 60


class _Test(NamedTuple):
    """`demands` holds what it asks of the tracks, for each value of its `explicit` names that has come up."""

    term: Expr
    explicit: list[Name]
    demands: dict[State, Automaton]


class Constraints:
    """Tests that must all hold. The explicit numbers are `known`, or are `wanted` up to their greatest values."""

    def __init__(self, sets: Sets, tests: Sequence[Expr], known: Sequence[Name], wanted: Mapping[Name, int]) -> None:
        self._sets, self._known, self._wanted = sets, known, wanted
        pending = [_Test(test, sorted(names(test) & {*known, *wanted}, key=repr), {}) for test in tests]
        self._stages: list[tuple[Name | None, list[_Test]]] = []
        """Each wanted name, with the tests that can be made once it has a value."""
        assigned, name = set(known), None
        while True:
            self._stages.append((name, [test for test in pending if assigned.issuperset(test.explicit)]))
            pending = [test for test in pending if not assigned.issuperset(test.explicit)]
            lacking = [[name for name in test.explicit if name not in assigned] for test in pending]
            if not (fewest := min(lacking, key=len, default=[name for name in wanted if name not in assigned])):
                break
            assigned.add(name := fewest[0])

    def solutions(self, state: State) -> Iterator[Solution]:
        """Each choice of the wanted numbers that may do, with what it asks of the tracks."""
        return self._from(0, dict(zip(self._known, state, strict=True)), [])

    def _from(self, stage: int, values: dict[Expr, int], demands: list[Automaton]) -> Iterator[Solution]:
        if stage == len(self._stages):
            yield tuple(values[name] for name in self._wanted), demands
            return
        name, tests = self._stages[stage]
        for value in range(1 if name is None else self._wanted[name] + 1):
            current().tick(1 + len(tests))
            if name is not None:
                values[name] = value
            more = demands
            for test in tests:
                if (demand := self._demand(test, values)) is self._sets.none:
                    break
                more = more if demand is self._sets.all else [*more, demand]
            else:
                yield from self._from(stage + 1, values, more)

    def _demand(self, test: _Test, values: dict[Expr, int]) -> Automaton:
        if (key := tuple([values[name] for name in test.explicit])) not in test.demands:
            current().tick(_STEPS_A_TEST)
            rest = evaluated(test.term, values)
            test.demands[key] = self._sets.of(Num(rest) if isinstance(rest, int) else rest)
        return test.demands[key]
