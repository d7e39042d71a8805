"""Every target of a position, legal or not, with the outcome of those that are moves."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from nimber.model.budget import OutOfTime, current
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import Candidate, Move, Outcome, Part, Parts, Ruleset
from nimber.model.phrases import phrase
from nimber.positions.sums import Sum
from nimber.rules.evaluator import tree_of
from nimber.solver.solver import Solver, distinct

_MANY_PARTS = 16


class Listed(NamedTuple):
    """`outcome` is None if the `candidate` is dropped, or if it is undecided."""

    move: Move
    candidate: Candidate
    outcome: Outcome | None


def _candidates(rules: Ruleset, part: Part) -> Iterator[Candidate]:
    tree = tree_of(rules)
    if tree is not None and tree.shape is not None:
        from nimber.play.board_moves import named_candidates

        return named_candidates(tree, part)
    if tree is not None and tree is not rules and all(type(value) is int for value in part):
        try:  # A function's tree has its clauses and loops, but cannot yield all that a function can.
            return iter(list(islice(tree.candidates(part), 1 << 20)))
        except InputError:
            pass
    return rules.candidates(part)


def targets(position: Sum, limit: int) -> list[Listed]:
    """The first `limit` targets (0 for all) in the rule's order."""
    rules, parts = position.as_one_game()
    solver = Solver(rules)
    if rules.goal(parts) is not None:
        return []
    every = (
        (index, candidate)
        for index, (game, part) in enumerate(zip(position.games, position.parts, strict=True))
        for candidate in _candidates(game.rules, part)
    )
    listed = []
    for index, candidate in islice(every, min(limit, 1 << 60) or None):
        tag = parts[index][:1] if solver.members else ()
        listed.append((Move(index, tuple(tag + part for part in candidate.result)), candidate))
    outcomes = _outcomes(solver, parts, [move for move, candidate in listed if not candidate.dropped])
    found = []
    for move, candidate in listed:
        if not candidate.dropped and move not in outcomes:
            candidate = candidate._replace(dropped=phrase("an earlier move leads there too"))
        outcome = None if candidate.dropped else outcomes.pop(move)
        found.append(Listed(Move(move.part, candidate.result), candidate, outcome))
    return found


def _outcomes(solver: Solver, parts: Parts, moves: list[Move]) -> dict[Move, Outcome | None]:
    """The outcome after each distinct move. Each gets half of the work that is left, and the last gets it all."""
    found: dict[Move, Outcome | None] = dict.fromkeys(distinct(parts, moves))
    with current().share(current().work_left) as budget:
        total = None
        if len(parts) > _MANY_PARTS:  # Adding them all up again for each move would be quadratic.
            with suppress(UndecidedError), budget.share(budget.work_left / 2):
                total = solver.grundy(parts)
        for at, move in enumerate(found):
            try:
                with budget.share(budget.work_left / min(len(found) - at, 2)) as attempt:
                    attempt.tick(len(parts) if total is None else 1)
                    if total is None:
                        found[move] = solver.outcome(move.applied(parts))
                    else:
                        found[move] = "P" if solver.grundy((parts[move.part], *move.result)) == total else "N"
            except UndecidedError as error:
                if isinstance(error, OutOfTime) or not budget.work_left:
                    break
    return found
