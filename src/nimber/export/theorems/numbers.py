"""Linear arithmetic in a script, from the order of digit strings and an adder that the script proves.

The number n is the n-th valid string in dictionary order. Constants and multiples are built by adding, so the script
holds no digits of any number.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from nimber.arith.decimal import to_decimal
from nimber.export.theorems.script import FALSE, TRUE, Formula, Predicate, Script, all_of, iff, implies, negation
from nimber.proof.adders import adder
from nimber.proof.automaton import everything

Sum: TypeAlias = Sequence[tuple[int, str]]
"""Positive multiples of variables. The variable '' is 1."""


class Numbers:
    def __init__(self, script: Script) -> None:
        self.script, numeration = script, script.numeration
        self._xyz = x, y, z = [script.variable(name) for name in "xyz"]
        self._multiples: dict[tuple[int, bool], Predicate] = {}
        self.valid: Predicate = lambda _: TRUE
        self.add: Predicate = self._own_sum
        if script.has_arithmetic:
            return
        if not numeration.is_base or numeration.radix.bit_count() > 1:
            meaning = f"{x} is the digits of a number in {numeration.name}"
            self.valid = script.automaton("valid", [x], everything(numeration, (x,)), meaning)
        if not numeration.is_base:
            script.trust(f"that the automaton `valid` accepts just the greedy digits in {numeration.name}")
        self.add = script.automaton("add", self._xyz, adder(numeration), f"{x} + {y} == {z}, as is proved below")
        script.claims.append(("adder", "`add` is addition, by induction", self._induction()))

    def _own_sum(self, x: str, y: str, total: str) -> Formula:
        formula = self.script.comparison([(1, x), (1, y)], "=", [(1, total)])
        assert formula is not None
        return formula

    def some(self, variables: Sequence[str], *parts: Formula) -> Formula:
        """Some natural numbers make all `parts` true."""
        used = [variable for variable in variables if any(variable in part.free for part in parts)]
        return self.script.exists(used, *map(self.valid, used), *parts)

    def every(self, variables: Sequence[str], body: Formula) -> Formula:
        used = [variable for variable in variables if variable in body.free]
        return self.script.for_all(used, implies(all_of(*map(self.valid, used)), body))

    @cached_property
    def _next(self) -> Predicate:
        script, (x, y, z) = self.script, self._xyz
        between = self.some([z], script.less(x, z), script.less(z, y))
        body = all_of(self.valid(x), self.valid(y), script.less(x, y), negation(between))
        return script.define("next", [x, y], body, f"{y} is the next valid string after {x}")

    def _induction(self) -> Formula:
        """0 is a number, each has a next, x + 0 = x, and x + (y + 1) = (x + y) + 1."""
        script, add, (x, y, z) = self.script, self.add, self._xyz
        after_y, after_z = script.variable(y), script.variable(z)
        of_next = script.exists([after_y], self._next(y, after_y), add(x, after_y, after_z))
        next_of = script.exists([z], add(x, y, z), self._next(z, after_z))
        return all_of(
            self.some([x], script.zero(x)),
            self.every([x], script.exists([y], self._next(x, y))),
            script.for_all(self._xyz, implies(add(x, y, z), all_of(*map(self.valid, self._xyz)))),
            self.every(self._xyz, implies(script.zero(y), iff(add(x, y, z), script.equal(x, z)))),
            self.every([x, y, after_z], iff(of_next, next_of)),
        )

    def compared(self, form: Mapping[str, int], *, equal: bool) -> Formula:
        """`form == 0`, or else `form <= 0`. It maps variables to their factors, and '' to the constant."""
        constant = form.get("", 0)
        is_strict = not equal and constant > 0
        terms = {name: factor for name, factor in form.items() if name} | {"": constant - is_strict}
        left = [(factor, name) for name, factor in terms.items() if factor > 0]
        right = [(-factor, name) for name, factor in terms.items() if factor < 0]
        if not any(name for _, name in left + right):
            return TRUE if constant == 0 or (constant < 0 and not equal) else FALSE
        if not equal and constant <= 0 and not left:
            return TRUE
        if (own := self.script.comparison(left, "=" if equal else "<" if is_strict else "<=", right)) is not None:
            return own
        if equal:
            shorter, longer = sorted((left, right), key=lambda side: not _is_variable(side))
            return self._named(shorter, lambda total: self._is(longer, total))

        def ordered(x: str, y: str) -> Formula:
            return self.script.less(x, y) if is_strict else negation(self.script.less(y, x))

        return self._named(left, lambda x: self._named(right, lambda y: ordered(x, y)))

    def _named(self, terms: Sum, then: Callable[[str], Formula]) -> Formula:
        """`then` holds of the value of `terms`."""
        if _is_variable(terms):
            return then(terms[0][1])
        total = self.script.variable()
        return self.script.exists([total], self._is(terms, total), then(total))

    def _is(self, terms: Sum, total: str) -> Formula:
        if not terms:
            return self.script.zero(total)
        if len(terms) > 1:
            return self._named(terms[:-1], lambda x: self._named(terms[-1:], lambda y: self.add(x, y, total)))
        factor, name = terms[0]
        return self._multiple(factor, is_constant=not name)(name, total)

    def _multiple(self, factor: int, *, is_constant: bool) -> Predicate:
        """y == factor * x, or y == factor whatever x is. It doubles and adds, by the binary digits of `factor`."""
        missing, smaller = [], factor
        while smaller and (smaller, is_constant) not in self._multiples:
            missing.append(smaller)
            smaller = smaller - 1 if smaller % 2 else smaller // 2
        for step in reversed(missing):
            self._multiples[step, is_constant] = self._next_multiple(step, is_constant)
        return self._multiples[factor, is_constant]

    def _next_multiple(self, factor: int, is_constant: bool) -> Predicate:
        script, (x, y, z) = self.script, self._xyz
        if factor == 1 and not is_constant:
            return script.equal
        if factor == 1:
            body = script.exists([z], script.zero(z), self._next(z, y))
        elif factor % 2 == 0:
            body = script.exists([z], self._multiples[factor // 2, is_constant](x, z), self.add(z, z, y))
        else:
            step = self._next(z, y) if is_constant else self.add(z, x, y)
            body = script.exists([z], self._multiples[factor - 1, is_constant](x, z), step)
        stem, digits = "is" if is_constant else "times", to_decimal(factor)
        name = stem + digits if len(digits) < 20 else script.numbered(f"{stem}_large")
        return script.define(name, [x, y], body, f"{y} == {digits}" if is_constant else f"{y} == {digits} * {x}")


def _is_variable(terms: Sum) -> bool:
    return len(terms) == 1 and terms[0][0] == 1 and terms[0][1] != ""
