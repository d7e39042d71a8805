"""What the page asks about: fields of text, read into a game and its positions."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NoReturn

from nimber.formats.numbers import read_number, read_setting
from nimber.formats.text import clipped, plain
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Part, part_text
from nimber.model.phrases import phrase
from nimber.model.shape import Shape
from nimber.play.sums import spaced_sum
from nimber.positions.naming import build
from nimber.positions.reading import read_position
from nimber.positions.setup import Setup
from nimber.positions.shapes import typed_shape
from nimber.positions.sums import Sum
from nimber.rules.family import Family
from nimber.web.failures import Reply, UnsetError, blaming, failure, worded

MOST_MOVES = 2000
USUAL_SHAPES = {
    "grid": "3x4",
    "graph": "a b\nb c\nc d\nd e\ne a\nb f\nf g\ng c\ne h",
    "tree": "0 1\n0 2\n1 3\n1 4\n2 5\n4 6\n4 7\n5 8",
}
_FIRST_LINES: dict[str, dict[str, Any]] = {"edge": {"header": False}, "0": {"base": 0}, "1": {"base": 1}}
"""What the field `head` says of a graph's first line: that it is an edge, or `n m` with vertices from 0 or from 1."""
_MOST_COORDINATES = 6
_USUAL_ARITY = 3


def _one_game_only(word: str) -> NoReturn:
    raise InputError(phrase("{word!r} is not a number, and the page plays one game at a time", word=clipped(word)))


class Question:
    """The fields are those of the page's address. A field that is missing or blank takes its default."""

    def __init__(self, fields: Mapping[str, str], memory: int | None) -> None:
        self._fields, self._memory = fields, memory

    def __getitem__(self, name: str) -> str:
        return plain(self._fields.get(name, "")).strip()

    def worded(self, wording: Callable[[str], Any] | str) -> Any:
        return worded(self["lang"], wording)

    def number(self, name: str, default: int, least: int, most: int) -> int:
        """The field's value, moved into the range."""
        with blaming(name):
            return max(least, min(read_number(self[name]) if self[name] else default, most))

    def budget(self, share: float = 1.0) -> dict[str, Any]:
        """A share of the question's time, as the arguments of a public function."""
        return {"timeout": current().timeout * share, "memory": self._memory}

    def _build(self, **more: Any) -> Setup:
        return build(self._fields.get("game", ""), self._params, misere=bool(self["misere"]), on=self._shape, **more)

    @cached_property
    def bare(self) -> Setup:
        """The rule alone."""
        with blaming("game"):
            return build(self._fields.get("game", ""), {}, misere=bool(self["misere"]))

    @cached_property
    def _params(self) -> dict[str, Any]:
        params: dict[str, Any] = {}
        for name in self.bare.rules.parameters:
            if text := self[f"p.{name}"]:
                with blaming(f"p.{name}"):
                    params[name] = read_setting(text, braces=True)
        return params

    @cached_property
    def _shape(self) -> Shape | None:
        if (kind := self.bare.rules.on) is None:
            return None
        first_line = {"header": None, "base": None} | _FIRST_LINES.get(self["head"], {})
        with blaming("on"):
            return typed_shape(kind, self["on"] or USUAL_SHAPES[kind], phrase("the list of edges"), **first_line)

    @cached_property
    def game(self) -> Setup:
        """The game whose positions are played: any number of heaps, and no family of openings."""
        with blaming("game"):
            return self._build() if self._params or self._shape else self.bare

    @cached_property
    def opened(self) -> Setup:
        """The game as its first position is written."""
        game = self.game
        with blaming("start"):
            return self._build(start=self._fields["start"]) if self["start"] else game

    @property
    def kind(self) -> str:
        """How its positions are written: as "numbers", a "list" or a "word"; or else they are on a "shape"."""
        header = self.opened.header
        if self.bare.rules.on is not None:
            return "shape"
        return "numbers" if header.rest is None else "list" if header.letters is None else "word"

    @cached_property
    def charted(self) -> Setup:
        """The game as charts and formulas range over it. A list has a fixed length, unless `every` is set."""
        if self.kind != "list" or self["every"]:
            return self.opened
        fewest = max(len(self.opened.header.names), 1)
        arity = self.number("arity", max(_USUAL_ARITY, fewest + 1), fewest, max(_MOST_COORDINATES, fewest))
        with blaming("start"):
            return self._build(start=self["start"] or None, arity=arity)

    @property
    def takes_heaps(self) -> bool:
        return self.kind == "numbers" and len(self.charted.family().names) == 1

    @cached_property
    def heaps(self) -> int | None:
        count = self.number("heaps", 1, 1, _MOST_COORDINATES) if self.takes_heaps else 1
        return count if count > 1 else None

    @cached_property
    def family(self) -> Family:
        if self.kind == "word":
            reason = phrase(
                "{word} is a word, and a chart needs numbers: name them under Openings", word=self.opened.header.rest
            )
            raise InputError(reason)
        return self.charted.family(self.heaps)

    @property
    def has_grundy(self) -> bool:
        return self.bare.rules.algebra.has_grundy

    @property
    def grundy(self) -> bool:
        return bool(self["grundy"]) and self.has_grundy

    def require_parameters(self) -> None:
        if unset := self.game.rules.unset:
            raise UnsetError(unset[0])

    def position(self, name: str, game: Setup | None = None) -> Sum:
        """A field such as `3 5 + 1 2` or `1+4+5`. A blank one is the position with no parts."""
        self.require_parameters()
        with blaming(name):
            game = game or self.game
            if not (text := spaced_sum(self[name], game.header.letters or game.rules.letters or "")):
                return Sum(self.game, ())
            return read_position(game, text.split(), _one_game_only)

    def exact(self, name: str) -> Sum:
        """A field that holds a position in JSON, as replies give them: `[["3", "5"], ["1", "2"]]`."""
        self.require_parameters()
        with blaming(name):
            try:
                parts = json.loads(self._fields.get(name, ""))
            except (ValueError, RecursionError):
                parts = None
            if not isinstance(parts, list) or not all(map(_is_row_of_text, parts)):
                raise InputError(phrase("{text!r} is not a position", text=clipped(self[name])))
            return Sum(self.game, tuple(map(self._part, parts)))

    def _part(self, cells: list[str]) -> Part:
        rules = self.game.rules
        numbers = len(cells) - (rules.letters is not None)
        part = (*map(read_number, cells[:numbers]), *cells[numbers:])
        if not rules.takes(len(part)) or rules.fault(part) is not None:
            raise InputError(phrase("{text!r} is not a position", text=clipped(part_text(part))))
        return part


def _is_row_of_text(row: object) -> bool:
    return isinstance(row, list) and all(isinstance(cell, str) for cell in row)


def shape(question: Question) -> Reply:
    """Which fields the game needs. The parameters and the shape are listed even if the value of one is wrong."""
    rules = question.bare.rules
    reply: Reply = {"parameters": rules.parameters, "grundy": question.has_grundy, "letters": rules.letters}
    if rules.on is not None:
        reply |= {"on": rules.on, "usual": USUAL_SHAPES[rules.on]}
    try:
        return reply | {
            "kind": question.kind,
            "arity": question.charted.arity,
            "heaps": question.takes_heaps and (question.heaps or 1),
            "names": question.opened.header.names,
        }
    except InputError as error:
        return reply | {"error": failure(error, question["lang"])}
