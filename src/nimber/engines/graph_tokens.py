"""Several tokens on one graph. A move slides one of them along an edge, and they may share a vertex."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from nimber.engines.graph import NONE, Array, Digraph
from nimber.engines.retrograde import remoteness
from nimber.engines.whole import WholePositions
from nimber.formats.graph import Names
from nimber.model import limits
from nimber.model.algebra import XOR
from nimber.model.budget import current, within
from nimber.model.game import OUTCOMES, Candidate, Move, Outcome, Part, Parts, Ruleset
from nimber.model.phrases import phrase

_GLANCE = 0.5
_SECONDS_A_MOVE = 2e-8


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
        return phrase("it is not a vertex") if self.vertices.find(part[0]) is None else None

    def candidates(self, part: Part) -> Iterator[Candidate]:
        return (Candidate(result, None, {}, None) for result in self.moves(part))


class Verdict(NamedTuple):
    outcome: Outcome
    move: Move | None
    grundy: int | None = None


def by_xor(game: TokenGame, tokens: Sequence[int], values: Array) -> Verdict:
    """Normal play, with every token on a vertex that has a Grundy value."""
    own = [int(values[token]) for token in tokens]
    if not (total := XOR.total(own)):
        return Verdict("P", None, 0)
    part = XOR.sure_moves(own).index(True)
    options = game.graph.forward.of(tokens[part])
    target = options[values[options] == own[part] ^ total][0]
    return Verdict("N", Move(part, ((game.vertices[target],),)), total)


def by_search(game: TokenGame, tokens: Sequence[int]) -> Verdict:
    """The position searched whole. The winning move is the quickest, so that it makes progress on a cycle."""
    parts = tuple((game.vertices[token],) for token in tokens)
    graph, size = game.graph, len(tokens)
    if size < 32:
        positions, moves = graph.count**size, size * len(graph.sources) * graph.count ** (size - 1)
        if positions + moves <= limits.GRAPH and current().fits(48 * positions + 12 * moves):
            # Exploring may need only a corner of the product, so it has about as long as the product would take.
            seconds = _GLANCE + (positions + moves) * _SECONDS_A_MOVE
            return within(seconds, lambda: _explored(game, parts)) or _by_product(game, tokens)
    return _explored(game, parts)


def _by_product(game: TokenGame, tokens: Sequence[int]) -> Verdict:
    """Every placing of the tokens is a vertex, numbered with one digit for each token."""
    graph, shape = game.graph, (game.graph.count,) * len(tokens)
    placings = np.arange(prod(shape), dtype=np.uint32).reshape(shape)
    edges = np.empty((2, len(shape), len(graph.sources), *shape[1:]), np.uint32)
    step = max(1, (1 << 20) // prod(shape[1:]))
    for token, start in product(range(len(shape)), range(0, len(graph.sources), step)):
        current().check()
        for column, ends in zip(edges, (graph.sources, graph.targets), strict=True):
            column[token, start : start + step] = np.moveaxis(placings, token, 0)[ends[start : start + step]]
    marks = Digraph(placings.size, *edges.reshape(2, -1)).marks(misere=game.misere)
    root = placings[tuple(tokens)]
    outcome = OUTCOMES[marks.outcomes[root]]
    if outcome == "P" or marks.moves[root] == NONE:
        return Verdict(outcome, None)
    after = np.unravel_index(marks.moves[root], shape)
    moved = [part for part, token in enumerate(tokens) if after[part] != token]
    part = (moved or [part for part, token in enumerate(tokens) if token in graph.forward.of(token)])[0]
    return Verdict(outcome, Move(part, ((game.vertices[int(after[part])],),)))


def _explored(game: TokenGame, parts: Parts) -> Verdict:
    whole = WholePositions(game)
    marked = remoteness(whole, [parts], whole.options)
    outcome, distance = marked.get(parts, ("D", 0))
    wanted = None if outcome == "D" else ("P", distance - 1)
    good = (move for move in whole.moves(parts) if marked.get(whole.after(parts, move)) == wanted)
    return Verdict(outcome, None if outcome == "P" else next(good, None))
