"""The compiled search of one removal game, which keeps its table from one question to the next."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from nimber.engines.native import words
from nimber.engines.native.kernel import Kernel, source_of
from nimber.engines.native.tables import reserve_larger
from nimber.engines.plan import aligned_zeros
from nimber.engines.removal import board, couples, likeness, options, ordering, table
from nimber.engines.removal.board import UNKNOWN, Board, Paused, StackFull, TableFull, TooDeep
from nimber.model.budget import current
from nimber.model.oracle import Declined
from nimber.model.phrases import phrase

_WIDTHS = 1, 2, 3, 4, 6, 8, 12, 16, 24, 32
"""The words of a set. Each width is a kernel of its own."""
_FIRST_ENTRIES, _RECENT, _FIRST_STACK = 1 << 12, 1 << 12, 1 << 12
_SLICE, _STEPS_A_STEP = 1 << 23, 100
"""In the kernels' own steps, which are far shorter than the budget's."""
_TRIAL_ENTRIES = 1 << 14
"""Colours make a lookup several times dearer. They are dropped if by then they have merged too few pieces."""
_DISTANCES, _DISTANCES_OF_MANY, _MANY_MOVES = 24, 4, 512
_FOR_EACH_MOVE = "blocks", "colours", "other_colours", "order", "image", "source"


def _matrix(sets: Sequence[int], width: int) -> Any:
    """A row of `width` truth values for each set."""
    packed = np.frombuffer(b"".join(each.to_bytes(width // 8, "little") for each in sets), np.uint8)
    return np.unpackbits(packed.reshape(len(sets), width // 8), axis=1, bitorder="little").astype(bool)


def _sets(matrix: Any) -> Any:
    return np.ascontiguousarray(np.packbits(matrix, axis=1, bitorder="little")).view(np.int64)


def _remoteness(touches: Any) -> Any:
    """By how many moves are within each distance. Central moves are the likeliest to split a board."""
    reached, total = touches, np.zeros(len(touches), np.int64)
    neighbours = touches.astype(np.float32)
    for _ in range(_DISTANCES if len(touches) < _MANY_MOVES else _DISTANCES_OF_MANY):
        total -= reached.sum(axis=1)
        reached = reached @ neighbours > 0
    return (total - total.min()) * 64 // max(np.ptp(total), 1)


class RemovalSearch:
    """`kills[m]` has a bit for each move that the move m rules out, and a position a bit for each possible move.

    In misère play a value is a mex that starts from 1 at the end of the game, so it is still 0 just where P holds.
    """

    def __init__(self, kills: Sequence[int], *, misere: bool) -> None:
        count = len(kills)
        self._words = width = next(width for width in _WIDTHS if count < 64 * width)
        killing = _matrix([*kills, *[0] * (64 * width - count)], 64 * width)
        touching = killing | killing.T
        touches, kill_sets, killers = _sets(touching), _sets(killing), _sets(killing.T)
        planes = self._no_moves(1 + 2 * likeness.PLANES)
        scratch: dict[str, Any] = {name: aligned_zeros(64 * width) for name in _FOR_EACH_MOVE}
        self._board = Board(
            single=_sets(np.eye(64 * width, dtype=bool)),
            kills=kill_sets,
            killers=killers,
            touches=touches,
            near=_sets(killing.astype(np.float32) @ touching > 0),
            mutual=_sets([(killing & killing.T).sum(axis=1) > 1]),
            columns=np.concatenate([relation.T.ravel() for relation in (touches, kill_sets, killers)]),
            remoteness=_remoteness(touching[:count, :count]),
            recent_pieces=self._no_moves(_RECENT),
            recent_hashes=np.zeros(_RECENT, np.int64),
            recent_entries=np.zeros(_RECENT, np.int64),
            planes=planes,
            plane_words=planes.reshape(-1),
            plane_bytes=planes.reshape(-1).view(np.uint8),
            untried=self._no_moves(64 * width),
            layers=self._no_moves(2 * 64 * width),
            slice_steps=_SLICE,
            most_steps=4 * _SLICE,
            **scratch,
            **self._table(_FIRST_ENTRIES),
            **self._stacks(_FIRST_STACK),
        )
        is_directed = bool((killing != killing.T).any())
        source = source_of(words, board, likeness, table, options, ordering, couples)
        source += f"\nWORDS, DIRECTED, MISERE = {width}, {is_directed}, {misere}"
        self._ask, self._move_entries = Kernel(source, "ask", vectors=True), Kernel(source, "move_entries")

    def _no_moves(self, count: int) -> Any:
        return np.zeros((count, self._words), np.int64)

    def _stacks(self, count: int) -> dict[str, Any]:
        sizes = {"piece_hashes": count, "piece_entries": count, "ranks": count, "options": count * options.OPTION}
        return {"pieces": self._no_moves(count)} | {name: np.zeros(size, np.int64) for name, size in sizes.items()}

    def _table_words(self, entries: int) -> int:
        """At most half of the table is ever used."""
        return 2 * entries * (self._words + max(self._words, 2))

    def _table(self, entries: int) -> dict[str, Any]:
        memory = aligned_zeros(self._table_words(entries))
        return {"table": memory, "table_pieces": memory.reshape(-1, self._words), "most_entries": entries}

    @property
    def stored(self) -> int:
        return self._board.entries

    def value(self, position: int) -> int:
        return self._run(position, UNKNOWN, may_search=True)

    def has_value(self, position: int, value: int, *, may_search: bool = True) -> bool:
        """Without `may_search`, False may also mean that the table does not know."""
        return value <= max(position.bit_count(), 1) and self._run(position, value, may_search=may_search) == value

    def _run(self, position: int, wanted: int, *, may_search: bool) -> int:
        state, budget = self._board, current()
        asked = np.frombuffer(position.to_bytes(8 * self._words, "little"), np.int64).reshape(1, -1)
        while True:
            state.steps, value = 0, None
            try:
                value = self._ask(state, asked, wanted, may_search)
            except Paused:
                if state.last_step == state.most_steps:
                    state.most_steps *= 2
                budget.report(phrase("searching"), state.entries)
            except TableFull:
                self._grow()
            except StackFull:
                vars(state).update(self._stacks(4 * len(state.pieces)))
            except TooDeep:
                raise Declined from None
            budget.tick(Kernel.CALL_STEPS + state.steps // _STEPS_A_STEP)
            if value is not None:
                return int(value)

    def _grow(self) -> None:
        state = self._board
        if state.entries == _TRIAL_ENTRIES and state.uses_colours and state.found_like < state.found_equal:
            vars(state).update(self._table(state.entries), recent_pieces=self._no_moves(_RECENT))
            state.uses_colours, state.entries, state.searches = False, 0, 0
            return
        reserve_larger(state.entries, self._table_words(2 * state.entries))
        larger = self._table(2 * state.entries)
        self._move_entries(state.table, larger["table"])
        vars(state).update(larger, recent_pieces=self._no_moves(_RECENT))
