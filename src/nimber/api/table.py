"""Tables of outcomes and Grundy values."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from nimber.api.game import Game, as_game, public_game
from nimber.formats.files import path_name, save
from nimber.formats.tables import TableData, format_for, table_pieces
from nimber.model.budget import Budget
from nimber.model.errors import InputError
from nimber.model.oracle import Basis
from nimber.model.phrases import phrase
from nimber.positions import tables
from nimber.positions.arguments import Limits


class Table:
    """`values` is a NumPy array indexed by the coordinates in `names`.

    Outcomes are 0 for P, 1 for N and 2 for D. In both kinds of table -1 is not a position, and -2 is undecided.
    A parameter with several values is a leading axis, and `params` gives its value at each index.

    `genus` comes only on request. It is an array like `values` of what `Answer.genus` holds, with None for no position
    and for an undecided one. `first_wild` is the index of its first wild position, or None if it has none.
    """

    def __init__(
        self,
        game: Game,
        names: Sequence[str],
        values: NDArray[Any],
        grundy: bool,
        basis: Basis,
        params: Mapping[str, tuple[int, ...]] | None = None,
        genus: NDArray[Any] | None = None,
    ) -> None:
        self.params, self.genus = dict(params or {}), genus
        self.game, self.names, self.values, self.grundy, self.basis = (game, tuple(names), values, grundy, basis)

    @property
    def first_wild(self) -> tuple[int, ...] | None:
        from nimber.formats.genus_tables import first_wild

        return None if self.genus is None else first_wild(self.genus)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the table as text, csv, json, bfile or npy. By default the file's suffix chooses.

        Only the first three can hold a genus.
        """
        with Budget():
            save(path, pieces_of(self, format or format_for(path_name(path))))

    def _repr_html_(self) -> str:
        from nimber.views.chart_svg import corner_svg
        from nimber.views.html import card

        return card(repr(self).strip("<>"), corner_svg(self.names, self.values, grundy=self.grundy))

    def __repr__(self) -> str:
        box = ", ".join(
            f"{size} values of {name}" if name in self.params else f"{name} <= {size - 1}"
            for name, size in zip(self.names, self.values.shape, strict=True)
        )
        kind = ("Grundy values" if self.grundy else "outcomes") + ("" if self.genus is None else " and genera")
        return f"<Table of {kind} for {box}, by {self.basis}>"


def data_of(shown: Table) -> TableData:
    return TableData(shown.names, shown.values, shown.grundy, shown.basis, shown.params)


def pieces_of(shown: Table, form: str, language: str = "en") -> Iterator[str | bytes]:
    if shown.genus is None:
        return table_pieces(data_of(shown), form, language)
    from nimber.formats.genus_tables import genus_pieces

    return genus_pieces(data_of(shown), shown.genus, form, language)


def table(
    game: Game | str,
    max: Limits,
    *,
    grundy: bool = False,
    genus: bool = False,
    heaps: int | None = None,
    params: Mapping[str, Any] | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Table:
    """The outcome, or the Grundy value, of every position with coordinates from 0 to `max` inclusive.

    `heaps` takes that many parts of a one-coordinate game as one position. Where play may never end, a cell
    that is not decided in 5 s (or a quarter of `timeout`) is marked undecided. `checkpoint` names a file
    that keeps the values as they are computed, for a later run to go on from. `params` sets parameters. One
    that the rule uses as a number, but that has several values, becomes a leading axis. `genus` adds Conway's
    genus of each position; it needs a game with no goal and no cycle, and takes no checkpoint.

    >>> import nimber
    >>> nimber.table(nimber.game("{1,3,4}"), max=7, grundy=True).values.tolist()
    [0, 1, 0, 1, 2, 3, 2, 0]
    >>> nimber.table("bash", max=4, grundy=True, params={"m": range(1, 3)}).values.tolist()
    [[0, 1, 0, 1, 0], [0, 1, 2, 0, 1]]
    """
    game = as_game(game)
    if genus and checkpoint is not None:
        raise InputError(phrase("a checkpoint holds outcomes or Grundy values, and no genus: leave out one of the two"))
    setup, genera = game._setup, None
    with Budget(timeout, memory):
        if genus:
            setup, data, genera = tables.genus_table(setup, max, grundy=grundy, heaps=heaps, params=params)
        else:
            setup, data = tables.table(setup, max, grundy=grundy, heaps=heaps, params=params, checkpoint=checkpoint)
    return Table(game if setup is game._setup else public_game(setup), *data, genus=genera)
