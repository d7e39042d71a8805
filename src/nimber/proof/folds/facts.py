"""What is known where a term stands, and the linear inequalities that follow from it."""

from __future__ import annotations

from functools import lru_cache
from math import inf
from typing import NamedTuple, TypeAlias

from nimber.model.budget import current
from nimber.proof.folds.terms import bounds, is_a, nodes
from nimber.rules.linear import ONE, Linear, combine, facts_of, linear
from nimber.rules.scalars import conjuncts
from nimber.rules.tree import Expr, Name, Num, Op

_MOST_INEQUALITIES = 120
_STEPS_A_QUESTION = 30

_Inequality: TypeAlias = frozenset[tuple[Expr, int]]
"""A linear form that is >= 0."""


class Facts(NamedTuple):
    tests: frozenset[Expr] = frozenset()
    inequalities: tuple[_Inequality, ...] = ()

    def given(self, *tests: Expr) -> Facts:
        parts = [part for test in tests for part in conjuncts(test)]
        forms = [frozenset(form.items()) for part in parts for form in facts_of(part) if _is_small(form)]
        return Facts(self.tests.union(parts), (*self.inequalities, *forms))

    def nonnegative(self, form: Linear) -> bool:
        """Whether `form >= 0` surely holds."""
        if least(form) >= 0:
            return True
        if not _is_small(form) or len(form) == (ONE in form):
            return False
        current().tick(_STEPS_A_QUESTION)
        linked = {frozenset(combine({ONE: -1}, form, -1).items())}
        while True:
            terms = {term for each in linked for term, _ in each} - {ONE}
            wider = linked.union(each for each in self.inequalities if any(term in terms for term, _ in each))
            if wider == linked:
                return _contradictory(frozenset(linked))
            linked = wider


def least(form: Linear) -> float:
    lows = [(bounds(term)[factor < 0], factor) for term, factor in form.items()]
    return -inf if any(abs(low) == inf for low, _ in lows) else sum(low * factor for low, factor in lows)


def _is_small(form: Linear) -> bool:
    return all(isinstance(t, Name | Num) or (is_a(t, "item", "//") and not nodes(t, "fold")) for t in form)


def _limits(term: Expr) -> list[Linear]:
    low, high = bounds(term)
    found = [combine({term: 1}, {ONE: int(low)}, -1)] if low > -inf else []
    found += [combine({ONE: int(high)}, {term: 1}, -1)] if high < inf else []
    match term:
        case Op("//", (dividend, Num(divisor))) if divisor > 0:
            remainder = combine(linear(dividend), {term: divisor}, -1)
            found += [remainder, combine({ONE: divisor - 1}, remainder, -1)]
            found += [limit for inner in linear(dividend) if inner != ONE for limit in _limits(inner)]
    return found


@lru_cache(maxsize=8192)
def _contradictory(inequalities: frozenset[_Inequality]) -> bool:
    """By Fourier-Motzkin elimination, which leaves only what follows from them."""
    forms = [dict(each) for each in inequalities]
    forms += [limit for term in {term for form in forms for term in form} - {ONE} for limit in _limits(term)]
    for term in sorted({term for form in forms for term in form} - {ONE}, key=repr):
        rising, falling = ([form for form in forms if sign * form.get(term, 0) > 0] for sign in (1, -1))
        forms = [form for form in forms if term not in form]
        forms += [combine(combine({}, up, -down[term]), down, up[term]) for up in rising for down in falling]
        forms = [dict(each) for each in {frozenset(form.items()) for form in forms}]
        if len(forms) > _MOST_INEQUALITIES:
            return False
    return any(form.get(ONE, 0) < 0 for form in forms)


NOTHING = Facts()
