"""The frames of one list, as a column of numbers for each name. It takes time linear in the list."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from nimber.model.budget import current
from nimber.model.game import Part
from nimber.model.oracle import Declined
from nimber.proof.automaton import Array
from nimber.proof.folds.monoids import MOST_ELEMENTS
from nimber.proof.folds.terms import entries, names, nodes, rewritten
from nimber.proof.members import accepted
from nimber.proof.sweeps.equations import Equations
from nimber.proof.sweeps.frames import LEFT, PLACE
from nimber.proof.sweeps.narrowing import Need, Needs
from nimber.proof.sweeps.sets import Sets, evaluated
from nimber.proof.sweeps.sweep import FEW_VALUES
from nimber.rules.evaluator import evaluate
from nimber.rules.scalars import fold
from nimber.rules.tree import Comprehension, Expr, For, Name, Num, Op, Text, literal, op

_MACHINE_WORD = 1 << 62


class Columns:
    """`arrays` has the list as 0, and `given` the free names of the question."""

    def __init__(self, equations: Equations, arrays: Mapping[int, Sequence[int]], given: Mapping[Name, int]) -> None:
        self._equations, self._arrays, self._given = equations, arrays, given
        self._as_arrays: dict[Name, Array] = {}
        self._count = len(arrays[0]) + 1
        self._columns: dict[Name, Sequence[int]] = {PLACE: range(self._count), LEFT: range(self._count)[::-1]}

    def of(self, name: Name) -> Sequence[int]:
        if name not in self._columns:
            current().tick(self._count // 8)
            equations = self._equations
            if name in self._given:
                self._columns[name] = [self._given[name]] * self._count
            elif name in equations.cells:
                array, offset, _ = equations.frames.cells[name]
                before, skipped = max(-offset, 0), max(offset, 0)
                padded = [*repeat(0, before), *self._arrays[array][skipped:], *repeat(0, skipped + 1)]
                self._columns[name] = padded[: self._count]
            elif name in equations.readings:
                when, value = equations.readings[name]
                place = next((at for at, holds in enumerate(self._each(when)) if holds), None)
                self._columns[name] = [0 if place is None else self.at(value, place)] * self._count
            else:
                self._fill_registers(name)
        return self._columns[name]

    def at(self, term: Expr, place: int) -> int:
        own = sorted(names(term), key=repr)
        return int(_compiled(term, own)(tuple(self.of(name)[place] for name in own)))

    def _each(self, term: Expr) -> Iterator[int]:
        own = [PLACE, *sorted(names(term) - {PLACE}, key=repr)]
        return map(_compiled(term, own), zip(*map(self.of, own), strict=True))

    def _fill_registers(self, name: Name) -> None:
        """Together with those that it depends on and that depend on it."""
        is_forward = name in self._equations.forward
        steps = self._equations.forward if is_forward else self._equations.backward

        def reached(start: Name) -> list[Name]:
            found = [start]
            for each in found:
                new = {other for other in names(steps[each]) if other in steps and other not in found}
                found += sorted(new.intersection(self._equations.frames.registers), key=repr)
            return found

        group = [other for other in reached(name) if name in reached(other)]
        inputs = [PLACE, *sorted(names(*map(steps.__getitem__, group)).difference(group, [PLACE]), key=repr)]
        step = _compiled(op("()", *map(steps.__getitem__, group)), [*group, *inputs])
        state, states = (0,) * len(group), []
        current().tick(2 * self._count)
        for row in zip(*(self.of(each)[:: 1 if is_forward else -1] for each in inputs), strict=True):
            states.append(state)
            state = step(state + row)
        self._columns |= zip(group, zip(*states[:: 1 if is_forward else -1], strict=True), strict=True)

    def passing(self, test: Expr, sets: Sets) -> list[int]:
        """The places whose frames pass `test`, rising. Frames with the same explicit numbers are tested together."""
        explicit = self.explicit(test)
        groups: dict[tuple[int, ...], list[int]] = {}
        for place, state in enumerate(zip(*explicit.values(), strict=True) if explicit else repeat((), self._count)):
            groups.setdefault(state, []).append(place)
        found: list[int] = []
        for state, places in groups.items():
            rest = evaluated(test, dict(zip(explicit, state, strict=True)))
            automaton = sets.of(Num(rest) if isinstance(rest, int) else rest)
            columns = [self._array(Name(track))[places] for track in automaton.tracks]
            if not columns:
                found += [] if automaton.empty else places
            elif all(column.dtype != object for column in columns):
                found += np.array(places)[accepted(automaton, columns)].tolist()
            else:
                rows = zip(*(column.tolist() for column in columns), strict=True)
                found += [at for at, row in zip(places, rows, strict=True) if automaton.accepts(row)]
        return sorted(found)

    def _array(self, name: Name) -> Array:
        if name not in self._as_arrays:
            column = self.of(name)
            self._as_arrays[name] = np.array(column, np.int64 if max(column) < _MACHINE_WORD else object)
        return self._as_arrays[name]

    def explicit(self, test: Expr) -> dict[Name, Sequence[int]]:
        """The columns of which `test` sees few values, reduced to those."""
        needs, found = Needs(), dict[Name, Sequence[int]]()
        needs.ask(test)
        for name in sorted(names(test) - self._choices(test), key=repr):
            column, need = self.of(name), needs.of(name)
            is_counted = name in (PLACE, LEFT) or bool(nodes(test, "lookup"))
            if need.top < FEW_VALUES or (is_counted and need.top < self._count):
                found[name] = _reduced(column, need)
            elif max(column) < FEW_VALUES or (is_counted and max(column) <= MOST_ELEMENTS):
                found[name] = column
        return found

    def _choices(self, test: Expr) -> set[Name]:
        return (names(test) & self._equations.constants).difference(self._given, self._equations.readings)


def _reduced(column: Sequence[int], need: Need) -> list[int]:
    start = int(max(need.start, 0))
    return [x if x < start else start + (x - start) % need.period for x in column]


def _compiled(term: Expr, own: Sequence[Name]) -> Callable[[Part], Any]:
    if nodes(term, "exists", "known"):
        raise Declined
    return evaluate(rewritten(term, _in_the_language), [name.id for name in own])


def _in_the_language(node: Expr) -> Expr | None:
    match node:
        case Op("lookup", (Text(table), row, column)):
            rows = literal(tuple(map(tuple, entries(table))))
            last = op("min", rewritten(column, _in_the_language), len(entries(table)[0]) - 1)
            return op("index", op("index", rows, rewritten(row, _in_the_language)), last)
        case Op("table", (Num(bits), *args)):
            return _by_bit_operations(bits, [rewritten(arg, _in_the_language) for arg in args])
    return None


def _by_bit_operations(table: int, numbers: Sequence[Expr]) -> Expr:
    """An `or` with one `and` for each true row of the table. Each number is named, so that it is worked out once."""
    digits = [Name(f"digit{at}") for at in range(len(numbers))]
    ways = []
    for row in range(1 << len(digits)):
        if table >> row & 1:
            ways.append(fold("&", (x if row >> at & 1 else op("~", x) for at, x in enumerate(digits)), -1))
    naming = For(tuple(x.id for x in digits), op("()", op("()", *numbers)), unpack=True)
    return op("sum", Comprehension(op("bit_or", *ways), (naming,), is_list=False))
