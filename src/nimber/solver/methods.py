"""The oracles that need no knowledge of a game beyond its rule. A new method is added here."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nimber.engines.search import Glance, Search
from nimber.engines.table_oracle import TableOracle
from nimber.model.oracle import Oracle
from nimber.rules.list_family import ListFamily
from nimber.solver.finders import Discoverer, HeapOracle
from nimber.solver.list_finder import ListFinder

if TYPE_CHECKING:
    from nimber.solver.list_heaps import HeapSolvers


def general_oracles(search: Search, lists: tuple[ListFamily, HeapSolvers] | None = None) -> list[Oracle]:
    """The glance comes first, and the others are asked in order of their cost."""
    game = search.game
    if lists is None:
        return [Glance(search), HeapOracle(game), TableOracle(game), Discoverer(game), search]
    finder = ListFinder(search, *lists)
    return [
        Glance(search),
        HeapOracle(game),
        TableOracle(game),
        Discoverer(game, finder.of_every_length),
        finder,
        search,
    ]
