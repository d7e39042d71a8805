"""The Grundy value of each piece, if the game is a sum of them: the mex, over its moves, of the xor of what is left."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import Any

from nimber.discovery.lists.cuts import CUTS, Cut
from nimber.discovery.lists.examples import named_letters
from nimber.discovery.lists.goals import Goals
from nimber.engines.depth_first import mex
from nimber.engines.whole import WholePositions
from nimber.laws.trials.pool import Pool
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts
from nimber.rules.evaluator import evaluate
from nimber.rules.parser import parse_formula
from nimber.rules.tree import Comprehension, Expr, Text, free_names, substitute

Piece = tuple[Any, ...]
"""The parameters and leading numbers; then whatever else its cut names; and last its size."""

ALSO = {"": (), "place": ("i",), "walls": ("left", "right"), "letter": ("letter",)}

_DEEPEST = 60
_STEPS_TO_CUT = 3


class NoSum(Exception):
    """The pieces of this cut are not independent games."""


class PieceValues:
    """`letters` gives the cut's holes `c` and `d`."""

    def __init__(self, pool: Pool, cut: Cut, letters: dict[str, str], goals: Goals | None) -> None:
        self._pool, self.cut, self.letters, self._goals = pool, cut, letters, goals
        self._game = game = pool.statement.game
        given = (*game.unset, *(() if cut.of == "heap" else game.names))
        self.given_names = {f"given{place}": name for place, name in enumerate(given)}
        self.given = tuple(self.given_names)
        """What a formula for a piece calls the parameters and leading numbers, whose own names a cut may use."""
        self.names = (*ALSO[cut.also], "n")
        self._texts: dict[str, Expr] = {hole: Text(letter) for hole, letter in letters.items()}
        self._pieces_of = evaluate(self.each(f"({', '.join(self.names)},)"), ("h",), word=True)
        alone = substitute(parse_formula(cut.alone, (*self.names, *letters)), self._texts)
        self._alone = evaluate(alone, self.names, word=True)
        self._values: dict[Piece, int | None] = {}
        self._in_progress: set[Piece] = set()
        self._known_parts: dict[Part, int] = {}

    def each(self, item: Expr | str) -> Comprehension:
        """The list of `item` for the pieces of `h`."""
        loop = parse_formula(f"[{item if isinstance(item, str) else 0} {self.cut.steps}]", ("h", *self.letters))
        loop = substitute(loop, self._texts)
        assert isinstance(loop, Comprehension)
        return loop if isinstance(item, str) else loop._replace(item=item)

    def pieces(self, parameters: Part, part: Part) -> list[Piece]:
        count = len(self.given) - len(parameters)
        items = part[count:] if self._game.letters is None else part[-1]
        current().tick(_STEPS_TO_CUT)
        given = (*parameters, *part[:count])
        return [(*given, *piece) for piece in self._pieces_of((items,))]

    def of_part(self, parameters: Part, part: Part) -> int:
        key = (*parameters, *part)
        if key not in self._known_parts:
            total = 0
            for piece in self.pieces(parameters, part):
                total ^= self.needed(piece)
            self._known_parts[key] = total
        return self._known_parts[key]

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
                self._values[piece] = self._from_moves(piece)
            except InputError:  # The rule need not work on a position that play never reaches.
                self._values[piece] = None
            finally:
                self._in_progress.discard(piece)
        return self._values[piece]

    def alone(self, piece: Piece) -> Part:
        items = self._alone(piece[len(self.given) :])
        return (*piece[len(self._game.unset) : len(self.given)], *((items,) if isinstance(items, str) else items))

    def _is_shunned(self, result: Parts) -> bool:
        return self._goals is not None and self._goals.is_shunned(self._game, result)

    def _from_moves(self, piece: Piece) -> int | None:
        parameters, part = piece[: len(self._game.unset)], self.alone(piece)
        graph: WholePositions = self._pool.search(parameters).graph
        if piece[-1] < 0 or graph.game.fault(part) is not None or self._is_shunned((part,)):
            return None
        beside = self.pieces(parameters, part)
        if beside.count(piece) % 2 == 0:
            return None
        reached = set()
        for result in graph.results(part):
            if self._is_shunned(result):
                continue
            total = 0
            for left in result:
                total ^= self.of_part(parameters, left)
            reached.add(total)
        value = mex(reached)
        for other in beside:
            value ^= 0 if other == piece else self.needed(other)
        return value


def ways_to_cut(pool: Pool, goals: Goals | None) -> Iterator[PieceValues]:
    game = pool.statement.game
    kind = "word" if game.letters is not None else "list" if game.rest is not None else "heap"
    if kind == "heap" and not game.one_coordinate:
        return
    named = "".join(letter for letter in named_letters(pool.statement) if letter in (game.letters or ""))
    for cut in (cut for cut in CUTS if cut.of == kind):
        if kind != "word":
            yield PieceValues(pool, cut, {}, goals)
            continue
        holes = ["c", "d"][: len({"c", "d"} & _holes(cut))]
        letters = named if len(named) >= 2 else (game.letters or "")[:4]
        for chosen in permutations(letters, len(holes)):
            yield PieceValues(pool, cut, dict(zip(holes, chosen, strict=True)), goals)


def _holes(cut: Cut) -> set[str]:
    known = ("h", "c", "d", "i", "n", "left", "right", "letter")
    return free_names(parse_formula(f"[{cut.alone} {cut.steps}]", known))
