"""The chart, its marking rounds, and the moves from one of its cells."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.formats.numbers import read_numbers
from nimber.model import limits
from nimber.model.budget import current, within
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import D_CELL, UNDECIDED, Parts
from nimber.model.phrases import phrase
from nimber.play.match import legal_moves
from nimber.positions.sums import Sum, parts_json
from nimber.positions.tables import period_in, table
from nimber.proof.certify import Proof
from nimber.proof.statement import Statement
from nimber.solver.solver import Solver
from nimber.solver.tables import marking_rounds, value_of
from nimber.views import grid
from nimber.web.failures import Reply
from nimber.web.question import MOST_MOVES, Question

_LINES, _LONGEST_LINE = (4, 9, 19, 29, 59), 2499
_SIDES, _LONGEST_SIDE = (2, 4, 7, 12, 20), int(limits.CHART_CELLS**0.5) - 1
"""The last of `_LINES` and of `_SIDES` is the usual size. A game that is slow to search gets an earlier one."""
_WORK_TO_GROW = 0.6
_USUAL_SLICE = 3
_HEAPS_FOR_A_PERIOD, _WORK_FOR_A_PERIOD = 499, 0.5
_ROUNDS_OF_PERIOD, _USUAL_ROW, _LONGEST_ROW = 3, 10, 50


def chart_limits(question: Question, size: int | None = None) -> list[int]:
    """The largest value of each coordinate. The chart shows two, and holds any others at these values."""
    count = len(question.family.names)
    if count == 1:
        return [question.number("size", size or _LINES[-1], 1, _LONGEST_LINE)]
    held = [question.number(f"slice.{axis}", _USUAL_SLICE, 0, _LONGEST_SIDE) for axis in range(2, count)]
    return [question.number("size", size or _SIDES[-1], 1, _LONGEST_SIDE)] * 2 + held


def _marking(question: Question, values: NDArray[Any], shown: tuple[Any, ...]) -> Reply:
    """A caption for each step, and for each cell the step that marks it."""
    only_shown = np.full_like(values, UNDECIDED)
    only_shown[shown] = values[shown]
    rounds, values = marking_rounds(question.family, only_shown)[shown], values[shown]
    kinds = np.unique(np.stack([rounds[values >= 0], values[values >= 0]]), axis=1)
    numbers = np.unique(rounds[rounds >= 0])
    marked = np.where(values == D_CELL, len(numbers), np.searchsorted(numbers, rounds))

    def captions(language: str) -> list[str]:
        """A line with one cell of each kind has the same captions as the whole chart."""
        goals = question.game.rules.has_goals
        steps = grid.marking(["n"], kinds[1], kinds[0], language, goals=goals) if kinds.size else []
        return [step.caption for step in steps]

    return {"captions": question.worded(captions), "steps": marked.reshape(-1).tolist()}


def _chart(question: Question, size: int | None = None) -> Reply:
    maximum = chart_limits(question, size)
    values = table(question.charted, maximum, grundy=question.grundy, heaps=question.heaps)[1].values
    shown = (slice(None),) * min(len(maximum), 2) + tuple(maximum[2:])
    reply = {
        "names": question.family.names,
        "max": maximum,
        "grundy": question.grundy,
        "values": values[shown].reshape(-1).tolist(),
        "legend": question.worded(lambda each: grid.legend(values[shown], grundy=question.grundy, language=each)),
    }
    return reply | (_marking(question, values, shown) if question["steps"] and not question.grundy else {})


def _proved_period(question: Question) -> tuple[int, int] | None:
    """The preperiod and the period of one heap's Grundy values, if a few hundred of them prove it."""
    if not question.has_grundy or not question.family.plain or question.kind != "numbers":
        return None
    statement = Statement(question.family, grundy=True)
    if not statement.is_one_heap or statement.sequence.window is None:
        return None
    game = question.charted
    found = within(_WORK_FOR_A_PERIOD, lambda: period_in(game, table(game, _HEAPS_FOR_A_PERIOD, grundy=True)[1].values))
    return found[:2] if found is not None and found[2] == Proof.verdict else None


def _with_period(question: Question) -> Reply:
    """If the usual size would not show the period come round, the chart is longer, and a row is whole periods."""
    if (found := _proved_period(question)) is None:
        return _chart(question)
    preperiod, period = found
    reply: Reply = {"period": {"start": preperiod, "length": period}}
    if preperiod + 2 * period <= _LINES[-1] + 1:
        return reply | _chart(question)
    row = period * -(-_USUAL_ROW // period) if period <= _LONGEST_ROW else _USUAL_ROW
    rows = -(-(preperiod + _ROUNDS_OF_PERIOD * period) // row)
    return reply | {"row": row} | _chart(question, rows * row - 1)


def searches_whole(question: Question) -> bool:
    """Whether a cell of the chart may need a search of whole sums."""
    return question.game.rules.may_split and bool(question["steps"] or not question.has_grundy)


def chart(question: Question) -> Reply:
    """`values` lists the cells with the last of the two coordinates running fastest.

    Counted work chooses the size, so an address always gives the same chart, or else the error of a timeout.
    """
    question.require_parameters()
    is_slow = searches_whole(question) or question.game.rules.rest is not None
    if not is_slow:
        return _with_period(question)
    if question["size"]:
        return _chart(question)
    smallest, *larger = _LINES if len(question.family.names) == 1 else _SIDES
    reply = _chart(question, smallest)
    for size in larger:
        grown = within(_WORK_TO_GROW, partial(_chart, question, size))
        if grown is None or UNDECIDED in grown["values"]:
            break
        reply = grown
    return reply


def _place(question: Question, parts: Parts, maximum: list[int]) -> list[int] | None:
    """The cell of the chart that stands for `parts`, if one does."""
    family, numbers = question.family, [x for part in parts for x in part]
    if family.opening is not None or len(parts) != (family.heaps or 1) or len(numbers) != len(maximum):
        return None
    return numbers[:2] if numbers[2:] == maximum[2:] and max(numbers[:2]) <= maximum[0] else None


def cell(question: Question) -> Reply:
    """The moves from a cell. Each has its own `cell`, where the page can read its value, or else that `value`."""
    question.require_parameters()
    family, maximum = question.family, chart_limits(question)
    coordinates = (*read_numbers(question["cell"]), *maximum[2:])
    if len(coordinates) != len(maximum):
        raise InputError(phrase("the cell is not in the chart"))
    if isinstance(parts := family.read(coordinates), str):
        raise InputError(parts)
    position, solver = Sum(question.game, parts), Solver(question.game.rules)
    moves, more = legal_moves(position, MOST_MOVES)
    listed: list[Reply] = [
        {"to": position.json_after(move), "cell": _place(question, move.applied(parts), maximum)} for move in moves
    ]
    with suppress(UndecidedError), current().share(current().work_left / 2):
        for move, entry in zip(moves, listed, strict=True):
            if entry["cell"] is None:
                entry["value"] = value_of(solver, move.applied(parts), grundy=question.grundy)
    return {"at": parts_json(parts), "moves": listed, "more": more}
