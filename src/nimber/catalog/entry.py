"""What a catalogue game consists of."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from nimber.arith.decimal import brief
from nimber.model.errors import InputError
from nimber.model.game import Parameters, Part, Parts, Ruleset
from nimber.model.oracle import Basis, Declined, Oracle
from nimber.model.phrases import phrase
from nimber.model.shape import Shape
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
            raise InputError(phrase("the parameter {name} of {game} is one number", name=name, game=self.game.name))
        if least is not None and value < least:
            reason = phrase(
                "the parameter {name} of {game} is at least {least}, not {value}",
                name=name,
                game=self.game.name,
                least=least,
                value=brief(value),
            )
            raise InputError(reason)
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

    @property
    def on(self) -> str | None:
        """The kind of shape that the game needs, if it needs one."""
        return _parsed(self.rule).on

    def build(self, params: Parameters, *, misere: bool = False, shape: Shape | None = None) -> TreeGame:
        game = TreeGame(_parsed(self.rule), self.name, params, misere=misere, shape=shape)
        if self.theorem is not None and not game.unset:
            game.oracles = (self.theorem(game),)
        return game


_parsed = cache(parse_rule)
