"""Games whose heaps behave exactly as Nim heaps, in misère play too, and the xor columns that explain them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import xor

from nimber.arith.decimal import brief
from nimber.catalog.entry import Theorem
from nimber.model.game import Move, Outcome, Parts
from nimber.model.messages import Message, Wording

_BITS, _ROWS = 64, 24

say = Wording(
    "xor",
    columns=("In binary, column by column:\n{columns}", "写成二进制，逐列异或：\n{columns}"),
    zero=("The xor is 0, and every move changes it.", "异或和为 0，任何一步都会改变它。"),
    nonzero=(
        "The xor is {total}, not 0. Lowering {value} to {value} xor {total} = {target} makes it 0.",
        "异或和为 {total}，不是 0。把 {value} 变成 {value} xor {total} = {target}，异或和就是 0。",
    ),
    ones=(
        "No value is above 1, and {count} of them are 1. In misère play an odd count loses.",
        "所有值都不超过 1，其中有 {count} 个 1。取最后一个者输时，奇数个 1 必败。",
    ),
    endgame=(
        "Only one value is above 1. In misère play, lower it so that an odd number of 1s is left.",
        "只有一个值大于 1。取最后一个者输时，把它变小，留下奇数个 1。",
    ),
    as_normal=(
        "Two or more values are above 1, so misère play follows the xor as normal play does.",
        "至少两个值大于 1，所以和正常规则一样看异或和。",
    ),
)


def xor_reasoning(values: Sequence[int]) -> list[Message]:
    total = reduce(xor, values, 0)
    width = max(max(values, default=0).bit_length(), 1)
    top = width if width <= _BITS else max(total.bit_length(), _BITS)
    shown = min(width, _BITS)

    def row(label: str, value: int) -> tuple[str, str]:
        bits = format(value >> (top - shown) & ((1 << shown) - 1), f"0{shown}b")
        return label, "..." * (top < width) + bits + "..." * (top > shown)

    rows = [row(brief(value), value) for value in values[:_ROWS]] + [("...", "")] * (len(values) > _ROWS)
    rows += [("", "-" * len(rows[0][1]) if rows else ""), row("xor", total)]
    margin = max(len(label) for label, _ in rows)
    table = say("columns", columns="\n".join(f"  {label:>{margin}}  {bits}" for label, bits in rows))
    if not total:
        return [table, say("zero")]
    value = next(value for value in values if value ^ total < value)
    return [table, say("nonzero", total=total, value=value, target=value ^ total)]


class NimLike(Theorem):
    """A subclass gives `grundy` and `moves_to`. Bouton's theorem (1901) does the rest, in both conventions."""

    def outcome(self, parts: Parts) -> Outcome:
        values = list(map(self.grundy, parts))
        losing_total = self.game.misere and max(values, default=0) <= 1
        return "P" if reduce(xor, values, 0) == losing_total else "N"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        values = list(map(self.grundy, parts))
        total, large = reduce(xor, values, 0), sum(value > 1 for value in values)
        for index, value in enumerate(values):
            others_small = large == (value > 1)
            for result in self.moves_to(parts[index], value ^ total ^ (self.game.misere and others_small)):
                yield Move(index, result)

    def explain(self, parts: Parts) -> Sequence[Message]:
        values = list(map(self.grundy, parts))
        large = sum(value > 1 for value in values)
        if not self.game.misere:
            return xor_reasoning(values)
        if large > 1:
            return [say("as_normal"), *xor_reasoning(values)]
        return [say("endgame") if large else say("ones", count=sum(values))]
