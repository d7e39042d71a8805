"""The outcome or the Grundy value of every position of a family inside a box."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from math import inf, prod

import numpy as np

from nimber.arith.decimal import brief
from nimber.engines.boxes import BoxFiller
from nimber.engines.checkpoint import Checkpoint
from nimber.engines.compiled import Values
from nimber.formats.files import PathName
from nimber.model import limits
from nimber.model.budget import current, within
from nimber.model.errors import CyclesError, InputError, LimitError, UndecidedError
from nimber.model.game import OUTCOMES, UNDECIDED, Parts, cells_of
from nimber.model.oracle import Basis
from nimber.model.phrases import phrase
from nimber.rules.family import Family
from nimber.solver.remoteness import distances
from nimber.solver.solver import Solver

_PATIENCE = 5.0
"""With no deadline, the seconds that one cell gets where play might never end."""


def box_for(family: Family, maximum: Sequence[int], flag: str = "max") -> tuple[int, ...]:
    """The size of each side, from inclusive limits. One limit serves every coordinate."""
    count, names = len(family.names), ", ".join(family.names)
    if len(maximum) not in (1, count):
        raise InputError(
            phrase(
                "--{flag} takes one number, or one for each of ({names}): got {count}",
                flag=flag,
                names=names,
                count=len(maximum),
            )
        )
    if any(limit < 0 for limit in maximum):
        raise InputError(phrase("--{flag} cannot be negative, and is {value}", flag=flag, value=brief(min(maximum))))
    return tuple(limit + 1 for limit in maximum) * (count // len(maximum))


def require_tabulable(box: Sequence[int]) -> None:
    if len(box) > limits.COORDINATES or max(box, default=0) > limits.CELLS or prod(box) > limits.CELLS:
        raise LimitError(
            phrase(
                "a table holds at most {cells:,} cells in {coordinates} coordinates",
                cells=limits.CELLS,
                coordinates=limits.COORDINATES,
            )
        )


def tabulate(
    family: Family, box: Sequence[int], *, grundy: bool, checkpoint: PathName | None = None
) -> tuple[Values, Basis]:
    game = family.game
    game.require_parameters()
    if grundy:
        game.require_grundy()
    require_tabulable(box)
    current().reserve(prod(box), phrase("the table"))
    filler = SolvingFiller(family, grundy=grundy)
    if checkpoint is None:
        return filler.fill(box), filler.solver.basis
    by_code = filler.has_heap_engine  # The engine stores its own values, which are Grundy values.
    with Checkpoint(checkpoint, family, grundy=grundy or by_code) as filler.resume:
        values = filler.fill(box)
        if not by_code:
            filler.resume.offer(lambda: values)
    return values, filler.solver.basis


def value_of(solver: Solver, parts: Parts, *, grundy: bool) -> int:
    """As in a table: the Grundy value, or the code of the outcome."""
    if not grundy:
        return OUTCOMES.index(solver.outcome(parts))
    if (value := solver.grundy(parts)) is None:
        raise CyclesError(phrase("play can cycle in this game, so it has no Grundy values: ask for outcomes"))
    return value


class SolvingFiller(BoxFiller):
    """Where no engine takes the rule, it asks the solver for each cell. One that may never be decided stays open."""

    def __init__(self, family: Family, *, grundy: bool) -> None:
        code = None
        if family.game.one_coordinate and family.game.may_split:
            from nimber.proof.shapes import splitting_code

            code = splitting_code(family.game)
        super().__init__(family, grundy=grundy, code=code)
        self.solver, self._patience, self._given_up = Solver(family.game), inf, False

    def by_cells(self, box: Sequence[int]) -> Values:
        search, timeout = self.solver.search, current().timeout
        if search.surely_ends:
            self._patience = timeout / 2
        else:
            self._patience = _PATIENCE if timeout == inf else timeout / 4
        self.solver.expect(part for cell in cells_of(box) for part in self.family.parts(cell) or ())
        with current().watching(lambda: search.stored):
            values = super().by_cells(box)
            if self._given_up and not self.grundy:
                self._explore_together(values)
        return values

    def decide(self, parts: Parts, given: tuple[int, ...]) -> int:
        found = None
        try:
            found = None if self._given_up else within(self._patience, lambda: self.solved(parts))
        except UndecidedError:
            current().check()
        self._given_up = found is None
        return UNDECIDED if found is None else found

    def solved(self, parts: Parts) -> int:
        return value_of(self.solver, parts, grundy=self.grundy)

    def _explore_together(self, values: Values) -> None:
        """Explore from all the open cells at once, for as long as more of them get decided."""
        search, outcomes = self.solver.search, self.solver.search.deep.outcomes
        cells = map(tuple, np.argwhere(values == UNDECIDED).tolist())
        vertices = {cell: search.graph.vertex(self.family.parts(cell) or ()) for cell in cells}
        with suppress(UndecidedError):
            while waiting := [vertex for vertex in vertices.values() if vertex not in outcomes]:
                with current().share(self._patience / 2):
                    search.explore(waiting)
        for cell, vertex in vertices.items():
            if vertex in outcomes:
                values[cell] = OUTCOMES.index(outcomes[vertex])


def marking_rounds(family: Family, outcomes: Values) -> Values:
    """The round of P/N marking that reaches each P and N cell, which is its remoteness; -1 elsewhere."""
    solver = Solver(family.game)
    cells = cells_of(outcomes.shape)
    positions = {cell: family.parts(cell) or () for cell in cells if outcomes[cell] in (0, 1)}
    marked = distances(solver, list(positions.values()))
    rounds = np.full(outcomes.shape, -1, np.int32)
    for cell, parts in positions.items():
        rounds[cell] = marked[parts][1]
    return rounds
