"""What a catalogue game consists of, and how one is found by name."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from nimber.arith.decimal import brief
from nimber.catalog import games
from nimber.model.errors import InputError
from nimber.model.game import Parameters, Part, Parts, Ruleset
from nimber.model.oracle import Basis, Declined, Oracle
from nimber.rules.evaluator import TreeGame
from nimber.rules.parser import parse_rule


class Theorem(Oracle):
    """A known closed form. It is built only once every parameter has a value."""

    basis: Basis = "theorem"
    grundy_formula: str | None = None
    losing_formula: str | None = None
    """The value of a part in normal play, and the test that it is 0. `discover` takes them as claims to be proved."""

    def parameter(self, name: str, *, least: int | None = None) -> int:
        value = self.game.params[name]
        if not isinstance(value, int):
            raise InputError(f"the parameter {name} of {self.game.name} is one number")
        if least is not None and value < least:
            raise InputError(f"the parameter {name} of {self.game.name} is at least {least}, not {brief(value)}")
        return value


class OutcomeTheorem(Theorem):
    """A theorem that gives `outcome` and `winning_moves` for one part. Of the Grundy values it knows only 0."""

    def grundy(self, part: Part) -> int:
        if self.outcome((part,)) != "P":
            raise Declined
        return 0

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        if value:
            raise Declined
        return (move.result for move in self.winning_moves((part,)))


class Entry(NamedTuple):
    """`summary` and `known` (what the theorem says) are in English and Chinese.

    `opening`, written like `--start`, says what a position with fewer numbers means.
    """

    name: str
    rule: str
    summary: tuple[str, str]
    known: tuple[str, str]
    example: str
    theorem: Callable[[Ruleset], Oracle] | None = None
    opening: str | None = None
    aliases: tuple[str, ...] = ()

    def build(self, params: Parameters, *, misere: bool = False) -> TreeGame:
        game = TreeGame(_parsed(self.rule), self.name, params, misere=misere)
        if self.theorem is not None and not game.unset:
            game.oracles = (self.theorem(game),)
        return game


_parsed = cache(parse_rule)


def entries() -> list[Entry]:
    from pkgutil import iter_modules

    return [import_module(f"{games.__name__}.{module.name}").ENTRY for module in iter_modules(games.__path__)]


def find(name: str) -> Entry:
    """The game with this name or alias, in any letter case."""
    key = "-".join(name.lower().replace("_", " ").split())
    if re.fullmatch(r"[a-z][a-z0-9-]{0,40}", key):
        module = f"{games.__name__}.{key.replace('-', '_')}"
        try:
            entry: Entry = import_module(module).ENTRY
            return entry
        except ModuleNotFoundError as error:
            if error.name != module:
                raise
    known = {alias: entry for entry in entries() for alias in (entry.name, *entry.aliases)}
    typed, key = key, re.sub("-?(博弈|博奕|游戏)$|-game$", "", key)
    for spelling in (typed, key, key.replace("'s", "")):
        if spelling in known:
            return known[spelling]
    from difflib import get_close_matches

    near = get_close_matches(key[:60], known, n=1, cutoff=0.5)
    hint = f"did you mean {known[near[0]].name}?" if near else "a rule needs an arrow, as in 'n -> n-1; n-2'."
    raise InputError(f"unknown game {name[:60]!r}: {hint} `nimber games` lists the catalogue")
