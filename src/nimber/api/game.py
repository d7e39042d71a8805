"""Games and positions, as users hold them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from nimber.model.budget import bounded
from nimber.model.game import Part, Parts, Ruleset
from nimber.positions.naming import build
from nimber.positions.setup import Setup
from nimber.positions.sums import Sum, added, position_at, runs, written

if TYPE_CHECKING:
    from nimber.rules.family import Family


class Game:
    """A game, as `nimber.game` returns it. Call it with coordinates to get a `Position`.

    >>> import nimber
    >>> nimber.game("wythoff")(8, 13)
    nimber.game('wythoff')(8, 13)
    >>> print(nimber.game("nim")(3, 4, 5))
    nim 3 4 5
    """

    def __init__(self, rules: Ruleset, spec: Any, **shape: Any) -> None:
        self._setup = Setup(rules, spec, **shape)

    @property
    def name(self) -> str:
        """The catalogue name, the function's name, or the text that was given."""
        return self._rules.name

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the coordinates. A final `*h` keeps its star."""
        return tuple(self._rules.signature.split(", "))

    @property
    def params(self) -> Mapping[str, Any]:
        return dict(self._rules.params)

    @property
    def misere(self) -> bool:
        return self._rules.misere

    @property
    def rule(self) -> str | None:
        """The game in the rule language, or None for an opaque Python function."""
        return self._setup.rule

    @property
    def _rules(self) -> Ruleset:
        return self._setup.rules

    def _family(self, heaps: int | None = None) -> Family:
        return self._setup.family(heaps)

    def __call__(self, *coordinates: Any) -> Position:
        """The position with these coordinates. For a game of one coordinate, several are a sum."""
        with bounded():
            return public_position(position_at(self._setup, coordinates))

    def __eq__(self, other: object) -> bool:
        return self._setup == other._setup if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.name, self.misere))

    def __str__(self) -> str:
        return str(self._setup)

    def _repr_html_(self) -> str:
        from nimber.positions.tables import glimpse
        from nimber.views.html import card

        rule = self.rule if self._setup.named else None
        return card(str(self) if rule is None else f"{self}\n{rule}", glimpse(self._setup))

    def __repr__(self) -> str:
        setup = self._setup
        arguments = [repr(setup.spec) if isinstance(setup.spec, str) else self.name]
        if params := ", ".join(f"{name!r}: {written(value)}" for name, value in self.params.items()):
            arguments.append(f"params={{{params}}}")
        options = {"misere": self.misere, "signed": setup.rules.signed, "start": setup.start, "arity": setup.arity}
        arguments += [f"{name}={value!r}" for name, value in options.items() if value]
        return f"nimber.game({', '.join(arguments)})"


class Position:
    """A sum of independent parts. `parts` holds the coordinates of each, and `games` runs parallel to it.

    >>> import nimber
    >>> position = nimber.game("wythoff")(8, 13) + nimber.game("nim")(4)
    >>> position.parts
    ((8, 13), (4,))
    >>> print(position)
    wythoff 8 13 + nim 4
    """

    def __init__(self, games: Sequence[Game], parts: Parts, home: Game) -> None:
        self._sum = Sum(home._setup, parts, tuple(game._setup for game in games))

    @property
    def parts(self) -> Parts:
        return self._sum.parts

    @cached_property
    def games(self) -> tuple[Game, ...]:
        return tuple(map(public_game, self._sum.games))

    def __add__(self, other: Position) -> Position:
        return public_position(added([self._sum, other._sum])) if isinstance(other, Position) else NotImplemented

    def __radd__(self, other: int) -> Position:
        return self if other == 0 else NotImplemented  # Lets sum() work.

    def __iter__(self) -> Iterator[Part]:
        return iter(self.parts)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return (self.parts, self._sum.games) == (other.parts, other._sum.games)

    def __hash__(self) -> int:
        return hash(self.parts)

    def __str__(self) -> str:
        return str(self._sum)

    def _repr_html_(self) -> str:
        from nimber.views.html import card, stones

        return card(str(self), stones(self.parts))

    def __repr__(self) -> str:
        calls = []
        for game, stretch, as_heaps in runs(self._sum.games):
            parts = self.parts[stretch]
            for numbers in [tuple(part[0] for part in parts)] if as_heaps else parts:
                calls.append(f"{public_game(game)!r}({', '.join(map(written, numbers))})")
        return " + ".join(calls) or "<Position with no parts>"


_held: WeakValueDictionary[int, Game] = WeakValueDictionary()


def public_game(setup: Setup) -> Game:
    """The `Game` that the user holds for `setup`, or else a new one."""
    if (game := _held.get(id(setup))) is None:
        game = _held[id(setup)] = Game.__new__(Game)
        game._setup = setup
    return game


def public_position(inner: Sum) -> Position:
    position = Position.__new__(Position)
    position._sum = inner
    return position


def setup_in(value: object) -> Setup | None:
    """What a `Game` wraps, or None for any other value."""
    return value._setup if isinstance(value, Game) else None


def as_game(value: Game | str) -> Game:
    """Functions that take a game also take its text."""
    return value if isinstance(value, Game) else public_game(build(value, {}))
