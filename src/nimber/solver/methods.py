"""The oracles that need no knowledge of a game beyond its rule. A new method is added here."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nimber.engines.search import Glance, Search
from nimber.engines.table_oracle import TableOracle
from nimber.model.oracle import Oracle
from nimber.rules.list_family import ListFamily
from nimber.solver.finders import Discoverer, HeapOracle
from nimber.solver.list_finder import ListFinder
from nimber.solver.quotients import LongTurn, Quotients, ShortTurn
from nimber.solver.searches import BeforeLaws, BeforeTable, RemovalFirst, Searches
from nimber.solver.tame_sums import TameSums, TameTurn

if TYPE_CHECKING:
    from nimber.solver.genus.theorems import Solvers
    from nimber.solver.list_heaps import HeapSolvers


class Methods:
    """Those that come `first` are asked in turn, and then the others `by_cost`."""

    def __init__(
        self, search: Search, lists: tuple[ListFamily, HeapSolvers] | None = None, solver_for: Solvers | None = None
    ) -> None:
        game = search.game
        self.searches, table = Searches(search), TableOracle(game)
        self.first: list[Oracle] = [RemovalFirst(self.searches), Glance(search)]
        self.by_cost: list[Oracle] = [
            HeapOracle(game),
            BeforeTable(self.searches, table),
            table,
            BeforeLaws(self.searches),
        ]
        self.quotients = Quotients(game)
        if not game.algebra.has_grundy:
            self.first.insert(1, ShortTurn(self.quotients, search))
            self.by_cost.append(LongTurn(self.quotients))
        if game.misere and not game.has_goals and solver_for is not None:
            tame = TameSums(game, solver_for)
            self.first.append(TameTurn(tame, is_long=False))
            self.by_cost.insert(-1, TameTurn(tame, is_long=True))
        if lists is None:
            self.by_cost += [Discoverer(game), self.searches]
        else:
            finder = ListFinder(self.searches, *lists)
            self.by_cost += [Discoverer(game, finder.of_every_length), finder, self.searches]
