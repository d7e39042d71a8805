"""Flat expressions as formulas of a script. It shares no translation with nimber's own checker.

Every test comes down to comparing a sum with 0. A term that is not linear is replaced by its cases, or by a new
variable. Variables are natural numbers, so a term that may be negative is either that variable or its negative.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from nimber.export.theorems.digits import DigitFunctions, Unsayable, is_natural
from nimber.export.theorems.numbers import Numbers
from nimber.export.theorems.script import FALSE, Formula, Predicate, all_of, any_of, negation
from nimber.formats.text import clipped
from nimber.model.budget import current
from nimber.rules.linear import ONE, Linear, combine, difference, written
from nimber.rules.printer import expr_text
from nimber.rules.scalars import is_total, replaced, scalar, swapped
from nimber.rules.tree import COMPARISONS, Expr, Name, Num, Op, free_names, substitute, walk

_SHARED = ("//", "%", "abs", "min", "max")
_INLINE, _QUOTED = 40, 200
"""A longer formula gets a name, and a comment with so much of what it says."""


class Expressions:
    """The names in an expression are variables of the script. Methods raise `Unsayable`."""

    def __init__(self, numbers: Numbers) -> None:
        self.numbers, self.script = numbers, numbers.script
        self._digits = DigitFunctions(self.script, self.test, self.holds)
        self._named: dict[Hashable, Predicate] = {}

    def test(self, expr: Expr) -> Formula:
        """Where `expr` is true."""
        match expr:
            case Op("and", args):
                return all_of(*map(self.test, args))
            case Op("or", args):
                return any_of(*map(self.test, args))
            case Op("not", (inner,)):
                return negation(self.test(inner))
            case Op("if", (choice, then, otherwise)):
                return self._either(choice, self.test(then), self.test(otherwise))
            case Op("!=", args):
                return negation(self.test(Op("==", args)))
            case Op("==" | "<=" | "<" as sign, (left, right)):
                return self._comparison(sign, left, right)
            case Op(">=" | ">" as sign, (left, right)):
                return self._comparison(sign.replace(">", "<"), right, left)
        return self.test(Op("!=", (expr, Num(0))))

    def holds(self, predicate: Predicate, values: Sequence[Expr]) -> Formula:
        """The `values` are natural numbers of which `predicate` is true."""
        variables = [value.id if isinstance(value, Name) else self.script.variable() for value in values]
        new = {variable: x for variable, x in zip(variables, values, strict=True) if not isinstance(x, Name)}
        equations = [self.test(Op("==", (Name(variable), value))) for variable, value in new.items()]
        return self.numbers.some(list(new), *equations, predicate(*variables))

    def _either(self, choice: Expr, then: Formula, otherwise: Formula) -> Formula:
        chosen = self.test(choice)
        return any_of(all_of(chosen, then), all_of(negation(chosen), otherwise))

    def _comparison(self, sign: str, left: Expr, right: Expr) -> Formula:
        """Comparisons that differ only in their variables share one definition."""
        current().tick(16)
        whole = Op(sign, (left, right))
        variables = list(dict.fromkeys(node.id for node in walk(whole) if isinstance(node, Name)))
        shape = substitute(whole, {name: Name(str(place)) for place, name in enumerate(variables)})
        if shape not in self._named:
            form = combine(difference(left, right), {ONE: 1}, int(sign == "<"))
            formula = self._signed(form, equal=sign == "==")
            if len(formula.text) <= _INLINE:
                return formula
            meaning = clipped(expr_text(whole), _QUOTED)
            self._named[shape] = self.script.define(self.script.numbered("test"), variables, formula, meaning)
        return self._named[shape](*variables)

    def _signed(self, form: Linear, *, equal: bool) -> Formula:
        """`form == 0`, or else `form <= 0`."""
        terms = [term for term in form if isinstance(term, Op)]
        if not terms:
            factors = {term.id if isinstance(term, Name) else "": factor for term, factor in form.items()}
            return self.numbers.compared(factors, equal=equal)
        if (of_valuations := self._digits.compared_valuations(form, equal=equal)) is not None:
            return of_valuations
        if (shared := _shared(terms)) is not None:
            whole = Op("==" if equal else "<=", (written(form), Num(0)))
            return self._integer(
                lambda value: [self.test(Op("==", (value, shared))), self.test(swapped(whole, shared, value))],
                is_natural(shared),
            )
        term = max(terms, key=is_natural)
        factor, rest = form[term], combine(form, {term: form[term]}, -1)

        def given(value: Expr) -> Formula:
            if factor < 0:
                return self.test(scalar("==" if equal else "<=", written(rest), scalar("*", -factor, value)))
            return self.test(
                scalar("==" if equal else "<=", scalar("*", factor, value), written(combine({}, rest, -1)))
            )

        if (plainer := _plainer(term)) is not None:
            return given(plainer)
        if len(terms) == 1 and not equal and term.op in ("min", "max"):
            return (all_of if (term.op == "max") == (factor > 0) else any_of)(*map(given, term.args))
        if len(terms) == 1 and (cases := _cases(term)) is not None:
            return self._either(cases[0], given(cases[1]), given(cases[2]))
        if len(terms) == 1 and equal and abs(factor) == 1:
            return self._equals(term, written(combine({}, rest, -factor)))
        return self._integer(lambda value: [self.test(Op("==", (value, term))), given(value)], is_natural(term))

    def _integer(self, facts: Callable[[Expr], list[Formula]], is_natural: bool) -> Formula:
        """The `facts` hold of some integer."""
        size = self.script.variable()
        values: list[Expr] = [Name(size)] if is_natural else [Name(size), Op("neg", (Name(size),))]
        return any_of(*(self.numbers.some([size], *facts(value)) for value in values))

    def _equals(self, term: Op, value: Expr) -> Formula:
        """`value` is linear."""
        match term:
            case Op("%", (Op("popcount" | "valuation") as count, Num(modulus))) if modulus > 0:
                return self._digits.count_modulo(count, modulus, value)
            case Op("//", (dividend, Num(divisor))) if divisor > 0:
                low = scalar("*", divisor, value)
                return self.test(
                    scalar("and", scalar("<=", low, dividend), scalar("<", dividend, scalar("+", low, divisor)))
                )
            case Op("%", (dividend, Num(divisor))) if divisor > 0:
                in_range = self.test(scalar("and", scalar("<=", 0, value), scalar("<", value, divisor)))
                if in_range == FALSE:
                    return FALSE

                def divides(quotient: Expr) -> list[Formula]:
                    return [self.test(Op("==", (dividend, scalar("+", scalar("*", divisor, quotient), value))))]

                return all_of(in_range, self._integer(divides, is_natural(dividend)))
            case Op("&" | "|" | "^" | "lowest_fib" | "floor_phi" | "isqrt"):
                return self._digits.equals(term, value)
        raise Unsayable(term)


def _shared(terms: Sequence[Op]) -> Expr | None:
    """The first term on several variables that stands twice, and has a value everywhere."""
    counts = Counter(node for term in terms for node in walk(term) if isinstance(node, Op) and node.op in _SHARED)
    return next((x for x, count in counts.items() if count > 1 and len(free_names(x)) > 1 and is_total(x)), None)


def _plainer(term: Op) -> Expr | None:
    """The same value by other operators."""
    match term:
        case Op("<<" | ">>" as sign, (value, Num(places))) if 0 <= places < 64:
            return scalar("*" if sign == "<<" else "//", value, 1 << places)
        case Op("**", (value, Num(1))):
            return value
        case Op("~", (value,)):
            return scalar("-", -1, value)
        case Op("//" | "%" as sign, (dividend, Num(divisor))) if divisor < 0:
            mirrored = scalar(sign, scalar("neg", dividend), -divisor)
            return mirrored if sign == "//" else scalar("neg", mirrored)
        case Op("*", (left, right)):
            for factor, other in ((left, right), (right, left)):
                if set(form := difference(replaced(factor, {}), Num(0))) <= {ONE}:
                    return scalar("*", form.get(ONE, 0), other)
                if isinstance(factor, Op) and (cases := _cases(factor)) is not None:
                    return Op("if", (cases[0], scalar("*", cases[1], other), scalar("*", cases[2], other)))
    return None


def _cases(term: Op) -> tuple[Expr, Expr, Expr] | None:
    """A test, the value where it holds, and the value elsewhere."""
    match term:
        case Op("if", (choice, then, otherwise)):
            return choice, then, otherwise
        case Op("abs", (value,)):
            return scalar(">=", value, 0), value, scalar("neg", value)
        case Op("min" | "max" as name, (first, *others)):
            rest = scalar(name, *others)
            return scalar("<=" if name == "min" else ">=", first, rest), first, rest
        case Op("and", (first, *others)):
            return first, scalar("and", *others), Num(0)
        case Op("or", (first, *others)):
            return first, first, scalar("or", *others)
    return (term, Num(1), Num(0)) if term.op in COMPARISONS or term.op == "not" else None
