"""Counting sums of many parts in their quotient: how many sums have each product."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from nimber.laws.counting import Question, Tally, region
from nimber.model.budget import current
from nimber.model.game import Outcome, Part, Parts, cells_of
from nimber.model.oracle import Declined
from nimber.model.phrases import phrase
from nimber.proof.automaton import TooLarge
from nimber.proof.boxes import Boxed
from nimber.proof.numeration import BINARY
from nimber.proof.periods import Periodic
from nimber.proof.quotients import Quotient
from nimber.proof.statement import Statement
from nimber.proof.translate import Unsupported
from nimber.solver.counting.by_table import passes
from nimber.solver.counting.sums import admit
from nimber.solver.quotients import Quotients
from nimber.solver.supplied import supplied_quotient

Weights = dict[int, tuple[int, int]]
"""For each element, how many positions have it, and the sum over them."""

_FEW_CELLS = 1 << 16
_ENDED = -1
"""The element of whatever has a part at a goal."""


def of_sums(question: Question, heaps: int, seconds: float, *, unordered: bool, modulus: int | None) -> Tally:
    """`question` is about one part. Raises `Declined` unless a quotient is found in `seconds` of work."""
    quotient, single, ending = _single_parts(question, seconds)
    if modulus is None:
        cells = sum(number for number, _ in single.values())
        admit((min(heaps, cells) if unordered else heaps) * cells.bit_length(), phrase("--mod M gives its remainder"))
    ring = _Ring(quotient, modulus)
    sums = ring.multisets(single, heaps) if unordered else ring.power(single, heaps)
    outcomes = {element: ending if element == _ENDED else "P" if quotient.losing[element] else "N" for element in sums}
    wanted = [weight for element, weight in sums.items() if outcomes[element] == question.outcome]
    return Tally(sum(number for number, _ in wanted), sum(total for _, total in wanted))


def _single_parts(question: Question, seconds: float) -> tuple[Quotient, Weights, Outcome | None]:
    """With the outcome of those that stand at a goal."""
    game = question.family.game
    quotients, supplied = Quotients(game), supplied_quotient(game)

    def covering(parts: Parts) -> Quotient:
        if supplied is not None and supplied.covers(parts):
            return supplied
        return quotients.covering(parts, seconds).quotient

    if prod(question.sides) > _FEW_CELLS:
        if not (question.family.plain and game.one_coordinate and quotients.may_have_a_period):
            raise Declined
        quotient = covering((question.high,))
        return quotient, _by_period(question, quotient), None
    positions = dict(_positions(question))
    endings = {cell: ending for cell, parts in positions.items() if (ending := game.goal(parts)) is not None}
    if len(set(endings.values())) > 1:
        raise Declined(phrase("the box holds both goals that win and goals that lose"))
    going_on = tuple(part for cell, parts in positions.items() if cell not in endings for part in parts)
    quotient, single = covering(going_on), Weights()
    for cell, parts in positions.items():
        element = _ENDED if cell in endings else quotient.product(map(quotient.element, parts))
        number, total = single.get(element, (0, 0))
        single[element] = number + 1, total + sum(map(int.__mul__, cell, question.factors))
    return quotient, single, next(iter(endings.values()), None)


def _positions(question: Question) -> Iterator[tuple[Part, Parts]]:
    for cell in map(question.cell_at, cells_of(question.sides)):
        current().tick(8)
        if (parts := question.family.parts(cell)) is not None and passes(question, cell):
            yield cell, parts


def _by_period(question: Question, quotient: Quotient) -> Weights:
    if (found := quotient.periodic) is None:
        raise Declined
    (low,), (high,), (factor,) = question.low, question.high, question.factors
    if question.where is None:
        low = max(low, question.family.parts((0,)) is None)
        return {value: (number, total * factor) for value, (number, total) in found.histogram(low, high).items()}
    try:
        heaps, values = region(question, Statement(question.family, grundy=False), BINARY), found.values[: found.size]
        single = Weights()
        for element in set(values.tolist()):
            having = Periodic(found.preperiod, found.period, 0, values != element)
            chosen = having.automaton(question.family.names[0], grundy=False) & heaps
            single[element] = Boxed(chosen, question.low, question.high).tally(question.factors)
    except (TooLarge, Unsupported):
        raise Declined(phrase("automata cannot count on the quotient with this --where")) from None
    return single


class _Ring:
    """Weights multiply as their positions are put side by side."""

    def __init__(self, quotient: Quotient, modulus: int | None) -> None:
        self._quotient, self._modulus = quotient, modulus

    def _times(self, left: int, right: int) -> int:
        return _ENDED if _ENDED in (left, right) else self._quotient.times(left, right)

    def _add_product(self, into: Weights, left: Weights, right: Weights) -> Weights:
        for element, (number, total) in left.items():
            current().tick(len(right) * (1 + (number.bit_length() >> 9) ** 2 // 4))
            for other, (other_number, other_total) in right.items():
                numbers, totals = into.get(both := self._times(element, other), (0, 0))
                numbers += number * other_number
                totals += number * other_total + total * other_number
                into[both] = (numbers % self._modulus, totals % self._modulus) if self._modulus else (numbers, totals)
        return into

    def power(self, single: Weights, heaps: int) -> Weights:
        sums = {0: (1, 0)}
        for bit in format(heaps, "b"):
            sums = self._add_product({}, sums, sums)
            if bit == "1":
                sums = self._add_product({}, sums, single)
        return sums

    def multisets(self, single: Weights, heaps: int) -> Weights:
        """Element by element, it chooses how many of the heaps have that one."""
        by_size: dict[int, Weights] = {0: {0: (1, 0)}}
        for element, (number, total) in single.items():
            longer: dict[int, Weights] = {}
            power, ways, places = 0, 1, 0
            for copies in range(heaps + 1 if number else 1):
                chosen = {power: (ways, places * total)}
                for size, sums in by_size.items():
                    if size + copies <= heaps:
                        self._add_product(longer.setdefault(size + copies, {}), sums, chosen)
                current().tick(len(by_size) // 8 + ways.bit_length() // 64)
                # `places` counts how often one given position stands in all the `ways`.
                places += ways
                power, ways = self._times(power, element), ways * (number + copies) // (copies + 1)
            by_size = longer
        return by_size.get(heaps, {})
