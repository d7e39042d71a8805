"""Tables of outcomes and Grundy values."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from operator import index
from typing import Any

from numpy.typing import NDArray

from nimber.api.game import Game, as_game
from nimber.formats.files import write_atomically
from nimber.formats.tables import TableData, format_for, write_table
from nimber.model.budget import Budget
from nimber.model.errors import InputError
from nimber.model.oracle import Basis
from nimber.solver.tables import box_for, tabulate

Limits = int | Sequence[int]


class Table:
    """`values` is a NumPy array indexed by the coordinates in `names`.

    Outcomes are 0 for P, 1 for N and 2 for D. In both kinds of table -1 is not a position, and -2 is undecided.
    """

    def __init__(self, game: Game, names: Sequence[str], values: NDArray[Any], grundy: bool, basis: Basis) -> None:
        self.game, self.names, self.values, self.grundy, self.basis = (game, tuple(names), values, grundy, basis)

    @property
    def _data(self) -> TableData:
        return TableData(self.names, self.values, self.grundy, self.basis)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the table as text, csv, json, bfile or npy. By default the file's suffix chooses."""
        with write_atomically(path) as file:
            write_table(self._data, format or format_for(os.fspath(path)), file)

    def __repr__(self) -> str:
        box = ", ".join(f"{name} <= {size - 1}" for name, size in zip(self.names, self.values.shape, strict=True))
        return f"<Table of {'Grundy values' if self.grundy else 'outcomes'} for {box}, by {self.basis}>"


def read_limits(maximum: Limits) -> list[int]:
    try:
        return [index(limit) for limit in maximum] if isinstance(maximum, Iterable) else [index(maximum)]
    except TypeError:
        raise InputError(f"max is a whole number, or one for each coordinate, not {maximum!r}") from None


def table(
    game: Game | str,
    max: Limits,
    *,
    grundy: bool = False,
    heaps: int | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Table:
    """The outcome, or the Grundy value, of every position with coordinates from 0 to `max` inclusive.

    `heaps` takes that many parts of a one-coordinate game as one position. Where play may never end, a cell
    that is not decided in 5 s (or in half of `timeout`) is marked undecided. `checkpoint` names a file
    that keeps the values as they are computed, for a later run to go on from.

    >>> import nimber
    >>> nimber.table(nimber.game("{1,3,4}"), max=7, grundy=True).values.tolist()
    [0, 1, 0, 1, 2, 3, 2, 0]
    """
    game = as_game(game)
    family = game._family(heaps)
    with Budget(timeout, memory):
        values, basis = tabulate(family, box_for(family, read_limits(max)), grundy=grundy, checkpoint=checkpoint)
    return Table(game, family.names, values, grundy, basis)
