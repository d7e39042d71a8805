"""Terms: flat integer expressions about one list of `LENGTH` items. Every name stands for a natural number.

| a term may also be | and is then |
|---|---|
| `item(index, array, kinds)` | that item of the list (array 0), or of another as long. It is 0 outside the list |
| `fold(k, monoid, component, *terms)` | the product of `terms` over k = 0, 1, ..., `LENGTH` - 1 |
| `exists(v, test)` | whether some natural v passes `test` |
| `table(bits, *numbers)` | the bitwise function of natural `numbers` whose truth table is `bits` |
| `lookup("0,1/1,0", row, column)` | an entry of a table that is written out, or 0 outside it |
| `bit(number, place)` | one binary digit |

A term never fails. The reader says apart where Python would, and there the value of a term means nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import count
from math import inf
from typing import NamedTuple, TypeAlias

from nimber.model.budget import current
from nimber.rules.functions import NATURAL_ARGUMENTS
from nimber.rules.tree import COMPARISONS, Expr, Name, Num, Op, Text, walk

LENGTH = Name("n")
BINDERS = ("fold", "exists")
_TESTS = frozenset((*COMPARISONS, "and", "or", "not", "exists", "known", "among", "is_prime"))
_serial = count()

Vector: TypeAlias = tuple[Expr, ...]
Bounds: TypeAlias = tuple[float, float]


class Outside(Exception):
    """The method cannot say this. The message completes "the rule ..." or "the formula ..."."""


class Fold(NamedTuple):
    monoid: str
    component: int
    variable: Name
    terms: Vector

    @classmethod
    def of(cls, node: Op) -> Fold:
        """With a variable that nothing else has, so that no substitution can capture it."""
        _, monoid, component, *_ = node.args
        assert isinstance(monoid, Text) and isinstance(component, Num)
        variable = fresh()
        return cls(monoid.value, component.value, variable, tuple(opened(node, variable)[2:]))

    def closed(self) -> Op:
        return _bound("fold", self.variable, (Text(self.monoid), Num(self.component), *self.terms))


def fresh() -> Name:
    return Name(f"#{next(_serial):012d}")


def item(index: Expr, array: int = 0, kinds: int = 0) -> Op:
    """If `kinds` is not 0, every item is below it. A word is the list of the ranks of its letters."""
    return Op("item", (index, Num(array), Num(kinds)))


@lru_cache(maxsize=64)
def entries(table: str) -> list[list[int]]:
    return [list(map(int, row.split(","))) for row in table.split("/")]


def table_text(rows: Iterable[Iterable[int]]) -> str:
    return "/".join(",".join(map(str, row)) for row in rows)


def looked_up(table: str, row: int, column: int) -> int:
    rows = entries(table)
    return rows[row][column] if 0 <= row < len(rows) and 0 <= column < len(rows[row]) else 0


def exists(variable: Name, test: Expr) -> Op:
    return _bound("exists", variable, (test,))


def _bound(binder: str, variable: Name, inside: Vector) -> Op:
    """The variable is named by how deeply others nest inside it, so terms that say the same are equal."""
    inner = (node.args[0] for part in inside for node in nodes(part, *BINDERS))
    name = Name("@" * (1 + max((len(each.id) for each in inner if isinstance(each, Name)), default=0)))
    return Op(binder, (name, *(put(part, {variable: name}) for part in inside)))


def opened(binder: Op, variable: Expr) -> list[Expr]:
    return [put(part, {binder.args[0]: variable}) for part in binder.args[1:]]


def put(term: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """`term` with `values` in place of free names. No value may have a free name of the form that binders give."""
    if not isinstance(term, Op):
        return values.get(term, term)
    if term.op in BINDERS and term.args[0] in values:
        values = {name: value for name, value in values.items() if name != term.args[0]}
    return Op(term.op, tuple([put(arg, values) for arg in term.args]))


def rewritten(term: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    """`term`, with what `change` gives for each outermost part for which it gives anything."""
    current().tick()
    if (new := change(term)) is not None:
        return new
    if not isinstance(term, Op):
        return term
    if term.op in BINDERS:
        variable = fresh()
        return _bound(term.op, variable, tuple(rewritten(part, change) for part in opened(term, variable)))
    return Op(term.op, tuple(rewritten(arg, change) for arg in term.args))


def is_a(term: Expr, *kinds: str) -> bool:
    return isinstance(term, Op) and term.op in kinds


def nodes(term: Expr, *kinds: str) -> list[Op]:
    return [node for node in walk(term) if isinstance(node, Op) and node.op in kinds]


def outer_folds(term: Expr) -> list[Op]:
    if not isinstance(term, Op):
        return []
    return [term] if term.op == "fold" else [fold for arg in term.args for fold in outer_folds(arg)]


def names(*terms: Expr) -> set[Name]:
    """The free names."""
    found: set[Name] = set()
    for term in terms:
        if isinstance(term, Name):
            found.add(term)
        elif isinstance(term, Op):
            inner = names(*term.args)
            found |= inner - {term.args[0]} if term.op in BINDERS else inner
    return found


def own_item_alone(fold: Fold) -> Op | None:
    """The item at the fold's variable, if its terms see that variable through this item and in no other way."""
    items = (node for term in fold.terms for node in nodes(term, "item"))
    own = next((node for node in items if node.args[:2] == (fold.variable, Num(0))), None)
    blind = (rewritten(term, lambda node: Num(0) if node == own else None) for term in fold.terms)
    return None if fold.variable in names(*blind) else own


def is_test(term: Expr) -> bool:
    """Whether it is surely 0 or 1, and can stand under `and`, `or` and `not`."""
    if not isinstance(term, Op):
        return term in (Num(0), Num(1))
    if term.op == "if":
        return is_test(term.args[1]) and is_test(term.args[2])
    return term.op in _TESTS or (term.op == "fold" and term.args[1] == Text("any"))


def bounds(term: Expr, tops: Mapping[Name, float] | None = None) -> Bounds:
    """The least and the greatest value, at the worst. `tops` holds the greatest values of names."""
    if isinstance(term, Num):
        return term.value, term.value
    if not isinstance(term, Op):
        return 0, tops.get(term, inf) if tops and isinstance(term, Name) else inf
    if term.op in _TESTS or term.op == "bit":
        return 0, 1
    if term.op == "fold":
        return 0, 1 if is_test(term) else inf
    if isinstance(table := term.args[0], Text):
        return 0, max(map(max, entries(table.value)))
    if term.op == "item":
        return 0, (bounds(term.args[2])[0] or inf) - 1
    args = term.args[1:] if term.op in ("if", "table") else term.args
    return _operation_bounds(term.op, [bounds(arg, tops) for arg in args])


def _operation_bounds(name: str, args: Sequence[Bounds]) -> Bounds:
    lows, highs = [low for low, _ in args], [high for _, high in args]
    is_natural = min(lows, default=0) >= 0
    if name == "+":
        return _sum(lows[0], lows[1]), _sum(highs[0], highs[1])
    if name == "-":
        return _sum(lows[0], -highs[1]), _sum(highs[0], -lows[1])
    if name == "*":
        corners = [_product(a, b) for a in args[0] for b in args[1]]
        return min(corners), max(corners)
    if name in ("if", "min", "max"):
        return (max if name == "max" else min)(lows), (min if name == "min" else max)(highs)
    if name == "%" and lows[1] >= 1:
        return 0, highs[1] - 1
    if name == "//" and lows[1] >= 1:
        return min(lows[0], 0), max(highs[0], 0)
    if name == "&" and max(lows) >= 0:
        return 0, min(high for low, high in args if low >= 0)
    if name == "table" or (name in ("|", "^") and is_natural):
        return 0, inf if max(highs) == inf else (1 << int(max(highs)).bit_length()) - 1
    if name == "abs" or name in NATURAL_ARGUMENTS or (name in ("**", "<<", ">>") and is_natural):
        return 0, inf
    return -inf, inf


def _sum(a: float, b: float) -> float:
    """Python cannot add infinity to an integer that no float holds."""
    return a if abs(a) == inf else b if abs(b) == inf else a + b


def _product(a: float, b: float) -> float:
    if a and b and inf in (abs(a), abs(b)):
        return inf if (a > 0) == (b > 0) else -inf
    return a * b if a and b else 0
