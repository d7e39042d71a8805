"""What the page asks about: fields of text, read into a game and its positions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import Any, NoReturn

from nimber.api.game import Game, Position
from nimber.api.naming import build
from nimber.api.reading import read_position
from nimber.formats.numbers import read_number, read_numbers
from nimber.formats.text import plain
from nimber.model.budget import OutOfBudget, OutOfTime, current
from nimber.model.errors import InputError, NimberError, RuleError, UndecidedError
from nimber.model.game import Move
from nimber.model.messages import LANGUAGES
from nimber.rules.family import Family
from nimber.solver.solver import distinct

Reply = dict[str, Any]

MOST_MOVES = 2000
_MOST_COORDINATES = 6
_USUAL_ARITY = 3


class _FieldError(InputError):
    """The error in `__cause__` belongs to the field that `args[0]` names."""


class _UnsetError(InputError):
    """The parameter that `args[0]` names has no value."""


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except (_FieldError, _UnsetError):
        raise
    except InputError as error:
        raise _FieldError(field) from error


def failure(error: BaseException) -> Reply:
    """An error for the page, which has its own words for every `kind` but "input", "undecided" and "fault"."""
    match error:
        case _FieldError(__cause__=BaseException() as cause):
            return failure(cause) | {"field": error.args[0]}
        case _UnsetError():
            return {"kind": "unset", "text": f"the parameter {error} has no value", "name": str(error)}
        case RuleError():
            place = {"line": error.line, "column": error.column, "source": error.source}
            return {"kind": "input", "text": error.reason, **place}
        case OutOfBudget():
            return {"kind": "time" if isinstance(error, OutOfTime) else "memory", "text": str(error)}
        case NimberError():
            return {"kind": "undecided" if isinstance(error, UndecidedError) else "input", "text": str(error)}
    return {"kind": "fault", "text": f"a fault in nimber: {type(error).__name__}: {error}"}


def _one_game_only(word: str) -> NoReturn:
    raise InputError(f"{word[:60]!r} is not a number, and the page plays one game at a time")


class Question:
    """The fields are those of the page's address. A field that is missing or blank takes its default."""

    def __init__(self, fields: Mapping[str, str], memory: int | None) -> None:
        self._fields, self._memory = fields, memory
        self.language = self["lang"] if self["lang"] in LANGUAGES else LANGUAGES[0]

    def __getitem__(self, name: str) -> str:
        return plain(self._fields.get(name, "")).strip()

    def number(self, name: str, default: int, least: int, most: int) -> int:
        """The field's value, moved into the range."""
        with blaming(name):
            return max(least, min(read_number(self[name]) if self[name] else default, most))

    def budget(self, share: float = 1.0) -> dict[str, Any]:
        """A share of what is left, as the arguments of a public function."""
        return {"timeout": max(current().seconds_left * share, 0.001), "memory": self._memory}

    def _build(self, params: Mapping[str, Any], **shape: Any) -> Game:
        return build(self._fields.get("game", ""), params, misere=bool(self["misere"]), **shape)

    @cached_property
    def bare(self) -> Game:
        """The rule alone."""
        with blaming("game"):
            return self._build({})

    @cached_property
    def _params(self) -> dict[str, Any]:
        params: dict[str, Any] = {}
        for name in self.bare._rules.parameters:
            if text := self[f"p.{name}"]:
                with blaming(f"p.{name}"):
                    values = read_numbers(text)
                params[name] = values[0] if len(values) == 1 and not re.search(r"[,{]|\.\.", text) else tuple(values)
        return params

    @cached_property
    def game(self) -> Game:
        """The game whose positions are played: any number of heaps, and no family of openings."""
        with blaming("game"):
            return self._build(self._params) if self._params else self.bare

    @cached_property
    def charted(self) -> Game:
        """The game as charts and formulas range over it."""
        rules, arity = self.game._rules, None
        if rules.rest is not None and not self["start"]:
            fewest = max(len(rules.names), 1)
            arity = self.number("arity", max(_USUAL_ARITY, fewest + 1), fewest, max(_MOST_COORDINATES, fewest))
        with blaming("start"):
            return self._build(self._params, start=self["start"] or None, arity=arity)

    @property
    def takes_heaps(self) -> bool:
        return self.charted._arity is None and len(self.charted._family().names) == 1

    @cached_property
    def heaps(self) -> int | None:
        count = self.number("heaps", 1, 1, _MOST_COORDINATES) if self.takes_heaps else 1
        return count if count > 1 else None

    @cached_property
    def family(self) -> Family:
        return self.charted._family(self.heaps)

    @property
    def grundy(self) -> bool:
        return bool(self["grundy"]) and self.game._rules.adds_by_xor

    def require_parameters(self) -> None:
        if unset := self.game._rules.unset:
            raise _UnsetError(unset[0])

    def position(self, name: str, game: Game | None = None) -> Position:
        """A field such as `3 5 + 1 2`. A blank one is the position with no parts."""
        self.require_parameters()
        with blaming(name):
            if not self[name]:
                return Position((), (), self.game)
            return read_position(game or self.game, self[name].split(), _one_game_only)


def legal_moves(position: Position) -> tuple[list[Move], bool]:
    """The first `MOST_MOVES` moves, with no work spent on their outcomes, and whether there are more."""
    rules, parts = position._as_one_game()
    every = (Move(index, result) for index, part in enumerate(parts) for result in rules.moves(part))
    found = [] if rules.goal(parts) else list(islice(distinct(parts, every), MOST_MOVES + 1))
    return found[:MOST_MOVES], len(found) > MOST_MOVES


def shape(question: Question) -> Reply:
    """Which fields the game needs. The parameters are listed even if the value of one is wrong."""
    rules = question.bare._rules
    reply: Reply = {"parameters": rules.parameters, "grundy": rules.adds_by_xor}
    try:
        return reply | {"arity": question.charted._arity, "heaps": question.takes_heaps and (question.heaps or 1)}
    except InputError as error:
        return reply | {"error": failure(error)}
