"""How much of each number of a frame matters. A count that is only seen modulo 2 is kept modulo 2, and so is finite."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from math import inf, lcm
from typing import NamedTuple

from nimber.proof.folds.facts import least
from nimber.proof.folds.terms import bounds
from nimber.rules.linear import ONE, Linear, combine, difference, linear
from nimber.rules.tree import Expr, Name, Num, Op, Text, op

_ROUNDS = 40


class Need(NamedTuple):
    """Two numbers from `start` on are as good as equal if they are so modulo `period`."""

    start: float = -inf
    period: int = 1

    def __or__(self, other: Need) -> Need:
        return EXACT if EXACT in (self, other) else Need(max(self.start, other.start), lcm(self.period, other.period))

    @property
    def top(self) -> float:
        return max(self.start, 0) + self.period - 1

    def reduced(self, term: Expr) -> Expr:
        """The least natural number that is as good as `term`, which is not negative."""
        if self == EXACT:
            return term
        start = int(max(self.start, 0))
        return op("if", op("<", term, start), term, op("+", start, op("%", op("-", term, start), self.period)))


EXACT, NOTHING_NEEDED = Need(inf), Need()


class Needs(dict[Expr, Need]):
    """For each name, enough of it to give what was asked of the terms. A name that is missing does not matter."""

    def of(self, name: Expr) -> Need:
        return self.get(name, NOTHING_NEEDED)

    def settle(self, equations: Mapping[Name, Expr]) -> None:
        """Add what the value of each name needs in its turn."""
        for rounds in range(2 * _ROUNDS + len(equations)):
            before = dict(self)
            for name, value in equations.items():
                self.ask(value, self.of(name))
            if not (grown := [name for name in self if self[name] != before.get(name)]):
                return
            if rounds >= _ROUNDS:
                self.update(dict.fromkeys(grown, EXACT))
        self.update(dict.fromkeys([*self, *equations], EXACT))
        self.settle(equations)

    def ask(self, term: Expr, need: Need = EXACT) -> None:
        if need == NOTHING_NEEDED or isinstance(term, Num | Text):
            return
        if not isinstance(term, Op):
            self[term] = self.of(term) | need
        elif term.op in (">=", "==", "!="):
            form = difference(*term.args)
            if least(form) == -inf:
                form = combine({ONE: -1} if term.op == ">=" else {}, form, -1)
            self._ask_sum(form, Need(0 if term.op == ">=" else 1))
        elif linear(term) != {term: 1}:
            self._ask_sum(linear(term), need)
        else:
            for arg, own in zip(term.args, _passed(term, need), strict=True):
                self.ask(arg, own)

    def _ask_sum(self, form: Linear, need: Need) -> None:
        for term, factor in form.items():
            others = least(combine(form, {term: factor}, -1))
            if need.start == -inf:
                self.ask(term, need)
            elif factor < 0 or others == -inf or need == EXACT:
                self.ask(term)
            else:
                self.ask(term, Need(max(need.start - others, 0), need.period))


def _passed(term: Op, need: Need) -> Iterable[Need]:
    """What `need` of an operation asks of each operand."""
    is_natural = all(bounds(arg)[0] >= 0 for arg in term.args)
    match term.op, term.args:
        case "if", _:
            return EXACT, need, need
        case "%", (_, Num(modulus)) if modulus > 0:
            return Need(-inf, modulus), EXACT
        case "//", (_, Num(divisor)) if divisor > 0 and need != EXACT:
            return Need(need.start * divisor, need.period * divisor), EXACT
        case "min" | "max", (Num(limit), _) | (_, Num(limit)):
            return [Need(limit) if term.op == "min" else need | Need(limit)] * 2
        case "min" | "max", _ if need.period == 1:
            return need, need
        case "*", _ if need.start == -inf or is_natural:
            return [need if need.start == -inf else need | Need(1)] * 2
        case "&" | "|" | "^", _ if need.start == -inf and need.period.bit_count() == 1:
            return need, need
    return [EXACT] * len(term.args)


def greatest(equations: Mapping[Name, Expr], inputs: Mapping[Name, float], needs: Needs) -> dict[Name, float]:
    """A bound on each name, if one that has an equation is either 0, or some earlier value of that equation reduced."""
    tops = {name: min(top, needs.of(name).top) for name, top in inputs.items()} | dict.fromkeys(equations, 0)
    rounds = 0
    while True:
        new = {name: min(bounds(value, tops)[1], needs.of(name).top) for name, value in equations.items()}
        if not (grown := [name for name in equations if new[name] > tops[name]]):
            return tops
        rounds += 1
        tops |= {name: new[name] if rounds < _ROUNDS else needs.of(name).top for name in grown}
