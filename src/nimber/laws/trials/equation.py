"""The defining equation of a formula, at one position. It needs no search, so it reaches long lists and large numbers.

From a position that the formula calls P, no move may reach one that it calls P, and from any other some move must.
A Grundy value must be the mex of those that the moves reach.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from nimber.engines.depth_first import mex
from nimber.laws.trials.pool import Pool
from nimber.model.algebra import XOR
from nimber.model.budget import current
from nimber.model.errors import InputError, LimitError
from nimber.model.game import Part, Parts
from nimber.proof.list_statement import Point

Formula = Callable[[Point], Any]

_OUTSIDERS_SEEN, _OUTSIDERS_TRIED, _OUTSIDERS_NEEDED = 4000, 300, 20
_STEPS_TO_ASK = 4


class Finding(NamedTuple):
    """`holds` is None where too little is known of the moves. A walk may go on to the member `onward`.

    A flaw is `certain` if the formula was asked only about members, so that it is wrong at the point or at a move.
    """

    holds: bool | None
    onward: Point | None = None
    certain: bool = False


class Equation:
    """`part_value`, if it is given, is a Grundy value for every part of the game, and is tested in place of `formula`.

    It takes the parameters and then a part.
    """

    def __init__(self, pool: Pool, formula: Formula, part_value: Formula | None = None) -> None:
        self._pool, self._formula, self._part_value = pool, formula, part_value
        self._width = len(pool.statement.parameters)
        self._only_members = True
        self.extension = None if part_value is not None else self._extension()
        """What carries the formula to the positions that moves reach outside the family, if anything does."""

    def _extension(self) -> Callable[[Point], Point] | None:
        """A `where` such as `min(h) >= 1` seldom matters to the law, or else the zeros can be dropped."""
        pool, statement = self._pool, self._pool.statement
        if statement.family.opening is None or len(statement.game.names) != len(statement.family.names):
            return None
        outsiders = list(islice(self._outsiders(), _OUTSIDERS_TRIED))
        count = len(statement.numbers)
        readings: list[Callable[[Point], Point]] = [lambda point: point]
        if not pool.statement.is_word:
            readings.append(lambda point: (*point[:count], *filter(None, point[count:])))
        for reading in readings:
            said = [(self._said(reading(point)), value) for point, value in outsiders if any(statement.items(point))]
            agreements = [claim == value for claim, value in said if claim is not None]
            if len(agreements) >= _OUTSIDERS_NEEDED and all(agreements):
                return reading
        return None

    def _outsiders(self) -> Iterator[tuple[Point, int]]:
        pool = self._pool
        for parameters, search in pool.searches():
            known = list(islice(pool.known_parts(search), _OUTSIDERS_SEEN))
            for part, value in pool.draws.random.sample(known, min(len(known), 4 * _OUTSIDERS_TRIED)):
                point = pool.shaped(parameters, part)
                if point is not None and search.game.goal((part,)) is None and pool.point_for(parameters, part) is None:
                    yield point, value

    def _said(self, point: Point) -> int | None:
        current().tick(_STEPS_TO_ASK)
        try:
            claim = self._formula(point)
        except LimitError:
            raise
        except InputError:
            return None
        return int(claim) if self._pool.statement.grundy else int(bool(claim))

    def at(self, point: Point) -> Finding:
        """`point` must be a member."""
        pool, parameters = self._pool, point[: self._width]
        parts, search = pool.draws.parts(point), pool.search(point)
        assert parts is not None
        self._only_members = True
        options = (move.applied(parts) for move in search.graph.moves(parts))
        if self._part_value is not None:
            return self._by_parts(parameters, parts, options)
        if (claim := self._said(point)) is None:
            return Finding(False, certain=True)
        if (ended := search.game.goal(parts)) is not None:
            return Finding(claim == (ended == "P"), certain=True)
        if pool.statement.grundy:
            return self._by_mex(point, claim, options)
        return self._by_outcomes(point, claim, options)

    def _by_parts(self, parameters: Part, parts: Parts, options: Iterator[Parts]) -> Finding:
        def value(position: Parts) -> int:
            assert self._part_value is not None
            current().tick(_STEPS_TO_ASK * len(position))
            return XOR.total(self._part_value((*parameters, *part)) for part in position)

        return Finding(value(parts) == mex(set(map(value, options))))

    def _by_mex(self, point: Point, claim: int, options: Iterator[Parts]) -> Finding:
        reached: set[int] = set()
        all_known = True
        for option in options:
            values = [self._claim(point, (part,))[0] for part in option]
            known = [value for value in values if value is not None]
            if len(known) == len(values):
                reached.add(XOR.total(known))
            else:
                all_known = False
        if claim in reached or all_known:
            return Finding(claim == mex(reached), certain=self._only_members)
        return Finding(None)

    def _by_outcomes(self, point: Point, claim: int, options: Iterator[Parts]) -> Finding:
        random = self._pool.draws.random
        seen, all_known, onward = 0, True, None
        for seen, option in enumerate(options, 1):
            is_p, member = self._claim(point, option)
            if is_p:
                return Finding(not claim, member, self._only_members)
            all_known = all_known and is_p is not None
            if member is not None and random.random() * seen < 1:
                onward = member
        if not all_known:
            return Finding(None, onward)
        is_p = bool(seen) or not self._pool.statement.game.misere
        return Finding(is_p == claim, onward, self._only_members)

    def _claim(self, origin: Point, position: Parts) -> tuple[int | None, Point | None]:
        """What is known of `position`, or else what the formula says of it; and the member that opens there."""
        pool, parameters = self._pool, origin[: self._width]
        search = pool.search(origin)
        if (ended := search.game.goal(position)) is not None:
            return int(ended == "P"), None
        if len(position) == 1 and (member := pool.point_for(parameters, position[0])) is not None:
            return self._said(member), member
        if pool.statement.grundy and position[0] in search.deep.values:
            return search.deep.values[position[0]], None
        if not pool.statement.grundy and position in search.deep.outcomes:
            return int(search.deep.outcomes[position] == "P"), None
        point = pool.shaped(parameters, position[0]) if len(position) == 1 else None
        if point is None or self.extension is None or not any(pool.statement.items(point)):
            return None, None
        self._only_members = False
        return self._said(self.extension(point)), None
