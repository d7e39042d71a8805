"""Turning Corners: turn over the corners of a rectangle, the farthest from heads to tails. Cells count from 0.

The value of (x, y) is the nim product of x and y. The rectangle to (a, b) changes it by the nim product of
u = x xor a and w = y xor b, and it is legal when x has the top bit of u, and y the top bit of w.
"""

from collections.abc import Iterator
from itertools import islice

from nimber.arith.nim_field import divide, half_width, halves, multiply, quadratic_root, square_root
from nimber.catalog.coins import CoinTurning
from nimber.catalog.entry import Entry
from nimber.model.budget import current
from nimber.model.game import Part, Parts
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Declined
from nimber.model.phrases import phrase

_BITS = 1 << 15
"""One product of longer numbers could not be stopped in time for a deadline."""

say = Wording(
    "turning-corners",
    value=(
        "A head on ({x}, {y}) has value {value}, the nim product of {x} and {y}.",
        "({x}, {y}) 处硬币朝上的 SG 函数值是 {value}，即 {x} 与 {y} 的尼姆积。",
    ),
)


def _factors(x: int, y: int, change: int) -> tuple[int, int]:
    """A legal u and w whose product is `change`, if the product of x and y has the top bit of `change`.

    The product is a sum of four terms, one for each half of x with each half of y. One of them has that bit.
    """
    current().check()
    if max(x, y) == 1:
        return 1, 1
    half = half_width(max(x, y))
    (x1, x0), (y1, y0), (high, low) = halves(x, half), halves(y, half), halves(change, half)
    top, bit = 1 << (half - 1), 1 << ((high or low).bit_length() - 1)
    if not high:
        if multiply(x0, y0) & bit:
            return _factors(x0, y0, low)
        leading, other = _factors(multiply(x1, y1), top, low)
        (u, w), s = _factors(x1, y1, leading), quadratic_root(other ^ top)
        return u << half | multiply(u, s), w << half | multiply(w, s ^ 1)
    if multiply(x1, y0) & bit:
        u, w = _factors(x1, y0, high)
        return u << half | divide(low, w), w
    if multiply(x0, y1) & bit:
        u, w = _factors(x0, y1, high)
        return u, w << half | divide(low, u)
    (u, w), s = _factors(x1, y1, high), square_root(divide(low, high) ^ top)
    return u << half | multiply(u, s), w << half | multiply(w, s)


def _scan(x: int, y: int, change: int) -> Iterator[tuple[int, int] | None]:
    """For each a in turn, the one corner (a, b) that makes this change, or None."""
    for a in range(x):
        current().check()
        b = y ^ divide(change, x ^ a)
        yield (a, b) if b < y else None


def _corners(x: int, y: int, change: int) -> Iterator[tuple[int, int]]:
    """In the rule's order, except that one is constructed if a short scan of a large board finds none."""
    width = 2 * half_width(x | y | 2)
    if not change or change >> width:
        return
    patience = max(2, (1 << 22) // max(width, 32) ** 2)
    if y < x and y <= patience:
        yield from sorted((a, b) for b, a in filter(None, _scan(y, x, change)))
        return
    scan, built, found = _scan(x, y, change), None, False
    for corner in filter(None, islice(scan, patience)):
        found = True
        yield corner
    if not found and multiply(x, y) >> (change.bit_length() - 1) & 1:
        u, w = _factors(x, y, change)
        yield (built := (x ^ u, y ^ w))
    yield from (corner for corner in filter(None, scan) if corner != built)


class NimProduct(CoinTurning):
    def grundy(self, part: Part) -> int:
        if max(part) >> _BITS:
            raise Declined(phrase("nim products are worked out up to {limit:,} bits", limit=_BITS))
        current().tick(max(part).bit_length())
        return multiply(*part)

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        x, y = part
        return (((a, b), (a, y), (x, b)) for a, b in _corners(x, y, self.grundy(part) ^ value))

    def working(self, head: Part) -> Message:
        return say("value", x=head[0], y=head[1], value=self.grundy(head))


ENTRY = Entry(
    name="turning-corners",
    rule="x, y -> [(a, b), (a, y), (x, b)] for a in 0..x-1 for b in 0..y-1",
    summary=(
        "Turn over the four corners of a rectangle, the farthest from heads to tails. Each head is x y, from 0.",
        "翻一个矩形的四个角，最远的角须由正面翻成反面。每枚朝上的硬币写作 x y（从 0 起）。",
    ),
    known=("The value of (x, y) is the nim product of x and y.", "(x, y) 的 SG 函数值是 x 与 y 的尼姆积。"),
    example="turning-corners 2 3 + 4 4",
    theorem=NimProduct,
    aliases=("corners", "nim-product", "尼姆积", "nim积", "翻四角", "二维翻硬币"),
)
