"""Where the fields of a position lie in its key."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from nimber.engines.memo.state import FIRST_NUMBER, ITEM, LENGTH

_WIDEST = 63


def _fitted(offset: int, width: int) -> int:
    """`offset`, or the start of the next word if the field would lie across two."""
    return offset if offset % 64 + width <= 64 else offset + -offset % 64


@dataclass(frozen=True)
class Layout:
    """`sizes` has the greatest length at LENGTH, and for each other field its bits. One that is left out has 0."""

    sizes: tuple[int, ...]

    @cached_property
    def widths(self) -> list[int]:
        return [self.sizes[LENGTH].bit_length(), *self.sizes[ITEM:]]

    @cached_property
    def offsets(self) -> list[int]:
        widths, offsets, end = self.widths, [0] * len(self.sizes), 0
        for field in [LENGTH, *range(FIRST_NUMBER, len(widths)), ITEM]:
            offsets[field] = _fitted(end, widths[field]) if widths[field] else 0
            end = max(end, offsets[field] + widths[field])
        return offsets

    @cached_property
    def words(self) -> int:
        widths, offsets = self.widths, self.offsets
        words = max((offset + width + 63) // 64 for offset, width in zip(offsets, widths, strict=True))
        if widths[ITEM]:
            later = self.sizes[LENGTH] - (64 - offsets[ITEM] % 64) // widths[ITEM]
            words += max(-(-later // (64 // widths[ITEM])), 0)
        return max(words, 1)

    def holds(self, sizes: Sequence[int]) -> bool:
        return all(size <= room for size, room in zip(sizes, self.sizes, strict=True))

    def widened(self, sizes: Sequence[int]) -> Layout:
        """One that holds `sizes` too. What grows gets room to spare, so that the search is seldom begun again."""
        if self.holds(sizes):
            return self
        grown = [
            room if size <= room else max(size, room + room // 2) for size, room in zip(sizes, self.sizes, strict=True)
        ]
        layout = Layout((grown[LENGTH], *(min(size, _WIDEST) for size in grown[ITEM:])))
        words = layout.words
        for _ in range(_WIDEST):
            for field, size in enumerate(layout.sizes):
                wider = Layout((*layout.sizes[:field], size + 1, *layout.sizes[field + 1 :]))
                if 0 < size < _WIDEST and wider.words == words:
                    layout = wider
        return layout

    def _item_offsets(self) -> Iterator[int]:
        offset, width = self.offsets[ITEM], self.sizes[ITEM]
        while True:
            yield offset
            offset = _fitted(offset + width, width)

    def packed(self, numbers: Sequence[int], items: Sequence[int]) -> list[int]:
        """The words of the key, unsigned."""
        offsets, key = self.offsets, [0] * self.words
        fields = [(offsets[LENGTH], len(items)), *zip(offsets[FIRST_NUMBER:], numbers, strict=True)]
        for offset, value in [*fields, *zip(self._item_offsets(), items, strict=False)]:
            key[offset // 64] |= value << offset % 64
        return key

    def unpacked(self, key: Sequence[int]) -> tuple[list[int], list[int]]:
        def field(offset: int, width: int) -> int:
            return key[offset // 64] >> offset % 64 & (1 << width) - 1

        length, _, *numbers = map(field, self.offsets, self.widths)
        return numbers, [field(offset, self.sizes[ITEM]) for offset in islice(self._item_offsets(), length)]
