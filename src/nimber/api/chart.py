"""The P/N chart."""

from __future__ import annotations

import os
from contextlib import suppress
from math import prod
from typing import Any

from numpy.typing import NDArray

from nimber.api.game import Game, as_game
from nimber.api.table import Table, table
from nimber.formats.files import path_name, save
from nimber.model import limits
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError, LimitError
from nimber.model.phrases import phrase, translated
from nimber.positions.arguments import Limits, read_limits
from nimber.positions.tables import period_in
from nimber.solver.tables import box_for, marking_rounds
from nimber.views import grid
from nimber.views.chart_svg import chart_svg
from nimber.views.chart_text import chart_text

_NOTEBOOK_CELLS, _NOTEBOOK_BYTES = 100_000, 500_000


class Chart:
    """A picture of `table`. With steps, `rounds` holds the round of marking that reaches each cell."""

    def __init__(self, table: Table, rounds: NDArray[Any] | None = None) -> None:
        self.table, self.rounds = table, rounds

    def _grids(self, language: str) -> list[grid.Grid]:
        names, values = self.table.names, self.table.values
        if self.rounds is None or self.rounds.max() < 0:
            refuse_past_limit(values.size)
            return grid.grids(names, values)
        refuse_past_limit(values.size * len(set(self.rounds.reshape(-1).tolist())))
        return grid.marking(names, values, self.rounds, language, goals=self.table.game._rules.has_goals)

    def text(self, language: str = "en", *, colour: bool = False) -> str:
        key = grid.legend(self.table.values, grundy=self.table.grundy, language=language)
        return chart_text(self._grids(language), [words for _, words in key], grundy=self.table.grundy, colour=colour)

    def svg(self, language: str = "en") -> str:
        key = grid.legend(self.table.values, grundy=self.table.grundy, language=language)
        title = translated(str(self.table.game._setup), language)
        return chart_svg(title, self._grids(language), key, grundy=self.table.grundy)

    def save(self, path: str | os.PathLike[str], language: str = "en") -> None:
        """Write the chart as SVG, PNG or text, by the file's suffix. Only PNG takes millions of cells."""
        if (form := chart_format(path)) == "png":
            save(path, [self._png()])
        else:
            save(path, [self.svg(language) if form == "svg" else self.text(language) + "\n"])

    def _png(self) -> bytes:
        from nimber.views.pictures import steps_png, table_png
        from nimber.views.plots import heaps_png

        game, names, values = self.table.game, self.table.names, self.table.values
        if self.rounds is not None:
            return steps_png(str(game), self._grids("en"))
        if values.ndim == 1 and self.table.grundy:
            return heaps_png(str(game), names[0], values, period_in(game._setup, values))
        return table_png(str(game), names, values, grundy=self.table.grundy)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str | bytes]:
        """SVG while that is small, then PNG, and where that cannot be had, only the `repr`."""
        with suppress(InputError):
            if self.table.values.size <= _NOTEBOOK_CELLS and len(svg := self.svg()) <= _NOTEBOOK_BYTES:
                return {"image/svg+xml": svg}
        with suppress(InputError):
            return {"image/png": self._png()}
        return {}

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Chart of {self.table!r}>"


def chart_format(path: str | os.PathLike[str]) -> str:
    suffix = path_name(path).rpartition(".")[2].lower()
    if suffix not in ("svg", "png", "txt"):
        raise InputError(phrase("a chart is saved as .svg, .png or .txt, and not as {path}", path=path_name(path)))
    if suffix == "png":
        from nimber.views.plots import require_matplotlib

        require_matplotlib()
    return suffix


def refuse_past_limit(cells: int) -> None:
    if cells > limits.CHART_CELLS:
        raise LimitError(
            phrase(
                "a text or SVG chart shows at most {most:,} cells, all rounds counted: lower --max, or "
                "save it with -o FILE.png",
                most=limits.CHART_CELLS,
            )
        )


def chart(
    game: Game | str,
    max: Limits,
    *,
    grundy: bool = False,
    steps: bool = False,
    heaps: int | None = None,
    timeout: float | None = None,
    memory: int | None = None,
) -> Chart:
    """The chart of outcomes, or of Grundy values, up to `max`. `steps` shows each round of P/N marking.

    >>> import nimber
    >>> print(nimber.chart(nimber.game("kiki"), max=(4, 3)))
    m
    3 | P N P N
    2 | N N N N
    1 | P N P N
      +--------
        1 2 3 4  n
    <BLANKLINE>
    P: the player to move loses    N: the player to move wins
    """
    if grundy and steps:
        raise InputError(phrase("--steps shows the marking of P and N, so it does not go with --grundy"))
    family = as_game(game)._family(heaps)
    if steps:
        refuse_past_limit(prod(box_for(family, read_limits(max))))
    values = table(game, max, grundy=grundy, heaps=heaps, timeout=timeout, memory=memory)
    with Budget(DEFAULT_TIMEOUT if timeout is None else timeout, memory):
        return Chart(values, marking_rounds(family, values.values) if steps else None)
