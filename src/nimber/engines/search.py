"""Plain search as an oracle: the slow twin of every other method."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import inf
from typing import TypeVar

from nimber.engines.depth_first import Cycle, DepthFirst
from nimber.engines.retrograde import Explorer
from nimber.engines.whole import WholePositions, charged, lookup_steps
from nimber.model.algebra import XOR
from nimber.model.budget import current, within
from nimber.model.errors import LimitError, UndecidedError
from nimber.model.game import Move, Outcome, Part, Parts, Ruleset, once_each
from nimber.model.oracle import Declined, Oracle
from nimber.model.phrases import phrase

T = TypeVar("T")

_GLANCE, _FIRST_GLANCE = 0.6, 0.2
_FIRST_TURN = 0.02
"""Seconds of work. Depth and breadth take turns that grow from this, so neither can hold up the other for ever."""
_HOPELESS_DEPTH = 10**9


class Search(Oracle):
    """Depth first, which is quick; and breadth first where play might cycle or never end."""

    basis = "search"

    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self.graph = WholePositions(game)
        self.deep = DepthFirst(self.graph)
        self.wide = Explorer(self.graph, self.deep.outcomes)
        self.may_loop = False
        """Whether depth-first search has failed on this game, so that a win must also make progress."""

    def cost(self, parts: Parts) -> float:
        return inf

    @cached_property
    def surely_ends(self) -> bool:
        from nimber.rules.flat import flat_rule
        from nimber.rules.linear import surely_ends

        return (rule := flat_rule(self.game)) is not None and surely_ends(rule)

    @property
    def stored(self) -> int:
        return len(self.deep.values) + len(self.deep.outcomes)

    def is_hopeless(self, parts: Parts) -> bool:
        """Judge by how little the deepest line so far has shrunk the position."""
        depth, reached = self.deep.deepest
        if depth < 8 or len(parts) != 1 or current().timeout == inf or self.game.has_goals:
            return False
        sizes = [x for x in parts[0] if isinstance(x, int)]
        shrunk = sum(sizes) - sum(x for x in reached if isinstance(x, int))
        return shrunk > 0 and depth * max(sizes, default=0) > _HOPELESS_DEPTH * shrunk

    def _refuse_if_hopeless(self, parts: Parts) -> None:
        if self.is_hopeless(parts):
            raise Declined(phrase("a search would be over 10^9 moves deep (--timeout 0 tries it all the same)"))

    def grundy(self, part: Part) -> int:
        if not self.game.algebra.has_grundy:
            raise Declined
        if part not in self.deep.values:
            self._refuse_if_hopeless((part,))
        try:
            return self.deep.grundy(part)
        except LimitError as error:
            raise self._grew(error) from None

    def _grew(self, error: LimitError) -> Exception:
        if self.deep.deepest[0] > 4:
            return UndecidedError(phrase("the search grew too far, {error}", error=error))
        return error

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        self.grundy(part)
        return (result for result in self.graph.results(part) if XOR.total(map(self.grundy, result)) == value)

    def outcome(self, parts: Parts) -> Outcome:
        vertex = self.graph.vertex(parts)
        outcomes, seconds = self.deep.outcomes, _FIRST_TURN
        if vertex not in outcomes:
            self._refuse_if_hopeless(parts)
        while vertex not in outcomes:
            try:
                if not self.may_loop:
                    to_the_end = seconds > _FIRST_TURN and self.surely_ends
                    within(inf if to_the_end else seconds, lambda: self.deep.outcome(vertex))
            except Cycle:
                self.may_loop = True
            except LimitError as error:
                if self._grew(error) is error:
                    raise
                self.may_loop = True
            if vertex not in outcomes and (self.may_loop or not self.surely_ends):
                within(inf if self.may_loop else seconds / 8, lambda: self.explore([vertex]))
                self.may_loop |= vertex in outcomes
            seconds *= 4
        return outcomes[vertex]

    def explore(self, roots: Sequence[Parts]) -> None:
        """Search breadth first until one of the undecided vertices `roots` is decided."""
        while not any(root in self.deep.outcomes for root in roots):
            self.wide.widen(roots)

    def moves_with(self, parts: Parts, wanted: Outcome) -> Iterator[Move]:
        """The moves to positions with the outcome `wanted`. One that may be undecidable waits to the end."""
        outcomes, waiting, steps = self.deep.outcomes, [], lookup_steps([parts])

        def candidates(index: int) -> Iterator[tuple[Parts, Parts | None]]:
            """The results that will do, and those that might, with the vertex that they wait for."""
            for result in charged(self.graph.results(parts[index]), steps):
                vertex = self.graph.after(parts, Move(index, result))
                if self.may_loop and vertex not in outcomes:
                    yield result, vertex
                elif self.outcome(vertex) == wanted:
                    yield result, None

        for index, (result, undecided) in once_each(parts, candidates):
            if undecided is None:
                yield Move(index, result)
            else:
                waiting.append((Move(index, result), undecided))
        while waiting:
            self.explore(list(dict.fromkeys(vertex for _, vertex in charged(waiting, steps))))
            yield from (move for move, vertex in charged(waiting, steps) if outcomes.get(vertex) == wanted)
            waiting = [(move, vertex) for move, vertex in charged(waiting, steps) if vertex not in outcomes]

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        self.outcome(parts)
        return self.moves_with(parts, "P")


class Glance(Oracle):
    """A fixed amount of search in all, which settles small positions before anything heavy is loaded."""

    basis = "search"

    def __init__(self, search: Search, seconds: float = _GLANCE) -> None:
        super().__init__(search.game)
        self._search, self._left = search, seconds

    def _try(self, work: Callable[[], T]) -> T:
        if self._left <= 0:
            raise Declined
        budget = current()
        before = budget.work_done
        try:
            result = within(min(self._left, _FIRST_GLANCE), work)
            if result is None and self._left > _FIRST_GLANCE:  # The search now declines if it has seen no hope.
                result = within(self._left - _FIRST_GLANCE, work)
        except Declined:
            raise Declined from None  # The search gives its reason when its own turn comes.
        finally:
            self._left -= budget.work_done - before
        if result is None:
            raise Declined
        return result

    def outcome(self, parts: Parts) -> Outcome:
        return self._try(lambda: self._search.outcome(parts))

    def grundy(self, part: Part) -> int:
        return self._try(lambda: self._search.grundy(part))

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        return iter(self._try(lambda: list(self._search.winning_moves(parts))))

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        return iter(self._try(lambda: list(self._search.moves_to(part, value))))
