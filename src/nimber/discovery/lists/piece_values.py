"""The Grundy value of each piece, if the game is a sum of them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import permutations
from typing import Any

from nimber.discovery.lists.cuts import CUTS, Cut
from nimber.discovery.lists.examples import named_letters
from nimber.discovery.lists.goals import Goals
from nimber.engines.depth_first import mex
from nimber.laws.trials.pool import Pool
from nimber.model.algebra import XOR
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, Ruleset
from nimber.model.oracle import Declined, NoGrundyValue
from nimber.proof.list_statement import Point
from nimber.rules.evaluator import evaluate
from nimber.rules.list_family import ListFamily
from nimber.rules.opening import opened, opener
from nimber.rules.parser import parse_formula
from nimber.rules.tree import Comprehension, Expr, Text, free_names, substitute

Piece = tuple[Any, ...]
"""The parameters and leading numbers; then whatever else its cut names; and last its size."""

_ALSO = {"": (), "place": ("i",), "walls": ("left", "right"), "letter": ("letter",)}
_DEEPEST = 60
_STEPS_TO_CUT = 3


class NoSum(Exception):
    """The pieces of this cut are not independent games."""


class PieceValues(ABC):
    """It cuts what has the names of `header`. `letters` gives the cut's holes `c` and `d`."""

    def __init__(self, pool: Pool, header: Ruleset | ListFamily, cut: Cut, letters: dict[str, str]) -> None:
        self._pool, self.header, self.cut, self.letters = pool, header, cut, letters
        self._width = len(pool.statement.parameters)
        given = (*pool.statement.parameters, *(() if cut.of == "heap" else header.names))
        self.given_names = {f"given{place}": name for place, name in enumerate(given)}
        self.given = tuple(self.given_names)
        """What a formula for a piece calls the parameters and leading numbers, whose own names a cut may use."""
        self.names = (*_ALSO[cut.also], "n")
        self._texts: dict[str, Expr] = {hole: Text(letter) for hole, letter in letters.items()}
        self._pieces_of = evaluate(self.each(f"({', '.join(self.names)},)"), ("h",), word=True)
        alone = substitute(parse_formula(cut.alone, (*self.names, *letters)), self._texts)
        self._alone = evaluate(alone, self.names, word=True)
        self._values: dict[Piece, int | None] = {}
        self._in_progress: set[Piece] = set()

    def each(self, item: Expr | str) -> Comprehension:
        """The list of `item` for the pieces of `h`."""
        loop = parse_formula(f"[{item if isinstance(item, str) else 0} {self.cut.steps}]", ("h", *self.letters))
        loop = substitute(loop, self._texts)
        assert isinstance(loop, Comprehension)
        return loop if isinstance(item, str) else loop._replace(item=item)

    def _cut(self, parameters: Part, coordinates: Part) -> list[Piece]:
        count = len(self.given) - self._width
        items = coordinates[count:] if self.header.letters is None else coordinates[-1]
        current().tick(_STEPS_TO_CUT)
        given = (*parameters, *coordinates[:count])
        return [(*given, *piece) for piece in self._pieces_of((items,))]

    @abstractmethod
    def pieces(self, point: Point) -> list[Piece]:
        """Those of a member of the family."""

    def alone(self, piece: Piece) -> Part:
        items = self._alone(piece[len(self.given) :])
        return (*piece[self._width : len(self.given)], *((items,) if isinstance(items, str) else items))

    def needed(self, piece: Piece) -> int:
        if (value := self.value(piece)) is None:
            raise NoSum
        return value

    def value(self, piece: Piece) -> int | None:
        """None if no position has such a piece alone."""
        if piece not in self._values:
            if piece in self._in_progress or len(self._in_progress) > _DEEPEST:
                raise NoSum
            self._in_progress.add(piece)
            try:
                self._values[piece] = self._own_value(piece)
            except InputError:  # The rule need not work on a position that play never reaches.
                self._values[piece] = None
            finally:
                self._in_progress.discard(piece)
        return self._values[piece]

    def _own_value(self, piece: Piece) -> int | None:
        parameters, coordinates = piece[: self._width], self.alone(piece)
        beside = self._cut(parameters, coordinates)
        if piece[-1] < 0 or beside.count(piece) % 2 == 0:
            return None
        if (total := self._whole_value(parameters, coordinates)) is None:
            return None
        return total ^ XOR.total(self.needed(other) for other in beside if other != piece)

    @abstractmethod
    def _whole_value(self, parameters: Part, coordinates: Part) -> int | None:
        """That of a position that `alone` has made, or None if it is no position."""


class ByMoves(PieceValues):
    """Pieces of the game's own parts. A value is the mex, over the moves, of the xor of the pieces that are left."""

    def __init__(self, pool: Pool, cut: Cut, letters: dict[str, str], goals: Goals | None) -> None:
        super().__init__(pool, pool.statement.game, cut, letters)
        self._goals = goals
        self._known_parts: dict[Part, int] = {}

    def pieces(self, point: Point) -> list[Piece]:
        parts = self._pool.draws.parts(point) or ()
        return [piece for part in parts for piece in self._cut(point[: self._width], part)]

    def _whole_value(self, parameters: Part, coordinates: Part) -> int | None:
        graph = self._pool.search(parameters).graph
        if graph.game.fault(coordinates) is not None or self._is_shunned((coordinates,)):
            return None
        results = (result for result in graph.results(coordinates) if not self._is_shunned(result))
        return mex({XOR.total(self._of_part(parameters, part) for part in result) for result in results})

    def _is_shunned(self, result: Parts) -> bool:
        return self._goals is not None and self._goals.is_shunned(self._pool.statement.game, result)

    def _of_part(self, parameters: Part, part: Part) -> int:
        key = (*parameters, *part)
        if key not in self._known_parts:
            self._known_parts[key] = XOR.total(map(self.needed, self._cut(parameters, part)))
        return self._known_parts[key]


class BySearch(PieceValues):
    """Pieces of the openings, for a game whose parts have another shape: `*h -> [(x, 0) for x in h]`."""

    def __init__(self, pool: Pool, cut: Cut, letters: dict[str, str]) -> None:
        super().__init__(pool, pool.statement.family, cut, letters)
        self._openers: dict[Part, Any] = {}

    def pieces(self, point: Point) -> list[Piece]:
        return self._cut(point[: self._width], point[self._width :])

    def _whole_value(self, parameters: Part, coordinates: Part) -> int | None:
        search, opening = self._pool.search(parameters), self._pool.statement.family.opening
        assert opening is not None
        if parameters not in self._openers:  # A piece alone need not be a legal input.
            self._openers[parameters] = opener(opening._replace(where=None), search.game)
        if isinstance(parts := opened(search.game, self._openers[parameters](coordinates)), str):
            return None
        try:
            return XOR.total(map(search.grundy, parts))
        except (Declined, NoGrundyValue):
            raise NoSum from None


def ways_to_cut(pool: Pool, goals: Goals | None) -> Iterator[PieceValues]:
    game, family = pool.statement.game, pool.statement.family
    if game.rest is not None or game.one_coordinate:
        yield from (ByMoves(pool, cut, letters, goals) for cut, letters in _cuts(pool, game))
    has_same_shape = (len(game.names), game.rest is None, game.letters) == (len(family.names), False, family.letters)
    if not has_same_shape and not game.one_coordinate and game.algebra.has_grundy:
        yield from (BySearch(pool, cut, letters) for cut, letters in _cuts(pool, family))


def _cuts(pool: Pool, header: Ruleset | ListFamily) -> Iterator[tuple[Cut, dict[str, str]]]:
    kind = "word" if header.letters is not None else "list" if header.rest is not None else "heap"
    named = [letter for letter in named_letters(pool.statement) if letter in (header.letters or "")]
    letters = named if len(named) >= 2 else list((header.letters or "")[:4])
    for cut in (cut for cut in CUTS if cut.of == kind):
        names = ("h", "c", "d", "n", *_ALSO[cut.also])
        holes = ["c", "d"][: len({"c", "d"} & free_names(parse_formula(f"[{cut.alone} {cut.steps}]", names)))]
        for chosen in permutations(letters, len(holes)):
            yield cut, dict(zip(holes, chosen, strict=True))
