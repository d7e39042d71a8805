"""Take-and-break codes, such as `0.77`, `4.3`, `0.3F` and `0.[3]`, and the rule text that each stands for."""

from __future__ import annotations

import re
from typing import NamedTuple

from nimber.model.errors import RuleError
from nimber.model.phrases import phrase

NOTHING, ONE_HEAP, TWO_HEAPS, THREE_HEAPS = 1, 2, 4, 8


class Code(NamedTuple):
    """The moves of a game on one heap.

    Digit k says what taking k stones may leave: a sum of `NOTHING`, `ONE_HEAP`, `TWO_HEAPS` and
    `THREE_HEAPS`, where a heap is never empty. `digits` starts at k = 0, and `repeat` follows it for ever.
    With `unequal`, a split in two that takes nothing must give heaps of different sizes.
    """

    digits: tuple[int, ...]
    repeat: tuple[int, ...] = ()
    unequal: bool = False

    def digit(self, taken: int) -> int:
        if taken < len(self.digits):
            return self.digits[taken]
        return self.repeat[(taken - len(self.digits)) % len(self.repeat)] if self.repeat else 0

    @property
    def most_heaps(self) -> int:
        """The largest number of heaps that one move leaves."""
        return max(max(self.digits + self.repeat).bit_length() - 1, 0)

    def __str__(self) -> str:
        first, *others = (f"{digit:X}" for digit in self.digits)
        repeat = f"[{''.join(f'{digit:X}' for digit in self.repeat)}]" if self.repeat else ""
        return f"{first}{'!' * self.unequal}.{''.join(others) + repeat or '0'}"


def looks_like_a_code(text: str) -> bool:
    return re.fullmatch(r"(?:[0-9]*|[cC])!?\.[\w\[\]().]*", text) is not None


def read_code(text: str) -> Code:
    """
    >>> read_code(".07"), str(read_code("4.[3]"))
    (Code(digits=(0, 0, 7), repeat=(), unequal=False), '4.[3]')
    """
    match = re.match(r"([0-9a-f]*)(!?)\.([0-9a-f]*)(?:\[([0-9a-f]+)\])?", text, re.IGNORECASE)
    assert match is not None
    if match.end() < len(text) or text == ".":
        reason = phrase("a code has digits from 0 to F, then perhaps repeating ones in brackets: 0.77, 0.3F, 0.[3]")
        raise RuleError(reason, text, match.end())
    first = int(match[1] or "0", 16)
    if first not in (0, 4, 8, 12) or (match[2] and not first & TWO_HEAPS):
        raise RuleError(phrase("taking nothing can only split a heap, so a code starts with 0, 4, 4!, 8 or C"), text, 0)
    repeat = tuple(int(digit, 16) for digit in match[4] or "")
    digits = tuple(int(digit, 16) for digit in (match[3] if any(repeat) else match[3].rstrip("0")))
    return Code((first, *digits), repeat if any(repeat) else (), bool(match[2]))


def code_rule(code: Code) -> str:
    """The rule text of `code`. A move that leaves nothing leaves a heap of 0.

    >>> code_rule(read_code("0.77"))
    'n -> n-k for k in (1, 2); [i, n-k-i] for k in (1, 2) for i in 1..(n-k)//2'
    """
    kinds = [
        (NOTHING | ONE_HEAP, NOTHING | ONE_HEAP, "n-k{}"),
        (NOTHING | ONE_HEAP, NOTHING, "0{} if k == n"),
        (NOTHING | ONE_HEAP, ONE_HEAP, "n-k{} if k < n"),
        (TWO_HEAPS, TWO_HEAPS, "[i, n-k-i]{} for i in 1..(n-k)//2"),
        (THREE_HEAPS, THREE_HEAPS, "[i, j, n-k-i-j]{} for i in 1..(n-k)//3 for j in i..(n-k-i)//2"),
    ]
    clauses = ["[i, n-i] for i in 1..(n-1)//2"] if code.unequal else []
    digits = (code.digits[0] & ~(TWO_HEAPS * code.unequal), *code.digits[1:])
    for mask, wanted, pattern in kinds:
        if amounts := tuple(k for k, digit in enumerate(digits) if digit & mask == wanted):
            clauses.append(pattern.format(f" for k in {amounts}"))
        start, period = len(digits), len(code.repeat)
        if places := tuple((start + i) % period for i, digit in enumerate(code.repeat) if digit & mask == wanted):
            guard = f" if k % {period} in {places}" if len(places) < period else ""
            clauses.append(pattern.format(f" for k in {start}..n{guard}"))
    return "n -> " + ("; ".join(clauses) or "0 if False")
