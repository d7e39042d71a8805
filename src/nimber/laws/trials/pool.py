"""The members of a family whose outcome, or Grundy value, is known by exact search."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby, islice

from nimber.engines.memo.oracle import MemoOracle
from nimber.engines.search import Search
from nimber.formats.text import clipped
from nimber.laws.list_wording import named_point_text
from nimber.laws.lists import WholeLength
from nimber.laws.trials.draws import Draws, largest_number, size_of, top_of
from nimber.laws.trials.ladder import Ladders, Rung, attempted
from nimber.model.algebra import XOR
from nimber.model.budget import current
from nimber.model.errors import InputError, LimitError
from nimber.model.game import Part, Parts
from nimber.model.oracle import Declined, NoGrundyValue, Oracle
from nimber.proof.list_statement import ListStatement, Point

_SMALL_LISTS, _SMALL_WORDS, _SMALL_A_LENGTH = 10, 14, 260
_EVERY_TOP = 1 << 30
_KIN_ATTEMPTS, _TEXT_SHOWN = 40, 400
_HARVEST = 1500
_WORTH_COMPILING = 5.0
"""Seconds of plain search. Most laws are found with less, and larger examples would only slow their tests."""
_TOPS = (2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 64, 100)


class Drawn(Exception):
    """Play can go on for ever from the point that is its argument, and no law describes that."""


def _ladders(statement: ListStatement) -> list[list[Rung]]:
    if statement.is_word:
        return [[(length, top) for length in range(first, 40, 3)] for first, top in ((2, 3), (3, 6), (4, 12))]
    short = [[(length, top) for top in _TOPS] for length in (1, 2, 3, 4)]
    return short + [[(length, top) for top in (1, *_TOPS)] for length in (5, 6, 7, 8, 9, 12)]


class Pool:
    """`values` holds 1 for P and 0 for N, as a formula gives them, or else the Grundy values."""

    def __init__(self, statement: ListStatement, least: int = 1) -> None:
        self.statement, self.draws = statement, Draws(statement, least)
        self.values: dict[Point, int] = {}
        self.too_dear: Point | None = None
        """The smallest member that could not be searched."""
        self._searches: dict[Part, Search] = {}
        self._ladders = Ladders(self.draws, _ladders(statement))
        lengths = range(_SMALL_WORDS if statement.is_word else _SMALL_LISTS)
        self._in_boxes = {length: self.draws.in_order(length) for length in lengths}
        self._whole: dict[int, int] = {}
        """For each length, the top up to which every member is decided."""
        self._has_gaps: set[int] = set()
        self._harvested: dict[Part, int] = {}
        self._plain_work = 0.0
        self._compiled: MemoOracle | None = None

    def search(self, point: Point) -> Search:
        parameters = point[: len(self.statement.parameters)]
        if parameters not in self._searches:
            self._searches[parameters] = Search(self.draws.family(point).game)
        return self._searches[parameters]

    def searches(self) -> list[tuple[Part, Search]]:
        """Each with the values of the parameters that it is for."""
        return list(self._searches.items())

    @property
    def has_member(self) -> bool:
        """Whether any position has been met, searched or not."""
        return bool(self.values or self.too_dear)

    def decide(self, point: Point) -> bool:
        """Search `point`, however long that takes. False if it is no member, or if it is hopeless."""
        if point in self.values:
            return True
        if (parts := self.draws.parts(point)) is None:
            return False
        try:
            self.values[point] = self._value(point, parts)
        except Declined:
            return False
        except NoGrundyValue:
            raise Drawn(point) from None
        except InputError as error:
            # A rule that speaks of max(h) or h[0] does not mean to include the empty list.
            if isinstance(error, LimitError) or self.statement.items(point):
                raise
            return False
        return True

    def _value(self, point: Point, parts: Parts) -> int:
        search = self.search(point)
        if (compiled := self._compiled_search(search)) is not None:
            with suppress(Declined):
                return self._value_by(compiled, point, parts)
        before = current().work_done
        try:
            return self._value_by(search, point, parts)
        finally:
            self._plain_work += current().work_done - before

    def _compiled_search(self, search: Search) -> MemoOracle | None:
        """Once plain search has not been enough. Each value of a parameter would need its own kernel."""
        if self._compiled is None and self._plain_work > _WORTH_COMPILING and not self.statement.parameters:
            self._compiled = MemoOracle(search, least_share=0)
        return self._compiled

    def _value_by(self, search: Oracle, point: Point, parts: Parts) -> int:
        if self.statement.grundy:
            return XOR.total(map(search.grundy, parts))
        if (outcome := search.outcome(parts)) == "D":
            raise Drawn(point)
        return int(outcome == "P")

    def add_small(self, seconds: float, below: tuple[int, int] | None = None) -> None:
        """Go on through all the points of each length, by their largest number. Each length gets equal work.

        `below` is a length and a largest number at which to stop.
        """
        budget = current()
        end = budget.work_done + seconds
        spent = {length: 0.0 for length in self._in_boxes if below is None or length <= below[0]}
        found = dict.fromkeys(spent, 0)
        while spent and (before := budget.work_done) < end:
            length = min(spent, key=spent.__getitem__)
            point = next(self._in_boxes[length], None)
            is_past = point is None or (below is not None and self.extent(point) > below)
            if length not in self._has_gaps:
                self._whole[length] = _EVERY_TOP if point is None else top_of(self.statement, point) - 1
            if point is not None and self.draws.parts(point) is not None:
                self.draws.remember(point)
                found[length] += 1
                if not attempted(seconds / 12, partial(self._decide_or_note, point)) and length > 0:
                    self._has_gaps.add(length)
                    is_past = True
            spent[length] += budget.work_done - before
            if is_past or (below is None and found[length] >= _SMALL_A_LENGTH):
                del spent[length]

    def add_random(self, seconds: float) -> None:
        """With what the searches met on their way, which is where most P-positions come from."""
        for _ in self._ladders.climb(seconds, self._decide_or_note):
            pass
        for parameters, search in self._searches.items():
            self._harvest(parameters, search, _HARVEST // len(self._searches) + 1)
        for compiled in () if self._compiled is None else self._compiled.searches.values():
            for part, value in compiled.decided(_HARVEST // 4):
                if (point := self.point_for((), part)) is not None:
                    self.values[point] = value if self.statement.grundy else int(value == 0)

    def add_kin(self, seconds: float) -> None:
        """Search near the points of the rarer outcome, where a formula that only nearly fits goes wrong."""
        budget, random = current(), self.draws.random
        end = budget.work_done + seconds
        budget.tick(len(self.values))
        are_zeros_rare = 2 * sum(value == 0 for value in self.values.values()) < len(self.values)
        kinds: dict[tuple[int, int], list[Point]] = {}
        """By how many different items they have, and how large these are, so that the odd ones get their turn."""

        def note(point: Point) -> None:
            if (self.values[point] == 0) == are_zeros_rare:
                kind = len(set(self.statement.items(point))), self.extent(point)[1].bit_length()
                kinds.setdefault(kind, []).append(point)

        for known in list(self.values):
            note(known)
        while kinds and budget.work_done < end:
            point = self.draws.kin(random.choice(random.choice(list(kinds.values()))))
            if point not in self.values and attempted(seconds / _KIN_ATTEMPTS, partial(self.decide, point)):
                note(point)

    def _decide_or_note(self, point: Point) -> bool:
        earlier = self.too_dear
        self.too_dear = min(earlier or point, point, key=lambda each: sum(self.extent(each)))
        if (decided := self.decide(point)) or not self.statement.items(point):
            self.too_dear = earlier
        return decided

    def _harvest(self, parameters: Part, search: Search, most: int) -> None:
        fresh = list(islice(self.known_parts(search), self._harvested.get(parameters, 0), None))
        self._harvested[parameters] = self._harvested.get(parameters, 0) + len(fresh)
        current().tick(len(fresh) // 2)
        for is_zero in (True, False):
            alike = [(part, value) for part, value in fresh if (value == 0) == is_zero]
            for part, value in self.draws.random.sample(alike, min(most, len(alike))):
                if (point := self.point_for(parameters, part)) is not None:
                    self.values[point] = value

    def known_parts(self, search: Search) -> Iterator[tuple[Part, int]]:
        """Each single part that `search` has decided, with what `values` would hold for it."""
        if self.statement.grundy:
            yield from search.deep.values.items()
            return
        for vertex, outcome in search.deep.outcomes.items():
            if len(vertex) == 1 and outcome != "D":
                yield vertex[0], int(outcome == "P")

    def shaped(self, parameters: Part, part: Part) -> Point | None:
        coordinates = self.statement.family.shaped(part)
        return None if coordinates is None else (*parameters, *coordinates)

    def point_for(self, parameters: Part, part: Part) -> Point | None:
        """The member that opens at `part`, where that is plain to see."""
        point = self.shaped(parameters, part)
        if point is None or self.statement.family.opening is None:
            return point
        return point if self.draws.parts(point) == (part,) else None

    def options(self, point: Point) -> Iterator[Point]:
        """The members that are one move from the member `point`."""
        parameters, parts = point[: len(self.statement.parameters)], self.draws.parts(point) or ()
        for move in self.search(point).graph.moves(parts):
            if len(after := move.applied(parts)) == 1 and (member := self.point_for(parameters, after[0])) is not None:
                yield member

    def in_order(self) -> list[Point]:
        current().tick(2 * len(self.values))
        return sorted(self.values, key=partial(size_of, self.statement))

    def whole_lengths(self) -> Iterator[WholeLength]:
        """Only what has no gaps, since a person would read a pattern into them."""
        statement = self.statement
        for length, points in groupby(self.in_order(), key=lambda point: len(statement.items(point))):
            top = self._whole.get(length, -1)
            if values := tuple((point, self.values[point]) for point in points if top_of(statement, point) <= top):
                yield WholeLength(length, max(top_of(statement, point) for point, _ in values), values)

    def extent(self, point: Point) -> tuple[int, int]:
        """Its length and its largest number."""
        return len(self.statement.items(point)), largest_number(self.statement, point)

    def text(self, point: Point) -> str:
        return clipped(named_point_text(self.statement, point), _TEXT_SHOWN)
