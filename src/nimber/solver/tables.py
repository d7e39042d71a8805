"""The outcome or the Grundy value of every position of a family inside a box."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from math import inf, prod
from time import monotonic

import numpy as np

from nimber.arith.decimal import brief
from nimber.discovery.periodic.codes import code_table, heap_engine
from nimber.engines.checkpoint import Checkpoint
from nimber.engines.compiled import Values, compiled_table
from nimber.engines.resume import Resume
from nimber.formats.files import PathName
from nimber.model import limits
from nimber.model.budget import current, within
from nimber.model.errors import CyclesError, InputError, LimitError, UndecidedError
from nimber.model.game import NO_POSITION, OUTCOMES, UNDECIDED, Part, Parts, cells_of
from nimber.model.oracle import Basis, Declined
from nimber.rules.family import Family
from nimber.solver.remoteness import distances
from nimber.solver.solver import Solver

_PATIENCE = 5.0
"""With no deadline, the seconds that one cell gets where play might never end."""


def box_for(family: Family, maximum: Sequence[int], flag: str = "max") -> tuple[int, ...]:
    """The size of each side, from inclusive limits. One limit serves every coordinate."""
    count, names = len(family.names), ", ".join(family.names)
    if len(maximum) not in (1, count):
        raise InputError(f"--{flag} takes one number, or one for each of ({names}): got {len(maximum)}")
    if any(limit < 0 for limit in maximum):
        raise InputError(f"--{flag} cannot be negative, and is {brief(min(maximum))}")
    return tuple(limit + 1 for limit in maximum) * (count // len(maximum))


def require_tabulable(box: Sequence[int]) -> None:
    if len(box) > limits.COORDINATES or max(box, default=0) > limits.CELLS or prod(box) > limits.CELLS:
        raise LimitError(f"a table holds at most {limits.CELLS:,} cells in {limits.COORDINATES} coordinates")


def tabulate(
    family: Family, box: Sequence[int], *, grundy: bool, checkpoint: PathName | None = None
) -> tuple[Values, Basis]:
    game = family.game
    game.require_parameters()
    if grundy and not game.adds_by_xor:
        raise InputError(f"there are no Grundy values {'in misère play' if game.misere else 'in a game with goals'}")
    require_tabulable(box)
    current().reserve(prod(box), "the table")
    if checkpoint is None:
        return _tabulate(family, box, grundy, Resume())
    by_code = family.plain and heap_engine(game) is not None
    with Checkpoint(checkpoint, family, grundy=grundy or by_code) as resume:
        values, basis = _tabulate(family, box, grundy, resume)
        if not by_code:
            resume.offer(lambda: values)
    return values, basis


def _tabulate(family: Family, box: Sequence[int], grundy: bool, resume: Resume) -> tuple[Values, Basis]:
    game = family.game
    with suppress(Declined):
        if family.plain and (values := code_table(game, box[0], resume)) is not None:
            return values if grundy else np.minimum(values, 1).astype(np.int8, copy=False), "search"
        if family.plain:
            return compiled_table(game, box, grundy=grundy, resume=resume), "search"
        if family.heaps is not None and family.opening is None and game.adds_by_xor:
            heap = code_table(game, max(box))
            return _sums(
                compiled_table(game, (max(box),), grundy=True) if heap is None else heap, box, grundy
            ), "search"
    return _cell_by_cell(family, box, grundy, resume)


def _sums(heap: Values, box: Sequence[int], grundy: bool) -> Values:
    current().reserve(prod(box) * 10, "the table")
    sides = [heap[:size] for size in box]
    total: Values = reduce(np.bitwise_xor.outer, sides)
    if not grundy:
        total = (total != 0).astype(np.int8)
    total[reduce(np.logical_or.outer, [side < 0 for side in sides])] = NO_POSITION
    return total


def _cell_by_cell(family: Family, box: Sequence[int], grundy: bool, resume: Resume) -> tuple[Values, Basis]:
    solver = Solver(family.game)
    deep = solver.search.deep
    with current().watching(lambda: len(deep.values) + len(deep.outcomes)):
        return _fill_by(solver, family, box, grundy, resume)


def _fill_by(solver: Solver, family: Family, box: Sequence[int], grundy: bool, resume: Resume) -> tuple[Values, Basis]:
    budget = current()
    budget.reserve(prod(box) * (4 if grundy else 1), "the table")
    values: Values = np.full(box, UNDECIDED, np.int32 if grundy else np.int8)
    if (known := resume.known) is not None:
        common = tuple(slice(min(sizes)) for sizes in zip(known.shape, box, strict=True))
        values[common] = known[common]
    patience = _PATIENCE if budget.timeout == inf and not solver.search.surely_ends else budget.timeout / 2
    left: list[tuple[Part, Parts]] = []
    next_report = 0.0

    def value(parts: Parts) -> int:
        if not grundy:
            return OUTCOMES.index(solver.outcome(parts))
        if (found := solver.grundy(parts)) is None:
            raise CyclesError("play can cycle in this game, so it has no Grundy values: ask for outcomes")
        return found

    for done, cell in enumerate(cells_of(box)):
        budget.tick(16)
        if (now := monotonic()) >= next_report:
            budget.report("filling the table", done, values.size)
            next_report = now + 0.05
        if values[cell] != UNDECIDED:
            continue
        resume.offer(lambda: values)
        if (parts := family.parts(cell)) is None:
            values[cell] = NO_POSITION
            continue
        try:
            found = None if left else within(patience, lambda: value(parts))
        except UndecidedError:
            budget.check()
            found = None
        if found is None:
            left.append((cell, parts))
        else:
            values[cell] = found
    if left and not grundy:
        _together(solver, left, values, patience / 2)
    return values, solver.basis


def _together(solver: Solver, cells: list[tuple[Part, Parts]], values: Values, patience: float) -> None:
    """Explore from all of `cells` at once, for as long as more of them get decided."""
    search, outcomes = solver.search, solver.search.deep.outcomes
    vertices = {cell: search.graph.vertex(parts) for cell, parts in cells}
    try:
        while waiting := [vertex for vertex in vertices.values() if vertex not in outcomes]:
            with current().share(patience):
                search.explore(waiting)
    except UndecidedError:
        pass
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
