"""Finding the move that a player means, even among too many to list."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from nimber.model.budget import current, within
from nimber.model.errors import UndecidedError
from nimber.model.game import Part, Parts, Ruleset
from nimber.model.oracle import Declined
from nimber.play.options import coordinate, runs_of
from nimber.play.sorting import sorts
from nimber.rules.evaluator import tree_of
from nimber.rules.scalars import scalar
from nimber.rules.tree import Name

_SECONDS_TO_LIST = 0.5


def _heaps(numbers: Part) -> Part:
    return tuple(sorted(filter(None, numbers)))


def _is_hinted_at(game: Ruleset, part: Part, result: Part, numbers: Part) -> bool:
    if game.one_coordinate:
        return _heaps(result) == _heaps(numbers)
    if game.rest is not None and len(result) != len(part):  # Its start could be meant as the whole of a shorter list.
        return False
    return bool(numbers) and result[: len(numbers)] == numbers


def results_like(game: Ruleset, part: Part, numbers: Part) -> list[Parts]:
    """The results of the moves from `part` that `numbers` write out, or else those that they hint at.

    Heaps may come in any order, with or without the empty ones. Other parts may leave out their last coordinates.
    """
    most = 1 if game.one_coordinate else 2  # A second result shows that the hint is not enough.

    in_any_order = sorts(game)

    def listed() -> list[Parts]:
        near: dict[Parts, None] = {}
        for result in game.moves(part):
            current().tick()
            if (flat := tuple(x for piece in result for x in piece)) == numbers:
                return [result]
            if _is_hinted_at(game, part, flat, numbers) or (in_any_order and sorted(flat) == sorted(numbers)):
                near[result] = None
        return list(near)[:most]

    if (found := within(_SECONDS_TO_LIST, listed)) is not None:
        return found
    with suppress(Declined):
        if (found := within(_SECONDS_TO_LIST, lambda: _along_runs(game, part, numbers))) is not None:
            return found[:most]
    try:
        return list(islice(_solved(game, part, numbers), most))
    except (Declined, UndecidedError):
        return listed()


def _along_runs(game: Ruleset, part: Part, numbers: Part) -> list[Parts]:
    """For a game whose moves all leave one part of the same length."""
    options = runs_of(tree_of(game), part)
    if len(options.of_form([len(part)]).runs) < len(options.runs):
        raise Declined
    if game.one_coordinate and len(numbers) != 1:
        numbers = _heaps(numbers) or (0,)
    if not 0 < len(numbers) <= len(part):
        return []
    for place, number in enumerate(numbers):
        options = options.at_value(coordinate(place), number)
    return list(dict.fromkeys(result for pair in options.ends() for result in pair))


def _solved(game: Ruleset, part: Part, numbers: Part) -> Iterator[Parts]:
    from nimber.proof.shapes import shape_of
    from nimber.rules.flat import flat_rule

    shape, rule = shape_of(game), flat_rule(game, len(part))
    if min(numbers, default=0) < 0:
        return iter(())
    if shape is not None and shape.splits and shape.code is not None:
        left = _heaps(numbers)
        return shape.spelled(part[0], left) if len(left) <= shape.code.most_heaps else iter(())
    if rule is None or any(len(clause.parts) != 1 for clause in rule.clauses):
        raise Declined
    if not 0 < len(numbers) <= len(part):
        return iter(())
    there = scalar("and", *(scalar("==", Name(name), x) for name, x in zip(rule.names, numbers, strict=False)))
    with current().loading():
        from nimber.proof.smt import results

    return iter(results(rule, there, part, misere=False, value=None))
