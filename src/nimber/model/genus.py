"""Conway's genus of a position, and how it is written."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from nimber.arith.decimal import to_decimal
from nimber.model.budget import current

Kind = Literal["heap", "tame", "restive", "wild"]
"""A "heap" equals a nim-heap in every misère sum, and is tame too. A "wild" one is here neither tame nor restive."""

TAME_KINDS: tuple[Kind, ...] = ("heap", "tame")
_EXPONENTS_SHOWN = 7


def extended(exponents: Sequence[int], length: int) -> tuple[int, ...]:
    """At least `length` exponents, from some whose last two alternate for ever.

    >>> extended((1, 4, 6), 6)
    (1, 4, 6, 4, 6, 4)
    """
    longer = list(exponents)
    while len(longer) < length:
        longer.append(longer[-2])
    return tuple(longer)


@dataclass(frozen=True, repr=False)
class Genus:
    """`grundy` is the Grundy value in normal play, and `exponents[k]` that in misère play with k nim-heaps of 2 added.

    `str` gives the symbol. `_written` are the fewest exponents whose last two alternate for ever.
    """

    grundy: int
    _written: tuple[int, ...]
    _kind: Kind

    @property
    def exponents(self) -> tuple[int, ...]:
        """At least seven. The last four are two that alternate for ever, twice."""
        return extended(self._written, max(_EXPONENTS_SHOWN, len(self._written) + 2))

    @property
    def tame(self) -> bool:
        return self._kind in TAME_KINDS

    def to_json(self) -> dict[str, Any]:
        exponents = list(map(to_decimal, self.exponents))
        return {"symbol": str(self), "grundy": to_decimal(self.grundy), "exponents": exponents, "tame": self.tame}

    def __str__(self) -> str:
        base = to_decimal(self.grundy)
        if self._kind == "heap":
            return base
        shown = self._written if self._kind == "wild" else self._written[:1]
        digits = list(map(to_decimal, shown))
        return f"{base}^{''.join(digits)}" if max(shown) < 10 else f"{base}^({','.join(digits)})"

    def __repr__(self) -> str:
        return f"<Genus {self}, {'tame' if self.tame else 'wild'}>"


def tame_genus(grundy: int, *, fickle: bool, heap: bool) -> Genus:
    """That of a position of Nim. It is fickle if no heap is above 1, and then 0 and 1 swap in misère play."""
    written = (grundy ^ 1, grundy ^ 2, grundy) if fickle else (grundy, grundy ^ 2)
    return Genus(grundy, written, "heap" if heap else "tame")


def heap_genus(size: int) -> Genus:
    return tame_genus(size, fickle=size < 2, heap=True)


def misere_value(genus: Genus) -> int:
    """0 just for a P-position of misère play."""
    return genus._written[0]


def is_fickle(genus: Genus) -> bool:
    """Of a tame genus."""
    return misere_value(genus) != genus.grundy


def tame_sum(genera: Iterable[Genus]) -> Genus:
    """Tame games add as positions of Nim do.

    Nim-heaps of 0 and 1 leave a nim-heap one. No other sum is a nim-heap, since only they have negatives.

    >>> print(tame_sum(map(heap_genus, (2, 1))), tame_sum(map(heap_genus, (2, 3))))
    3 1^1
    """
    grundy, fickle, heaps, large, tick = 0, True, True, 0, current().tick
    for genus in genera:
        tick()
        grundy ^= genus.grundy
        fickle &= is_fickle(genus)
        heaps &= genus._kind == "heap"
        large += genus.grundy > 1
    return tame_genus(grundy, fickle=fickle, heap=heaps and large <= 1)
