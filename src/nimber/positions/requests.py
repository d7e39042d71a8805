"""What `export` is asked for, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import NamedTuple

from nimber.export.dialogue.plan import Contest, Dialogue
from nimber.export.moves.plan import Mover
from nimber.export.moves.replies import Algebra, Replying
from nimber.export.plan import Plan
from nimber.formats.say import Say
from nimber.formats.schema import Field, every_field, parse_schema
from nimber.model.errors import InputError
from nimber.model.phrases import joined, phrase
from nimber.positions.arguments import Limits
from nimber.positions.naming import build
from nimber.positions.saying import separator
from nimber.positions.setup import Setup
from nimber.positions.variants import binding_for, is_a_default
from nimber.solver.many_moves import record_axes

Writer = Callable[[Plan, list[str], Dialogue | None, Mover | None], str]
"""What writes a program for a fixed few numbers, from its head and the rest."""


class Exported(NamedTuple):
    """What `nimber export --json` prints. A table has the verdict of the law it stands in for, and a `max`.

    A quotient with a `max` has the verdict "partial". A search looks for no law, so its verdict is "unknown".
    """

    code: str
    target: str
    verdict: str
    formula: str | None
    max: list[int] | None
    warning: str | None


class Request(NamedTuple):
    """With no `dialogue`, only the function is wanted. `grundy` says that the values of parts are."""

    game: Setup
    target: str
    dialogue: Dialogue | None
    grundy: bool
    heaps: int | None
    max: Limits | None
    timeout: float | None
    memory: int | None

    @property
    def say(self) -> Say:
        return Say() if self.dialogue is None else self.dialogue.say

    @property
    def contest(self) -> Contest | None:
        return None if self.dialogue is None else self.dialogue.contest

    @property
    def reads_sums(self) -> bool:
        """Whether a case of the judge's format has a list or a group of parts."""
        return self.contest is not None and self.contest.binding.heaps is not None

    @property
    def has_rows_of_heaps(self) -> bool:
        """Whether each round of a group holds a list of them."""
        if self.contest is None or self.contest.binding.heaps in (None, *self.contest.binding.coordinates):
            return False
        return any(self.field(name).count is not None for name in self.contest.binding.coordinates)

    def field(self, name: str) -> Field:
        assert self.contest is not None
        return next(field for field in every_field(self.contest.schema.fields) if field.name == name)

    def replying(self, algebra: Algebra, *, has_draws: bool = False) -> Replying:
        rules = self.game.rules
        arity = len(rules.names) + (0 if rules.rest is None else 2)
        records = frozenset(axis for axis in record_axes(rules, arity) if axis < len(rules.names))
        return Replying(algebra, self.say, rules.has_goals, records, separator(rules), has_draws)

    def require_numbers(self) -> None:
        """For a law, which leaves only numbers symbolic."""
        for name in () if self.contest is None else self.contest.parameters:
            if self.field(name).count is not None:
                raise InputError(
                    phrase(
                        "the parameter {name} is a list, and a law leaves only numbers symbolic: use --search",
                        name=name,
                    )
                )


def or_search(refusal: str) -> str:
    return joined(". ", (refusal, phrase("With --search, the program searches each position instead")))


def respelled(game: Setup, rule: str, unset: Collection[str] = ()) -> Setup:
    """`game` with this text as its rule, and with no value for the parameters `unset`."""
    rules = game.rules
    params = {name: value for name, value in rules.params.items() if name not in unset}
    return build(rule, params, misere=rules.misere, start=game.start, arity=game.arity)


def without_defaults(game: Setup, text: str) -> Setup:
    """A parameter that the input gives is symbolic, even if a Python function has a default for it."""
    fields = (field.name for field in every_field(parse_schema(text).fields))
    given = [name for name in fields if name not in game.header.names and is_a_default(game.rules, name)]
    if given and game.rule is None:
        raise InputError(
            phrase("the parameter {name} cannot stay symbolic, for {reason}", name=given[0], reason=game.rules.opacity)
        )
    return respelled(game, game.rule, given) if given and game.rule is not None else game


def contest_for(game: Setup, text: str, heaps: int | None) -> Contest:
    schema = parse_schema(text)
    binding = binding_for(game, schema)
    if heaps is not None:
        raise InputError(phrase('--input says how many heaps there are: write it like "h[3]", without --heaps'))
    for name in binding.parameters:
        if name not in game.rules.unset:
            raise InputError(
                phrase("the parameter {name} has a value, and is a field of --input too: keep one", name=name)
            )
    return Contest(text, binding.marked(schema), binding, game.rules.unset)
