"""The genus of a position that is being solved, and a solver that profits by it."""

from __future__ import annotations

from copy import copy
from weakref import WeakKeyDictionary

from nimber.model.game import Parts
from nimber.model.genus import Genus
from nimber.model.oracle import NoGrundyValue
from nimber.solver.genus.finder import GenusFinder
from nimber.solver.genus.oracle import GenusOracle
from nimber.solver.solver import Solver

_kept: WeakKeyDictionary[Solver, tuple[GenusFinder, Solver | None]] = WeakKeyDictionary()
"""For as long as a solver lives, as it does through a batch: its finder, and in misère play a solver that asks it."""


def genus_with(solver: Solver, parts: Parts) -> tuple[Genus | None, Solver]:
    """The genus of `parts`, if they have one, and the solver that knows most about them. It shares `solver.bases`."""
    if solver.game.has_goals:
        return None, solver
    if solver not in _kept:
        finder = GenusFinder(solver.game, solver.bases, Solver)
        _kept[solver] = finder, _asking(finder, solver) if solver.game.misere else None
    finder, informed = _kept[solver]
    try:
        return finder.genus(parts), informed or solver
    except NoGrundyValue:
        return None, solver


def _asking(finder: GenusFinder, solver: Solver) -> Solver:
    game = copy(solver.game)
    game.oracles = (*game.oracles, GenusOracle(game, finder))
    return Solver(game, solver.bases)
