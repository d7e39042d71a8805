"""The genus of every position of a family inside a box."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.engines.compiled import Values
from nimber.model.budget import OutOfBudget, OutOfWork, current
from nimber.model.errors import CyclesError, InputError, UndecidedError
from nimber.model.game import N_CELL, NO_POSITION, P_CELL, UNDECIDED, Parts, cells_of
from nimber.model.genus import Genus, misere_value
from nimber.model.oracle import Basis, NoGrundyValue
from nimber.model.phrases import phrase
from nimber.rules.family import Family
from nimber.solver.genus.finder import GenusFinder
from nimber.solver.solver import Solver
from nimber.solver.tables import require_tabulable

_PATIENCE = 5.0
"""With no deadline, the seconds that one cell gets where play might never end."""
_REPORT_EVERY = 64
_LARGEST_VALUE = 2**63 - 1


def tabulate_genus(family: Family, box: Sequence[int], *, grundy: bool) -> tuple[Values, Basis, NDArray[Any]]:
    """What `tabulate` gives, and an array with each `Genus`: None for no position, and from the first undecided one."""
    game, budget = family.game, current()
    game.require_parameters()
    if game.has_goals:
        raise InputError(phrase("there is no genus in a game with goals"))
    if grundy:
        game.require_grundy()
    require_tabulable(box)
    budget.reserve(prod(box) * 16, phrase("the table"))
    values: Values = np.full(box, UNDECIDED, np.int64 if grundy else np.int8)
    genera = np.full(box, None, object)
    solver, distinct, given_up = Solver(game), dict[Genus, Genus](), False
    finder, patience = GenusFinder(game, solver.bases, Solver), _patience(solver)
    for done, cell in enumerate(cells_of(box)):
        budget.tick(16)
        if done % _REPORT_EVERY == 0:
            budget.report(phrase("filling the table"), done, values.size)
        if (parts := family.parts(cell)) is None:
            values[cell] = NO_POSITION
        elif given_up or (genus := _within(patience, finder, parts)) is None:
            given_up = True
        else:
            genera[cell] = distinct.setdefault(genus, genus)
            values[cell] = _value(genus, grundy=grundy, misere=game.misere)
    return values, solver.basis, genera


def _patience(solver: Solver) -> float:
    if solver.surely_ends:
        return inf
    return _PATIENCE if current().timeout == inf else current().timeout / 4


def _within(seconds: float, finder: GenusFinder, parts: Parts) -> Genus | None:
    try:
        with current().share(seconds):
            return finder.genus(parts)
    except NoGrundyValue:
        raise CyclesError(phrase("play can cycle in this game, so it has no genus: ask for outcomes")) from None
    except UndecidedError as error:
        if isinstance(error, OutOfBudget) and not isinstance(error, OutOfWork):
            raise
        current().check()
        return None


def _value(genus: Genus, *, grundy: bool, misere: bool) -> int:
    if not grundy:
        return N_CELL if (misere_value(genus) if misere else genus.grundy) else P_CELL
    if genus.grundy > _LARGEST_VALUE:
        raise InputError(
            phrase("a table holds Grundy values below 2^63: leave out --grundy, since each genus shows its own")
        )
    return genus.grundy
