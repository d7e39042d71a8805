"""Playing against the engine: what the terminal and the page share."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from nimber.model.budget import DEFAULT_TIMEOUT, Budget, OutOfTime, current
from nimber.model.errors import UndecidedError
from nimber.model.game import Move, Outcome, Parts, Ruleset
from nimber.positions.solution import solver_for
from nimber.positions.sums import Sum, untagged
from nimber.solver.many_moves import WinningMoves
from nimber.solver.remoteness import best_play
from nimber.solver.solver import distinct

_SECONDS_TO_RESIST = 2.0
_MOVES_WEIGHED = 2000


class Reply(NamedTuple):
    """`outcome` is for the player who makes `move`. If it is not `sure`, the move is only a legal one."""

    move: Sum
    outcome: Outcome | None
    sure: bool


def ending(position: Sum) -> Outcome | None:
    """The outcome for the player to move, if the game is over."""
    rules, parts = position.as_one_game()
    if (outcome := rules.goal(parts)) is not None or any(next(rules.moves(p), None) is not None for p in parts):
        return outcome
    return "N" if rules.misere else "P"


def reply(position: Sum, *, timeout: float | None = DEFAULT_TIMEOUT, memory: int | None = None) -> Reply:
    """The engine's move in a game that is not over: a winning one, or else the longest resistance.

    Where the longest resistance cannot be found in a moment, it takes as little as it can.
    """
    rules, parts = position.as_one_game()
    solver, move = solver_for(position.home, rules), None
    outcome: Outcome | None = None
    with Budget(timeout, memory) as budget:
        try:
            with budget.share(budget.work_left):
                outcome = solver.outcome(parts)
                move = solver.good_move(parts, outcome)
            if outcome == "P":
                with budget.share(min(_SECONDS_TO_RESIST, budget.work_left / 4)):
                    move = best_play(solver, parts)[1]
        except OutOfTime:
            outcome = None
        except UndecidedError:
            pass
    sure = outcome == "P" or move is not None
    if move is None:
        with Budget(timeout, memory):
            move = min(_each_move(rules, parts, _MOVES_WEIGHED), key=WinningMoves(solver, parts).taken)
    return Reply(position.after(untagged(move, rules)), outcome if sure else None, sure)


def _each_move(rules: Ruleset, parts: Parts, most_a_part: int | None = None) -> Iterator[Move]:
    for index, part in enumerate(parts):
        for result in islice(rules.moves(part), most_a_part):
            current().tick()
            yield Move(index, result)


def legal_moves(position: Sum, most: int) -> tuple[list[Move], bool]:
    """The first `most` distinct moves, part by part in the rule's order, and whether there are more."""
    rules, parts = position.as_one_game()
    found = [] if rules.goal(parts) else list(islice(distinct(parts, _each_move(rules, parts)), most + 1))
    return [untagged(move, rules) for move in found[:most]], len(found) > most
