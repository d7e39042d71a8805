"""From a first-order formula to the automaton of the numbers that make it true."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import and_, or_

from nimber.model.budget import current
from nimber.proof import relations
from nimber.proof.antichains import projection
from nimber.proof.automaton import Automaton, everything
from nimber.proof.logic import (
    Form,
    Formula,
    Join,
    Member,
    Test,
    all_of,
    any_of,
    at_most,
    holds,
    negation,
    plus,
    variables,
)
from nimber.proof.mirrors import renaming
from nimber.proof.numeration import Numeration

_WIDE = 256
_WORTH_A_MIRROR = 0.1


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


def _solved(formula: Join, numeration: Numeration) -> Formula | None:
    """The conjunction with one hidden variable replaced by what an equation makes it, if there is one."""
    equations = [part for part in formula.parts if isinstance(part, Test) and part.equal]
    if len(numeration.factors) > 2:  # Each further term multiplies the states, so a sum is better left on its track.
        equations = [equation for equation in equations if sum(map(abs, equation.form.values())) <= 2]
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


def _without_weaker_bounds(parts: Sequence[Formula]) -> list[Formula]:
    """Of the inequalities that differ only in their constant, a conjunction needs one."""
    bounds: dict[frozenset[tuple[str, int]], Test] = {}
    others = []
    for part in parts:
        if isinstance(part, Test) and not part.equal and not part.modulus:
            terms = frozenset((name, factor) for name, factor in part.form.items() if name)
            bounds[terms] = max(bounds.get(terms, part), part, key=lambda test: test.form.get("", 0))
        else:
            others.append(part)
    return [*others, *bounds.values()]


def automaton_of(formula: Formula, numeration: Numeration) -> Automaton:
    """The set of values of the free variables that make `formula` true. Raises `TooLarge`."""
    if isinstance(formula, Member):
        return formula.automaton.renamed(formula.names)
    if isinstance(formula, Test):
        return _tested(formula, numeration)
    if not formula.parts:
        return everything(numeration, ()) if formula.kind == "and" else ~everything(numeration, ())
    if formula.hidden and (simpler := _solved(formula, numeration) or _split(formula)):
        return automaton_of(simpler, numeration)
    if formula.hidden and _is_wide(formula, numeration):
        loose = (
            _tested(p, numeration, loose=True) if isinstance(p, Test) else automaton_of(p, numeration)
            for p in _without_weaker_bounds(formula.parts)
        )
        return projection(list(loose), formula.hidden)
    if formula.kind == "or":
        return reduce(or_, _branches(formula.parts, numeration))
    parts = [automaton_of(part, numeration) for part in formula.parts]
    if formula.kind == "not":
        return ~parts[0]
    hidden = set(formula.hidden)
    while hidden := hidden & {track for part in parts for track in part.tracks}:
        # Take the variable whose parts span the fewest tracks, and join only those before it goes.
        name = min(sorted(hidden), key=lambda name: len({t for p in parts if name in p.tracks for t in p.tracks}))
        span = {track for part in parts if name in part.tracks for track in part.tracks}
        inside = [part for part in parts if span.issuperset(part.tracks) and hidden.intersection(part.tracks)]
        parts = [part for part in parts if part not in inside]
        parts.append(_conjunction(inside).exists(hidden.difference(*(part.tracks for part in parts))))
    return _conjunction(parts)


def _branches(formulas: Sequence[Formula], numeration: Numeration) -> Iterator[Automaton]:
    """The automaton of each. One that was dear serves its mirror images too, as in a symmetric rule and law."""
    dear: list[tuple[Formula, Automaton]] = []
    for formula in formulas:
        for earlier, automaton in dear:
            if (names := renaming(earlier, formula)) is not None:
                yield automaton.renamed([names[track] for track in automaton.tracks])
                break
        else:
            before = current().work_done
            automaton = automaton_of(formula, numeration)
            if current().work_done - before > _WORTH_A_MIRROR:
                dear.append((formula, automaton))
            yield automaton


def _conjunction(parts: list[Automaton]) -> Automaton:
    return reduce(and_, sorted(parts, key=lambda part: (len(part.tracks), len(part))))
