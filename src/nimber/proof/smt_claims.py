"""Claims about every position of a rule, with division reduced to linear arithmetic.

Dividing x by d > 0 gives a quotient q and a multiple B = q*d with B <= x < B + d. z3 is lost with that
product, so it is told only linear consequences of it: two multiples of d are equal, d apart, or at least
2d apart, as their quotients are. Every real counterexample still is one, so no false claim is proved.

A move that must exist needs the opposite care, since z3 could pick a B that is no multiple. There B has to
be a multiple from outside the move, or one next to it. That may overlook a move, but it invents none.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import z3  # type: ignore[import-untyped]

from nimber.proof.smt_terms import Session, Term, Terms
from nimber.rules.flat import FlatRule

_SMALL_DIVISOR = 12
_NEAR = (-1, 0, 1)


class _Multiple(NamedTuple):
    divisor: Term
    quotient: Term
    product: Term


class Claim(Terms):
    """`source` is any position. `is_playing` and `is_won` tell what the goals make of it."""

    def __init__(self, session: Session, rule: FlatRule) -> None:
        super().__init__(session, rule)
        self._facts: list[Term] = []
        self._multiples: list[_Multiple] = []
        self._chosen: list[Term] = []
        self._demands: list[Term] = []
        self._choosing = self._quantified = False
        self.source = {name: self.fresh() for name in rule.names}
        self.is_source = self.is_position(self.source, self.true)
        self.is_playing, self.is_won = self.goals(self.source, self.is_source)

    def never(self, *tests: Term) -> bool:
        """Whether it is proved that `tests` cannot all hold."""
        return self.session.model([*self._facts, *tests], quantified=self._quantified) is None

    def for_no_move(self, build: Callable[[], Term]) -> Term:
        """A test that holds, at least, wherever no values of its loops satisfy what `build` translates."""
        self._choosing = True
        body = z3.And(build(), *self._demands)
        chosen, self._chosen, self._demands, self._choosing = self._chosen, [], [], False
        self._quantified |= bool(chosen)
        return z3.ForAll(chosen, z3.Not(body)) if chosen else z3.Not(body)

    def any_quotient(self) -> Term:
        """Any integer. A move may choose its multiples, by each divisor met so far."""
        quotient = self.fresh()
        for divisor in {known.divisor.get_id(): known.divisor for known in self._multiples}.values():
            self._multiple(divisor, quotient)
        return quotient

    def loop_variable(self) -> Term:
        variable = self.fresh()
        if self._choosing:
            self._chosen.append(variable)
        return variable

    def divide(self, dividend: Term, divisor: Term, when: Term) -> tuple[Term, Term]:
        if z3.is_int_value(divisor) and z3.is_true(z3.simplify(z3.And(divisor > 0, divisor <= _SMALL_DIVISOR))):
            return super().divide(dividend, divisor, when)
        if self._depends_on_choice(dividend) or self._depends_on_choice(divisor):
            found = _Multiple(divisor, self.loop_variable(), self.loop_variable())
            near = [_apart(found, known, steps) for known in self._known(divisor) for steps in _NEAR]
            self._demands.append(z3.Implies(when, z3.And(_floors(found, dividend), z3.Or(near))))
        else:
            found = self._multiple(divisor, self.fresh())
            self._facts.append(z3.Implies(divisor > 0, _floors(found, dividend)))
        return found.quotient, dividend - found.product

    def _depends_on_choice(self, term: Term) -> bool:
        return any(not z3.substitute(term, (variable, self.number(0))).eq(term) for variable in self._chosen)

    def _known(self, divisor: Term) -> list[_Multiple]:
        """Zero, and the multiples of `divisor` that no move chooses."""
        zero = self.number(0)
        same = [known for known in self._multiples if z3.simplify(known.divisor - divisor).eq(zero)]
        return [_Multiple(divisor, zero, zero), *same]

    def _multiple(self, divisor: Term, quotient: Term) -> _Multiple:
        new = _Multiple(divisor, quotient, self.fresh())
        for known in self._known(divisor):
            steps, gap = new.quotient - known.quotient, new.product - known.product
            far = z3.And(steps >= 2, gap >= 2 * divisor), z3.And(steps <= -2, gap <= -2 * divisor)
            self._facts.append(z3.Implies(divisor > 0, z3.Or(*far, *(_apart(new, known, n) for n in _NEAR))))
        if z3.is_int_value(divisor):
            self._facts.append(new.product == quotient * divisor)
        self._multiples.append(new)
        return new


def _floors(multiple: _Multiple, dividend: Term) -> Term:
    return z3.And(multiple.product <= dividend, dividend < multiple.product + multiple.divisor)


def _apart(new: _Multiple, known: _Multiple, steps: int) -> Term:
    return z3.And(new.quotient == known.quotient + steps, new.product == known.product + steps * new.divisor)
