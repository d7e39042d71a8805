"""Seeing a term about the whole list from one place in it.

The frame at the place p, for p from 0 to the length, holds the items of a short window around p. For each fold it also
holds two registers: the product to the left of the window, and that to its right. A move near p changes only the
window.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from nimber.model.phrases import phrase
from nimber.proof.folds.facts import NOTHING
from nimber.proof.folds.monoids import product_of, times
from nimber.proof.folds.simplify import STATE, made, simplified
from nimber.proof.folds.terms import LENGTH, Fold, Outside, Vector, is_a, names, outer_folds, put, rewritten
from nimber.rules.linear import ONE, difference
from nimber.rules.tree import FALSE, Expr, Name, Num, Op, op

T = TypeVar("T")

PLACE, LEFT = Name("p"), Name("r")
"""The place of a frame, and the number of items from there on."""

_WIDEST = 5
_IN_LIST = NOTHING.given(op("<=", PLACE, LENGTH))


class Window(NamedTuple):
    """From `low` to `high` places after an origin, both included."""

    low: int = 0
    high: int = 0

    def beyond(self, fold: Fold, origin: Name, side: int) -> Vector:
        """The terms of `fold` to the left of the window (-1), or to its right (1). They do not depend on `origin`."""
        edge = op("+", origin, self.low if side < 0 else self.high)
        facts = NOTHING.given(op("<" if side < 0 else ">", fold.variable, edge), op("<", fold.variable, LENGTH))
        terms = tuple(simplified(term, facts.given(op("<=", origin, LENGTH))) for term in fold.terms)
        if origin in names(*terms):
            raise _TooNarrow(Window(self.low - 1, self.high) if side < 0 else Window(self.low, self.high + 1))
        return terms

    def inside(self, fold: Fold, origin: Name) -> list[Vector]:
        return [terms_at(fold, op("+", origin, offset)) for offset in range(self.low, self.high + 1)]


class _TooNarrow(Exception):
    """The argument is a wider window."""


def in_some_window(work: Callable[[Window], T]) -> T:
    """`work` with the narrowest window that does."""
    window = Window()
    while max(-window.low, window.high) <= _WIDEST:
        try:
            return work(window)
        except _TooNarrow as error:
            window = error.args[0]
    raise Outside(phrase("lets one move reach items at any distance, in a way that no fold follows"))


def terms_at(fold: Fold, place: Expr) -> Vector:
    is_inside = op("and", op(">=", place, 0), op("<", place, LENGTH))
    return tuple(made("if", is_inside, put(term, {fold.variable: place}), 0, facts=_IN_LIST) for term in fold.terms)


class Register(NamedTuple):
    """One component of a fold over the items on one `side` of the window."""

    fold: Fold
    side: int
    window: Window


class Cell(NamedTuple):
    """The item at `offset` places after the frame's own."""

    array: int
    offset: int
    kinds: int

    @property
    def name(self) -> Name:
        return Name(f"{STATE}item{self.array}{self.offset:+}")


class Frames:
    """Names registers and cells as terms ask for them. A register may depend on no name but the `constants`."""

    def __init__(self, window: Window, constants: set[Name]) -> None:
        self.window, self._constants = window, constants
        self.registers: dict[Name, Register] = {}
        self.cells: dict[Name, Cell] = {}
        self._names: dict[object, Name] = {}

    def local(self, term: Expr, *, at_end: bool = False) -> Expr:
        """`term`, which may mention `PLACE`, over the names of the frame there. `at_end` it is the last frame."""
        split = simplified(self._split(term, at_end), _IN_LIST)
        return simplified(put(rewritten(split, self._cell), {LENGTH: op("+", PLACE, 0 if at_end else LEFT)}))

    def step(self, name: Name) -> Expr:
        """Over this frame: a left register of the next frame, or a right register of the one before."""
        fold, side, window = self.registers[name]
        own = self._vector(Register(fold, side, window))
        joining = terms_at(fold, op("+", PLACE, window.low if side < 0 else window.high))
        joining = tuple(op("max", term, 0) for term in joining)
        return self.local(times(fold.monoid, *((own, joining) if side < 0 else (joining, own)))[fold.component])

    def _split(self, term: Expr, at_end: bool) -> Expr:
        def change(node: Expr) -> Expr | None:
            if not (isinstance(node, Op) and node.op == "fold"):
                return None
            fold = Fold.of(node)
            # A fold over the places of a move has a window of its own around each, so it takes them one at a time.
            is_over_moves = PLACE not in names(node) and any(
                fold.variable in names(inner) for term in fold.terms for inner in outer_folds(term)
            )
            window = Window() if is_over_moves else self.window
            sides = (Register(fold._replace(terms=window.beyond(fold, PLACE, side)), side, window) for side in (-1, 1))
            left, right = map(self._vector, sides)
            inside = [tuple(self._split(term, at_end) for term in terms) for terms in window.inside(fold, PLACE)]
            return product_of(fold.monoid, len(fold.terms), [left, *inside, *([] if at_end else [right])])[
                fold.component
            ]

        return rewritten(term, change)

    def _vector(self, register: Register) -> Vector:
        fold = register.fold
        if not names(*fold.terms) <= {fold.variable, LENGTH, *self._constants}:
            raise Outside(phrase("lets one choice change many items"))
        return tuple(self._name(register._replace(fold=fold._replace(component=at))) for at in range(len(fold.terms)))

    def _name(self, register: Register) -> Expr:
        """Components that are worked out alike from the same terms share a register, whatever their folds."""
        fold, side, window = register
        operands = [tuple(Name(f"{at}{letter}") for at in range(len(fold.terms))) for letter in "ab"]
        products, needed = times(fold.monoid, *operands), [fold.component]
        for at in needed:
            needed += sorted({int(name.id[:-1]) for name in names(products[at])}.difference(needed))
        terms = tuple(fold.terms[at] for at in needed)
        if all(term == FALSE for term in terms):
            return FALSE
        key = side, window, tuple(products[at] for at in needed), Fold("", 0, fold.variable, terms).closed()
        name = self._names.setdefault(key, Name(f"{STATE}{'left' if side < 0 else 'right'}{len(self._names):03d}"))
        self.registers.setdefault(name, register)
        return name

    def _cell(self, node: Expr) -> Expr | None:
        if not is_a(node, "item"):
            return None
        assert isinstance(node, Op)
        index, array, kinds = node.args
        assert isinstance(array, Num) and isinstance(kinds, Num)
        if not set(offset := difference(index, PLACE)) <= {ONE} or abs(offset.get(ONE, 0)) > 2 * _WIDEST:
            raise Outside(phrase("reads an item that is not near the others"))
        cell = Cell(array.value, offset.get(ONE, 0), kinds.value)
        self.cells[cell.name] = cell
        return cell.name
