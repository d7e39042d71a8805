"""Tables of outcomes and Grundy values."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product
from math import prod
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.api.game import Game
from nimber.api.naming import as_game, build
from nimber.formats.files import path_name, write_atomically
from nimber.formats.tables import TableData, format_for, write_table
from nimber.model.budget import Budget, current
from nimber.model.errors import InputError
from nimber.model.game import require_few
from nimber.model.oracle import BASES, Basis
from nimber.rules.binding import parameter_value, refuse_unused, sequence_names
from nimber.rules.evaluator import tree_of
from nimber.solver.tables import box_for, require_tabulable, tabulate

Limits = int | Sequence[int]


class Table:
    """`values` is a NumPy array indexed by the coordinates in `names`.

    Outcomes are 0 for P, 1 for N and 2 for D. In both kinds of table -1 is not a position, and -2 is undecided.
    A parameter with several values is a leading axis, and `params` gives its value at each index.
    """

    def __init__(
        self,
        game: Game,
        names: Sequence[str],
        values: NDArray[Any],
        grundy: bool,
        basis: Basis,
        params: Mapping[str, tuple[int, ...]] | None = None,
    ) -> None:
        self.params = dict(params or {})
        self.game, self.names, self.values, self.grundy, self.basis = (game, tuple(names), values, grundy, basis)

    @property
    def _data(self) -> TableData:
        return TableData(self.names, self.values, self.grundy, self.basis, self.params)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the table as text, csv, json, bfile or npy. By default the file's suffix chooses."""
        with Budget(), write_atomically(path) as file:
            write_table(self._data, format or format_for(path_name(path)), file)

    def _repr_html_(self) -> str:
        from nimber.api.chart import small_svg
        from nimber.views.html import card

        return card(repr(self).strip("<>"), small_svg(self))

    def __repr__(self) -> str:
        box = ", ".join(
            f"{size} values of {name}" if name in self.params else f"{name} <= {size - 1}"
            for name, size in zip(self.names, self.values.shape, strict=True)
        )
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
    params: Mapping[str, Any] | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Table:
    """The outcome, or the Grundy value, of every position with coordinates from 0 to `max` inclusive.

    `heaps` takes that many parts of a one-coordinate game as one position. Where play may never end, a cell
    that is not decided in 5 s (or in half of `timeout`) is marked undecided. `checkpoint` names a file
    that keeps the values as they are computed, for a later run to go on from. `params` sets parameters. One
    that the rule uses as a number, but that has several values, becomes a leading axis.

    >>> import nimber
    >>> nimber.table(nimber.game("{1,3,4}"), max=7, grundy=True).values.tolist()
    [0, 1, 0, 1, 2, 3, 2, 0]
    >>> nimber.table("bash", max=4, grundy=True, params={"m": range(1, 3)}).values.tolist()
    [[0, 1, 0, 1, 0], [0, 1, 2, 0, 1]]
    """
    game = as_game(game)
    if params is not None and not isinstance(params, Mapping):
        raise InputError(f"params maps names to values, as in {{'m': 3}}, and is not a {type(params).__name__}")
    refuse_unused(params or {}, game._rules.parameters)
    require_few(params or {})
    settings = {**game.params, **(params or {})}
    axes = _axes(game, settings)
    if axes and checkpoint is not None:
        raise InputError(f"a checkpoint holds one game, so {next(iter(axes))} needs one value")
    game = _with(game, settings) if params and not axes else game
    family = game._family(heaps)
    box = box_for(family, read_limits(max))
    with Budget(timeout, memory):
        if axes:
            values, basis = _stacked(game, settings, axes, box, grundy, heaps)
        else:
            values, basis = tabulate(family, box, grundy=grundy, checkpoint=checkpoint)
    return Table(game, (*axes, *family.names), values, grundy, basis, axes)


def _with(game: Game, params: Mapping[str, Any]) -> Game:
    shape: dict[str, Any] = {"start": game._start, "arity": game._arity, "name": game.name}
    return build(game._spec, params, misere=game.misere, signed=game._rules.signed, **shape)


def _axes(game: Game, settings: Mapping[str, Any]) -> dict[str, tuple[int, ...]]:
    """The parameters that the rule uses as numbers, and that have several values."""
    several = [name for name in game._rules.parameters if isinstance(settings.get(name), Collection)]
    if not several or (tree := tree_of(game._rules)) is None:
        return {}
    axes = {name: parameter_value(name, settings[name]) for name in several if name not in sequence_names(tree.written)}
    for name, values in axes.items():
        if not values or not all(isinstance(value, int) for value in values):
            raise InputError(f"the parameter {name} is a number, so it takes one value or a list of some")
    return axes


def _stacked(
    game: Game,
    settings: Mapping[str, Any],
    axes: Mapping[str, tuple[int, ...]],
    box: tuple[int, ...],
    grundy: bool,
    heaps: int | None,
) -> tuple[NDArray[Any], Basis]:
    shape = (*map(len, axes.values()), *box)
    require_tabulable(shape)
    current().reserve(prod(shape) * (8 if grundy else 2), "the table")
    rows = []
    for values in product(*axes.values()):
        current().check()
        family = _with(game, {**settings, **dict(zip(axes, values, strict=True))})._family(heaps)
        rows.append(tabulate(family, box, grundy=grundy))
    return np.stack([row for row, _ in rows]).reshape(shape), max((basis for _, basis in rows), key=BASES.index)
