"""A position is a sum of parts, and an algebra says how what is known of the parts decides the sum.

The solver and the searches combine parts only through an `Algebra`. Two hold for a whole game, and `Ruleset.algebra`
chooses between them. The third, a quotient, must first be found for the parts at hand: see `laws/quotient_oracle.py`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import xor
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

from nimber.arith.decimal import brief
from nimber.model.messages import PARTS_SHOWN, Message, Wording
from nimber.model.phrases import phrase

Value = TypeVar("Value")
Target = TypeVar("Target")

Outcome = Literal["P", "N", "D"]

Part = tuple[Any, ...]
"""The coordinates of one part: integers, or for a Python function any hashable values."""

Parts = tuple[Part, ...]
"""A sum of parts of one game. It is also what a move leaves of the part that it changes."""

_BITS_SHOWN = 64

say_part = Wording("solve", value=("{part} has Grundy value {value}.", "{part} 的 SG 函数值是 {value}。"))
say = Wording(
    "xor",
    columns=("In binary, column by column:\n{columns}", "写成二进制，逐列异或：\n{columns}"),
    zero=("The xor is 0, and every move changes it.", "异或和为 0，任何一步都会改变它。"),
    nonzero=(
        "The xor is {total}, not 0. Lowering {value} to {value} xor {total} = {target} makes it 0.",
        "异或和为 {total}，不是 0。把 {value} 变成 {value} xor {total} = {target}，异或和就是 0。",
    ),
)


class Move(NamedTuple):
    """The part at index `part` of a sum becomes `result`."""

    part: int
    result: Parts

    def applied(self, parts: Parts) -> Parts:
        return parts[: self.part] + self.result + parts[self.part + 1 :]


class Valuer(Protocol):
    """What an algebra may ask of an oracle, or of a search, to value a summand."""

    def outcome(self, parts: Parts, /) -> Outcome: ...
    def grundy(self, part: Part, /) -> int: ...


class Adviser(Valuer, Protocol):
    """What an algebra may ask of an oracle to find moves."""

    def winning_moves(self, parts: Parts, /) -> Iterator[Move]: ...
    def moves_to(self, part: Part, value: int, /) -> Iterator[Parts]: ...


class Algebra(ABC, Generic[Value, Target]):
    """It cuts a position into summands. Each has a `Value`, and a `Target` that a winning move in it must reach.

    The `values` of the summands are given lazily, so those that are not read are never worked out.
    """

    adds = True
    """Whether each part is a summand by itself."""
    has_grundy = False
    """Whether the values are Grundy values. Even so a part has none if play can cycle from it."""
    value_name = phrase("the value")

    def summands(self, parts: Parts) -> Sequence[Parts]:
        """The runs of parts that must be valued together."""
        return tuple(zip(parts)) if self.adds else (parts,)

    @abstractmethod
    def value(self, oracle: Valuer, summand: Parts) -> Value:
        """Raises `NoGrundyValue` if the summand has no value, and the position is then taken whole."""

    @abstractmethod
    def outcome(self, values: Iterable[Value]) -> Outcome: ...

    @abstractmethod
    def targets(self, values: Iterable[Value]) -> Sequence[Target]:
        """What each summand must become to leave a P-position. Equal summands have equal targets."""

    @abstractmethod
    def moves(self, oracle: Adviser, summand: Parts, target: Target) -> Iterator[Move]:
        """The moves that reach `target`, with parts counted from the start of `summand`."""

    def sure_moves(self, values: Iterable[Value]) -> Sequence[bool] | None:
        """Whether each summand of an N-position is sure to have a winning move; None if the values cannot tell."""
        return None

    def reasoning(self, values: Iterable[Value], names: Iterable[str] = ()) -> list[Message]:
        """How the values decide the outcome, after a line for each summand that has one of `names`."""
        return []


class Xor(Algebra[int, int]):
    """Sprague and Grundy's theorem: normal play, with no goal and no cycle."""

    has_grundy, value_name = True, phrase("the Grundy value")

    def total(self, values: Iterable[int]) -> int:
        return reduce(xor, values, 0)

    def value(self, oracle: Valuer, summand: Parts) -> int:
        return oracle.grundy(summand[0])

    def outcome(self, values: Iterable[int]) -> Outcome:
        return "N" if reduce(xor, values, 0) else "P"

    def targets(self, values: Iterable[int]) -> list[int]:
        total = self.total(values := list(values))
        return [value ^ total for value in values]

    def moves(self, oracle: Adviser, summand: Parts, target: int) -> Iterator[Move]:
        return (Move(0, result) for result in oracle.moves_to(summand[0], target))

    def sure_moves(self, values: Iterable[int]) -> list[bool]:
        """A part has a move to every smaller value."""
        total = self.total(values := list(values))
        return [value ^ total < value for value in values]

    def reasoning(self, values: Iterable[int], names: Iterable[str] = ()) -> list[Message]:
        total = self.total(values := list(values))
        lines = [say_part("value", part=name, value=value) for name, value in zip(names, values, strict=False)]
        lines.append(say("columns", columns=_columns(values, total)))
        if not total:
            return [*lines, say("zero")]
        value = values[self.sure_moves(values).index(True)]
        return [*lines, say("nonzero", total=total, value=value, target=value ^ total)]


class Whole(Algebra[Outcome, Outcome]):
    """Nothing is assumed: the position is its own one summand, and its value is its outcome."""

    adds, value_name = False, phrase("the outcome")

    def value(self, oracle: Valuer, summand: Parts) -> Outcome:
        return oracle.outcome(summand)

    def outcome(self, values: Iterable[Outcome]) -> Outcome:
        (outcome,) = values
        return outcome

    def targets(self, values: Iterable[Outcome]) -> list[Outcome]:
        return ["P"]

    def moves(self, oracle: Adviser, summand: Parts, target: Outcome) -> Iterator[Move]:
        return oracle.winning_moves(summand)


XOR, WHOLE = Xor(), Whole()


def _columns(values: Sequence[int], total: int) -> str:
    """`values` in binary above their xor. Of long numbers, the bits from the xor's highest one down."""
    width = max(max(values, default=0).bit_length(), 1)
    top = width if width <= _BITS_SHOWN else max(total.bit_length(), _BITS_SHOWN)
    shown = min(width, _BITS_SHOWN)
    before, after = "..." if top < width else "", "..." if top > shown else ""

    def bits(value: int) -> str:
        return before + format(value >> (top - shown) & ((1 << shown) - 1), f"0{shown}b") + after

    rows = [(brief(value), bits(value)) for value in values[:PARTS_SHOWN]]
    if len(values) > PARTS_SHOWN:
        rows.append(("...", ""))
    rows += [("", "-" * len(bits(total)) if values else ""), ("xor", bits(total))]
    margin = max(len(label) for label, _ in rows)
    return "\n".join(f"  {label:>{margin}}  {digits}" for label, digits in rows)
