"""Sending a rule that has the shape of a take-and-break code to the heap engine."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.engines.heaps import HeapValues
from nimber.engines.resume import Resume
from nimber.model.game import NO_POSITION, Ruleset


def heap_engine(game: Ruleset, resume: Resume | None = None) -> HeapValues | None:
    """The engine for this game, if it has a code that splits heaps, and parts that add by xor."""
    if not (game.one_coordinate and game.may_split and game.adds_by_xor):
        return None
    from nimber.proof.shapes import shape_of

    shape = shape_of(game)
    return HeapValues(shape.code, resume) if shape is not None and shape.splits and shape.code is not None else None


def code_table(game: Ruleset, count: int, resume: Resume | None = None) -> NDArray[np.signedinteger[Any]] | None:
    """The Grundy values of `count` heaps, coded like a table, or None if the engine does not take the game."""
    if (engine := heap_engine(game, resume)) is None:
        return None
    engine.extend(count)
    if resume is not None:
        resume.offer(lambda: engine.values)
    values = engine.values[:count]
    signed = np.min_scalar_type(-1 - int(values.max(initial=0)))
    table: NDArray[Any] = values.view(signed) if signed.itemsize == values.itemsize else values.astype(signed)
    if game.fault((0,)) is not None:
        table = table.copy()
        table[0] = NO_POSITION
    return table
