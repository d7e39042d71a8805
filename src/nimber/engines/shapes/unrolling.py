"""Writing out a short loop as one clause for each turn."""

from __future__ import annotations

from nimber.arith.intervals import Interval
from nimber.rules.flat import FlatClause, Loop
from nimber.rules.scalars import replaced, scalar
from nimber.rules.tree import If, Num


def unrolled(clause: FlatClause, loop: Loop, turns: Interval) -> list[FlatClause]:
    """Clauses with the moves of `clause`, wherever `loop` stays within `turns`. Its bounds become guards."""
    found = []
    for turn in range(turns[0], turns[1] + 1):
        values = {loop.name: Num(turn)}
        steps: list[Loop | If] = []
        for step in clause.steps:
            if isinstance(step, If):
                steps.append(If(replaced(step.test, values)))
            elif step.name == loop.name:
                steps += [If(scalar("<=", step.low, turn)), If(scalar("<=", turn, step.high))]
            else:
                steps.append(Loop(step.name, replaced(step.low, values), replaced(step.high, values)))
        if If(Num(0)) not in steps:
            kept = tuple(step for step in steps if not (isinstance(step, If) and isinstance(step.test, Num)))
            found.append(FlatClause(kept, tuple(tuple(replaced(x, values) for x in part) for part in clause.parts)))
    return found
