"""The frames of a question as a system with starts, steps and ends, and the check of an invariant of that system.

Every list that passes the question gives a chain of frames, from a start, by steps, to an end. So if a set of frames
holds every start, is closed under steps, and holds no end, there is no such list.

A number of a frame that has few values is *explicit*. The others are tracks of an automaton. A `Region` is a set of
frames: for each choice of the explicit numbers, an automaton over the tracks.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import reduce
from math import inf
from typing import TypeAlias

from nimber.model.phrases import phrase
from nimber.proof.automaton import Automaton, from_table
from nimber.proof.folds.simplify import STATE
from nimber.proof.folds.terms import Outside, bounds, put
from nimber.proof.numeration import BINARY
from nimber.proof.sweeps.constraints import Constraints, Solution, State
from nimber.proof.sweeps.equations import equations_of
from nimber.proof.sweeps.frames import LEFT, PLACE
from nimber.proof.sweeps.narrowing import Need, Needs, greatest
from nimber.proof.sweeps.questions import Question
from nimber.proof.sweeps.sets import Sets, evaluated
from nimber.rules.tree import Expr, Name, op

Region: TypeAlias = Mapping[State, Automaton]

FEW_VALUES, _LONGEST_COUNT = 8, 400
NEXT = "'"
"""It ends the name of a track of the next frame."""


class Sweep:
    """`needs` says how far each number of a frame is kept, and `outputs` names a track for each of the question's."""

    def __init__(self, question: Question, sets: Sets) -> None:
        self.sets, self.equations = sets, equations_of(question)
        exact = self.equations
        folds = {
            name: each.fold for name, each in exact.frames.registers.items() if name in exact.forward | exact.backward
        }
        if not all(sets.is_monoid(fold.monoid, len(fold.terms)) for fold in folds.values()):
            raise Outside(phrase("has a fold whose product is not associative"))
        self.needs, self._tops = self._narrowed(question)
        counted = {PLACE, LEFT, *(name for name, fold in folds.items() if "machine" in fold.monoid)}
        self.explicit = {
            name: int(top)
            for name, top in self._tops.items()
            if top < (_LONGEST_COUNT if name in counted else FEW_VALUES)
        }
        self.tracks = frozenset(name.id for name in self._tops if name not in self.explicit)
        self._following: dict[Expr, Expr] = {
            name: Name(name.id + NEXT) for name in self._tops if name not in exact.constants
        }
        self._left_behind = frozenset(name.id for name in self._tops if name not in exact.constants)
        self.outputs = tuple(f"{STATE}output{at:03d}" for at in range(len(exact.outputs)))
        self._starts, self._steps, self.ending = self._constraints(question)
        zeros: dict[Expr, int] = {name: 0 for name, top in self._tops.items() if top == 0}
        self._is_idle = any(evaluated(test, zeros) == 0 for test in (*exact.always, *exact.at_end))

    def _narrowed(self, question: Question) -> tuple[Needs, dict[Name, float]]:
        """What is needed of each name, and its greatest value once it is reduced to that."""
        exact, needs = self.equations, Needs({PLACE: Need(1), LEFT: Need(1)})
        for test in (*exact.always, *exact.at_end, *(when for when, _ in exact.readings.values())):
            needs.ask(test)
        for output, (_, need) in zip(exact.outputs, question.outputs, strict=True):
            needs.ask(output, need)
        values = exact.forward | exact.backward | {name: value for name, (_, value) in exact.readings.items()}
        needs.settle(values)
        inputs = dict.fromkeys(exact.constants, inf) | exact.cells
        tops = greatest({name: value for name, value in values.items() if name not in exact.cells}, inputs, needs)
        return needs, {name: tops[name] for name in sorted(tops, key=repr)}

    def _constraints(self, question: Question) -> tuple[Constraints, Constraints, Constraints]:
        exact, tops, following = self.equations, self._tops, self._following

        def reduced(name: Name, value: Expr) -> Expr:
            need = self.needs.of(name)
            return value if bounds(value, tops)[1] <= need.top else need.reduced(value)

        always = [
            *exact.always,
            *(op("<=", name, int(top)) for name, top in tops.items() if name.id in self.tracks and top < inf),
        ]
        for name, (when, value) in exact.readings.items():
            always.append(op("or", op("not", when), op("==", name, reduced(name, value))))
        starts = [*(op("==", name, 0) for name in exact.zero_at_start), *always]
        steps = [put(test, following) for test in always]
        steps += [op("==", following[name], reduced(name, value)) for name, value in exact.forward.items()]
        steps += [op("==", name, put(reduced(name, value), following)) for name, value in exact.backward.items()]
        ends = [*(op("==", name, 0) for name in exact.zero_at_end), *exact.at_end]
        for track, value, (_, need) in zip(self.outputs, exact.outputs, question.outputs, strict=True):
            ends.append(op("==", Name(track), need.reduced(value)))
        known = list(self.explicit)
        moving = {Name(name.id + NEXT): top for name, top in self.explicit.items() if name in following}
        return (
            Constraints(self.sets, starts, [], self.explicit),
            Constraints(self.sets, steps, known, moving),
            Constraints(self.sets, ends, known, {}),
        )

    def starts(self) -> Iterator[tuple[State, Automaton]]:
        """There are none if some test plainly fails on every list."""
        for state, demands in () if self._is_idle else self._starts.solutions(()):
            if (frames := self.sets.meet(demands)) is not self.sets.none:
                yield state, frames

    def steps(self, state: State) -> Iterator[Solution]:
        """Each state that may come next, with what that asks of the tracks of both frames."""
        for moved, demands in self._steps.solutions(state):
            new, old = iter(moved), zip(self.explicit, state, strict=True)
            yield tuple(next(new) if name in self._following else value for name, value in old), demands

    def successors(self, state: State, frames: Automaton) -> Iterator[tuple[State, Automaton]]:
        for following, demands in self.steps(state):
            if (image := self.sets.meet([frames, *demands], self._left_behind)) is not self.sets.none:
                yield following, self.sets.renamed(image, tuple(track.removesuffix(NEXT) for track in image.tracks))

    def ends(self, region: Region) -> Automaton:
        """The outputs of the frames of `region` that end a list."""
        found = (
            self.sets.meet([frames, *demands], self.tracks)
            for state, frames in region.items()
            for _, demands in self.ending.solutions(state)
        )
        return reduce(self.sets.either, found, self.sets.none)

    def checked(self, claimed: Region) -> Region | None:
        """The region, if it holds every start and is closed under steps. Nothing about it is taken on trust."""
        sets, automata = self.sets, set(claimed.values())
        if any(len(state) != len(self.explicit) for state in claimed) or any(
            not self.tracks.issuperset(each.tracks) for each in automata
        ):
            return None
        proper = {each: sets.kept(from_table(BINARY, each.tracks, each.table, each.accepting)) for each in automata}
        region = {state: proper[each] for state, each in claimed.items()}

        def holds(found: Iterator[tuple[State, Automaton]]) -> bool:
            return all(
                state in region and sets.either(region[state], frames) is region[state] for state, frames in found
            )

        is_closed = holds(self.starts()) and all(holds(self.successors(*each)) for each in region.items())
        return region if is_closed else None
