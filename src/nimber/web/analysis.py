"""One position of a list, a word or a shape: who wins, and where each move leads."""

from __future__ import annotations

from contextlib import suppress

from nimber.model.budget import current
from nimber.model.errors import UndecidedError
from nimber.model.game import N_CELL
from nimber.model.oracle import say_basis
from nimber.play.match import legal_moves
from nimber.positions.solution import solver_for
from nimber.solver.tables import value_of
from nimber.web.boards import described
from nimber.web.failures import Reply
from nimber.web.question import MOST_MOVES, Question


def analysis(question: Question) -> Reply:
    """The position is `parts`. A move has no `value` if the work ran out before it."""
    position, grundy = question.exact("parts"), question.grundy
    solver, parts = solver_for(question.opened, question.opened.rules), position.parts
    value = value_of(solver, parts, grundy=grundy)
    basis = solver.basis
    moves, more = legal_moves(position, MOST_MOVES)
    listed = described(position, moves)
    with suppress(UndecidedError), current().share(current().work_left / 2):
        for move, entry in zip(moves, listed, strict=True):
            all_lose = value == 0 and not grundy
            entry["value"] = N_CELL if all_lose else value_of(solver, move.applied(parts), grundy=grundy)
    return {
        "value": value,
        "grundy": grundy,
        "basis": question.worded(say_basis(basis).text),
        "moves": listed,
        "more": more,
    }
