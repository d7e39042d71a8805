"""A formula of the grammar, written as an editorial would write it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from nimber.discovery.templates.phrasing import negated
from nimber.rules.tree import (
    FALSE,
    TRUE,
    Comprehension,
    Expr,
    For,
    If,
    Name,
    Num,
    Op,
    Text,
    free_names,
    free_uses,
    is_comparison,
    op,
    step_expr,
    substitute,
)

_NO_DEFAULT = Op("default=", (Num(0),))
_NONE = Op("none")
_LAST = op("neg", 1)
_ENDS: dict[tuple[Expr, Expr], Expr] = {(_NONE, Num(1)): Num(0), (_LAST, _NONE): _LAST}
"""The index of the one item that a slice has."""
_TAKE_ANY_ORDER = ("len", "sum", "xor", "max", "min", "count", "counts", "set", "sorted", "gcd", "bit_or", "mex")


def opposite(test: Expr) -> Expr:
    match test:
        case Op("if", (condition, then, otherwise)):
            return op("if", condition, opposite(then), opposite(otherwise))
        case Op("all" | "any" as name, (Comprehension() as inner,)):
            return op("any" if name == "all" else "all", inner._replace(item=opposite(inner.item)))
    return negated(test)


def differ(one: Expr, other: Expr) -> Expr:
    if isinstance(other, Op) and other.op in ("!=", ">=", "not in"):
        return op("==", one, opposite(other))
    return op("!=", one, other)


def _joined(name: str, *tests: Expr) -> Expr:
    parts = [part for test in tests for part in (test.args if isinstance(test, Op) and test.op == name else (test,))]
    return Op(name, tuple(sorted(parts, key=_is_parity)))


def _is_parity(test: Expr) -> bool:
    match test:
        case Op("==", (Op("%", (_, Num(2))), _)):
            return True
    return False


def cases(earlier: Sequence[tuple[Expr, Expr]], last: Expr) -> Expr:
    """The answer of the first condition that holds, or else `last`."""
    formula = last
    for condition, answer in reversed(earlier):
        if {answer, formula} == {TRUE, FALSE}:
            formula = condition if answer == TRUE else opposite(condition)
        elif answer in (TRUE, FALSE):
            formula = (
                _joined("or", condition, formula) if answer == TRUE else _joined("and", opposite(condition), formula)
            )
        elif formula in (TRUE, FALSE):
            formula = (
                _joined("or", opposite(condition), answer) if formula == TRUE else _joined("and", condition, answer)
            )
        else:
            formula = op("if", condition, answer, formula)
    return formula


def rewritten(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """`change` applied to everything in `expr`, from the inside out."""
    if isinstance(expr, Op):
        expr = Op(expr.op, tuple(rewritten(arg, change) for arg in expr.args))
    elif isinstance(expr, Comprehension):
        inside = [rewritten(step_expr(step), change) for step in expr.steps]
        steps = [s._replace(values=x) if isinstance(s, For) else If(x) for s, x in zip(expr.steps, inside, strict=True)]
        expr = Comprehension(rewritten(expr.item, change), tuple(steps), expr.is_list)
    return change(expr)


# What is always the same


def plainly(formula: Expr) -> Expr:
    return rewritten(formula, lambda expr: _plain_test(_plain_call(_fused(_any_order(expr)))))


def _any_order(expr: Expr) -> Expr:
    """Without a `sorted` whose order is of no use."""
    if isinstance(expr, Op) and expr.op in _TAKE_ANY_ORDER and expr.args:
        return op(expr.op, _unsorted(expr.args[0]), *expr.args[1:])
    return expr


def _unsorted(view: Expr) -> Expr:
    match view:
        case Op("sorted", (inner,)):
            return inner
        case Op("star", (inner,)):
            return op("star", _unsorted(inner))
        case Comprehension(_, (For(_, inner, False) as loop, *later)):
            return view._replace(steps=(loop._replace(values=_unsorted(inner)), *later))
    return view


def _fused(expr: Expr) -> Expr:
    """One comprehension over another as one, where nothing is then written twice."""
    match expr:
        case Comprehension(item, (For((name,), Comprehension() as inner, False), *guards), is_list):
            body = Comprehension(item, tuple(guards), is_list)
            inner_names = {name for step in inner.steps if isinstance(step, For) for name in step.names}
            is_short = isinstance(inner.item, Name) or [use.id for use in free_uses(body)].count(name) == 1
            if (
                is_short
                and all(isinstance(guard, If) for guard in guards)
                and not inner_names & free_names(body) - {name}
            ):
                filled = substitute(body, {name: inner.item})
                assert isinstance(filled, Comprehension)
                return Comprehension(plainly(filled.item), inner.steps + filled.steps, is_list)
    return expr


def _plain_call(expr: Expr) -> Expr:
    match expr:
        case Op("sum" | "set" | "max" | "min" as name, (Comprehension() as inner, *rest)) if not rest:
            return op(name, inner._replace(is_list=False))
        case Op("len", (Comprehension(_, (For(), If(), *_)) as inner,)):
            return op("sum", inner._replace(item=Num(1), is_list=False))
        case Op("max", (Num(a), Num(b))):
            return Num(max(a, b))
        case Op("+", (Op("-", (number, Num(a))), Num(b))) if a > b:
            return op("-", number, a - b)
        case Op("+", (Text(first), Text(second))):
            return Text(first + second)
        case Op("+", (Num(a), Num(b))):
            return Num(a + b)
        case Op(
            "slice",
            (Op("slice", (inner, Op("none"), Op("none"), Op("neg", (Num(1),)))), Op("none"), Num(1), Op("none")),
        ):
            return op("slice", inner, op("neg", 1), _NONE, _NONE)
    return expr


def _each(view: Expr, test: Callable[[Expr], Expr], *, holds: bool) -> Expr:
    """That `test` holds of every item of `view`; or without `holds`, the opposite."""
    name = "x" if "x" not in free_names(view) else "item"
    inner = _fused(Comprehension(test(Name(name)), (For((name,), view),), is_list=False))
    return op("all", inner) if holds else opposite(op("all", inner))


def _is_residue(view: Expr) -> bool:
    return isinstance(view, Comprehension) and isinstance(view.item, Op) and view.item.op == "%"


def _is_truth(expr: Expr) -> bool:
    return isinstance(expr, Op) and is_comparison(expr.op)


def _plain_test(expr: Expr) -> Expr:
    match expr:
        case Op("==" | "!=" as sign, (subject, Num(0))):
            return _is_zero(subject, sign == "==") or expr
        case Op("==" | "!=" as sign, (subject, Num(1))) if _is_truth(subject):
            return subject if sign == "==" else opposite(subject)
        case Op("==", (Op("%", (Op("gcd" | "bit_or", (Op("star", (view,)),)), Num(2))), Num(1))):
            return _each(view, lambda x: op("==", op("%", x, 2), 0), holds=False)
        case Op("==", (Op("%", (subject, Num(2))), Num(1))) if _is_truth(subject):
            return subject
    return expr


def _is_zero(subject: Expr, holds: bool) -> Expr | None:
    match subject:
        case Op("%", (inner, Num(2))) if _is_truth(inner):
            return opposite(inner) if holds else inner
        case Op() if _is_truth(subject):
            return opposite(subject) if holds else subject
        case Op("%", (Op("gcd", (Op("star", (view,)),)), modulus)):
            return _each(view, lambda x: op("==", op("%", x, modulus), 0), holds=holds)
        case Op("%", (Op("bit_or", (Op("star", (view,)),)), Num(2))):
            return _each(view, lambda x: op("==", op("%", x, 2), 0), holds=holds)
        case Op("sum" | "max", (view, *_)) if _is_residue(view):
            return _each(view, lambda x: op("==", x, 0), holds=holds)
        case Op("sum", (Comprehension(Num(1), (*loops, If(test))),)):
            every = op("all", Comprehension(opposite(test), tuple(loops), is_list=False))
            return every if holds else opposite(every)
        case Op("count", (Comprehension() as view, Num() as item)):
            return _each(view, lambda x: op("!=", x, item), holds=holds)
        case Op("count", (view, item)):
            return op("not in" if holds else "in", item, view)
    return None


# What is the same for some families


def shortcuts(*, shortest: int, positive: set[str]) -> Iterator[Callable[[Expr], Expr]]:
    """Changes that drop what the family does not need. Each is to be kept only if the formula still fits.

    `shortest` is the least length of a list, and the numbers named in `positive` are never 0.
    """

    def drop_guards(expr: Expr) -> Expr:
        match expr:
            case Op("max" | "min" as name, (view, default)) if default == _NO_DEFAULT and _least_length(view, shortest):
                return _plain_call(op(name, view))
            case Op(
                "sum", (Op("slice", (Op("slice", (view, middle, Op("none"), Op("none"))), Op("none"), Num(1), _)),)
            ):
                if middle == op("//", op("len", view), 2) and _least_length(view, shortest):
                    return op("index", view, middle)
        return _end_item(expr, shortest) if isinstance(expr, Op) else expr

    def drop_floors(expr: Expr) -> Expr:
        match expr:
            case Op("max", (Name() | Op("+") as number, Num(1))) if free_names(number) <= positive:
                return number
            case Op("max", (Op("len", (view,)) as number, Num(1))) if _least_length(view, shortest):
                return number
        return expr

    yield lambda whole: rewritten(whole, drop_guards)
    yield lambda whole: rewritten(whole, drop_floors)


def _end_item(expr: Op, shortest: int) -> Expr:
    """`sum(h[:1])` as `h[0]`, and `h[:1] == h[-1:]` as `h[0] == h[-1]`."""
    items: list[Expr] = []
    for arg in expr.args:
        match arg:
            case Op("slice", (view, start, stop, Op("none"))) if (start, stop) in _ENDS:
                if _least_length(view, shortest):
                    items.append(_item_at(view, _ENDS[start, stop]))
            case Text():
                items.append(arg)
    if len(items) != len(expr.args) or expr.op not in ("sum", "==", "!="):
        return expr
    return items[0] if expr.op == "sum" else op(expr.op, *items)


def _item_at(view: Expr, end: Expr) -> Expr:
    match view:
        case Op("sorted", (inner,)):
            return _plain_call(op("min" if end == Num(0) else "max", inner))
        case Comprehension(item, (For((name,), inner, False),)):
            return substitute(item, {name: _item_at(inner, end)})
    return op("index", view, end)


def _least_length(view: Expr, shortest: int) -> int:
    """A length that `view` surely has, if the position's list has `shortest` items."""
    match view:
        case Name(name) if not name.startswith("group"):
            return shortest
        case Op("sorted" | "accumulate" | "running_max" | "running_min" | "enumerate", (inner,)):
            return _least_length(inner, shortest)
        case Comprehension(_, (For(_, inner),)):
            return _least_length(inner, shortest)
        case Op("set" | "counts" | "runs", (inner,)) | Op("slice", (inner, Op("none"), Op("none"), _)):
            return min(_least_length(inner, shortest), 1)
        case Op("gaps", (inner,)) | Op("slice", (inner, Num(1), Op("none"), Op("none"))):
            return max(_least_length(inner, shortest) - 1, 0)
        case Op("slice", (inner, Op("none"), Op("neg", (Num(1),)), Op("none"))):
            return max(_least_length(inner, shortest) - 1, 0)
        case Op("()", (_, Op("star", (inner,)))):
            return _least_length(inner, shortest) + 1
    return 0
