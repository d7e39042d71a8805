"""First-order formulas over the natural numbers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from nimber.proof.automaton import Automaton

Form: TypeAlias = Mapping[str, int]
"""A linear form: the factor of each variable, and the constant under the key ''."""


def plus(left: Form, right: Form, factor: int = 1) -> Form:
    total = dict(left)
    for name, value in right.items():
        total[name] = total.get(name, 0) + factor * value
    return {name: value for name, value in total.items() if value}


@dataclass(frozen=True, eq=False)
class Test:
    """`form <= 0`; `form == 0` if `equal`; or, with a `modulus`, `form % modulus in allowed`."""

    form: Form
    equal: bool = False
    modulus: int = 0
    allowed: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class Member:
    """The variables `names`, which are distinct, are in the set of `automaton`."""

    automaton: Automaton
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Join:
    """`kind` is `and`, `or` or `not`. An `and` holds if some values of the variables `hidden` make it."""

    kind: str
    parts: tuple[Formula, ...]
    hidden: frozenset[str] = frozenset()
    free: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "free", frozenset().union(*map(variables, self.parts)) - self.hidden)


Formula: TypeAlias = Test | Member | Join


def variables(formula: Formula) -> frozenset[str]:
    if isinstance(formula, Test):
        return frozenset(formula.form) - {""}
    return frozenset(formula.names) if isinstance(formula, Member) else formula.free


TRUE, FALSE = Join("and", ()), Join("or", ())


def holds(test: Test) -> Formula:
    """`test`, or `TRUE` or `FALSE` where its signs settle it."""
    constant, factors = test.form.get("", 0), [factor for name, factor in test.form.items() if name]
    if test.modulus:
        return test if factors else TRUE if constant % test.modulus in test.allowed else FALSE
    if constant > 0 and min(factors, default=0) >= 0:
        return FALSE
    if constant <= 0 and max(factors, default=0) <= 0 and (constant < 0 or not test.equal or not factors):
        return FALSE if test.equal and constant else TRUE
    return test


def at_most(left: Form, right: Form) -> Formula:
    return holds(Test(plus(left, right, -1)))


def equal(left: Form, right: Form) -> Formula:
    return holds(Test(plus(left, right, -1), equal=True))


def all_of(parts: Iterable[Formula], hidden: Iterable[str] = ()) -> Formula:
    """The conjunction, with `hidden` quantified. A hidden name is used nowhere outside its formula."""
    flat: list[Formula] = []
    names = set(hidden)
    for part in parts:
        if part is FALSE:
            return FALSE
        inner = isinstance(part, Join) and part.kind == "and" and not part.hidden & names
        if inner and isinstance(part, Join):
            flat += part.parts
            names |= part.hidden
        else:
            flat.append(part)
    if not flat or (len(flat) == 1 and not names):
        return flat[0] if flat else TRUE
    return Join("and", tuple(flat), frozenset(names))


def any_of(parts: Iterable[Formula]) -> Formula:
    kept = [part for part in parts if part is not FALSE]
    if TRUE in kept or len(kept) < 2:
        return TRUE if TRUE in kept else kept[0] if kept else FALSE
    return Join("or", tuple(kept))


def negation(formula: Formula) -> Formula:
    if isinstance(formula, Test) and formula.modulus:
        return Test(formula.form, False, formula.modulus, frozenset(range(formula.modulus)) - formula.allowed)
    if isinstance(formula, Test) and not formula.equal:
        return at_most({"": 1}, formula.form)
    return FALSE if formula is TRUE else TRUE if formula is FALSE else Join("not", (formula,))
