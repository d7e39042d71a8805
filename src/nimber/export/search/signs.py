"""Whether the form of a clause shows that no coordinate of its target is negative, so that a program need not test it.

In doubt, the answer is no.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from nimber.rules.flat import FlatClause, Loop
from nimber.rules.hoisting import constant_of, let_value
from nimber.rules.linear import Facts
from nimber.rules.scalars import conjuncts
from nimber.rules.tree import Clause, Comprehension, Expr, For, If, Name, Num, Op, Step, Text, free_names, op

_LINEAR = ("+", "-", "*", "//", "%", "neg", "<<", "**", "<", "<=", ">", ">=", "==")
_ALWAYS = (
    *("len", "count", "abs", "gcd", "isqrt", "popcount", "bit_length", "mex", "digits", "bits", "divisors"),
    *("prime_factors", "partitions", "at", "neighbours", "children", "depth", "subtree", "ancestors"),
)
_LIKE_ALL = (
    *("()", "[]", "star", "sort", "tuple", "+", "*", "|", "^", "xor", "bit_or", "min", "max", "sum"),
    *("zip", "enumerate", "product", "combinations", "default=", "start=", "repeat="),
)
_LIKE_FIRST = ("index", "slice", "remove", "reversed", "sorted", "set", "rotations", "runs", "split", "join", ">>")


class _Known(NamedTuple):
    """Each of the `naturals` is a number from 0, a word, or a sequence of such. `terms` gives each name for `Facts`."""

    naturals: frozenset[str]
    terms: Mapping[str, Expr]
    steps: tuple[Loop | If, ...] = ()
    loops: int = 0

    def after(self, steps: Iterable[Step]) -> _Known:
        known = self
        for step in steps:
            if isinstance(step, For):
                known = known._inside(step)
            else:
                guards = (If(known._term(test)) for test in conjuncts(step.test))
                known = known._replace(steps=(*known.steps, *guards))
        return known

    def _inside(self, loop: For) -> _Known:
        is_natural, steps = self.is_natural(loop.values), self.steps
        new = {name: Name(f"{name}${self.loops}") for name in loop.names}
        terms: dict[str, Expr] = {name: x if is_natural else op("unknown", x) for name, x in new.items()}
        if not loop.unpack and (ends := _ends(loop)) is not None:
            terms = dict(new)
            steps += (Loop(new[loop.names[0]].id, *map(self._term, ends)),)
        naturals = self.naturals.union(loop.names) if is_natural else self.naturals.difference(loop.names)
        return _Known(naturals, {**self.terms, **terms}, steps, self.loops + 1)

    def _term(self, expr: Expr) -> Expr:
        """`expr` for `Facts`, in which a name that no loop binds is a number from 0."""
        match expr:
            case Num():
                return expr
            case Name(name):
                return self.terms[name]
            case Op(name, args) if name in _LINEAR or (name in ("min", "max") and _are_numbers(args)):
                return Op(name, tuple(map(self._term, args)))
        term = Name(repr((expr, [self.terms[name] for name in sorted(free_names(expr))])))
        return term if self._by_form(expr) else op("unknown", term)

    def _by_form(self, expr: Expr) -> bool:
        match expr:
            case Text():
                return True
            case Name(name):
                return name in self.naturals
            case Comprehension(item, steps):
                return self.after(steps).is_natural(item)
            case Op("range" | "..") if (ends := _ends(For((), expr))) is not None:
                return self.is_natural(ends[0])
            case Op("if", (test, then, otherwise)):
                return self.after([If(test)]).is_natural(then) and self.is_natural(otherwise)
            case Op("put", (items, _, item)):
                return self.is_natural(items) and self.is_natural(item)
            case Op("&", args):
                return any(map(self.is_natural, args))
            case Op(name, args) if name in _LIKE_ALL:
                return all(map(self.is_natural, args))
            case Op(name, args):
                return name in _ALWAYS or (name in _LIKE_FIRST and bool(args) and self.is_natural(args[0]))
        return False

    def is_natural(self, expr: Expr) -> bool:
        if self._by_form(expr):
            return True
        is_number = isinstance(expr, Num) or (isinstance(expr, Op) and expr.op in _LINEAR and expr.op not in ("+", "*"))
        return is_number and Facts(FlatClause(self.steps, ())).at_least(self._term(expr), Num(0))


def _are_numbers(args: tuple[Expr, ...]) -> bool:
    """Whether these arguments of `min` or `max` are what it chooses among."""
    return len(args) > 1 and not any(isinstance(arg, Op) and arg.op in ("star", "default=") for arg in args)


def _ends(loop: For) -> tuple[Expr, Expr] | None:
    """Bounds on the numbers that `loop` goes through."""
    match loop.values:
        case Op("range", args) if any(isinstance(arg, Op) and arg.op == "star" for arg in args):
            return None
        case Op("..", (low, high)):
            return low, high
        case Op("range", (stop,)):
            return Num(0), op("-", stop, 1)
        case Op("range", (start, stop, *step)) if all((constant_of(size) or 0) > 0 for size in step):
            return start, op("-", stop, 1)
        case Op("()", items) if let_value(loop) is None and items and all(isinstance(item, Num) for item in items):
            values = [item.value for item in items if isinstance(item, Num)]
            return Num(min(values)), Num(max(values))
    return None


def is_never_negative(clause: Clause, names: Iterable[str]) -> bool:
    """`names` are those of the header and the parameters.

    >>> from nimber.rules.parser import parse_rule
    >>> rule = parse_rule("n -> n-k for k in 1..n//2; n-1; [i, n-i] for i in range(n); n-2 if n > 1")
    >>> [is_never_negative(clause, rule.names) for clause in rule.clauses]
    [True, False, True, True]
    """
    naturals = frozenset(names)
    known = _Known(naturals, {name: Name(name) for name in naturals})
    return known.after(clause.steps).is_natural(clause.target)
