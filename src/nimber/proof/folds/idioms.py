"""Folds inside folds that are one fold of another monoid: by an extreme, by pairs of letters, by binary columns."""

from __future__ import annotations

from itertools import product

from nimber.model.phrases import phrase
from nimber.proof.folds.facts import NOTHING
from nimber.proof.folds.simplify import made, simplified
from nimber.proof.folds.terms import (
    LENGTH,
    Fold,
    Outside,
    Vector,
    bounds,
    fresh,
    item,
    names,
    nodes,
    opened,
    outer_folds,
    put,
    rewritten,
    table_text,
)
from nimber.rules.linear import ONE, combine, difference, linear, written
from nimber.rules.scalars import conjuncts, fold, scalar
from nimber.rules.tree import FALSE, Expr, Name, Num, Op, Text, op

_MOST_LETTERS, _LARGEST_MODULUS, _MOST_BITS = 10, 8, 8
_COLUMNS = phrase("reads binary columns in a way that no fold does")


def unnested(monoid: str, place: Name, terms: Vector) -> Vector:
    """The fold of `terms` over `place`."""
    if monoid == "any" and (found_one := _past_a_bound(place, terms[0])) is not None:
        return (found_one,)
    components = range(len(terms))
    is_nested = any(map(outer_folds, terms))
    if is_nested and (found := _at_extreme(monoid, place, terms) or _over_pairs(monoid, place, terms)):
        monoid, terms, components = found
    return tuple(Fold(monoid, component, place, terms).closed() for component in components)


def _past_a_bound(place: Name, test: Expr) -> Expr | None:
    """Whether some item passes a bound that varies, such as another item, is a test of the extreme item."""
    *guards, last = conjuncts(test)
    form = difference(*last.args) if isinstance(last, Op) and last.op == ">=" else {}
    own = {term: factor for term, factor in form.items() if place in names(term)}
    bound = written(combine(own, form, -1))
    if not (len(own) == 1 and nodes(key := next(iter(own)), "item") and abs(own[key]) == 1 and bounds(key)[0] >= 0):
        return None
    if not names(bound) - {LENGTH} and not nodes(bound, "item"):
        return None
    is_there = scalar("and", *guards)
    if own[key] > 0 and not guards:
        return op("and", op(">=", LENGTH, 1), op(">=", Fold("max", 0, place, (key,)).closed(), bound))
    shifted = made("if", is_there, op("+", key, 1), 0)
    extreme = op("-", Fold("max" if own[key] > 0 else "min", 0, place, (shifted,)).closed(), 1)
    return op("and", op(">=", extreme, 0), op(">=", op("*", own[key], extreme), bound))


def _swapped(term: Expr, old: Expr, new: Expr) -> Expr:
    return rewritten(term, lambda node: new if node == old else None)


def _at_extreme(monoid: str, place: Name, terms: Vector) -> tuple[str, Vector, range] | None:
    """For terms that are 0 unless some key is the greatest of all, or the least."""
    inside = NOTHING.given(op("<", place, LENGTH))
    for extreme in (node for term in terms for node in outer_folds(term) if place not in names(node)):
        kind, _, key, *_ = opened(extreme, place)
        assert isinstance(kind, Text)
        other: Expr
        if kind.value == "max":
            other, facts = op("+", key, op("+", fresh(), 1)), inside
        elif kind.value == "min" and bounds(key)[0] >= 1:
            other = fresh()
            facts = inside.given(op("<", other, key), op(">=", other, 1))
        else:
            continue
        if all(simplified(_swapped(term, extreme, other), facts) == FALSE for term in terms):
            at_key = (simplified(_swapped(term, extreme, key), inside) for term in terms)
            return f"best {kind.value} {monoid}", (key, *at_key), range(1, 1 + len(terms))
    return None


def _over_pairs(monoid: str, place: Name, terms: Vector) -> tuple[str, Vector, range] | None:
    """For a sum over the letters of a word, of counts of the letters before and after each."""
    letters = [node for node in nodes(terms[0], "item") if node.args[1] == Num(0)]
    if monoid != "sum" or not letters or not 0 < (kinds := int(bounds(letters[0].args[2])[0])) <= _MOST_LETTERS:
        return None
    own, other, inside = item(place, 0, kinds), fresh(), NOTHING.given(op("<", place, LENGTH))
    inside = inside.given(op("<", other, LENGTH))
    weights, alone = [[0] * kinds for _ in range(kinds)], [0] * kinds
    for letter in range(kinds):
        for count, factor in linear(simplified(_swapped(terms[0], own, Num(letter)), inside)).items():
            if count == ONE:
                alone[letter] += factor
                continue
            if not (isinstance(count, Op) and count.op == "fold" and count.args[1] == Text("sum")):
                return None
            counted = opened(count, other)[2]
            for partner, side in product(range(kinds), ("<", "==", ">")):
                there = _swapped(counted, item(other, 0, kinds), Num(partner))
                if not isinstance(weight := simplified(there, inside.given(op(side, other, place))), Num):
                    return None
                if side == "==":
                    alone[letter] += factor * weight.value * (partner == letter)
                else:
                    earlier, later = (partner, letter) if side == "<" else (letter, partner)
                    weights[earlier][later] += factor * weight.value
    if min(*alone, *map(min, weights)) < 0:
        return None
    is_letter = [made("==", own, letter) for letter in range(kinds)]
    single = simplified(fold("+", (op("*", weight, test) for weight, test in zip(alone, is_letter, strict=True))))
    return f"pairs {table_text(weights)}", (single, *is_letter), range(1)


def some_column(place: Name, guard: Expr, test: Expr) -> Expr:
    """Whether `test` holds in some binary column `place`, among those from 0 that `guard` lets through."""
    columns = _mask(place, test)
    match conjuncts(guard):
        case [Op(">=", sides)] if (room := difference(*sides)).pop(place, 0) == -1:
            spare = room.pop(ONE, 0) + 1
        case _:
            raise Outside(_COLUMNS)
    lowest = op("&", columns, op("neg", columns))
    match list(room.items()):
        case []:
            return op("and", op("!=", columns, 0), op("<", lowest, 1 << max(spare, 0)))
        case [(Op("bit_length", (largest,)), 1)] if spare >= 0 and _covers(largest, columns):
            return op("!=", columns, 0)
        case [(Op("bit_length", (largest,)), 1)] if spare == 0:
            return op("and", op("!=", columns, 0), op("<=", lowest, largest))
    raise Outside(_COLUMNS)


def _covers(largest: Expr, columns: Expr) -> bool:
    """Whether `largest` is as long as any item, and `columns` has no bit that every item lacks."""
    place = fresh()
    is_of_items = any(largest == Fold(monoid, 0, place, (item(place),)).closed() for monoid in ("max", "or", "sum"))

    def within_items(term: Expr) -> bool:
        if not isinstance(term, Op) or term == item(place):
            return term in (FALSE, item(place))
        if term.op == "fold":
            kind, _, *terms = opened(term, place)
            is_bitwise = isinstance(kind, Text) and kind.value.split()[0] in ("or", "xor", "columns")
            return is_bitwise and all(map(within_items, terms))
        return term.op in ("table", "if") and all(map(within_items, term.args[1:]))

    return is_of_items and within_items(columns)


def _mask(place: Name, term: Expr) -> Expr:
    """The number whose bit at each `place` is `term`, which must be 0 or 1, and 0 where every bit is."""
    match term:
        case Op("if", (test, then, Num(0))) if place not in names(test):
            return op("if", test, _mask(place, then), 0)
        case Op("and", (test, *others)) if place not in names(test):
            return op("if", test, _mask(place, scalar("and", *others)), 0)
    numbers: dict[Expr, Name] = {}

    def digit(number: Expr) -> Name:
        if place in names(number):
            raise Outside(_COLUMNS)
        return numbers.setdefault(made("max", number, 0), fresh())

    def change(node: Expr) -> Expr | None:
        match node:
            case Op("bit", (number, at)) if at == place:
                return digit(number)
            case Op("%", (Op("fold") as total, Num(modulus))) if total.args[1] == Text("sum") and place in names(total):
                if not 2 <= modulus <= _LARGEST_MODULUS:
                    raise Outside(_COLUMNS)
                inner, width = Fold.of(total), (modulus - 1).bit_length()
                terms = (_mask(place, inner.terms[0]), *[FALSE] * (width - 1))
                planes = [Fold(f"columns {modulus}", at, inner.variable, terms).closed() for at in range(width)]
                return fold("+", (op("*", 1 << at, digit(plane)) for at, plane in enumerate(planes)))
            case Op("fold") if place in names(node):
                inner = Fold.of(node)
                if (monoid := {"any": "or", "max": "or", "or": "or", "xor": "xor"}.get(inner.monoid)) is None:
                    raise Outside(_COLUMNS)
                return digit(Fold(monoid, 0, inner.variable, (_mask(place, inner.terms[0]),)).closed())
        return None

    by_digits = rewritten(term, change)
    if len(numbers) > _MOST_BITS:
        raise Outside(_COLUMNS)
    table = 0
    for row in range(1 << len(numbers)):
        bits: dict[Expr, Expr] = {name: Num(row >> at & 1) for at, name in enumerate(numbers.values())}
        value = simplified(put(by_digits, bits))
        if not isinstance(value, Num) or not 0 <= value.value <= min(row, 1):
            raise Outside(_COLUMNS)
        table |= value.value << row
    return next(iter(numbers)) if (table, len(numbers)) == (0b10, 1) else op("table", table, *numbers)
