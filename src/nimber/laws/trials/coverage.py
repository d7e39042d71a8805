"""Whether the tests of a law have met every clause of the rule. They say nothing of a move that they never saw."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import zip_longest

from nimber.laws.trials.ladder import attempted
from nimber.laws.trials.pool import Pool
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Part, Ruleset
from nimber.model.phrases import phrase
from nimber.proof.list_statement import Point
from nimber.rules.evaluator import TreeGame
from nimber.rules.printer import clause_text

_SECONDS, _SECONDS_A_PART = 1.5, 0.1
_STEPS_TO_ASK = 3


def unused_move(pool: Pool, others: Iterable[Point]) -> str | None:
    """A clause that gives no move at the points of `pool`, at `others`, or at what the searches have met.

    The words complete "no position that could be tested ...".
    """
    game, budget = pool.statement.game, current()
    end = budget.work_done + _SECONDS
    if isinstance(game, TreeGame):
        texts = map(clause_text, game.written.clauses)
        unused = {index: phrase("has the move '{clause}'", clause=text) for index, text in enumerate(texts)}
    else:
        unused = {0: phrase("has a move")}
    clauses: dict[Part, list[Ruleset]] = {}
    for parameters, part in _parts(pool, others):
        if not unused or budget.work_done > end:
            break
        if parameters not in clauses:
            clauses[parameters] = _by_clause(pool.search(parameters).game)
        for index in list(unused):
            if attempted(_SECONDS_A_PART, partial(_has_move, clauses[parameters][index], part)):
                del unused[index]
    return next(iter(unused.values()), None)


def _by_clause(game: Ruleset) -> list[Ruleset]:
    """A Python function has no clauses of its own, and stays whole."""
    if not isinstance(game, TreeGame):
        return [game]
    rules = (game.rule._replace(clauses=(clause,)) for clause in game.rule.clauses)
    return [TreeGame(rule, game.name, {}, signed=game.signed) for rule in rules]


def _has_move(game: Ruleset, part: Part) -> bool:
    current().tick(_STEPS_TO_ASK)
    try:
        return game.goal((part,)) is None and next(game.moves(part), None) is not None
    except InputError:  # The rule need not work where its equation was never asked.
        return False


def _parts(pool: Pool, others: Iterable[Point]) -> Iterator[tuple[Part, Part]]:
    """Each with the values of the parameters. The sources take turns, since any one may be all that has some move."""
    width = len(pool.statement.parameters)

    def opened(points: Iterable[Point]) -> Iterator[tuple[Part, Part]]:
        return ((point[:width], part) for point in points for part in pool.draws.parts(point) or ())

    def met() -> Iterator[tuple[Part, Part]]:
        for parameters, search in pool.searches():
            yield from ((parameters, part) for part in search.deep.values)
            yield from ((parameters, part) for vertex in search.deep.outcomes for part in vertex)

    for turn in zip_longest(opened(reversed(pool.values)), opened(others), met()):
        yield from filter(None, turn)
