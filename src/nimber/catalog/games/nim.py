"""Nim (Bouton, 1901)."""

from collections.abc import Iterator

from nimber.catalog.entry import Entry
from nimber.catalog.nimlike import NimLike
from nimber.model.game import Part, Parts


class Bouton(NimLike):
    def grundy(self, part: Part) -> int:
        return int(part[0])

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        if value < part[0]:
            yield ((value,),)


ENTRY = Entry(
    name="nim",
    rule="n -> n-k for k in 1..n",
    summary=("Take any amount from one heap.", "从一堆中取任意多个。"),
    known=("P when the xor of the heaps is 0.", "各堆异或和为 0 时必败。"),
    example="nim 3 4 5",
    theorem=Bouton,
    aliases=("尼姆",),
)
