"""The oracles that need no knowledge of a game beyond its rule. A new method is added here."""

from nimber.engines.search import Glance, Search
from nimber.engines.table_oracle import TableOracle
from nimber.model.oracle import Oracle
from nimber.rules.list_family import ListFamily
from nimber.solver.finders import Discoverer, HeapOracle
from nimber.solver.quoting import LawQuoter


def general_oracles(search: Search, lists: ListFamily | None = None) -> list[Oracle]:
    """The glance comes first, and the others are asked in order of their cost."""
    game = search.game
    quoters = [] if lists is None else [LawQuoter(search, lists)]
    return [Glance(search), HeapOracle(game), TableOracle(game), Discoverer(game), *quoters, search]
