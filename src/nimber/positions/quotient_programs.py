"""Which quotient a program answers from, where the parts of a sum do not add by xor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf

from nimber.discovery.quotients.finder import QuotientFinder
from nimber.export.plan import Plan
from nimber.export.quotient_plan import bounded_plan, periodic_plan, require_listable, summands_of
from nimber.laws.by_quotient import parts_up_to
from nimber.model.budget import Budget, OutOfBudget, current, work_to_share
from nimber.model.errors import CyclesError, InputError, LimitError, UndecidedError
from nimber.model.game import Part, cells_of
from nimber.model.oracle import NoGrundyValue
from nimber.model.phrases import joined, phrase, told
from nimber.proof.certify import certify
from nimber.proof.prover import Unproved
from nimber.proof.quotients import Quotient, QuotientClaim, SumStatement
from nimber.rules.family import Family
from nimber.rules.flat_family import written_parts
from nimber.rules.items import NotFlat
from nimber.solver.supplied import supplied_quotient

Box = tuple[int, ...]

_SECONDS_FOR_A_PERIOD = 0.25
"""The work that goes into heaps beyond `--max`, since a period would lift that limit."""
_STEPS_A_CELL = 4


def reaches_sums(family: Family) -> bool:
    """Whether play from one position of `family` may come to several parts."""
    try:
        return family.game.may_split or len(written_parts(family)[0]) > 1
    except NotFlat:
        return True


def quotient_plan(family: Family, quotient: Quotient, box: Box | None) -> Plan:
    """For every size, if the quotient has a period that a program can hold. Otherwise it must cover `box`."""
    if box is None:
        return periodic_plan(family, quotient)
    if quotient.periodic is not None:
        with suppress(InputError):
            return periodic_plan(family, quotient)
    return bounded_plan(family, quotient, box)


def supplied_plan(family: Family, box: Box | None) -> Plan | None:
    """That of the user's own quotient, unless there is none or it does not cover `box`."""
    if (quotient := supplied_quotient(family.game)) is None:
        return None
    if quotient.periodic is None:
        if box is None:
            box = _covered_box(family, quotient)
        if box is None or not _covers(quotient, family, box):
            return None
    return quotient_plan(family, quotient, box)


def found_plan(family: Family, box: Box | None, seconds: float | None) -> Plan:
    """It has `seconds` of the work, or else all. With no `box`, the game must have a theorem of periods.

    Raises `UndecidedError` if no quotient is found, and `InputError` if there can be none or it is too large.
    """
    finder = QuotientFinder(family.game)
    try:
        with current().share(work_to_share() if seconds is None else seconds):
            claim = _claim(finder, family, box)
    except NoGrundyValue as cycle:
        raise CyclesError(phrase("a quotient needs play to end, and {cycle}", cycle=cycle)) from None
    except OutOfBudget as error:
        pieces = [phrase("no quotient was found"), finder.whereabouts, told(error)]
        raise UndecidedError(joined(": ", filter(None, pieces))) from None
    with Budget(None, current().memory):
        parts = [] if box is None or claim.period is not None else list(_parts_inside(family, box))
        try:
            quotient = certify(SumStatement(family.game, parts), claim)
        except Unproved as failure:
            raise UndecidedError(
                phrase("the quotient that was found fails the checker: {failure}", failure=failure)
            ) from None
        return quotient_plan(family, quotient, box)


def _claim(finder: QuotientFinder, family: Family, box: Box | None) -> QuotientClaim:
    if finder.window is None:
        assert box is not None
        finder.take(list(_parts_inside(family, box)))
        return finder.claim()
    top = inf
    if box is not None:
        with suppress(LimitError):  # Then only a period will do.
            top = max(_parts_inside(family, box), default=(0,))[0]
    finder.take_heaps(top)
    finder.look_for_a_period()
    stage = finder.stage
    with suppress(OutOfBudget), current().share(_SECONDS_FOR_A_PERIOD):
        finder.take_heaps(inf)
    return finder.claim(stage if finder.period is None else None)


def _parts_inside(family: Family, box: Sequence[int]) -> Iterator[Part]:
    """Those of the positions in `box` at which the game is still going on."""
    summands, sides = summands_of(family, box)
    require_listable(sides)
    for cell in cells_of(sides):
        current().tick(_STEPS_A_CELL)
        if (parts := summands.parts(cell)) is not None and family.game.goal(parts) is None:
            yield from parts


def _covers(quotient: Quotient, family: Family, box: Box) -> bool:
    try:
        return quotient.covers(_parts_inside(family, box))
    except LimitError:
        return False


def _covered_box(family: Family, quotient: Quotient) -> Box | None:
    """The largest cube that a partial quotient covers, without sizes at its end that hold no game."""
    summands, _ = summands_of(family, (1,) * len(family.names))
    largest = max((x for part in quotient.claim.parts for x in part if isinstance(x, int)), default=0)
    top = None
    for size in range(max(largest, len(quotient.claim.parts)) + 1):
        parts = parts_up_to(summands, size, size)
        if not quotient.covers(parts) or (size > largest and not parts):
            break
        if parts:
            top = size
    return None if top is None else (top + 1,) * len(family.names)
