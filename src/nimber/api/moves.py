"""Every move from a position: the way to check that a rule says what was meant."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from nimber.api.game import Position
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.game import Outcome
from nimber.model.phrases import english, phrase
from nimber.play.targets import targets
from nimber.positions.arguments import DEFAULT_LIMIT, require, whole


@dataclass(frozen=True)
class Target:
    """One target of the rule. `dropped` says why it is not a move; `outcome` is None then, or if undecided."""

    position: Position
    part: int
    clause: str | None
    loops: Mapping[str, Any]
    outcome: Outcome | None
    dropped: str | None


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
    with Budget(timeout, memory) as budget:
        found = targets(position._sum, whole("limit", limit, 0))
        with budget.overtime(budget.timeout) as writing:  # Undecided outcomes may have used up the time.
            writing.reserve(16 * len(position.parts) * len(found), phrase("the list of moves"))
            return [
                Target(position._after(move), move.part, each.clause, each.loops, outcome, english(each.dropped))
                for move, each, outcome in found
            ]
