"""Laying out the PNG picture of a table or a period."""

from __future__ import annotations

from collections.abc import Sequence
from math import isqrt

import numpy as np

from nimber.arith.decimal import brief
from nimber.model import limits
from nimber.model.errors import LimitError
from nimber.model.game import NO_POSITION
from nimber.model.phrases import phrase
from nimber.views.grid import Grid
from nimber.views.plots import Array, Panel, chart_png, heaps_png

Mark = tuple[int, int, str]
"""A preperiod, a period and their verdict."""


def _wrapped(name: str, values: Array, width: int) -> Panel:
    rows = np.full(-(-len(values) // width) * width, NO_POSITION, np.int8)
    rows[: len(values)] = values
    return Panel("", f"{name} % {width}", f"{name} // {width}", rows.reshape(-1, width).T)


def _round_width(count: int) -> int:
    return int(10 ** max(len(str(isqrt(count))) - 1, 1))


def require_few_panels(panels: int) -> None:
    if panels > limits.PANELS:
        reason = phrase(
            "a PNG chart has at most {limit} panels, and this one needs {count}: lower --max",
            limit=limits.PANELS,
            count=brief(panels),
        )
        raise LimitError(reason)


def table_png(title: str, names: Sequence[str], values: Array, *, grundy: bool) -> bytes:
    if values.ndim == 1:
        return chart_png(title, [_wrapped(names[0], values, _round_width(len(values)))], grundy=False)
    require_few_panels(values[0, 0].size)
    panels = [
        Panel(", ".join(map("{} = {}".format, names[2:], rest)), names[0], names[1], values[(..., *rest)])
        for rest in np.ndindex(*values.shape[2:])
    ]
    return chart_png(title, panels, grundy=grundy)


def steps_png(title: str, grids: Sequence[Grid]) -> bytes:
    require_few_panels(len(grids))
    panels = []
    for grid in grids:
        values = np.array(grid.rows)[::-1].T
        if grid.down:  # A grid starts at its first position, and a picture at 0.
            corner = (int(grid.column_labels[0]), 0), (int(grid.row_labels[-1]), 0)
            panels.append(Panel(grid.caption, grid.across, grid.down, np.pad(values, corner, constant_values=-1)))
        else:
            cells = np.ravel(grid.rows)
            panels.append(_wrapped(grid.across, cells, len(grid.rows[0]))._replace(caption=grid.caption))
    return chart_png(title, panels, grundy=False)


def period_png(title: str, name: str, values: Array, mark: Mark | None, *, grundy: bool) -> bytes:
    values = values if mark is None else values[: max(2 * mark[0] + 4 * mark[1], 40)]
    if grundy:
        return heaps_png(title, name, values, mark)
    return chart_png(title, [_wrapped(name, values, mark[1] if mark else _round_width(len(values)))], grundy=False)
