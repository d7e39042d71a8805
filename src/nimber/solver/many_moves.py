"""Counting the winning moves, and choosing the one that takes least or most, however many there are."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import islice
from operator import xor
from typing import TYPE_CHECKING, Literal

from nimber.model.budget import current
from nimber.model.game import Move, Part, Parts, Ruleset
from nimber.model.oracle import Declined
from nimber.solver.solver import Solver, distinct
from nimber.solver.union import tagged

if TYPE_CHECKING:
    from nimber.solver.move_sets import MoveSets

Take = Literal["least", "most"]

_FEW = 1 << 12


def _records(game: Ruleset, arity: int) -> set[int]:
    """The coordinates that hold no stones: a move sets them afresh, perhaps higher, like a cap on the next take."""
    from nimber.rules.flat import flat_rule
    from nimber.rules.linear import Facts
    from nimber.rules.tree import Name, free_names

    if arity < 2 or (rule := flat_rule(game, arity)) is None:
        return set()
    return {
        axis
        for axis, name in enumerate(rule.names)
        if (targets := [(clause, part[axis]) for clause in rule.clauses for part in clause.parts])
        and not any(name in free_names(target) for _, target in targets)
        and not all(Facts(clause).at_least(Name(name), target) for clause, target in targets)
    }


class WinningMoves:
    """The winning moves of an N-position. They are walked through where they are few, or where no law helps."""

    def __init__(self, solver: Solver, parts: Parts) -> None:
        self._solver, self._parts = solver, parts
        self._skipped: dict[tuple[int, int], set[int]] = {}

    def _home(self, part: Part) -> tuple[Ruleset, Part]:
        members = self._solver.members
        return (members[part[0]].game, part[1:]) if members else (self._solver.game, part)

    def taken(self, move: Move) -> int:
        """How many stones a move takes, or adds, or shifts from one place to another."""
        game, before = self._home(self._parts[move.part])
        after = [self._home(part)[1] for part in move.result]
        if (key := (id(game), len(before))) not in self._skipped:
            self._skipped[key] = _records(game, len(before))

        def stones(part: Part) -> list[int]:
            return [x if isinstance(x, int) and i not in self._skipped[key] else 0 for i, x in enumerate(part)]

        if len(after) != 1 or len(after[0]) != len(before):
            return abs(sum(stones(before)) - sum(sum(stones(part)) for part in after))
        changes = [old - new for old, new in zip(stones(before), stones(after[0]), strict=True)]
        return max(sum(x for x in changes if x > 0), -sum(x for x in changes if x < 0))

    def _each(self) -> Iterator[Move]:
        for move in self._solver.winning_moves(self._parts):
            current().tick()
            yield move

    @cached_property
    def _by_law(self) -> list[tuple[MoveSets, Part, int | None]] | None:
        """For each part: its game's law, its coordinates, and the Grundy value to reach (None for P)."""
        solver, parts = self._solver, self._parts
        if next(islice(self._each(), _FEW + 4 * len(parts), None), None) is None:
            return None
        from nimber.solver.move_sets import MoveSets

        alone = len(parts) == 1 and not solver.game.may_split
        values = None if alone else solver.values(parts)
        if values is None and not alone:
            return None
        laws: dict[tuple[int, int], MoveSets] = {}
        found, total = [], reduce(xor, values or (), 0)
        try:
            with current().share(current().work_left / 2):
                for index, (game, part) in enumerate(map(self._home, parts)):
                    if (key := (id(game), len(part))) not in laws:
                        laws[key] = MoveSets(game, len(part), grundy=not alone)
                    found.append((laws[key], part, None if values is None else values[index] ^ total))
        except Declined:
            return None
        solver.bases.update(law.basis for law in laws.values())
        return found

    def count(self) -> int:
        if self._by_law is None:
            return sum(1 for _ in self._each())
        # Only moves that leave nothing can lead to the same position from different parts.
        vanishing = (Move(i, ()) for i, (law, part, value) in enumerate(self._by_law) if law.vanishes(part, value))
        return sum(law.count(part, value) for law, part, value in self._by_law) + len(
            [*distinct(self._parts, vanishing)]
        )

    def extreme(self, take: Take) -> Move | None:
        """The first of the moves that take least, or most."""
        moves = self._each()
        if self._by_law is not None and all(law.only_takes for law, _, _ in self._by_law):
            moves = (
                Move(index, tagged(self._parts[index][0], result) if self._solver.members else result)
                for index, (law, part, value) in enumerate(self._by_law)
                for result in law.extremes(part, value, most=take == "most")
            )
        return (max if take == "most" else min)(moves, key=self.taken, default=None)
