"""An automaton as the rows that scripts, pictures and tables show."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from nimber.proof.automaton import Automaton, explore, symbol_digits

Rows: TypeAlias = dict[int, list[tuple[tuple[int, ...], int]]]


def transitions(automaton: Automaton) -> Rows:
    """For each state, the digits that it may read and where they lead. The dead state is left out."""
    dead = automaton.dead()
    symbols = list(map(tuple, symbol_digits(automaton.numeration.radix, len(automaton.tracks)).tolist()))
    return {
        state: [(digits, following) for digits, following in zip(symbols, row, strict=True) if following != dead]
        for state, row in enumerate(automaton.table.tolist())
        if state != dead
    }


def mirrored(automaton: Automaton) -> Automaton:
    """The same set, read from the lowest digit. A state is the set of states from which the digits so far accept.

    Zeros at the end make no difference to it, and zeros in front do. Raises `TooLarge`.
    """

    def step(accepts: bytes, symbol: int) -> bytes:
        return bytes(np.frombuffer(accepts, np.bool_)[automaton.table[:, symbol]])

    numeration, symbols = automaton.numeration, range(automaton.table.shape[1])
    start = bytes(automaton.accepting.astype(np.bool_))
    return explore(numeration, automaton.tracks, start, step, lambda accepts: accepts[0], symbols, loose=True)


def digits_text(digits: Sequence[int]) -> str:
    return ",".join(map(str, digits))
