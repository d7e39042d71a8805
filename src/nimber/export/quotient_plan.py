"""The plan of a program that multiplies the parts of a sum in a quotient."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from math import prod

from nimber.export.monoid import Monoid
from nimber.export.plan import Function, Plan, checked_parts
from nimber.model import limits
from nimber.model.errors import InputError, LimitError
from nimber.model.game import Part, cells_of
from nimber.model.phrases import phrase
from nimber.proof.quotients import Quotient
from nimber.rules.evaluator import evaluate, tree_of
from nimber.rules.family import Family
from nimber.rules.items import NotFlat
from nimber.rules.scalars import fold, scalar
from nimber.rules.tree import TRUE, Expr, Name, Num, Op

_BYTES_A_VALUE = 2.5
"""The packed tables get about as much room as the values of a period take. The whole program is then under 64 KB."""


def periodic_plan(family: Family, quotient: Quotient) -> Plan:
    """For heaps of every size."""
    found = quotient.periodic
    assert found is not None
    try:
        parts, valid = checked_parts(family)
    except NotFlat:
        raise InputError(phrase("this --start needs sequences as it runs, so its program needs --max N")) from None
    monoid = _monoid(quotient)._replace(elements=found.values[: found.size].tolist(), start=found.preperiod)
    plan = _plan(family, monoid, [part[0] for part in parts])
    if valid == TRUE:
        return plan
    return plan._replace(valid=Function("is_position", family.names, valid, is_test=True))


def bounded_plan(family: Family, quotient: Quotient, box: Sequence[int]) -> Plan:
    """For the positions of `family` inside `box` (sizes), whose parts `quotient` covers.

    The element of each cell is listed, so the program needs to know nothing of the rule, its goals or its openings.
    """
    summands, sides = summands_of(family, box)
    require_listable(sides)
    names: list[Expr] = list(map(Name, family.names))
    if family.heaps is None:
        strides = (prod(sides[axis + 1 :]) for axis in range(len(sides)))
        places = [fold("+", (scalar("*", name, stride) for name, stride in zip(names, strides, strict=True)))]
    else:
        places = names
    plan = _plan(family, _with_cells(summands, quotient, sides), places)
    return plan._replace(limits=tuple(size - 1 for size in box))


def summands_of(family: Family, box: Sequence[int]) -> tuple[Family, tuple[int, ...]]:
    """The positions that are added up, with their box. With `--heaps`, they are the single heaps."""
    if family.heaps is None:
        return family, tuple(box)
    return Family(family.game, start=family.start, arity=family.arity), (max(box),)


def require_listable(sides: Sequence[int]) -> None:
    if prod(sides) > limits.EXPORTED_VALUES:
        raise LimitError(
            phrase(
                "a program lists the elements of at most {most:,} positions, and --max asks for more",
                most=limits.EXPORTED_VALUES,
            )
        )


def _monoid(quotient: Quotient) -> Monoid:
    return Monoid(quotient.order, quotient.claim.steps.tolist(), quotient.p_portion, ())


def _with_cells(family: Family, quotient: Quotient, sides: Sequence[int]) -> Monoid:
    game, tree = family.game, tree_of(family.game)
    goals = () if tree is None else tree.rule.goals
    tests = [evaluate(goal.test, game.names, game.rest, word=game.letters is not None) for goal in goals]
    monoid = _monoid(quotient).with_goals([goal.wins for goal in goals])

    def element(cell: Part) -> int:
        if (parts := family.parts(cell)) is None:
            return monoid.order
        for index, is_reached in enumerate(tests):
            if any(map(is_reached, parts)):
                return quotient.order + index
        return reduce(quotient.times, map(quotient.element, parts), 0)

    return monoid._replace(elements=list(map(element, cells_of(sides))))


def _plan(family: Family, monoid: Monoid, places: Sequence[Expr]) -> Plan:
    """`places` say where the elements of one position stand. Without `--heaps`, any number of positions are added."""
    size, room = monoid.width * sum(map(len, monoid.tables.values())), int(_BYTES_A_VALUE * limits.EXPORTED_VALUES)
    if size > room:
        raise LimitError(
            phrase(
                "a quotient of order {order:,} with {count} generators takes {size:,} bytes, and a program has "
                "room for {room:,}",
                order=monoid.order,
                count=len(monoid.steps),
                size=size,
                room=room,
            )
        )
    elements: list[Expr] = [Op("element_at", (place,)) for place in places]
    product = reduce(lambda left, right: Op("product_of", (left, right)), elements or [Num(0)])
    if family.heaps is None:
        answer = Function("element_of", family.names, product, is_test=False)
    else:
        answer = Function("is_p", family.names, Op("is_losing", (product,)), is_test=True)
    return Plan(answer, None, len(family.names), monoid)
