"""The small lists or words of a game, length by length."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

from nimber.model.budget import current, within
from nimber.model.errors import InputError
from nimber.model.game import D_CELL, P_CELL, Part
from nimber.model.phrases import phrase
from nimber.positions.sums import parts_json
from nimber.rules.list_family import ListFamily
from nimber.solver.solver import Solver
from nimber.solver.tables import value_of
from nimber.web.failures import Reply
from nimber.web.question import Question

_USUAL_LARGEST, _MOST_LARGEST = 3, 30
_LONGEST, _MOST_TRIED, _MOST_LISTED = 8, 4096, 300
_WORK_A_LENGTH = 0.6


def _members(family: ListFamily, length: int, largest: int) -> Iterator[Part]:
    numbers = range(largest + 1)
    if family.letters is None:
        return product(numbers, repeat=len(family.names) + length)
    words = map("".join, product(family.letters, repeat=length))
    return ((*leading, word) for leading, word in product(product(numbers, repeat=len(family.names)), words))


def _count(family: ListFamily, length: int, largest: int) -> int:
    items = largest + 1 if family.letters is None else len(family.letters)
    return int((largest + 1) ** len(family.names) * items**length)


def _row(family: ListFamily, solver: Solver, length: int, largest: int, *, grundy: bool) -> Reply:
    """`listed` has the P-positions, or with `grundy` all positions, and `values` the value of each."""
    values: dict[Part, int] = {}
    for member in _members(family, length, largest):
        current().tick()
        if (parts := family.parts(member)) is not None:
            values[member] = value_of(solver, parts, grundy=grundy)
    listed = [member for member, value in values.items() if grundy or value == P_CELL][:_MOST_LISTED]
    return {
        "length": length,
        "positions": len(values),
        "losing": sum(value == P_CELL for value in values.values()),
        "draws": 0 if grundy else sum(value == D_CELL for value in values.values()),
        "listed": parts_json(tuple(listed)),
        "values": [values[member] for member in listed],
    }


def lengths(question: Question) -> Reply:
    """A row for each length while the positions are few. It is `cut` where they are too slow to decide."""
    question.require_parameters()
    if (family := question.opened.lists) is None:
        raise InputError(phrase("the positions of this game are not lists or words of any length"))
    largest = question.number("largest", _USUAL_LARGEST, 1, _MOST_LARGEST)
    solver, rows = Solver(family.game), list[Reply]()
    reply = {"largest": largest, "grundy": question.grundy, "rows": rows, "cut": False}
    for length in range(_LONGEST + 1):
        if _count(family, length, largest) > _MOST_TRIED:
            break
        row = within(_WORK_A_LENGTH, partial(_row, family, solver, length, largest, grundy=question.grundy))
        if row is None:
            return reply | {"cut": True}
        if row["positions"]:
            rows.append(row)
    return reply
