"""The kinds of value in a rule, as far as its text shows them. In a kernel every value is one word."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple


class Unsupported(Exception):
    """The rule mixes kinds in a way that only the evaluator can follow, which is mostly an error."""


class Kind(NamedTuple):
    """A sequence has one kind of `item`; or else it is a `row`, with a kind for each place.

    The form "once" is an iterator. It may be gone through, but not kept, for the evaluator would find it used up.
    """

    form: str
    item: Kind | None = None
    row: tuple[Kind, ...] = ()


class Value(NamedTuple):
    """With `is_new`, the code makes a sequence that nothing else refers to, so it may be changed in place."""

    code: str
    kind: Kind
    is_new: bool = False

    @property
    def changeable(self) -> str:
        return self.code if self.is_new else f"copied(state, {self.code})"


NUMBER, LETTER = Kind("number"), Kind("letter")
WORD = Kind("word", LETTER)
NOTHING = Kind("nothing")
"""The item of an empty sequence."""


def is_word(kind: Kind) -> bool:
    return kind in (LETTER, WORD)


def is_sequence(kind: Kind) -> bool:
    return kind not in (NUMBER, NOTHING)


def item_of(kind: Kind) -> Kind:
    if is_word(kind):
        return LETTER
    if kind == NOTHING:
        return NOTHING
    if kind.item is None:
        raise Unsupported
    return kind.item


def kept(kind: Kind) -> Kind:
    if kind.form == "once":
        raise Unsupported
    return kind


def sequence_of(form: str, kinds: Sequence[Kind]) -> Kind:
    kinds = list(map(kept, kinds))
    try:
        return Kind(form, reduce(common, kinds, NOTHING))
    except Unsupported:
        return Kind(form, row=tuple(kinds))


def places_of(kind: Kind, count: int) -> Sequence[Kind]:
    """The kind at each place of a sequence that is to have `count` items."""
    if kind.row and len(kind.row) != count:
        raise Unsupported
    return kind.row or [item_of(kind)] * count


def common(left: Kind, right: Kind) -> Kind:
    """The kind that covers both."""
    if left == right or NOTHING in (left, right):
        return right if left == NOTHING else left
    if is_word(left) and is_word(right):
        return WORD
    if left.form != right.form or len(left.row) != len(right.row):
        raise Unsupported
    if left.row:
        return Kind(left.form, row=tuple(map(common, left.row, right.row)))
    return Kind(left.form, common(item_of(left), item_of(right)))


def depth_of(kind: Kind) -> int:
    """How deep two values of this kind are compared."""
    if kind in (NUMBER, LETTER, NOTHING):
        return 0
    if kind.form not in ("tuple", "list", "word"):
        raise Unsupported
    return 1 + depth_of(item_of(kind))


def number(value: Value) -> str:
    if is_sequence(value.kind):
        raise Unsupported
    return value.code


def numbers(value: Value) -> str:
    if is_sequence(item_of(value.kind)):
        raise Unsupported
    return value.code


def truth(value: Value) -> str:
    return f"length({value.code})" if is_sequence(kept(value.kind)) else value.code
