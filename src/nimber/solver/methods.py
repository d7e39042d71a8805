"""The oracles that need no knowledge of a game beyond its rule. A new method is added here."""

from nimber.engines.search import Glance, Search
from nimber.engines.table_oracle import TableOracle
from nimber.model.oracle import Oracle


def general_oracles(search: Search) -> list[Oracle]:
    return [Glance(search), TableOracle(search.game), search]
