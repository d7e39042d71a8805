"""Several tokens on one graph. A move slides one of them along an edge, and they may share a vertex."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import xor
from typing import NamedTuple

from nimber.engines.graph import Array, Digraph
from nimber.engines.retrograde import remoteness
from nimber.engines.whole import WholePositions
from nimber.formats.graph import Names
from nimber.model.game import Candidate, Move, Outcome, Part, Parts, Ruleset


class TokenGame(Ruleset):
    """A part is the name of the vertex that one token stands on."""

    name, names, may_split = "graph", ("vertex",), False

    def __init__(self, graph: Digraph, vertices: Names, *, misere: bool) -> None:
        self.graph, self.vertices, self.misere = graph, vertices, misere
        self._known: dict[Part, list[Parts]] = {}

    def moves(self, part: Part) -> Iterator[Parts]:
        if part not in self._known:
            index = self.vertices.find(part[0])
            options = [] if index is None else self.vertices.take(self.graph.forward.of(index))
            self._known[part] = [((option,),) for option in dict.fromkeys(options)]
        return iter(self._known[part])

    def fault(self, part: Part) -> str | None:
        return "it is not a vertex" if self.vertices.find(part[0]) is None else None

    def candidates(self, part: Part) -> Iterator[Candidate]:
        return (Candidate(result, None, {}, None) for result in self.moves(part))


class Verdict(NamedTuple):
    outcome: Outcome
    move: Move | None
    grundy: int | None = None


def by_xor(game: TokenGame, tokens: Sequence[int], values: Array) -> Verdict:
    """Normal play, with every token on a vertex that has a Grundy value."""
    own = [int(values[token]) for token in tokens]
    if not (total := reduce(xor, own, 0)):
        return Verdict("P", None, 0)
    part = next(index for index, value in enumerate(own) if value ^ total < value)
    options = game.graph.forward.of(tokens[part])
    target = options[values[options] == own[part] ^ total][0]
    return Verdict("N", Move(part, ((game.vertices[target],),)), total)


def by_search(game: TokenGame, parts: Parts) -> Verdict:
    """The position searched whole. The winning move is the quickest, so that it makes progress on a cycle."""
    whole = WholePositions(game)
    marked = remoteness(whole, [parts], whole.options)
    outcome, distance = marked.get(parts, ("D", 0))
    wanted = None if outcome == "D" else ("P", distance - 1)
    good = (move for move in whole.moves(parts) if marked.get(whole.vertex(move.applied(parts))) == wanted)
    return Verdict(outcome, None if outcome == "P" else next(good, None))
