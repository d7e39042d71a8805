"""The compiled search of one game's single parts, which keeps its table from one question to the next."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from nimber.engines.memo import keys, lists, numbers, sequences, state, walk
from nimber.engines.memo.layout import Layout
from nimber.engines.memo.moves import CompiledRule
from nimber.engines.memo.state import (
    FIRST_NUMBER,
    ITEM,
    LENGTH,
    NoRoomForItems,
    NoRoomForOptions,
    NoRoomForPositions,
    NoRoomForValues,
    Outgrown,
    PlayCycles,
    RuleFails,
    State,
    TooManyMoves,
)
from nimber.engines.native import words
from nimber.engines.native.kernel import Kernel, source_of
from nimber.engines.native.tables import reserve_larger
from nimber.engines.plan import aligned_zeros
from nimber.model import limits
from nimber.model.budget import current
from nimber.model.game import Part
from nimber.model.oracle import Declined
from nimber.model.phrases import phrase
from nimber.rules.evaluator import TreeGame

_SLICE, _FIRST_SLICE, _STEPS_A_STEP = 1 << 24, 1 << 16, 500
"""In the kernels' own steps, which are far shorter than the budget's."""
_FIRST_WORDS = 1 << 12
_SMALL_TABLE = 1 << 20
_DEEPEST_STACK = 1 << 25
"""In words. Play that goes so deep may never end, and then only a search by breadth can answer."""
_STEPS_TO_BEGIN = 150


def _words(values: Any) -> Any:
    return np.array(values, np.int64)


class MemoSearch:
    """A value is a Grundy value; or without `grundy` 0 for P and 1 for N, and then the rule must not split.

    Whatever it cannot follow raises `Declined`: a cycle, an error of the rule, or a number past 64 bits.
    """

    def __init__(self, game: TreeGame, rule: CompiledRule, *, grundy: bool) -> None:
        assert grundy or not rule.splits
        self._game, self._rule = game, rule
        modules = source_of(words, state, sequences, numbers, lists, keys, walk)
        settings = f"GRUNDY, MISERE, SPLITS, LETTERS = {grundy, game.misere, rule.splits, game.letters is not None}"
        self._source = "\n".join([modules, rule.source, settings])
        self._kernels: dict[bool, Kernel] = {}
        self._codes = {letter: code for code, letter in enumerate(rule.writer.letters)}
        self._layout = Layout((0,) * (FIRST_NUMBER + len(game.names)))
        self._fixed: Part | None = None
        self._state: State

    @property
    def stored(self) -> int:
        return 0 if self._fixed is None else self._state.stored

    def _fields(self, part: Part) -> tuple[Part, list[int], list[int]]:
        """What no move changes, with None in the places of the rest; the other numbers; and the other items."""
        game, fixed = self._game, self._rule.fixed
        count = len(game.names)
        try:
            items = list(part[count:]) if game.letters is None else [self._codes[letter] for letter in part[-1]]
            if not all(0 <= x <= words.MOST and type(x) is int for x in (*part[:count], *items)):
                raise Declined
        except (KeyError, TypeError):  # A Python function takes any values.
            raise Declined from None
        current().tick(2 + len(items) // 8)
        constant = [x if name in fixed else 0 for name, x in zip(game.names, part, strict=False)]
        changing = [0 if name in fixed else x for name, x in zip(game.names, part, strict=False)]
        return ((*constant, *items), changing, []) if game.rest in fixed else (tuple(constant), changing, items)

    def _sizes(self, changing: list[int], length: int, largest: int) -> list[int]:
        game, fixed = self._game, self._rule.fixed
        widths = [0 if name in fixed else max(x.bit_length(), 1) for name, x in zip(game.names, changing, strict=True)]
        if game.rest is None or game.rest in fixed:
            return [0, 0, *widths]
        return [max(length, 1), max(largest, len(self._codes) - 1, 1).bit_length(), *widths]

    def _begin(self, fixed: Part, layout: Layout) -> None:
        """With an empty table."""
        game, writer, count = self._game, self._rule.writer, len(self._game.names)
        rest = [item << 32 | 1 for item in fixed[count:]] if game.letters is not None else fixed[count:]
        constants = [*writer.items, *rest]
        entry_words = layout.words + 1
        slots = max(1 << (_FIRST_WORDS // entry_words).bit_length(), 4)
        current().tick(_STEPS_TO_BEGIN + len(constants) // 16)
        self._fixed, self._layout = fixed, layout
        self._state = State(
            items=np.concatenate([_words(constants), np.zeros(_FIRST_WORDS, np.int64)]),
            held=np.zeros(_FIRST_WORDS, np.int64),
            constants=_words(writer.constants),
            offsets=_words(layout.offsets),
            widths=_words(layout.widths),
            needed=np.zeros(len(layout.sizes), np.int64),
            fixed=_words([0, len(writer.items) << 32 | len(rest), *fixed[:count]]),
            table=aligned_zeros(slots * entry_words),
            stack=np.zeros(_FIRST_WORDS + 4 * entry_words, np.int64),
            marks=np.zeros(_FIRST_WORDS, np.int64),
            base=len(constants),
            key_words=layout.words,
            longest=layout.sizes[LENGTH],
            slot_mask=slots - 1,
        )

    def _kernel(self) -> Kernel:
        is_short = self._layout.words == 1
        if is_short not in self._kernels:
            self._kernels[is_short] = Kernel(f"{self._source}\nSHORT_KEYS = {is_short}", "search")
        return self._kernels[is_short]

    def known(self, part: Part) -> int | None:
        """The value of `part` if the table has it."""
        fixed, changing, items = self._fields(part)
        if fixed != self._fixed or not self._layout.holds(self._sizes(changing, len(items), max(items, default=0))):
            return None
        current().tick(Kernel.CALL_STEPS)
        value = self._kernel()(self._state, np.array(self._layout.packed(changing, items), np.uint64), 0)
        return None if value == walk.NO_VALUE else int(value)

    def value(self, part: Part) -> int:
        """Of a part that no goal has ended."""
        fixed, changing, items = self._fields(part)
        sizes = self._sizes(changing, len(items), max(items, default=0))
        while True:
            if fixed != self._fixed or not self._layout.holds(sizes):
                self._begin(fixed, self._layout.widened(sizes))
            try:
                return self._run(np.array(self._layout.packed(changing, items), np.uint64))
            except Outgrown:
                needed = np.asarray(self._state.needed).tolist()
                sizes = self._sizes(needed[FIRST_NUMBER:], needed[LENGTH], needed[ITEM])
            except (PlayCycles, RuleFails, TooManyMoves, words.Overflow):
                raise Declined from None

    def _run(self, key: Any) -> int:
        budget, kernel, steps = current(), self._kernel(), _FIRST_SLICE
        while True:
            value = walk.NO_VALUE
            try:
                value = kernel(self._state, key, steps)
            except NoRoomForPositions:
                self._grow_table()
            except NoRoomForItems:
                if len(self._state.held) > limits.ITEMS:
                    raise Declined from None
                self._grow("items", "held")
            except NoRoomForOptions:
                if len(self._state.stack) > _DEEPEST_STACK:
                    raise Declined from None
                self._grow("stack")
            except NoRoomForValues:
                self._grow("marks")
            finally:
                budget.tick(Kernel.CALL_STEPS + self._state.steps // _STEPS_A_STEP)
            if value != walk.NO_VALUE:
                return int(value)
            budget.report(phrase("searching"), self._state.stored)
            steps = min(2 * steps, _SLICE)

    def _grow(self, *names: str) -> None:
        for name in names:
            old = getattr(self._state, name)
            stack = phrase("after {count:,} positions, the search's stack", count=self._state.stored)
            current().reserve(3 * old.nbytes, stack)
            larger = np.zeros(3 * len(old), np.int64)
            larger[: len(old)] = old
            setattr(self._state, name, larger)

    def _grow_table(self) -> None:
        old = self._state
        times = 4 if len(old.table) < _SMALL_TABLE else 2
        reserve_larger(old.stored, times * len(old.table))
        new = replace(old, table=aligned_zeros(times * len(old.table)), slot_mask=times * (old.slot_mask + 1) - 1)
        _MOVE_ENTRIES[old.key_words == 1](new, old.table)
        new.steps, self._state = old.steps, new

    def decided(self, most: int) -> Iterator[tuple[Part, int]]:
        """Up to `most` of the parts of value 0 in the table, and as many of the others, in no useful order."""
        if self._fixed is None:
            return
        game, count = self._game, len(self._game.names)
        entries = np.asarray(self._state.table).reshape(-1, self._layout.words + 1)
        for chosen in (entries[:, 0] == keys.KNOWN, entries[:, 0] > keys.KNOWN):
            for fact, *key in entries[np.flatnonzero(chosen)[:most]].tolist():
                changing, items = self._layout.unpacked(key)
                items += self._fixed[count:]
                current().tick(4 + len(items))
                rest = items if game.letters is None else ["".join(self._rule.writer.letters[code] for code in items)]
                yield (*(a + b for a, b in zip(changing, self._fixed, strict=False)), *rest), fact - keys.KNOWN


_MOVE_ENTRIES = {
    is_short: Kernel(f"{source_of(words, state, keys)}\nSHORT_KEYS = {is_short}", "move_entries")
    for is_short in (False, True)
}
