"""Checking the record of a game, one step at a time."""

from __future__ import annotations

from nimber.model.budget import current
from nimber.model.game import Move, Part, Parts, Ruleset
from nimber.play.legal import results_like
from nimber.play.match import ending
from nimber.positions.sums import Sum


def is_move(rules: Ruleset, part: Part, result: Parts) -> bool:
    """The parts of `result` may come in any order, since a row can be read from either end."""
    wanted = sorted(result)
    if rules.letters is None and rules.shape is None:
        numbers = tuple(x for piece in result for x in piece)
        found = results_like(rules, part, numbers)
        if not found or any(sorted(each) == wanted for each in found):
            return bool(found)
    for each in rules.moves(part):
        current().tick()
        if sorted(each) == wanted:
            return True
    return False


def move_between(before: Sum, after: Parts) -> Move | None:
    """The legal move that leads from `before` to `after`, if there is one."""
    if ending(before) is not None:
        return None
    parts = before.parts
    for index, part in enumerate(parts):
        current().tick(len(parts))
        end = len(after) - (len(parts) - index - 1)
        keeps_the_others = index <= end and after[:index] == parts[:index] and after[end:] == parts[index + 1 :]
        if keeps_the_others and is_move(before.games[index].rules, part, after[index:end]):
            return Move(index, after[index:end])
    return None
