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

__version__ = "0.1.0"

__all__ = [
    "Answer",
    "Chart",
    "Check",
    "Count",
    "Game",
    "Graph",
    "InputError",
    "Law",
    "Nimber",
    "NimberError",
    "Period",
    "Position",
    "RefutedError",
    "StressTest",
    "Table",
    "UndecidedError",
    "chart",
    "check",
    "count",
    "discover",
    "export",
    "game",
    "games",
    "graph",
    "judge",
    "load",
    "moves",
    "period",
    "solve",
    "survey",
    "table",
    "verify",
]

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
    from nimber.api.chart import Chart, chart
    from nimber.api.check import Check, check
    from nimber.api.count import Count, count
    from nimber.api.export import export
    from nimber.api.game import Game, Position
    from nimber.api.graph import Graph, graph
    from nimber.api.judge import judge
    from nimber.api.law import Law, discover, verify
    from nimber.api.moves import moves
    from nimber.api.naming import game, games, load
    from nimber.api.nimbers import Nimber
    from nimber.api.period import Period, period
    from nimber.api.solve import Answer, solve
    from nimber.api.stress import StressTest
    from nimber.api.survey import survey
    from nimber.api.table import Table, table
    from nimber.model.errors import InputError, NimberError, RefutedError, UndecidedError
else:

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
