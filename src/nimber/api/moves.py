"""Every move from a position: the way to check that a rule says what was meant."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from nimber.api.game import Position, require, whole
from nimber.api.solve import DEFAULT_LIMIT
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import Candidate, Move, Outcome, Part, Ruleset
from nimber.rules.evaluator import tree_of
from nimber.solver.solver import Solver


@dataclass(frozen=True)
class Target:
    """One target of the rule. `dropped` says why it is not a move; `outcome` is None then, or if undecided."""

    position: Position
    part: int
    clause: str | None
    loops: Mapping[str, Any]
    outcome: Outcome | None
    dropped: str | None


def _candidates(rules: Ruleset, part: Part) -> Iterator[Candidate]:
    tree = tree_of(rules)
    if tree is not None and tree is not rules and all(type(value) is int for value in part):
        try:  # A function's tree has its clauses and loops, but cannot yield all that a function can.
            return iter(list(islice(tree.candidates(part), 1 << 20)))
        except InputError:
            pass
    return rules.candidates(part)


def moves(
    position: Position,
    *,
    limit: int = DEFAULT_LIMIT,
    timeout: float | None = DEFAULT_TIMEOUT,
    memory: int | None = None,
) -> list[Target]:
    """The first `limit` targets of `position` (0 for all) in the rule's order, with those that are dropped.

    Each has the whole `position` that it leads to, the `part` moved, its `clause`, the values of its
    `loops`, its `outcome`, and why it was `dropped`, or None.

    >>> import nimber
    >>> for target in nimber.moves(nimber.game("{1,4}")(3)):
    ...     print(target.position.parts, target.loops, target.outcome, target.dropped)
    ((2,),) {'k': 1} P None
    ((-1,),) {'k': 4} None a coordinate is negative
    """
    require(position, Position, "nimber.game('nim')(3, 4, 5)")
    limit = whole("limit", limit, 0)
    rules, parts = position._as_one_game()
    solver = Solver(rules)
    found: list[Target] = []
    seen: set[Position] = set()
    with Budget(timeout, memory) as budget:
        if rules.goal(parts) is not None:
            return found
        listed = (
            (index, candidate)
            for index, (game, part) in enumerate(zip(position.games, position.parts, strict=True))
            for candidate in _candidates(game._rules, part)
        )
        for index, candidate in islice(listed, min(limit, 1 << 60) or None):
            after = position._after(Move(index, candidate.result), position.games[index]._rules)
            dropped = candidate.dropped or ("an earlier move leads there too" if after in seen else None)
            seen.add(after)
            found.append(Target(after, index, candidate.clause, candidate.loops, None, dropped))
        for at, target in enumerate(found):
            tag = parts[target.part][:1] if solver.members else ()
            result = target.position.parts[target.part : len(target.position.parts) - len(parts) + target.part + 1]
            reached = Move(target.part, tuple(tag + part for part in result)).applied(parts)
            try:
                with budget.share(budget.seconds_left / min(len(found) - at, 2)):
                    found[at] = target if target.dropped else replace(target, outcome=solver.outcome(reached))
            except UndecidedError:
                if budget.seconds_left <= 0:
                    break
    return found
