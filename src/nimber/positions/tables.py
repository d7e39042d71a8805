"""The table of a game, with a leading axis for each parameter that has several values."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.formats.files import PathName
from nimber.formats.tables import TableData
from nimber.model.budget import Budget, current
from nimber.model.errors import InputError, NimberError
from nimber.model.oracle import BASES
from nimber.model.phrases import phrase
from nimber.positions.arguments import Limits, read_limits, read_params
from nimber.positions.naming import variant
from nimber.positions.setup import Setup
from nimber.rules.binding import parameter_value, refuse_unused, sequence_names
from nimber.rules.evaluator import tree_of
from nimber.rules.snapshot import Snapshot
from nimber.solver.tables import box_for, require_tabulable, tabulate

_GLIMPSE_WORK, _GLIMPSE_TIMEOUT = 1.0, 5.0

_Axes = dict[str, tuple[int, ...]]


def table(
    game: Setup,
    maximum: Limits,
    *,
    grundy: bool = False,
    heaps: int | None = None,
    params: Mapping[str, Any] | None = None,
    checkpoint: PathName | None = None,
) -> tuple[Setup, TableData]:
    """`game` with `params` set, unless some are axes, and its table."""
    game, params, axes = _with_params(game, params)
    if axes and checkpoint is not None:
        raise InputError(phrase("a checkpoint holds one game, so {name} needs one value", name=next(iter(axes))))
    family = game.family(heaps)
    box = box_for(family, read_limits(maximum))
    if not axes:
        values, basis = tabulate(family, box, grundy=grundy, checkpoint=checkpoint)
        return game, TableData(family.names, values, grundy, basis)
    require_tabulable(shape := (*map(len, axes.values()), *box))
    current().reserve(prod(shape) * (8 if grundy else 2), phrase("the table"))
    rows = [tabulate(one.family(heaps), box, grundy=grundy) for one in _settings(game, params, axes)]
    values, basis = np.stack([row for row, _ in rows]), max((basis for _, basis in rows), key=BASES.index)
    return game, TableData((*axes, *family.names), values.reshape(shape), grundy, basis, axes)


def genus_table(
    game: Setup, maximum: Limits, *, grundy: bool, heaps: int | None, params: Mapping[str, Any] | None
) -> tuple[Setup, TableData, NDArray[Any]]:
    """What `table` gives, and the genus of each cell."""
    from nimber.solver.genus_tables import tabulate_genus

    game, params, axes = _with_params(game, params)
    family = game.family(heaps)
    box = box_for(family, read_limits(maximum))
    require_tabulable(shape := (*map(len, axes.values()), *box))
    current().reserve(prod(shape) * 32, phrase("the table"))
    games = _settings(game, params, axes) if axes else [game]
    values, bases, genera = zip(*(tabulate_genus(one.family(heaps), box, grundy=grundy) for one in games), strict=True)
    data = TableData((*axes, *family.names), np.stack(values).reshape(shape), grundy, max(bases, key=BASES.index), axes)
    return game, data, np.stack(genera).reshape(shape)


def _with_params(game: Setup, params: Mapping[str, Any] | None) -> tuple[Setup, dict[str, Any], _Axes]:
    """`game` with `params` set unless some are axes; those parameters, read; and the axes."""
    params = dict(Snapshot(read_params(params)))
    refuse_unused(params, game.rules.parameters)
    axes = _axes(game, {**game.rules.params, **params})
    if params and not axes:
        game = variant(game, params, name=game.rules.name)
    return game, params, axes


def _settings(game: Setup, params: Mapping[str, Any], axes: _Axes) -> Iterator[Setup]:
    """`game` at each setting of the axes, in row order."""
    for setting in product(*axes.values()):
        current().check()
        yield variant(game, {**params, **dict(zip(axes, setting, strict=True))}, name=game.rules.name)


def _axes(game: Setup, settings: Mapping[str, Any]) -> _Axes:
    """The parameters that the rule uses as numbers, and that have several values."""
    several = [name for name in game.rules.parameters if isinstance(settings.get(name), Collection)]
    if not several or (tree := tree_of(game.rules)) is None:
        return {}
    axes = {name: parameter_value(name, settings[name]) for name in several if name not in sequence_names(tree.written)}
    for name, values in axes.items():
        if not values or not all(isinstance(value, int) for value in values):
            raise InputError(
                phrase("the parameter {name} is a number, so it takes one value or a list of some", name=name)
            )
    return axes


def glimpse(game: Setup) -> str:
    """A small chart as SVG, for a notebook, or nothing if it cannot be had at once."""
    from nimber.views.chart_svg import corner_svg

    with suppress(NimberError), Budget(_GLIMPSE_TIMEOUT).share(_GLIMPSE_WORK):
        if (count := len(game.family().names)) <= 2:
            _, shown = table(game, 19 if count == 1 else 9)
            return corner_svg(shown.names, shown.values, grundy=False)
    return ""


def period_in(game: Setup, values: NDArray[Any]) -> tuple[int, int, str] | None:
    """The preperiod, period and verdict that a row of Grundy values shows, if it shows any."""
    from nimber.discovery.periods import least_period
    from nimber.proof.certify import certify
    from nimber.proof.claims import PeriodClaim
    from nimber.proof.prover import Unproved
    from nimber.proof.statement import Statement

    if (found := least_period(values, len(values) // 2)) is None or found.size + found.period > len(values):
        return None
    verdict, statement = "checked", Statement(game.family(), grundy=True)
    window = statement.sequence.window if statement.is_one_heap else None
    if window is not None and window.needs(found.preperiod, found.period) <= len(values):
        with suppress(Unproved):
            verdict = certify(statement, PeriodClaim(found.preperiod, found.period)).verdict
    return found.preperiod, found.period, verdict
