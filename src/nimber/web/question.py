"""What the page asks about: fields of text, read into a game and its positions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NoReturn

from nimber.formats.numbers import read_number, read_setting
from nimber.formats.text import clipped, plain
from nimber.model.budget import OutOfBudget, OutOfTime, OutOfWork, current
from nimber.model.errors import InputError, NimberError, RuleError, UndecidedError
from nimber.model.messages import LANGUAGES
from nimber.positions.naming import build
from nimber.positions.reading import read_position
from nimber.positions.setup import Setup
from nimber.positions.sums import Sum
from nimber.rules.family import Family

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
            return {"kind": "time" if isinstance(error, OutOfTime | OutOfWork) else "memory", "text": str(error)}
        case NimberError():
            return {"kind": "undecided" if isinstance(error, UndecidedError) else "input", "text": str(error)}
    return {"kind": "fault", "text": f"a fault in nimber: {type(error).__name__}: {error}"}


def _one_game_only(word: str) -> NoReturn:
    raise InputError(f"{clipped(word)!r} is not a number, and the page plays one game at a time")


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
        """A share of the question's time, as the arguments of a public function."""
        return {"timeout": current().timeout * share, "memory": self._memory}

    def _build(self, params: Mapping[str, Any], **shape: Any) -> Setup:
        return build(self._fields.get("game", ""), params, misere=bool(self["misere"]), **shape)

    @cached_property
    def bare(self) -> Setup:
        """The rule alone."""
        with blaming("game"):
            game = self._build({})
            if game.rules.on is not None:
                raise InputError(f"the page cannot show a game on a {game.rules.on}: use nimber solve or nimber play")
            return game

    @cached_property
    def _params(self) -> dict[str, Any]:
        params: dict[str, Any] = {}
        for name in self.bare.rules.parameters:
            if text := self[f"p.{name}"]:
                with blaming(f"p.{name}"):
                    params[name] = read_setting(text, braces=True)
        return params

    @cached_property
    def game(self) -> Setup:
        """The game whose positions are played: any number of heaps, and no family of openings."""
        with blaming("game"):
            return self._build(self._params) if self._params else self.bare

    @cached_property
    def opened(self) -> Setup:
        """The game as its first position is written."""
        game = self.game
        with blaming("start"):
            return self._build(self._params, start=self._fields["start"]) if self["start"] else game

    @cached_property
    def charted(self) -> Setup:
        """The game as charts and formulas range over it."""
        header = self.opened.header
        if header.rest is None or header.letters is not None:
            return self.opened
        fewest = max(len(header.names), 1)
        arity = self.number("arity", max(_USUAL_ARITY, fewest + 1), fewest, max(_MOST_COORDINATES, fewest))
        with blaming("start"):
            return self._build(self._params, start=self["start"] or None, arity=arity)

    @property
    def takes_heaps(self) -> bool:
        return self.charted.header.rest is None and len(self.charted.family().names) == 1

    @cached_property
    def heaps(self) -> int | None:
        count = self.number("heaps", 1, 1, _MOST_COORDINATES) if self.takes_heaps else 1
        return count if count > 1 else None

    @cached_property
    def family(self) -> Family:
        if (header := self.charted.header).letters is not None:
            example = "" if header.names or self["start"] else f', such as n -> "{header.letters[0]}"*n'
            raise InputError(f"{header.rest} is a word, and a chart needs numbers: name them under Openings{example}")
        return self.charted.family(self.heaps)

    @property
    def has_grundy(self) -> bool:
        return self.bare.rules.algebra.has_grundy

    @property
    def grundy(self) -> bool:
        return bool(self["grundy"]) and self.has_grundy

    def require_parameters(self) -> None:
        if unset := self.game.rules.unset:
            raise _UnsetError(unset[0])

    def position(self, name: str, game: Setup | None = None) -> Sum:
        """A field such as `3 5 + 1 2`. A blank one is the position with no parts."""
        self.require_parameters()
        with blaming(name):
            if not self[name]:
                return Sum(self.game, ())
            return read_position(game or self.game, self[name].split(), _one_game_only)


def shape(question: Question) -> Reply:
    """Which fields the game needs. The parameters are listed even if the value of one is wrong."""
    reply: Reply = {"parameters": question.bare.rules.parameters, "grundy": question.has_grundy}
    try:
        return reply | {"arity": question.charted.arity, "heaps": question.takes_heaps and (question.heaps or 1)}
    except InputError as error:
        return reply | {"error": failure(error)}
