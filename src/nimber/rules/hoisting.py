"""Computing once what does not change in a loop, so that `x - min(h) for x in h` takes linear time.

Each such value gets a `let` before the outermost loop that does not affect it. One that may fail, as `min(h)` does on
the empty list, is wrapped in the operator `once`: it is computed when it is first used, if it ever is. Only exported
programs have that operator.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import count
from typing import Any, NamedTuple

from nimber.model.game import Part
from nimber.rules.evaluator import evaluate
from nimber.rules.functions import FUNCTIONS, SHAPE_FUNCTIONS
from nimber.rules.ranks import Ranks, rank, ranks_after
from nimber.rules.scalars import is_total
from nimber.rules.tree import (
    Comprehension,
    Expr,
    For,
    If,
    Name,
    Num,
    Op,
    Step,
    free_names,
    fresh_name,
    is_comparison,
    let,
    substitute,
    walk,
)

_NEVER_KEPT = ("product", "combinations", "range")
"""The first two are used up by a loop, and a range costs nothing."""
_PARTIAL = ("index", "put", "remove", "automaton", "split", *SHAPE_FUNCTIONS)
_STEMS = {"min": "smallest", "max": "largest", "sum": "total", "**": "weight", "slice": "piece"}


def constant_of(expr: Expr) -> int | None:
    match expr:
        case Num(value):
            return value
        case Op("neg", (Num(value),)):
            return -value
    return None


def is_table(expr: Expr) -> bool:
    """Whether `expr` is a tuple of numbers that are written out, or of such tuples."""
    if not isinstance(expr, Op) or expr.op != "()":
        return False
    return all(constant_of(item) is not None or is_table(item) for item in expr.args)


def let_value(step: Step) -> Expr | None:
    """What a `let` binds. None for any other step."""
    return step.values.args[0] if isinstance(step, For) and step.is_let and isinstance(step.values, Op) else None


def stem_of(name: str) -> str:
    """A name without the number that makes it new."""
    return name.partition("$")[0]


def serial_of(name: str) -> int | None:
    """The number of a value that was moved out of a loop. It may use only those with lower numbers."""
    return int(name.partition("$")[2]) if "$" in name else None


def is_dear(expr: Expr, ranks: Ranks) -> bool:
    """Whether its outermost operation may take more than a few steps, and gives a value that can be kept."""
    if isinstance(expr, Comprehension):
        return expr.is_list
    if not isinstance(expr, Op) or expr.op in _NEVER_KEPT:
        return False
    if expr.op == "len":
        return not isinstance(expr.args[0], Name)
    if expr.op in ("()", "[]"):
        return any(isinstance(arg, Op) and arg.op == "star" for arg in expr.args)
    if expr.op in ("+", "*") or is_comparison(expr.op):
        return any(rank(arg, ranks) and free_names(arg) for arg in expr.args)
    return expr.op in ("slice", "**") or expr.op in FUNCTIONS


def _may_fail(node: Expr) -> bool:
    if isinstance(node, Comprehension):
        return any(isinstance(step, For) and step.unpack for step in node.steps)
    if not isinstance(node, Op):
        return False
    if node.op in ("min", "max"):
        kinds = [arg.op if isinstance(arg, Op) else "" for arg in node.args]
        return "star" in kinds or len(kinds) == 1
    if node.op == "slice" or (node.op == "range" and len(node.args) == 3):
        return node.args[-1] != Op("none") and not constant_of(node.args[-1])
    return node.op in _PARTIAL


class _Level(NamedTuple):
    """A `for` or a `let` that is open, the ranks outside it, and the values to be computed just before it."""

    step: For
    ranks: Ranks
    before: dict[Expr, For]


class _Hoister:
    def __init__(self, *, defers: bool) -> None:
        self._serial, self._defers = count(), defers

    def visit(self, expr: Expr, levels: list[_Level], ranks: Ranks) -> Expr:
        if is_table(expr):
            return expr
        if is_dear(expr, ranks) and (place := _outermost(expr, levels)) is not None:
            level = levels[place]
            if expr not in level.before:
                level.before[expr] = self._let(expr, self.visit(expr, levels[:place], level.ranks))
            return Name(level.before[expr].names[0])
        if isinstance(expr, Op):
            return Op(expr.op, tuple(self.visit(arg, levels, ranks) for arg in expr.args))
        return self._comprehension(expr, levels, ranks) if isinstance(expr, Comprehension) else expr

    def _let(self, written: Expr, value: Expr) -> For:
        stem = _STEMS.get(written.op, "fixed") if isinstance(written, Op) else "fixed"
        name = f"{stem}${next(self._serial)}"
        if self._defers and (not is_total(written) or any(map(_may_fail, walk(written)))):
            value = Op("once", (value,))
        return let(name, value)

    def _comprehension(self, expr: Comprehension, levels: list[_Level], ranks: Ranks) -> Comprehension:
        visited: list[tuple[dict[Expr, For], Step]] = []
        for place in range(len(expr.steps)):
            expr = _unshadowed(expr, place, ranks)
            step = expr.steps[place]
            before: dict[Expr, For] = {}
            if isinstance(step, For):
                visited.append((before, step._replace(values=self.visit(step.values, levels, ranks))))
                levels, ranks = [*levels, _Level(step, ranks, before)], ranks_after([step], ranks)
            else:
                visited.append((before, If(self.visit(step.test, levels, ranks))))
        item = self.visit(expr.item, levels, ranks)
        steps = tuple(step for before, last in visited for step in (*before.values(), last))
        return Comprehension(item, steps, expr.is_list)


def _unshadowed(expr: Comprehension, place: int, known: Collection[str]) -> Comprehension:
    """`expr`, whose step at `place` binds no `known` name. Python would give the two one variable."""
    step = expr.steps[place]
    if not isinstance(step, For) or not any(name in known for name in step.names):
        return expr
    renamed: dict[str, str] = {}
    for name in step.names:
        renamed[name] = fresh_name(name, {*known, *step.names, *renamed.values()}) if name in known else name
    rest = substitute(expr._replace(steps=expr.steps[place + 1 :]), {old: Name(new) for old, new in renamed.items()})
    assert isinstance(rest, Comprehension)
    step = step._replace(names=tuple(renamed[name] for name in step.names))
    return rest._replace(steps=(*expr.steps[:place], step, *rest.steps))


def _outermost(expr: Expr, levels: list[_Level]) -> int | None:
    """The place of the outermost loop that `expr` can be moved out of."""
    names, found = free_names(expr), None
    for place, level in reversed(list(enumerate(levels))):
        if names.intersection(level.step.names):
            break
        if not level.step.is_let:
            found = place
    return found


def without_repeats(formula: Expr, ranks: Ranks, *, defers: bool = True) -> Expr:
    """`formula`, with nothing dear computed again in a loop that cannot change it. `ranks` has all its free names.

    Unless it `defers`, there is no `once`, and so an error may be raised that `formula` would have passed over.

    >>> from nimber.rules.parser import parse_formula
    >>> from nimber.rules.printer import expr_text
    >>> expr_text(without_repeats(parse_formula("sum(x - min(h) for x in h)", "h"), {"h": 1}))
    'sum(x - smallest$0 let smallest$0 = once(min(h)) for x in h)'
    """
    return _Hoister(defers=defers).visit(formula, [], ranks)


def evaluate_quickly(expr: Expr, names: Sequence[str], rest: str | None, *, word: bool) -> Callable[[Part], Any]:
    """`evaluate`, without repeats. No part of `expr` may have an error, whether or not it would be reached."""
    ranks = dict.fromkeys(names, 0) | ({} if rest is None else {rest: 1})
    return evaluate(without_repeats(expr, ranks, defers=False), names, rest, word=word)
