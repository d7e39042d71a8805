"""The oracles that need no knowledge of a game beyond its rule. A new method is added here."""

from nimber.engines.search import Glance, Search
from nimber.engines.table_oracle import TableOracle
from nimber.model.oracle import Oracle
from nimber.solver.finders import Discoverer, HeapOracle


def general_oracles(search: Search) -> list[Oracle]:
    """The glance comes first, and the others are asked in order of their cost."""
    return [Glance(search), HeapOracle(search.game), TableOracle(search.game), Discoverer(search.game), search]
