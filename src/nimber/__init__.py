"""Impartial games: give the rule, and get the winner, the move and the chart.

>>> import nimber
>>> bash = nimber.game("n -> n-k for k in 1..m", params={"m": 3})
>>> answer = nimber.solve(bash(10) + nimber.game("wythoff")(8, 12))
>>> answer.outcome, answer.basis
('N', 'search')
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from nimber.model.version import VERSION

__version__ = VERSION

# Each name is imported on first use, which keeps the command line quick to start.
_HOMES = {
    "model.errors": ("InputError", "NimberError", "RefutedError", "UndecidedError"),
    "api.game": ("Game", "Position"),
    "api.naming": ("game", "games", "load"),
    "api.solve": ("Answer", "solve"),
    "api.moves": ("moves",),
    "api.nimbers": ("Nimber",),
    "api.table": ("Table", "table"),
    "api.period": ("Period", "period"),
    "api.quotient": ("Quotient", "quotient"),
    "api.count": ("Count", "count"),
    "api.chart": ("Chart", "chart"),
    "api.law": ("Law", "discover", "verify"),
    "api.check": ("Check", "check"),
    "api.export": ("export",),
    "api.graph": ("Graph", "graph"),
    "api.judge": ("judge",),
    "api.stress": ("StressTest",),
    "api.survey": ("survey",),
}

if TYPE_CHECKING:
    from nimber.api.chart import Chart as Chart
    from nimber.api.chart import chart as chart
    from nimber.api.check import Check as Check
    from nimber.api.check import check as check
    from nimber.api.count import Count as Count
    from nimber.api.count import count as count
    from nimber.api.export import export as export
    from nimber.api.game import Game as Game
    from nimber.api.game import Position as Position
    from nimber.api.graph import Graph as Graph
    from nimber.api.graph import graph as graph
    from nimber.api.judge import judge as judge
    from nimber.api.law import Law as Law
    from nimber.api.law import discover as discover
    from nimber.api.law import verify as verify
    from nimber.api.moves import moves as moves
    from nimber.api.naming import game as game
    from nimber.api.naming import games as games
    from nimber.api.naming import load as load
    from nimber.api.nimbers import Nimber as Nimber
    from nimber.api.period import Period as Period
    from nimber.api.period import period as period
    from nimber.api.quotient import Quotient as Quotient
    from nimber.api.quotient import quotient as quotient
    from nimber.api.solve import Answer as Answer
    from nimber.api.solve import solve as solve
    from nimber.api.stress import StressTest as StressTest
    from nimber.api.survey import survey as survey
    from nimber.api.table import Table as Table
    from nimber.api.table import table as table
    from nimber.model.errors import InputError as InputError
    from nimber.model.errors import NimberError as NimberError
    from nimber.model.errors import RefutedError as RefutedError
    from nimber.model.errors import UndecidedError as UndecidedError
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"nimber.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'nimber' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]

    class _Package(ModuleType):
        def __setattr__(self, name: str, value: object) -> None:
            """Importing the package `export/` must not hide the function `export`."""
            if not (name in __all__ and isinstance(value, ModuleType)):
                super().__setattr__(name, value)

    sys.modules[__name__].__class__ = _Package
