"""Answers about a list or a word that is a sum of heaps, from whatever answers about one heap."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Protocol

from nimber.laws.list_oracles import ListOracle, say
from nimber.model.algebra import XOR
from nimber.model.budget import current
from nimber.model.game import Part, Parts, Ruleset
from nimber.model.messages import Message
from nimber.model.oracle import only
from nimber.proof.list_statement import ListStatement
from nimber.proof.pieces.heaps import Pieces
from nimber.proof.pieces.layouts import BEFORE
from nimber.proof.pieces.runs import GAP


class Heap(Protocol):
    def grundy(self, part: Part, /) -> int: ...
    def moves_to(self, part: Part, value: int, /) -> Iterator[Parts]: ...


class PiecesOracle(ListOracle):
    """`heap_of` gives what answers about a game on one heap."""

    def __init__(
        self, game: Ruleset, statement: ListStatement, pieces: Pieces, least: int, heap_of: Callable[[Ruleset], Heap]
    ) -> None:
        super().__init__(game, statement.parameters, least, has_values=True)
        self._statement, self._pieces, self._heap_of = statement, pieces, heap_of
        self._heaps: dict[Part, tuple[Heap, Callable[[int], int]]] = {}
        self._width = len(game.names)

    def __getstate__(self) -> dict[str, object]:
        """A copy works out its values again."""
        return vars(self) | {"_heaps": {}}

    def _heap(self, part: Part) -> tuple[Heap, Callable[[int], int]]:
        """For the leading numbers of `part`, with the value of each size."""
        if (leading := part[: self._width]) not in self._heaps:
            values = dict(zip(self._statement.numbers, (*self.given, *leading), strict=True))
            game = self._pieces.heap.game
            heap = self._heap_of(game.with_params({name: values[name] for name in game.unset}))
            self._heaps[leading] = heap, cache(lambda size: heap.grundy((size,)))
        return self._heaps[leading]

    def _sizes(self, part: Part) -> Sequence[int]:
        return _runs(part[-1], self._pieces.letter) if self._pieces.letter else part[self._width :]

    def _values(self, part: Part) -> list[int]:
        sizes, (_, value_of) = self._sizes(part), self._heap(part)
        if sizes:
            value_of(max(sizes))  # What it needs serves the others.
        current().tick(len(sizes))
        return list(map(value_of, sizes))

    def value(self, part: Part) -> int:
        return XOR.total(self._values(part))

    def results(self, part: Part, value: int | None) -> Iterator[Parts]:
        """A piece has a move to each smaller value, so those pieces come first."""
        values, letter = self._values(part), self._pieces.letter
        change = XOR.total(values) ^ (value or 0)
        slots = set() if self._pieces.items is None else set(self._pieces.items.slots)
        if len({each.count(None) for each in slots}) < len(slots):  # What a heap leaves does not show where it goes.
            yield from self.tried(part, value)
            return
        in_piece = (
            partial(self._in_run, part[-1], _starts(part[-1], letter)) if letter else partial(self._in_item, part)
        )
        for is_sure in (True, False):
            for index, own in enumerate(values):
                current().tick()
                if (own ^ change < own) == is_sure:
                    yield from in_piece(index, own ^ change)

    def _in_item(self, part: Part, index: int, value: int) -> Iterator[Parts]:
        rule = self._pieces.items
        assert rule is not None
        for result in self._heap(part)[0].moves_to((part[self._width + index],), value):
            target, items, left = list(part[: self._width]), part[self._width :], iter(result)
            for slot in next(each for each in rule.slots if each.count(None) == len(result)):
                side = items[:index] if slot == BEFORE else items[index + 1 :]
                target += next(left) if slot is None else filter(None, side) if rule.drops_zeros else side
            yield (tuple(target),)

    def _in_run(self, word: str, runs: list[tuple[int, int]], index: int, value: int) -> Iterator[Parts]:
        letter, (_, value_of) = self._pieces.letter, self._heap(())
        start, size = runs[index]
        for old, new in self._pieces.rewrites:
            inner = _runs(letter + new + letter, letter)
            for before in range(size - len(old) + 1):
                current().tick(2)
                left = list(inner)
                left[0] += before - 1
                left[-1] += size - len(old) - before - 1
                if XOR.total(map(value_of, left)) == value:
                    words = word[: start + before] + new + word[start + before + len(old) :]
                    yield tuple(zip(words.split(GAP)))

    def explain(self, parts: Parts) -> Sequence[Message]:
        values = self._values(self._covered(only(parts)))
        return [say("heaps", heap=self._pieces.heap.game.name), *XOR.reasoning(values)]


def _runs(word: str, letter: str) -> list[int]:
    return [size for _, size in _starts(word, letter)]


def _starts(word: str, letter: str) -> list[tuple[int, int]]:
    """Where each run of `letter` starts, and its length."""
    return [(run.start(), len(run[0])) for run in re.finditer(f"{re.escape(letter)}+", word)]
