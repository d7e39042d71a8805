"""Checking a quotient (Plambeck and Siegel, 2008).

Play ends, since a move leaves only earlier parts. So the claimed P-positions are the true ones if a sum with no move
is labelled by the convention, no move joins two P-positions, and every other N-position has a move to a P-position.
Whether a move in a part wins depends only on the product of the other parts, its *context*. There are finitely many
contexts, so these conditions can be checked for all sums at once.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from nimber.engines.part_lists import CodeHeaps, Options, PartList, WalkedParts
from nimber.model.budget import current, within
from nimber.model.game import Ruleset, part_text
from nimber.model.phrases import phrase
from nimber.proof.automaton import Array, Automaton
from nimber.proof.period_checker import ByWindow
from nimber.proof.periods import Periodic
from nimber.proof.prover import Unproved
from nimber.proof.quotient_sets import losing_openings
from nimber.proof.quotients import MOST_ELEMENTS, Quotient, QuotientClaim, SumStatement
from nimber.proof.shapes import shape_of
from nimber.proof.statement import Shown, Statement

_STEPS_A_CALL, _CELLS_A_STEP = 30, 300
_SECONDS_FOR_OPENINGS = 3.0
_BYTES_A_CELL, _CELLS_AT_ONCE = 6, 1 << 20


class ByQuotient:
    """`quotient` has a period, so it decides every sum of heaps. A lone heap's outcomes then have a formula too."""

    def __init__(self, statement: Statement, quotient: Quotient) -> None:
        self._statement, self.quotient = statement, quotient

    @cached_property
    def _lone_heap(self) -> ByWindow | None:
        if not self._statement.is_one_heap or (found := self.quotient.periodic) is None:
            return None
        wins = (~self.quotient.losing[found.values[: found.size]]).astype(np.int8)
        block = wins[found.preperiod :]
        period = next(p for p in range(1, found.period + 1) if np.array_equal(block, np.roll(block, p)))
        return ByWindow(self._statement, Periodic(found.preperiod, period, 0, wins))

    @property
    def shown(self) -> Shown | None:
        return None if self._lone_heap is None else self._lone_heap.shown

    @cached_property
    def automaton(self) -> Automaton | None:
        if self._lone_heap is not None:
            return self._lone_heap.automaton
        return within(_SECONDS_FOR_OPENINGS, lambda: losing_openings(self._statement, self.quotient))


def check_every_size(statement: Statement, claim: QuotientClaim) -> ByQuotient:
    if claim.period is None or statement.grundy or statement.parameters:
        raise Unproved(phrase("only a quotient with a period settles every size, and only who wins"))
    return ByQuotient(statement, check_quotient(SumStatement(statement.game, ()), claim))


def check_quotient(statement: SumStatement, claim: QuotientClaim) -> Quotient:
    game, walked, claim = statement.game, claim.walked, _own_copy(claim)
    table = _table(claim.steps)
    _check_least(claim, table)
    if claim.losing[0] == game.misere:
        raise Unproved(phrase("it has the wrong outcome for a position with no move"))
    parts = _part_list(game, claim, walked)
    if claim.period is not None:
        _check_period(game, claim)
    _check_winning_moves(table, _check_parts(parts, claim, table))
    quotient = Quotient(claim, table)
    if not quotient.covers(statement.parts):
        raise Unproved(phrase("a part has no element"))
    return quotient


def _own_copy(claim: QuotientClaim) -> QuotientClaim:
    steps, losing, elements = np.array(claim.steps), np.array(claim.losing, bool), np.array(claim.elements)
    order = len(losing)
    has_shape = losing.ndim == 1 and steps.shape[1:] == (order,) and elements.shape == (len(claim.parts),)
    if not has_shape or not 0 < order <= MOST_ELEMENTS:
        raise Unproved(phrase("its tables do not fit each other"))
    if any(((numbers < 0) | (numbers >= order)).any() for numbers in (steps, elements)):
        raise Unproved(phrase("it names an element that it does not have"))
    return QuotientClaim(steps.astype(np.uint16), losing, tuple(claim.parts), elements.astype(np.intp), claim.period)


def _charge(cells: int) -> None:
    current().tick(_STEPS_A_CALL + cells // _CELLS_A_STEP)


def _table(steps: Array) -> Array:
    """Maps that commute, and lead from 0 to everything, are the multiplications of a commutative monoid."""
    order = steps.shape[1]
    for step in steps:
        _charge(steps.size)
        if not np.array_equal(step[steps], steps[:, step]):
            raise Unproved(phrase("its generators do not commute"))
    current().reserve(_BYTES_A_CELL * order * order, phrase("the check of the quotient"))
    table = np.empty((order, order), np.uint16)
    table[0] = np.arange(order)
    reached, queue = {0}, [0]
    for element in queue:
        current().tick(4 + order // _CELLS_A_STEP)
        for generator, product in enumerate(steps[:, element].tolist()):
            if product not in reached:
                table[product] = steps[generator].take(table[element])
                reached.add(product)
                queue.append(product)
    if len(queue) < order:
        raise Unproved(phrase("its generators do not give every element"))
    return table


def _check_least(claim: QuotientClaim, table: Array) -> None:
    """Every element belongs to some sum, and some context tells any two apart."""
    if not np.isin(claim.steps[:, 0], claim.elements).all():
        raise Unproved(phrase("one of its generators is the element of no part"))
    _charge(table.size)
    if len({np.packbits(claim.losing.take(row)).tobytes() for row in table}) < len(table):
        raise Unproved(phrase("two of its elements win and lose alike, so it is not the least"))


def _part_list(game: Ruleset, claim: QuotientClaim, walked: WalkedParts | None) -> PartList:
    shape = shape_of(game) if _are_heaps(claim) else None
    if shape is not None and (code := shape.code_of_sums) is not None:
        heaps = CodeHeaps(code)
        heaps.include(claim.parts)
        return heaps
    for part in claim.parts:
        current().tick()
        if not game.takes(len(part)) or game.fault(part) is not None or game.goal((part,)) is not None:
            raise Unproved(phrase("{part} is not a part of a game that is still going on", part=part_text(part)))
    if walked is not None and walked.game is game and walked.parts[: len(claim.parts)] == list(claim.parts):
        return walked
    walked = WalkedParts(game)
    if not walked.include_in_order(claim.parts):
        source = part_text(claim.parts[len(walked.parts)])
        raise Unproved(phrase("a move from {part} leaves a part that is not before it", part=source))
    return walked


def _are_heaps(claim: QuotientClaim) -> bool:
    return all(part == (heap,) for heap, part in enumerate(claim.parts))


def _check_period(game: Ruleset, claim: QuotientClaim) -> None:
    """Past the window, a heap has the same element as one in it, and so have its options. That is all that counts."""
    assert claim.period is not None
    shape = shape_of(game)
    if shape is None or shape.window is None or not _are_heaps(claim):
        raise Unproved(phrase("no theorem proves a period of this rule"))
    if not shape.window.proves(Periodic(*claim.period, claim.elements)):
        raise Unproved(phrase("the elements of its heaps do not have that period"))


def _option_elements(options: Options, elements: Array, table: Array) -> Array:
    """A mask of the products of what the moves leave."""
    reached, flat = np.zeros(len(table), bool), table.ravel()
    for group in options.groups:
        products = elements[group[0]] if group else 0
        for column in group[1:]:
            products = flat.take(elements[column] * len(table) + products)
        reached.put(products, True)
    return reached


def _check_parts(parts: PartList, claim: QuotientClaim, table: Array) -> dict[int, Array]:
    """No move joins two P-positions. For each element, the contexts in which a part with it is N, yet cannot win."""
    order, loses_with = len(table), np.packbits(claim.losing[table], axis=1)
    helpless: dict[int, Array] = {}
    for place, element in enumerate(claim.elements.tolist()):
        options = parts.options(place)
        _charge(options.moves + order * len(options.groups))
        if options.stuck:
            if element:
                stuck = part_text(claim.parts[place])
                raise Unproved(phrase("{part} has no move, and yet is not the identity", part=stuck))
            continue
        wins = np.bitwise_or.reduce(loses_with[_option_elements(options, claim.elements, table)])
        if options.wins:
            wins[:] = 0xFF
        if (wins & loses_with[element]).any():
            source = part_text(claim.parts[place])
            raise Unproved(phrase("a move from {part} leads from one P-position to another", part=source))
        helpless[element] = helpless.get(element, 0) | ~(wins | loses_with[element])
    return {element: np.unpackbits(contexts, count=order).view(bool) for element, contexts in helpless.items()}


def _check_winning_moves(table: Array, helpless: dict[int, Array]) -> None:
    """No sum is helpless in every one of its parts.

    `found[x, z]` says that some sum with the product x is so when it stands beside one with the product z. A further
    part y may join it, beside z, if the sum is helpless beside z y, and y is helpless beside x z.
    """
    order = len(table)
    found = np.zeros((order, order), bool)
    for element, contexts in helpless.items():
        if not contexts.any():
            continue
        step = table[element]
        found[element] |= contexts
        changed = found.any(axis=1)
        while changed.any():
            sums, changed = np.flatnonzero(changed), np.zeros(order, bool)
            for some in np.array_split(sums, 1 + len(sums) * order // _CELLS_AT_ONCE):
                _charge(len(some) * (order + _CELLS_A_STEP))
                longer = found[some].take(step, axis=1) & contexts.take(table[some])
                longer &= ~found[step[some]]
                for row in np.flatnonzero(longer.any(axis=1)):
                    found[step[some[row]]] |= longer[row]
                    changed[step[some[row]]] = True
    if found[:, 0].any():
        raise Unproved(phrase("one of its N-positions has no move to a P-position"))
