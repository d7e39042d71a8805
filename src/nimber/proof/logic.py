"""First-order formulas over the natural numbers, and their automata."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import and_, or_
from typing import TypeAlias

from nimber.proof import relations
from nimber.proof.antichains import projection
from nimber.proof.automaton import Automaton, everything
from nimber.proof.numeration import Numeration

_WIDE = 256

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


def _takes(formula: Formula, name: str, value: Form) -> bool:
    """Whether `value` can stand for `name`: it would be in no `Member`, and no quantifier would capture it."""
    if name not in variables(formula) or isinstance(formula, Test):
        return True
    if isinstance(formula, Member) or formula.hidden.intersection(value):
        return False
    return all(_takes(part, name, value) for part in formula.parts)


def _put(formula: Formula, name: str, value: Form) -> Formula:
    if isinstance(formula, Member) or name not in variables(formula):
        return formula
    if isinstance(formula, Test):
        form = plus(formula.form, plus(value, {name: -1}), formula.form[name])
        return holds(Test(form, formula.equal, formula.modulus, formula.allowed))
    parts = [_put(part, name, value) for part in formula.parts]
    if formula.kind == "not":
        return negation(parts[0])
    return any_of(parts) if formula.kind == "or" else all_of(parts, formula.hidden)


def _solved(formula: Join) -> Formula | None:
    """The conjunction with one hidden variable replaced by what an equation makes it, if there is one."""
    equations = [part for part in formula.parts if isinstance(part, Test) and part.equal]
    for equation in sorted(equations, key=lambda test: len(test.form)):
        for name in sorted(formula.hidden & variables(equation)):
            value = plus({name: 1}, equation.form, -equation.form[name])
            if abs(equation.form[name]) == 1 and all(_takes(part, name, value) for part in formula.parts):
                parts = [_put(part, name, value) for part in formula.parts if part is not equation]
                return all_of([at_most({}, value), *parts], formula.hidden - {name})
    return None


def _split(formula: Join) -> Formula | None:
    """The conjunction as several, one for each branch of an `or` over hidden variables of several terms."""
    for part in formula.parts:
        if isinstance(part, Join) and part.kind == "or" and part.free & formula.hidden and len(part.free) > 2:
            others = [other for other in formula.parts if other is not part]
            return any_of(all_of([*others, branch], formula.hidden) for branch in part.parts)
    return None


def _tested(test: Test, numeration: Numeration, *, loose: bool = False) -> Automaton:
    terms = {name: factor for name, factor in test.form.items() if name}
    constant = test.form.get("", 0)
    if test.modulus:
        allowed = frozenset((value - constant) % test.modulus for value in test.allowed)
        return relations.residue(numeration, terms, test.modulus, allowed)
    return relations.linear(numeration, terms, -constant, equal=test.equal, loose=loose)


def _is_wide(formula: Join, numeration: Numeration) -> bool:
    """Whether one inequality spans all the variables, and has many symbols and many states for validity alone."""
    names = frozenset().union(*map(variables, formula.parts))
    spans = (variables(p) for p in formula.parts if isinstance(p, Test) and not p.equal and not p.modulus)
    return not numeration.is_base and numeration.radix ** len(names) >= _WIDE and names in spans


def automaton_of(formula: Formula, numeration: Numeration) -> Automaton:
    """The set of values of the free variables that make `formula` true. Raises `TooLarge`."""
    if isinstance(formula, Member):
        return formula.automaton.renamed(formula.names)
    if isinstance(formula, Test):
        return _tested(formula, numeration)
    if not formula.parts:
        return everything(numeration, ()) if formula.kind == "and" else ~everything(numeration, ())
    if formula.hidden and (simpler := _solved(formula) or _split(formula)):
        return automaton_of(simpler, numeration)
    if formula.hidden and _is_wide(formula, numeration):
        loose = (
            _tested(p, numeration, loose=True) if isinstance(p, Test) else automaton_of(p, numeration)
            for p in formula.parts
        )
        return projection(list(loose), formula.hidden)
    parts = [automaton_of(part, numeration) for part in formula.parts]
    if formula.kind != "and":
        return ~parts[0] if formula.kind == "not" else reduce(or_, parts)
    hidden = set(formula.hidden)
    while hidden := hidden & {track for part in parts for track in part.tracks}:
        # Take the variable whose parts span the fewest tracks, and join only those before it goes.
        name = min(sorted(hidden), key=lambda name: len({t for p in parts if name in p.tracks for t in p.tracks}))
        span = {track for part in parts if name in part.tracks for track in part.tracks}
        inside = [part for part in parts if span.issuperset(part.tracks) and hidden.intersection(part.tracks)]
        parts = [part for part in parts if part not in inside]
        parts.append(_conjunction(inside).exists(hidden.difference(*(part.tracks for part in parts))))
    return _conjunction(parts)


def _conjunction(parts: list[Automaton]) -> Automaton:
    return reduce(and_, sorted(parts, key=lambda part: (len(part.tracks), len(part))))
