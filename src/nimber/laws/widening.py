"""A count that matters exactly grows with each item, so its frames never close. A guess at their limit is taken."""

from __future__ import annotations

from itertools import chain, combinations, permutations

from nimber.proof.automaton import Automaton
from nimber.proof.sweeps.constraints import Constraints, State
from nimber.proof.sweeps.frames import LEFT, PLACE
from nimber.proof.sweeps.narrowing import Need
from nimber.proof.sweeps.sweep import NEXT, Sweep
from nimber.rules.tree import Expr, Name, op

_KEPT = Need(2, 2)
_MOST_COUNTS, _GAPS = 5, range(-2, 3)


class Widening:
    """`counts` are the tracks that are sums over the items: those to the left, and those to the right."""

    def __init__(self, sweep: Sweep) -> None:
        self._sets, exact = sweep.sets, sweep.equations
        sums = {PLACE, LEFT, *(name for name, each in exact.frames.registers.items() if "sum" in each.fold.monoid)}
        sides = (exact.forward, exact.backward)
        self.counts = [
            [name for name in side if name in sums and name.id in sweep.tracks][:_MOST_COUNTS] for side in sides
        ]
        self._always = Constraints(sweep.sets, sweep.equations.always, list(sweep.explicit), {})

    def of(self, state: State, frames: Automaton) -> Automaton:
        """More frames: of each count they keep whether it is 0, 1, even or odd, and the inequalities among counts."""
        sets, sides = self._sets, [[name for name in side if name.id in frames.tracks] for side in self.counts]
        tests = [test for side in sides for test in _inequalities(side)]
        holding = [sets.of(test) for test in tests if sets.meet([frames, sets.of(op("not", test))]).empty]
        for name in chain(*sides):
            is_alike = sets.of(op("==", _KEPT.reduced(name), _KEPT.reduced(Name(name.id + NEXT))))
            frames = sets.meet([frames, is_alike], frozenset([name.id]))
            frames = sets.renamed(frames, tuple(track.removesuffix(NEXT) for track in frames.tracks))
        _, demands = next(self._always.solutions(state))
        return sets.meet([frames, *holding, *demands])


def _inequalities(counts: list[Name]) -> list[Expr]:
    tests: list[Expr] = [op("<=", a, op("+", b, gap)) for a, b in permutations(counts, 2) for gap in _GAPS]
    for pair in combinations(counts, 2):
        others = (other for other in counts if other not in pair)
        tests += [op(sign, op("+", *pair), other) for other in others for sign in ("<=", ">=")]
    return tests
