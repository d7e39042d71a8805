"""The ways to combine the terms of a fold. An element is a vector of natural numbers, and the unit is all zeros.

A sweep regroups the product of a fold at will, so `sweeps/sets.py` first proves that each one it uses is a monoid.

| name | an element is |
|---|---|
| `any`, `sum`, `xor`, `or`, `max` | one number |
| `min`, `first` | one more than a number, or 0 for none |
| `columns M` | the binary digits of the count of ones in each binary column, modulo M |
| `pairs W00,W01/W10,W11` | a sum of weights over pairs of letters, and the count of each letter |
| `machine 0,1/1,0` | a row of this table of products: what a stretch does to the states of an automaton |
| `best max INNER`, `best min INNER` | the extreme of a key, and the fold INNER over the items that have that key |
| `reversed M` | one of M, and the product is taken from right to left |
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product

from nimber.model.phrases import phrase
from nimber.proof.folds.terms import Outside, Vector, entries, table_text
from nimber.rules.scalars import fold, scalar
from nimber.rules.tree import FALSE, Expr, Num, Text, op

MOST_ELEMENTS = 64
_SIMPLE: dict[str, Callable[[Expr, Expr], Expr]] = {
    "any": lambda a, b: op("or", *(x if x == FALSE else op(">=", x, 1) for x in (a, b))),
    "sum": lambda a, b: op("+", a, b),
    "xor": lambda a, b: op("^", a, b),
    "or": lambda a, b: op("|", a, b),
    "max": lambda a, b: op("max", a, b),
    "min": lambda a, b: op("if", op("==", a, 0), b, op("if", op("==", b, 0), a, op("min", a, b))),
    "first": lambda a, b: op("if", op("==", a, 0), b, a),
}


def is_commutative(monoid: str) -> bool:
    return not any(kind in monoid for kind in ("first", "pairs", "machine"))


def opposite(monoid: str) -> str:
    if is_commutative(monoid):
        return monoid
    return monoid.removeprefix("reversed ") if monoid.startswith("reversed ") else f"reversed {monoid}"


def times(monoid: str, a: Vector, b: Vector) -> Vector:
    kind, _, rest = monoid.partition(" ")
    if kind == "reversed":
        return times(rest, b, a)
    if kind == "best":
        extreme, _, inner = rest.partition(" ")
        (key,) = times(extreme, a[:1], b[:1])
        kept = [tuple(op("if", op("==", side[0], key), x, 0) for x in side[1:]) for side in (a, b)]
        return (key, *times(inner, *kept))
    if kind == "columns":
        return tuple(op("table", _column_table(int(rest), len(a), digit), *a, *b) for digit in range(len(a)))
    if kind == "machine":
        return (op("lookup", Text(rest), a[0], b[0]),)
    if kind == "pairs":
        weights = entries(rest)
        letters = product(range(len(weights)), repeat=2)
        across = fold("+", (scalar("*", weights[c][d], scalar("*", a[1 + c], b[1 + d])) for c, d in letters))
        return (fold("+", (a[0], b[0], across)), *(scalar("+", x, y) for x, y in zip(a[1:], b[1:], strict=True)))
    return (_SIMPLE[monoid](a[0], b[0]),)


def product_of(monoid: str, width: int, factors: list[Vector]) -> Vector:
    unit = (Num(0),) * width
    proper = [factor for factor in factors if factor != unit]
    return reduce(lambda a, b: times(monoid, a, b), proper) if proper else unit


def machine(table: Sequence[Sequence[int]]) -> tuple[str, list[int], list[int]]:
    """The monoid of an automaton, the element for each symbol, and for each element the state that it leads 0 to."""
    symbols = list(zip(*table, strict=True))
    elements = {tuple(range(len(table))): 0}
    for element in (queue := list(elements)):
        for symbol in symbols:
            if (longer := tuple(symbol[state] for state in element)) not in elements:
                elements[longer] = len(queue)
                queue.append(longer)
        if len(elements) > MOST_ELEMENTS:
            raise Outside(phrase("has an automaton with too many states"))
    products = ([elements[tuple(b[state] for state in a)] for b in elements] for a in elements)
    return f"machine {table_text(products)}", [elements[symbol] for symbol in symbols], [each[0] for each in elements]


def _column_table(modulus: int, width: int, digit: int) -> int:
    """Bit r of a table is the value where the i-th number has the bit i of r."""
    rows = range(1 << 2 * width)
    return sum((sum(divmod(row, 1 << width)) % modulus >> digit & 1) << row for row in rows)
