"""Parts in an order in which a move leaves only earlier ones, with each part's moves as places in that order."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nimber.engines.whole import WholePositions
from nimber.model.budget import current
from nimber.model.game import Part, Parts, Ruleset, part_text
from nimber.model.oracle import NoGrundyValue
from nimber.model.phrases import phrase
from nimber.rules.codes import NOTHING, ONE_HEAP, THREE_HEAPS, TWO_HEAPS, Code

Column: TypeAlias = slice | NDArray[Any]

_STEPS_A_PART, _STEPS_A_MOVE = 20, 2


class Options(NamedTuple):
    """The moves of one part. A group has a column of places for each part that its moves leave, a move to a row.

    A move to a goal is in no group: it `wins`, or nobody would choose it. It still keeps the part from being `stuck`.
    """

    groups: list[tuple[Column, ...]]
    moves: int
    stuck: bool
    wins: bool = False


class PartList(ABC):
    """It only grows, so a place keeps its meaning."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.places: dict[Part, int] = {}

    def _append(self, part: Part) -> None:
        self.places[part] = len(self.parts)
        self.parts.append(part)

    @abstractmethod
    def include(self, parts: Iterable[Part]) -> None:
        """List `parts`, which are no goals, and all that can follow them. Raises `NoGrundyValue` at a cycle."""

    @abstractmethod
    def options(self, place: int) -> Options: ...


class CodeHeaps(PartList):
    """Every heap from 0 on, at the place of its size. Its moves are read off the `code`, and never stored."""

    def __init__(self, code: Code) -> None:
        super().__init__()
        self._code = code

    def include(self, parts: Iterable[Part]) -> None:
        for heap in range(len(self.parts), max(parts, default=(-1,))[0] + 1):
            current().tick()
            self._append((heap,))

    def options(self, place: int) -> Options:
        code, moves = self._code, 0
        groups: list[tuple[Column, ...]] = []
        whole: list[int] = []
        """The heaps that a move may leave in one piece. A heap of 0 stands for nothing."""
        for taken in range(place + 1 if code.repeat else min(place + 1, len(code.digits))):
            digit, stones = code.digit(taken), place - taken
            if digit & (ONE_HEAP if stones else NOTHING):
                whole.append(stones)
            if digit >= TWO_HEAPS:
                for group, size in _splits(stones, digit, unequal=code.unequal and not taken):
                    groups.append(group)
                    moves += size
        if whole:
            current().tick(len(whole) // 4)
            groups.append((np.array(whole, np.intp),))
        return Options(groups, moves + len(whole), stuck=not groups)


def _splits(stones: int, digit: int, *, unequal: bool) -> Iterator[tuple[tuple[Column, ...], int]]:
    """The groups of ways in which `digit` lets `stones` be left as several heaps, each with its size."""
    if digit & TWO_HEAPS and (half := (stones - unequal) // 2) > 0:
        yield (slice(1, half + 1), slice(stones - 1, stones - half - 1, -1)), half
    if digit & THREE_HEAPS and stones >= 3:
        current().reserve(12 * stones * stones, phrase("the moves of a heap"))
        small, middle = np.triu_indices(stones // 2)
        fits = (small + 1) + 2 * (middle + 1) <= stones
        small, middle = small[fits] + 1, middle[fits] + 1
        yield (small, middle, stones - small - middle), len(small)


class _Moves(NamedTuple):
    results: list[Parts]
    stuck: bool
    wins: bool


class WalkedParts(PartList):
    """The parts that the evaluator reaches. Those of one call are listed by the length of their longest game."""

    def __init__(self, game: Ruleset) -> None:
        super().__init__()
        self.game, self._graph = game, WholePositions(game)
        self.splits = False
        """Whether some move of a listed part leaves a sum."""
        self._options: list[Options] = []
        self._heights: dict[Part, int] = {}
        self._waiting: dict[Part, _Moves] = {}
        """The parts that have been read, and have no place yet. A walk that runs out of work leaves them here."""

    def options(self, place: int) -> Options:
        return self._options[place]

    def include(self, parts: Iterable[Part]) -> None:
        reached: dict[Part, None] = {}
        for part in parts:
            current().tick()
            if part not in self.places and part not in reached:
                self._walk(part, reached)
        for part in sorted(reached, key=self._heights.__getitem__):
            self._place(part)

    def include_in_order(self, parts: Sequence[Part]) -> bool:
        """List exactly `parts`. False if one is repeated, or has a move to a part that does not come before it."""
        for part in parts:
            if part in self.places or not all(piece in self.places for piece in self._pieces(part)):
                return False
            self._place(part)
        return True

    def _moves(self, part: Part) -> _Moves:
        if part not in self._waiting:
            current().tick(_STEPS_A_PART)
            results = list(dict.fromkeys(self._graph.results(part)))
            current().tick(_STEPS_A_MOVE * len(results))
            endings = list(map(self.game.goal, results))
            going_on = [result for result, ending in zip(results, endings, strict=True) if ending is None]
            self._waiting[part] = _Moves(going_on, stuck=not results, wins="P" in endings)
        return self._waiting[part]

    def _pieces(self, part: Part) -> Iterator[Part]:
        return (piece for result in self._moves(part).results for piece in result)

    def _walk(self, root: Part, reached: dict[Part, None]) -> None:
        path: dict[Part, Iterator[Part]] = {}
        self._enter(root, path)
        while path:
            part = next(reversed(path))
            piece = next((each for each in path[part] if each not in self.places and each not in reached), None)
            if piece is None:
                totals = (sum(map(self._heights.__getitem__, result)) for result in self._moves(part).results)
                self._heights[part] = 1 + max(totals, default=-1)
                reached[part] = None
                path.popitem()
            else:
                self._enter(piece, path)

    def _enter(self, part: Part, path: dict[Part, Iterator[Part]]) -> None:
        """A move back is looked for first, since another move may lead away for ever."""
        path[part] = self._pieces(part)
        if (again := next(filter(path.__contains__, self._pieces(part)), None)) is not None:
            raise NoGrundyValue(phrase("play can return to {position}", position=part_text(again)))

    def _place(self, part: Part) -> None:
        results, stuck, wins = self._moves(part)
        by_width: dict[int, list[list[int]]] = {}
        for result in results:
            by_width.setdefault(len(result), []).append([self.places[piece] for piece in result])
        groups: list[tuple[Column, ...]] = [tuple(np.array(rows, np.intp).T) for rows in by_width.values()]
        self.splits |= max(by_width, default=0) > 1
        self._options.append(Options(groups, len(results), stuck, wins))
        self._append(part)
        del self._waiting[part]
