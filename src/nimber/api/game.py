"""Games and positions, as users hold them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from nimber.model.budget import bounded
from nimber.model.game import Move, Part, Parts, Ruleset
from nimber.model.phrases import english
from nimber.positions.naming import build
from nimber.positions.setup import Setup
from nimber.positions.sums import Sum, games_after, position_at, require_one_convention, runs, written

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
        rules = self._rules
        if rules.rest is None:
            return rules.names
        return (*rules.names, f"*{rules.rest}" if rules.letters is None else rules.rest)

    @property
    def letters(self) -> str | None:
        """Those that a word may have, if the last coordinate is a word."""
        return self._rules.letters

    @property
    def cells(self) -> tuple[Any, ...] | None:
        """On a shape, what each number of the list stands for: a vertex, or the `(row, col)` of a grid."""
        from nimber.positions.boards import cell_keys

        return None if self._rules.shape is None else cell_keys(self._rules.shape)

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
        """The position with these coordinates. Several heaps, or several words, are a sum.

        A function whose one argument is a tuple, a list or a set takes that, and several of them are a sum.
        The cells of a shape may be one argument: rows, or a mapping from some of `cells`. Any left out hold 1.
        """
        with bounded():
            if self._rules.shape is not None and self._setup.header.rest and not self._setup.header.letters:
                from nimber.positions.boards import flattened

                coordinates = tuple(flattened(self._rules.shape, coordinates))
            position = position_at(self._setup, coordinates)
            return position_in(self if position.home is self._setup else public_game(position.home), position.parts)

    def __eq__(self, other: object) -> bool:
        return self._setup == other._setup if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.name, self.misere))

    def __str__(self) -> str:
        return english(str(self._setup))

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
        if setup.rules.shape is not None:
            from nimber.positions.shapes import shape_repr

            arguments.append(f"on={shape_repr(setup.rules.shape)}")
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

    __slots__ = ("_home", "games", "parts")

    def __init__(self, games: Sequence[Game], parts: Parts, home: Game) -> None:
        self.games, self.parts, self._home = tuple(games), parts, home

    @property
    def _sum(self) -> Sum:
        return Sum(self._home._setup, self.parts, tuple(game._setup for game in self.games))

    def _after(self, move: Move) -> Position:
        return Position(games_after(self.games, move), move.applied(self.parts), self._home)

    def __add__(self, other: Position) -> Position:
        if not isinstance(other, Position):
            return NotImplemented
        require_one_convention([self._home._setup, other._home._setup])
        return Position(self.games + other.games, self.parts + other.parts, self._home)

    def __radd__(self, other: int) -> Position:
        return self if other == 0 else NotImplemented  # Lets sum() work.

    def __iter__(self) -> Iterator[Part]:
        return iter(self.parts)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return (self.parts, self.games) == (other.parts, other.games)

    def __hash__(self) -> int:
        return hash(self.parts)

    def __str__(self) -> str:
        return english(str(self._sum))

    def _repr_html_(self) -> str:
        from nimber.views.html import card, stones

        return card(str(self), stones(self.parts))

    def __repr__(self) -> str:
        calls = []
        for _, stretch, as_heaps in runs(self._sum.games):
            game, parts = self.games[stretch.start], self.parts[stretch]
            for numbers in [tuple(part[0] for part in parts)] if as_heaps else parts:
                arguments = numbers if game._rules.state is None else (numbers,)
                calls.append(f"{game!r}({', '.join(map(written, arguments))})")
        return " + ".join(calls) or "<Position with no parts>"


def public_game(setup: Setup) -> Game:
    game = Game.__new__(Game)
    game._setup = setup
    return game


def position_in(game: Game, parts: Parts) -> Position:
    return Position((game,) * len(parts), parts, game)


def setup_in(value: object) -> Setup | None:
    """What a `Game` wraps, or None for any other value."""
    return value._setup if isinstance(value, Game) else None


def as_game(value: Game | str) -> Game:
    """Functions that take a game also take its text."""
    return value if isinstance(value, Game) else public_game(build(value, {}))
