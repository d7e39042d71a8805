"""Sums whose parts do not add, as a game on one sorted list.

Far fewer parts than sums can be reached. So the evaluator lists the moves of each part once, and the compiled search
then only looks them up.
"""

from __future__ import annotations

from nimber.engines.whole import WholePositions
from nimber.model.budget import current
from nimber.model.game import Part, Parts, Ruleset
from nimber.model.oracle import Declined
from nimber.rules.evaluator import TreeGame
from nimber.rules.parser import parse_rule

_RULE = "*h -> sort(*remove(h, i), *left) for i in range(len(h)) if i == 0 or h[i] != h[i-1] for left in results[h[i]]"
_GOALS = "; wins if h[:1] == (0,); loses if h[:1] == (1,)"
_ENDINGS = {"P": (0,), "N": (1,)}
"""What stands for a result that reaches a goal. The parts are numbered after these."""
_MOST_PARTS, _MOST_MOVES = 1 << 14, 1 << 18


class NumberedSums:
    """`game` is the game on lists of the numbers of the parts that follow from `parts`, which no goal has ended."""

    def __init__(self, rules: Ruleset, parts: Parts) -> None:
        self._graph = WholePositions(rules)
        self._numbers: dict[Part, int | None] = {}
        """A part that can never matter again has None."""
        self._parts: list[Part] = []
        self._numbered(parts)
        results: list[list[Part]] = [[] for _ in _ENDINGS]
        count = 0
        for part in self._parts:
            found = set()
            for result in self._graph.results(part):
                ending = rules.goal(result)
                found.add(self._numbered(result) if ending is None else _ENDINGS[ending])
                count += 1
                if count > _MOST_MOVES or len(self._parts) > _MOST_PARTS:
                    raise Declined
            results.append(sorted(found, key=lambda left: (len(left), left)))
        rule = parse_rule(_RULE + _GOALS if rules.has_goals else _RULE)
        self.game = TreeGame(rule, rules.name, {"results": results}, misere=rules.misere)

    def _numbered(self, parts: Parts) -> Part:
        current().tick(1 + len(parts))
        for part in parts:
            if part in self._numbers:
                continue
            self._numbers[part] = None
            if next(self._graph.results(part), None) is not None:
                self._numbers[part] = len(_ENDINGS) + len(self._parts)
                self._parts.append(part)
        return tuple(sorted(number for part in parts if (number := self._numbers[part]) is not None))

    def position(self, parts: Parts) -> Part | None:
        """None unless all of `parts` have been met."""
        return self._numbered(parts) if all(part in self._numbers for part in parts) else None
