"""Tests on the numbers of a frame as automata on binary digits, and the proof that a fold's product is associative."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from nimber.model.budget import current
from nimber.proof.automaton import Automaton, everything, explore, symbol_digits
from nimber.proof.deciding import automaton_of
from nimber.proof.folds import monoids
from nimber.proof.folds.simplify import simplified
from nimber.proof.folds.terms import bounds, entries, fresh, is_a, looked_up, nodes, opened
from nimber.proof.logic import Formula, Member, all_of, any_of, equal
from nimber.proof.numeration import BINARY
from nimber.proof.translate import Case, Context, Translator, member
from nimber.rules.functions import OPERATORS
from nimber.rules.tree import FALSE, Expr, Name, Num, Op, Text, op, walk

_BITWISE = {"&": 0b1000, "|": 0b1110, "^": 0b0110}
_TOTAL = frozenset(("+", "-", "*", "min", "max", ">=", "<=", "<", "==", "!=", "and", "or", "not", *_BITWISE))
_MOST_DIGITS = 12
_STEPS_AN_OPERATION = 150


def evaluated(term: Expr, values: Mapping[Expr, int]) -> Expr | int:
    """`term`, as far as `values` decide it."""
    if not isinstance(term, Op):
        return term.value if isinstance(term, Num) else values.get(term, term)
    if term.op == "if" and isinstance(test := evaluated(term.args[0], values), int):
        return evaluated(term.args[1 if test else 2], values)
    args = []
    for arg in term.args:
        args.append(value := evaluated(arg, values))
        if term.op in ("and", "or") and isinstance(value, int) and value == (term.op == "or"):
            return value
    numbers = [arg for arg in args if isinstance(arg, int)]
    if isinstance(table := args[0], Text) and len(numbers) == 2:
        return looked_up(table.value, *numbers)
    if len(numbers) == len(args) and (term.op in _TOTAL or (term.op in ("%", "//") and numbers[1])):
        return int(OPERATORS[term.op].call(*numbers))
    return op(term.op, *args)


class Sets(Translator):
    """It keeps what it has built, and has one object for each set."""

    def __init__(self) -> None:
        super().__init__(BINARY)
        self._lemmas: list[Automaton] = []
        self._automata: dict[object, Automaton] = {}
        self._monoids: dict[str, bool] = {}
        self.all, self.none = self.kept(everything(BINARY, ())), self.kept(~everything(BINARY, ()))

    def kept(self, automaton: Automaton) -> Automaton:
        """One object for all minimal automata of one set, without the tracks that make no difference."""
        current().tick(_STEPS_AN_OPERATION + automaton.table.size // 32)
        cube = automaton.table.reshape(-1, *(2,) * len(automaton.tracks))
        used = [(cube.take(0, axis) != cube.take(1, axis)).any() for axis in range(1, cube.ndim)]
        cube = cube[(slice(None), *(slice(None) if is_used else 0 for is_used in used))]
        tracks = [track for track, is_used in zip(automaton.tracks, used, strict=True) if is_used]
        table = Automaton(BINARY, tracks, cube.reshape(len(cube), -1), automaton.accepting).over(sorted(tracks))
        order = {0: 0}
        for state in (queue := [0]):
            for following in dict.fromkeys(table[state].tolist()):
                if following not in order:
                    order[following] = len(queue)
                    queue.append(following)
        numbers = np.zeros(len(table), np.int32)
        numbers[queue] = range(len(queue))
        new = Automaton(BINARY, sorted(tracks), numbers[table[queue]], automaton.accepting[queue])
        return self._automata.setdefault((new.tracks, new.table.tobytes(), new.accepting.tobytes()), new)

    def of(self, test: Expr) -> Automaton:
        if test not in self._automata:
            self._automata[test] = self.kept(automaton_of(self.test(simplified(test), ()), BINARY))
        return self._automata[test]

    def meet(self, parts: Sequence[Automaton], hidden: frozenset[str] = frozenset()) -> Automaton:
        """What is in all of `parts`, for some values of the tracks `hidden`."""
        key = tuple(part for part in parts if part is not self.all), hidden
        if key not in self._automata:
            formula = all_of([Member(part, part.tracks) for part in key[0]], hidden)
            self._automata[key] = self.kept(automaton_of(formula, BINARY))
        return self._automata[key]

    def known(self, lemma: Automaton, args: Sequence[Expr]) -> Expr:
        """The test that `args` are in the set `lemma`."""
        if lemma not in self._lemmas:
            self._lemmas.append(lemma)
        return op("known", self._lemmas.index(lemma), *args)

    def either(self, one: Automaton, other: Automaton) -> Automaton:
        if (key := (one, "or", other)) not in self._automata:
            self._automata[key] = one if one is other else self.kept(one | other)
        return self._automata[key]

    def renamed(self, automaton: Automaton, tracks: tuple[str, ...]) -> Automaton:
        if (key := (automaton, "as", tracks)) not in self._automata:
            self._automata[key] = self.kept(automaton.renamed(tracks))
        return self._automata[key]

    # What the translator of flat expressions lacks

    def test(self, expr: Expr, context: Context) -> Formula:
        match expr:
            case Op("exists") as binder:
                variable = fresh()
                return all_of([self.test(opened(binder, variable)[0], context)], [variable.id])
            case Op("known", (Num(number), *args)):
                return self.member(self._lemmas[number], args, context)
            case Op(">=" | "==" | "!=") if nodes(expr, "table", "^", "|", "if", "min", "max"):
                if (key := (expr, "alone")) not in self._automata:
                    self._automata[key] = self.kept(automaton_of(super().test(expr, ()), BINARY))
                return Member(self._automata[key], self._automata[key].tracks)
        return super().test(expr, context)

    def _periodic(self, expr: Expr, context: Context) -> Formula | None:
        return (
            None
            if nodes(expr, "exists", "known", "table", "lookup", "bit", "among")
            else super()._periodic(expr, context)
        )

    def cases(self, expr: Expr, context: Context) -> list[Case]:
        if is_a(expr, "exists", "known"):
            expr = op("if", expr, 1, 0)
        if isinstance(expr, Op) and isinstance(table := expr.args[0], Text):
            return self.cases(_by_entries(table.value, *expr.args[1:]), context)
        if _is_bitwise(expr):
            return self._bitwise(expr, context)
        found = super().cases(expr, context)
        if len(found) < 2 or bounds(expr)[0] < 0:
            return found
        # One automaton for the value, so that the cases of several operands do not multiply.
        if (key := (expr, "value")) not in self._automata:
            ways = (all_of([case.guard, equal(case.form, {"=": 1})], case.hidden) for case in found)
            self._automata[key] = self.kept(automaton_of(any_of(ways), BINARY))
        value, graph = fresh().id, self._automata[key]
        return [Case(Member(graph, tuple(value if t == "=" else t for t in graph.tracks)), {value: 1}, (value,))]

    def _bitwise(self, expr: Expr, context: Context) -> list[Case]:
        """A whole tree of bitwise operations is one test on each column of digits."""
        leaves: dict[Expr, int] = {}

        def gather(term: Expr) -> None:
            if isinstance(term, Op) and _is_bitwise(term) and len(leaves) < _MOST_DIGITS:
                for arg in term.args[term.op == "table" :]:
                    gather(arg)
            elif term != FALSE:
                leaves.setdefault(term, len(leaves))

        gather(expr)
        digits = symbol_digits(2, len(leaves) + 1)

        def column(term: Expr) -> Any:
            if term == FALSE or term in leaves:
                return digits[:, leaves.get(term, 0)] * (term != FALSE)
            assert isinstance(term, Op)
            table = int(bounds(term.args[0])[0]) if term.op == "table" else _BITWISE[term.op]
            inputs = term.args[term.op == "table" :]
            row = sum(column(arg) << at for at, arg in enumerate(inputs))
            return np.array([table >> each & 1 for each in range(1 << len(inputs))])[row]

        is_right = (column(expr) == digits[:, -1]).tolist()
        graph = explore(BINARY, list(map(str, range(digits.shape[1]))), True, lambda a, b: a and b, bool, is_right)
        value = fresh().id
        return [
            Case(all_of([case.guard, member(graph, [*forms, {value: 1}])]), {value: 1}, (*case.hidden, value))
            for case, forms in self._each(list(leaves), context)
        ]

    # Monoids

    def is_monoid(self, name: str, width: int) -> bool:
        """Whether the product is associative, and zeros are a unit for whatever it gives, at every size."""
        if name.removeprefix("reversed ").startswith("machine "):
            table = np.array(entries(name.rpartition(" ")[2]))
            is_unit = (table[0] == table[:, 0]).all() and (table[0] == np.arange(len(table))).all()
            return bool(is_unit and (table[table] == table[:, table]).all())
        if name not in self._monoids:
            a, b, c = (tuple(Name(f"${letter}{at}") for at in range(width)) for letter in "abc")
            unit, ab = (FALSE,) * width, monoids.times(name, a, b)
            laws = [
                (monoids.times(name, ab, c), monoids.times(name, a, monoids.times(name, b, c))),
                (monoids.times(name, ab, unit), ab),
                (monoids.times(name, unit, ab), ab),
            ]
            sides = (pair for law in laws for pair in zip(*law, strict=True))
            self._monoids[name] = all(self._agree(*pair, (*a, *b, *c)) for pair in sides)
        return self._monoids[name]

    def _agree(self, left: Expr, right: Expr, variables: Sequence[Name]) -> bool:
        gap = op("-", left, right)
        if not all(node.op in ("+", "-", "*") for node in walk(gap) if isinstance(node, Op)):
            return self.of(op("!=", left, right)).empty
        # A polynomial of degree d is 0 if it is so wherever its natural variables add up to d at most.
        points = combinations_with_replacement([None, *variables], _degree(gap))
        return all(evaluated(gap, {name: point.count(name) for name in variables}) == 0 for point in points)


def _by_entries(table: str, row: Expr, column: Expr) -> Expr:
    places: dict[int, list[Expr]] = {}
    for at, values in enumerate(entries(table)):
        for across, value in enumerate(values):
            places.setdefault(value, []).append(op("and", op("==", row, at), op("==", column, across)))
    found: Expr = FALSE
    for value, tests in places.items():
        found = op("if", op("or", *tests), value, found) if value else found
    return simplified(found)


def _degree(term: Expr) -> int:
    if not isinstance(term, Op):
        return int(isinstance(term, Name))
    return sum(map(_degree, term.args)) if term.op == "*" else max(map(_degree, term.args))


def _is_bitwise(term: Expr) -> bool:
    if not isinstance(term, Op):
        return False
    return term.op == "table" or (term.op in _BITWISE and all(bounds(arg)[0] >= 0 for arg in term.args))
