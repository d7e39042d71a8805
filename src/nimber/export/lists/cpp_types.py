"""The types that the C++ compiler gives to expressions of the rule language, and its typed pieces of code."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from typing import Literal, NamedTuple, TypeAlias

from nimber.arith.intervals import Interval, hull
from nimber.export.lists.plan import Unsupported
from nimber.model.phrases import phrase
from nimber.rules.printer import ATOM, Written, bracketed

LONGEST = 2**28
"""The items of the longest list that a program makes."""

Kind = Literal["tuple", "list", "word", "range", "generator", "mixed"]


@dataclass(frozen=True)
class Number:
    bounds: Interval


@dataclass(frozen=True)
class Letter:
    """A word that surely has one letter."""


@dataclass(frozen=True)
class Items:
    """A sequence. `item` is None if it is surely empty. As in Python, sequences of two kinds are never equal."""

    item: Type | None
    kind: Kind = "tuple"

    @property
    def each(self) -> Type:
        return Number((0, 0)) if self.item is None else self.item


@dataclass(frozen=True)
class Row:
    """A tuple of fixed length, whose fields may differ in type."""

    fields: tuple[Type, ...]


Type: TypeAlias = Number | Letter | Items | Row
LETTER = Letter()
WORD = Items(LETTER, "word")
TRUTH, LENGTH = Number((0, 1)), Number((0, LONGEST))


class Value(NamedTuple):
    """An expression of C++, which binds as tightly as `level`."""

    text: str
    type: Type
    level: int = ATOM
    constant: int | str | None = None
    test: Written | None = None
    """For a truth value, the same as a `bool`."""
    fields: tuple[Value, ...] = ()
    """For a row that is put together in place."""

    def at(self, needs: int) -> str:
        return bracketed((self.text, self.level), needs)

    @property
    def bounds(self) -> Interval:
        if not isinstance(self.type, Number):
            raise Unsupported(phrase("it has a sequence where a number is needed"))
        return self.type.bounds


def truth_value(test: Written) -> Value:
    return Value(f"Int({test[0]})", TRUTH, test=test)


def row_of(fields: list[Value]) -> Value:
    row = Row(tuple(storable(field.type) for field in fields))
    return Value(f"{spelled(row)}({', '.join(field.text for field in fields)})", row, fields=tuple(fields))


def spelled(type: Type) -> str:
    """Its name in C++."""
    if isinstance(type, Items):
        return "Word" if type.item == LETTER else f"List<{spelled(type.each)}>"
    if isinstance(type, Row):
        return f"std::tuple<{', '.join(map(spelled, type.fields))}>"
    return "Int" if isinstance(type, Number) else "Letter"


def storable(type: Type) -> Type:
    """`type`, if a sequence may hold it."""
    if isinstance(type, Items) and type.kind in ("generator", "mixed"):
        raise Unsupported(phrase("it keeps a generator, or what may be a list or a tuple, in a sequence"))
    return type


def as_items(type: Type) -> Items:
    if isinstance(type, Number):
        raise Unsupported(phrase("it has a number where a sequence is needed"))
    if isinstance(type, Row):
        return Items(reduce(common, type.fields))
    return WORD if isinstance(type, Letter) else type


def _kind_name(items: Items) -> str:
    """For a message. The other kinds have Python's names."""
    return phrase("word") if items.kind == "word" else items.kind


def common(first: Type, second: Type) -> Type:
    """The type that holds the values of both, and in which they compare as they do in Python.

    >>> spelled(common(Row((LETTER, WORD)), Items(None)))
    'List<Word>'
    """
    if isinstance(first, Number) and isinstance(second, Number):
        return Number(hull(first.bounds, second.bounds))
    if isinstance(first, Letter) and isinstance(second, Letter):
        return LETTER
    if isinstance(first, Row) and isinstance(second, Row) and len(first.fields) == len(second.fields):
        return Row(tuple(map(common, first.fields, second.fields)))
    left, right = as_items(storable(first)), as_items(storable(second))
    if left.kind != right.kind:
        raise Unsupported(phrase("it mixes a {one} with a {other}", one=_kind_name(left), other=_kind_name(right)))
    if left.item is None or right.item is None:
        return Items(left.item or right.item, left.kind)
    return Items(common(left.item, right.item), left.kind)


def either(first: Type, second: Type) -> Type:
    """The type of a choice between them. A list or a tuple may still be read, though not compared."""
    if isinstance(first, Items) and isinstance(second, Items) and first.kind != second.kind:
        kinds = {first.kind, second.kind}
        if not kinds & {"word", "generator"}:
            return Items(as_items(common(Items(first.item), Items(second.item))).item, "mixed")
    return common(first, second)
