"""A game on an explicit directed graph: every vertex solved, and tokens on some of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.engines.graph import NONE, Digraph
from nimber.engines.graph_tokens import TokenGame, Verdict, by_search, by_xor
from nimber.formats.graph import GraphData
from nimber.formats.graph_writer import Solved, written
from nimber.formats.text import clipped
from nimber.model.budget import OutOfBudget
from nimber.model.errors import InputError
from nimber.model.game import OUTCOMES, Move, value_text
from nimber.model.phrases import phrase
from nimber.positions.setup import Setup
from nimber.positions.solution import Solution
from nimber.positions.sums import Sum
from nimber.views.dot import dot


class SolvedGraph:
    """The arrays run parallel to `names`, and hold `NONE` for what does not exist."""

    def __init__(self, data: GraphData, misere: bool) -> None:
        self.misere, self.names = misere, data.names
        self.digraph = Digraph(len(data.names), data.sources, data.targets)
        self.outcomes, self.remoteness, self.moves = self.digraph.marks(misere=misere)
        self._rules = TokenGame(self.digraph, data.names, misere=misere)

    @cached_property
    def grundy(self) -> NDArray[Any]:
        return np.full_like(self.moves, NONE) if self.misere else self.digraph.grundy()

    def index(self, name: Any) -> int:
        if (index := self.names.find(name)) is None:
            raise InputError(phrase("{name} is not a vertex of the graph", name=clipped(value_text(name))))
        return index

    def solve(self, tokens: Iterable[Any]) -> Solution:
        if not (places := [self.index(token) for token in tokens]):
            raise InputError(phrase("no token given: name at least one vertex"))
        position = Sum(Setup(self._rules, self._rules), tuple((self.names[place],) for place in places))
        outcome, move, value = self._verdict(places)
        return Solution(position, outcome, grundy=value, move=move, grundy_asked=True)

    def _verdict(self, places: list[int]) -> Verdict:
        if len(places) == 1:
            outcome, target, value = OUTCOMES[self.outcomes[places[0]]], self.moves[places[0]], self.grundy[places[0]]
            move = None if outcome == "P" or target == NONE else Move(0, ((self.names[int(target)],),))
            return Verdict(outcome, move, None if value == NONE else int(value))
        if self.grundy[places].min() != NONE:
            return by_xor(self._rules, places, self.grundy)
        try:
            return by_search(self._rules, places)
        except OutOfBudget as error:
            why = phrase("in misère play") if self.misere else phrase("where play can cycle")
            raise type(error)(
                phrase("tokens do not add {why}, so they were searched together; {error}", why=why, error=error)
            ) from None

    def texts(self, form: str, language: str = "en") -> Iterator[str]:
        solved = Solved(self.names, self.outcomes, self.remoteness, self.moves, self.grundy, self.misere)
        if form == "dot":
            return dot(solved.rows(), solved.edges(self.digraph.sources, self.digraph.targets))
        return written(solved, form, language)
