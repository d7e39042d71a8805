"""Counts of digits, `valuation`, `bit_length` and `popcount`, put in the terms that automata have.

No automaton holds such a count as a number. But one can keep it up to a bound or a modulus, and can mark the place
that `valuation` or `bit_length` counts up to. Nothing that would be evaluated is dropped, so no error is hidden.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from nimber.proof.automaton import Automaton, explore
from nimber.proof.numeration import Numeration
from nimber.rules.scalars import scalar, swapped
from nimber.rules.tree import Expr, Num, Op

COUNTS = ("valuation", "bit_length", "popcount")
OPERATORS = AT_MOST, RESIDUE, POWER = "=at most", "=residue", "=power"
"""Operators on a count: that it is at most a number; that it has a residue by a modulus; and its base to its power."""

_LARGEST_BOUND, _LARGEST_MODULUS, _LARGEST_GAP = 4096, 32, 8


def base_of(count: Op) -> int | None:
    if count.op != "valuation":
        return 2
    return base.value if isinstance(base := count.args[1], Num) and base.value >= 2 else None


def _terms(expr: Expr, factor: int = 1) -> Iterator[tuple[Expr, int]]:
    """What is added up, with nothing cancelled."""
    match expr:
        case Op("+" | "-" as sign, (left, right)):
            yield from _terms(left, factor)
            yield from _terms(right, factor if sign == "+" else -factor)
        case Op("neg", (inner,)):
            yield from _terms(inner, -factor)
        case Op("*", (Num(times), inner) | (inner, Num(times))):
            yield from _terms(inner, times * factor)
        case _:
            yield expr, factor


def _is_count(expr: Expr) -> bool:
    return isinstance(expr, Op) and expr.op in COUNTS


def has_count(expr: Expr) -> bool:
    """Whether a count reaches the value of `expr` through sums and choices alone."""
    for term, _ in _terms(expr):
        if _is_count(term):
            return True
        is_choice = isinstance(term, Op) and term.op in ("min", "max", "abs", "if") and _capped(term) is None
        if is_choice and isinstance(term, Op) and any(map(has_count, term.args[term.op == "if" :])):
            return True
    return False


def _choice(term: Op) -> tuple[Expr, Expr, Expr]:
    """A `min`, `max`, `abs` or `if`, as a test and two values."""
    if term.op == "if":
        return term.args[0], term.args[1], term.args[2]
    first = term.args[0]
    if term.op == "abs":
        return Op(">=", (first, Num(0))), first, Op("neg", (first,))
    other = scalar(term.op, *term.args[1:])
    return Op("<=" if term.op == "min" else ">=", (first, other)), first, other


def _lifted(expr: Op, inner: Expr) -> Expr | None:
    """`expr` with a choice between counts, which is a term of `inner`, made first."""
    for term, _ in _terms(inner):
        if isinstance(term, Op) and not _is_count(term) and has_count(term):
            test, *values = _choice(term)
            return Op("if", (test, *(swapped(expr, term, value) for value in values)))
    return None


def simpler_test(comparison: Op) -> Expr | None:
    """The same test, if it compares a count with a number, or two counts of places."""
    gap = Op("-", comparison.args)
    if not has_count(gap):
        return None
    if (lifted := _lifted(comparison, gap)) is not None:
        return lifted
    if comparison.op in ("==", "!="):
        both = Op("and", (Op("<=", comparison.args), Op(">=", comparison.args)))
        return both if comparison.op == "==" else Op("not", (both,))
    terms = list(_terms(gap, 1 if comparison.op in ("<", "<=") else -1))
    room = -sum(term.value * factor for term, factor in terms if isinstance(term, Num)) - (comparison.op in ("<", ">"))
    counts = [(term, factor) for term, factor in terms if not isinstance(term, Num)]
    if not all(_is_count(term) and factor for term, factor in counts) or abs(room) > _LARGEST_BOUND:
        return None
    match sorted(counts, key=lambda each: -each[1]):
        case [(count, factor)] if factor > 0:
            return Op(AT_MOST, (count, Num(room // factor)))
        case [(count, factor)]:
            return Op("not", (Op(AT_MOST, (count, Num(-(room // -factor) - 1))),))
        case [(Op() as low, factor), (high, opposite)] if factor == -opposite and abs(room // factor) <= _LARGEST_GAP:
            base, places = base_of(low) or 1, room // factor
            small, big = (Op(POWER, (count,)) for count in (low, high))
            return Op("<=", (scalar("*", base ** max(-places, 0), small), scalar("*", base ** max(places, 0), big)))
    return None


def _capped(expr: Op) -> Expr | None:
    match expr:
        case Op("min", (Op() as count, Num(top)) | (Num(top), Op() as count)):
            if _is_count(count) and 0 < top <= _LARGEST_MODULUS:
                return _first_of([Op(AT_MOST, (count, Num(value))) for value in range(top)])
    return None


def simpler_value(expr: Op) -> Expr | None:
    """The same number, if it is a remainder of counts, or a count with a cap."""
    match expr:
        case Op("%", (inner, Num(modulus))) if 1 < modulus <= _LARGEST_MODULUS and has_count(inner):
            if (lifted := _lifted(expr, inner)) is not None:
                return lifted
            total: Expr = Num(0)
            for term, factor in _terms(inner):
                if _is_count(term):
                    term = _first_of([Op(RESIDUE, (term, Num(modulus), Num(rest))) for rest in range(modulus - 1)])
                total = Op("+", (total, Op("*", (Num(factor), term))))
            return Op("%", (total, Num(modulus)))
    return _capped(expr)


def _first_of(tests: list[Expr]) -> Expr:
    """The place of the first that holds, or else their number."""
    value: Expr = Num(len(tests))
    for place in reversed(range(len(tests))):
        value = Op("if", (tests[place], Num(place), value))
    return value


@lru_cache(maxsize=256)
def counted(name: str, numeration: Numeration, test: str, numbers: tuple[int, ...]) -> Automaton:
    """The numbers whose count `name` passes `AT_MOST` or `RESIDUE` with these `numbers`. Each count is 0 at 0."""

    def step(count: int | None, digits: tuple[int]) -> int | None:
        if count is None and not digits[0]:
            return None
        if name == "valuation":
            count = 0 if digits[0] else (count or 0) + 1
        else:
            count = (count or 0) + (digits[0] if name == "popcount" else 1)
        return count % numbers[0] if test == RESIDUE else min(count, max(numbers[0] + 1, 0))

    def accepts(count: int | None) -> bool:
        return (count or 0) == numbers[1] if test == RESIDUE else (count or 0) <= numbers[0]

    start: int | None = None
    return explore(numeration, ("0",), start, step, accepts)


@lru_cache(maxsize=16)
def marked_place(name: str, numeration: Numeration) -> Automaton:
    """The second track is the base to the power of the `valuation` or the `bit_length` of the first."""

    def step(state: str, digits: tuple[int, int]) -> str:
        digit, mark = digits
        if name == "valuation":
            steps = {("zero", 0): "above" if digit else "zero", ("zero", 1): "below" if digit else "end"}
            steps |= {("above", 0): "above", ("above", 1): "below" if digit else "wrong"}
            steps["below", 0] = "wrong" if digit else "below"
        else:
            steps = {} if digit else {("zero", 0): "zero", ("zero", 1): "end"}
            steps |= {("end", 0): "below" if digit else "wrong", ("below", 0): "below"}
        return steps.get((state, mark), "wrong")

    return explore(numeration, ("0", "1"), "zero", step, lambda state: state in ("end", "below"))
