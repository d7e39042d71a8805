"""The genus of a part from which only tame parts can be reached, in one pass over those parts.

Tame parts add as positions of Nim do, so no sum is searched. Whether a part equals a nim-heap is Conway's test of
`forms.py`, for which it is enough to know the nim-heaps among each part's options.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nimber.engines.depth_first import mex
from nimber.engines.genus.descent import descend
from nimber.engines.whole import WholePositions
from nimber.model.budget import current
from nimber.model.game import Part
from nimber.model.genus import Genus, tame_genus


class _Tame(NamedTuple):
    grundy: int
    fickle: bool
    heap: bool
    heap_options: int
    """Bit n is set if it has a move to a nim-heap of n."""


class _Option(NamedTuple):
    """A sum that is no nim-heap: its parts but for nim-heaps of 0 and 1, and the xor of those."""

    large: tuple[_Tame, ...]
    odd: int

    def moves_to_heap(self, size: int) -> bool:
        size ^= self.odd
        if len(self.large) == 1:
            return bool(self.large[0].heap_options >> size & 1)
        if len(self.large) > 2:
            return False
        for moved, kept in (self.large, self.large[::-1]):
            left = kept.grundy ^ size
            if kept.heap and left < 2 and moved.heap_options >> left & 1:
                return True
        return False


class TameParts:
    def __init__(self, graph: WholePositions) -> None:
        self._graph = graph
        self._known: dict[Part, _Tame | None] = {}

    def genus(self, part: Part) -> Genus | None:
        """None if play can reach a wild part. The part itself may still be tame."""
        if part not in self._known:
            descend(part, self._from_options)
        if (found := self._known[part]) is None:
            return None
        return tame_genus(found.grundy, fickle=found.fickle, heap=found.heap)

    def _from_options(self, part: Part) -> Iterator[Part]:
        """Yields each part that it needs to know, then stores what `part` is."""
        known, tick = self._known, current().tick
        normal, misere, heap_options, others = set(), set(), 0, []
        for result in self._graph.results(part):
            grundy, fickle, odd, large = 0, True, 0, []
            for piece in result:
                if piece not in known:
                    yield piece
                if (found := known[piece]) is None:
                    known[part] = None
                    return
                grundy ^= found.grundy
                fickle &= found.fickle
                if found.heap and found.fickle:
                    odd ^= found.grundy
                else:
                    large.append(found)
            tick(len(result))
            normal.add(grundy)
            misere.add(grundy ^ fickle)
            if not large or (len(large) == 1 and large[0].heap):
                heap_options |= 1 << grundy
            else:
                others.append(_Option(tuple(large), odd))
        known[part] = _judged(mex(normal), mex(misere) if misere else 1, heap_options, others)


def _judged(grundy: int, misere: int, heap_options: int, others: list[_Option]) -> _Tame | None:
    """A part with these two values, all of whose options are tame."""
    fickle = grundy != misere
    if fickle and max(grundy, misere) > 1:
        return None
    smaller = (1 << grundy) - 1
    looks_like_heap = heap_options & smaller == smaller and fickle == (grundy < 2)
    if looks_like_heap and all(option.moves_to_heap(grundy) for option in others):
        return _Tame(grundy, fickle, True, smaller)
    return _Tame(grundy, fickle, False, heap_options)
