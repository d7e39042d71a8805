"""Games and positions, as users hold them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from operator import index
from typing import TYPE_CHECKING, Any

from nimber.arith.decimal import to_decimal
from nimber.model.budget import bounded, current
from nimber.model.errors import InputError
from nimber.model.game import Move, Part, Parts, Ruleset, value_text
from nimber.rules.evaluator import TreeGame
from nimber.rules.targets import coordinate
from nimber.solver.union import Union, tagged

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

    def __init__(
        self,
        rules: Ruleset,
        spec: Any,
        *,
        start: str | None = None,
        arity: int | None = None,
        opening: str | None = None,
    ) -> None:
        self._rules, self._spec = rules, spec
        self._start, self._arity, self._opening = start, arity, start or opening
        if start is not None or arity is not None:
            self._family()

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
        from nimber.rules.evaluator import tree_of
        from nimber.rules.printer import rule_text

        tree = tree_of(self._rules)
        return None if tree is None else rule_text(tree.written)

    def _family(self, heaps: int | None = None) -> Family:
        from nimber.rules.family import Family

        return Family(self._rules, start=self._start, arity=self._arity, heaps=heaps)

    @cached_property
    def _openings(self) -> Family:
        from nimber.rules.family import Family

        return Family(self._rules, start=self._opening)

    def __call__(self, *coordinates: Any) -> Position:
        """The position with these coordinates. For a game of one coordinate, several are a sum."""
        rules = self._rules
        rules.require_parameters()
        try:
            values = tuple(coordinate(value, integers=isinstance(rules, TreeGame)) for value in coordinates)
        except ValueError as error:
            raise InputError(str(error)) from None
        with bounded():
            parts = self._parts(values)
        return Position((self,) * len(parts), parts, self)

    def _parts(self, values: Part) -> Parts:
        rules, count = self._rules, len(values)
        fits = rules.takes(count) and self._arity in (None, count)
        if self._opening is not None and (self._start is not None or not fits):
            width = len(self._openings.names)
            if count == width or (width == 1 and count and not fits):
                if isinstance(opened := self._openings.read(values), str):
                    raise InputError(f"{value_text(values)} is not an opening of {self._label}: {opened}")
                return opened
        if not fits and not (rules.one_coordinate and count):
            wanted = self._arity or len(rules.names)
            least = "at least " if rules.rest is not None and self._arity is None else ""
            given = " ".join(map(value_text, values[:20]))
            raise InputError(
                f"{self._label} takes {least}{wanted} number{'s' * (wanted != 1)} ({rules.signature}), "
                + (f"got {count}: {given}" if count else "got none")
            )
        parts = (values,) if fits else tuple(zip(values))
        for part in parts:
            if (fault := rules.fault(part)) is not None:
                raise InputError(f"{' '.join(map(value_text, part))} is not a position of {self._label}: {fault}")
        return parts

    @property
    def _label(self) -> str:
        return "this rule" if "->" in self.name else self.name

    def _key(self) -> tuple[Any, ...]:
        return self._spec, self._rules.params, self.misere, self._rules.signed

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        return (self._key(), self._start, self._arity) == (other._key(), other._start, other._arity)

    def __hash__(self) -> int:
        return hash((self.name, self.misere))

    def __str__(self) -> str:
        settings = [f"{name}={value_text(value)}" for name, value in self._rules.params.items()]
        settings += ["misère"] * self.misere
        return " ".join(self.name.split()) + (f" ({', '.join(settings)})" if settings else "")

    def _repr_html_(self) -> str:
        from nimber.api.chart import glimpse
        from nimber.views.html import card

        rule = self.rule
        return card(str(self) + f"\n{rule}" * (rule is not None and "->" not in self.name), glimpse(self))

    def __repr__(self) -> str:
        params = ", ".join(f"{name!r}: {_written(value)}" for name, value in self._rules.params.items())
        options = {"misere": self.misere, "signed": self._rules.signed, "start": self._start, "arity": self._arity}
        arguments = [repr(self._spec) if isinstance(self._spec, str) else self.name]
        arguments += [f"params={{{params}}}"] * bool(params) + [f"{k}={v!r}" for k, v in options.items() if v]
        return f"nimber.game({', '.join(arguments)})"


def _written(value: Any) -> str:
    if type(value) is tuple:
        return f"({', '.join(map(_written, value))}{',' * (len(value) == 1)})"
    if type(value) is not int:
        return repr(value)
    current().tick(value.bit_length() >> 6)
    return to_decimal(value)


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
        self.games, self.parts = tuple(games), parts
        self._home = home  # It gives the convention of play even to a position with no parts.

    def __add__(self, other: Position) -> Position:
        if not isinstance(other, Position):
            return NotImplemented
        if self._home.misere != other._home.misere:
            raise InputError("a sum cannot mix normal and misère play")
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

    def _runs(self) -> Iterator[tuple[Game, list[Part]]]:
        """The parts, grouped as they are written: heaps of a named game stand together."""
        for game, pairs in groupby(zip(self.games, self.parts, strict=True), key=lambda pair: pair[0]):
            parts = [part for _, part in pairs]
            as_heaps = game._rules.one_coordinate and "->" not in game.name
            yield game, [tuple(part[0] for part in parts)] if as_heaps else parts

    def _text(self, *, named: bool = True) -> str:
        """As the command line takes it."""
        runs = list(self._runs())
        words = []
        for game, parts in runs:
            name = f'"{game.name}" ' if " " in game.name or ">" in game.name else game.name + " "
            numbers = " + ".join(" ".join(map(_written, part)) or "()" for part in parts)
            words.append(name * (len(runs) > 1 or (named and "->" not in name)) + numbers)
        return " + ".join(words) or "(nothing)"

    def __str__(self) -> str:
        return self._text()

    def _repr_html_(self) -> str:
        from nimber.views.html import card, stones

        return card(str(self), stones(self.parts))

    def __repr__(self) -> str:
        calls = (f"{game!r}({', '.join(map(_written, part))})" for game, parts in self._runs() for part in parts)
        return " + ".join(calls) or "<Position with no parts>"

    def _as_one_game(self) -> tuple[Ruleset, Parts]:
        """The game that the solver sees, and the parts in it."""
        members: list[Game] = []
        indexes: dict[int, int] = {}
        for game in self.games:
            if id(game) not in indexes:
                indexes[id(game)] = next((i for i, m in enumerate(members) if m._key() == game._key()), len(members))
                members += [game] * (indexes[id(game)] == len(members))
        if len(members) < 2:
            return (members[0] if members else self._home)._rules, self.parts
        parts = (tagged(indexes[id(game)], (part,))[0] for game, part in zip(self.games, self.parts, strict=True))
        return Union([member._rules for member in members]), tuple(parts)

    def _after(self, move: Move, rules: Ruleset) -> Position:
        """The position after a move that the solver found in `rules`."""
        at = move.part
        result = tuple(part[1:] for part in move.result) if isinstance(rules, Union) else move.result
        games = self.games[:at] + self.games[at : at + 1] * len(result) + self.games[at + 1 :]
        return Position(games, Move(at, result).applied(self.parts), self._home)

    def _json(self) -> list[list[str]]:
        return [[value if isinstance(value, str) else _written(value) for value in part] for part in self.parts]


def require(value: object, kind: type, example: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"expected a {kind.__name__}, such as {example}, not {type(value).__name__}")


def whole(flag: str, value: Any, least: int) -> int:
    if not hasattr(value, "__index__") or index(value) < least:
        shown = value_text(value) if isinstance(value, int | str) else type(value).__name__
        raise InputError(f"--{flag} is a whole number from {least}, not {shown[:60]}")
    return index(value)
