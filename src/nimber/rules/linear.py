"""Quick, sound and incomplete reasoning about the linear parts of a flat clause."""

from __future__ import annotations

from collections.abc import Iterator

from nimber.model.budget import current
from nimber.rules.flat import FlatClause, FlatRule, Loop
from nimber.rules.scalars import fold, scalar
from nimber.rules.tree import TRUE, Expr, Name, Num, Op

Linear = dict[Expr, int]
"""A sum of terms, each with its coefficient. The key `ONE` holds the constant."""

ONE = TRUE
_PATIENCE = 200


def linear(expr: Expr) -> Linear:
    """`expr` as a sum. Whatever is not linear becomes a term of its own.

    >>> from nimber.rules.parser import parse_formula
    >>> linear(parse_formula("2*(a-1) - a", "a"))
    {Name(id='a'): 1, Num(value=1): -2}
    """
    match expr:
        case Num(value):
            return {ONE: value} if value else {}
        case Op("+" | "-" as sign, (left, right)):
            return combine(linear(left), linear(right), 1 if sign == "+" else -1)
        case Op("neg", (inner,)):
            return combine({}, linear(inner), -1)
        case Op("*", (Num(factor), inner) | (inner, Num(factor))):
            return combine({}, linear(inner), factor)
    return {expr: 1}


def combine(left: Linear, right: Linear, factor: int) -> Linear:
    """`left + factor * right`."""
    total = dict(left)
    for term, coefficient in right.items():
        total[term] = total.get(term, 0) + factor * coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def difference(left: Expr, right: Expr) -> Linear:
    return combine(linear(left), linear(right), -1)


def written(form: Linear) -> Expr:
    """`form` as an expression: what is added, then what is taken away, each with its constant last."""
    total: Expr | None = None
    for term, coefficient in sorted(form.items(), key=lambda item: (item[1] < 0, item[0] == ONE)):
        if total is None:
            total = scalar("*", coefficient, term)
        elif coefficient:
            total = scalar("+" if coefficient > 0 else "-", total, scalar("*", abs(coefficient), term))
    return total or Num(0)


class Facts:
    """What holds at the target of a clause: coordinates are >= 0, loops are in range, guards passed."""

    def __init__(self, clause: FlatClause) -> None:
        current().check()  # Plans are cached, so they count no work, but a rule may have thousands of clauses.
        self._loops: dict[Expr, Loop] = {Name(loop.name): loop for loop in clause.loops}
        self._known = [fact for guard in clause.guards for fact in facts_of(guard)]
        self._known += [difference(loop.high, loop.low) for loop in clause.loops]
        self._fuel = 0

    def at_least(self, left: Expr, right: Expr, margin: int = 0) -> bool:
        """Whether `left >= right + margin` surely holds."""
        form = combine(difference(left, right), {ONE: margin}, -1)
        for fact in ({}, *self._known):
            self._fuel = _PATIENCE
            if self._nonnegative(combine(form, fact, -1)):
                return True
        return False

    def _nonnegative(self, form: Linear) -> bool:
        """Replace one term by a bound on it, until only coordinates are left."""
        self._fuel -= 1
        terms: list[Expr] = [t for t in form if isinstance(t, Op)]
        terms = terms or [name for name in self._loops if name in form]
        if not terms or self._fuel < 0:
            return not terms and all(coefficient > 0 for coefficient in form.values())
        term = terms[-1]
        factor = form[term]
        rest = combine(form, {term: factor}, -1)
        if isinstance(term, Op) and term.op in ("min", "max", "if"):
            cases = term.args[1:] if term.op == "if" else term.args
            one_suffices = term.op == ("max" if factor > 0 else "min")
            results = (self._nonnegative(combine(rest, linear(case), factor)) for case in cases)
            return any(results) if one_suffices else all(results)
        if isinstance(term, Op) and term.op == "//" and isinstance(d := term.args[1], Num) and d.value > 0:
            scaled = combine(combine({}, rest, d.value), linear(term.args[0]), factor)
            # The form is an integer, so it is >= 0 once d times it is > -d.
            if self._nonnegative(combine(scaled, {ONE: d.value - 1}, 1 - max(factor, 0))):
                return True
        bounds = self._bounds(term, lower=factor > 0)
        return any(self._nonnegative(combine(rest, linear(bound), factor)) for bound in bounds)

    def _bounds(self, term: Expr, *, lower: bool) -> Iterator[Expr]:
        def holds(expr: Expr, least: int) -> bool:
            return self._nonnegative(difference(expr, Num(least)))

        match term:
            case Name() if term in self._loops:
                yield self._loops[term].low if lower else self._loops[term].high
            case Op("%", (_, modulus)) if holds(modulus, 1):
                yield Num(0) if lower else scalar("-", modulus, 1)
            case Op("//", (value, divisor)) if holds(value, 0) and holds(divisor, 1):
                yield Num(0) if lower else value
            case Op("*" | "**" | "<<" as sign, (a, b)) if lower:
                if holds(a, 1) and holds(b, int(sign == "*")):
                    yield Num(1)
                if holds(a, 0) and holds(b, 0):
                    yield Num(0)
            case Op("abs" | "isqrt" | "gcd" | "popcount" | "bit_length" | "valuation") if lower:
                yield Num(0)


def facts_of(guard: Expr) -> list[Linear]:
    """Forms that are all >= 0 exactly where the comparison `guard` holds; none for any other test."""
    match guard:
        case Op(">=" | ">" as sign, (big, small)) | Op("<=" | "<" as sign, (small, big)):
            return [combine(difference(big, small), {ONE: 1}, 0 if sign.endswith("=") else -1)]
        case Op("==", (left, right)):
            return [difference(left, right), difference(right, left)]
    return []


def descends(rule: FlatRule) -> bool:
    """Whether every part of every target is before its source in the dictionary order of coordinates."""
    names = [Name(name) for name in rule.names]
    for clause in rule.clauses:
        facts = Facts(clause)
        for part in clause.parts:
            for old, new in zip(names, part, strict=True):
                if facts.at_least(old, new, 1):
                    break
                if not facts.at_least(old, new):
                    return False
            else:
                return False
    return True


def surely_ends(rule: FlatRule) -> bool:
    """Whether play ends for a plain reason: the coordinates descend, or their sum does."""
    total = fold("+", map(Name, rule.names))
    return descends(rule) or all(
        Facts(clause).at_least(total, fold("+", part), 1) for clause in rule.clauses for part in clause.parts
    )
