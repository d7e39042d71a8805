"""Why a formula for lists or words cannot be looked for, or cannot be called checked."""

from __future__ import annotations

from nimber.formats.text import clipped
from nimber.laws.lists import Tested
from nimber.laws.trials.coverage import unused_move
from nimber.laws.trials.pool import Pool
from nimber.laws.trials.trial import Trial
from nimber.model.phrases import joined, phrase
from nimber.proof.list_statement import Point
from nimber.rules.printer import expr_text
from nimber.rules.tree import Expr

_FEWEST_POSITIONS = 24
_FORMULA_SHOWN = 200


def obstacle(pool: Pool) -> str:
    """Why the pool is too small to learn from; "" if it is not."""
    statement, count = pool.statement, len(pool.values)
    if count >= _FEWEST_POSITIONS:
        return ""
    searched = _searched(count, is_word=statement.is_word)
    if pool.too_dear is not None:
        return phrase(
            "{searched}: already at {position} the position is too large, the rule has too many moves, "
            "or play does not end",
            searched=searched,
            position=pool.text(pool.too_dear),
        )
    opening, tree, tests = statement.family.opening, statement.tree, list[str]()
    if opening is not None and opening.where is not None:
        tests.append(phrase("'where {test}' of --start", test=expr_text(opening.where)))
    if tree is not None and tree.written.where is not None:
        tests.append(f"'where {expr_text(tree.written.where)}'")
    return _passed(pool, joined(" and ", tests)) if tests else searched


def _searched(count: int, *, is_word: bool) -> str:
    if count == 0:
        return phrase("no word could be searched") if is_word else phrase("no list could be searched")
    if count == 1:
        return phrase("only 1 word could be searched") if is_word else phrase("only 1 list could be searched")
    if is_word:
        return phrase("only {count} words could be searched", count=count)
    return phrase("only {count} lists could be searched", count=count)


def _passed(pool: Pool, tests: str) -> str:
    tried, longest = pool.draws.tried, pool.draws.longest
    if pool.statement.is_word:
        drawn = phrase("{count:,} small words of length up to {length}", count=tried, length=longest)
    else:
        drawn = phrase("{count:,} small lists of length up to {length}", count=tried, length=longest)
    if not pool.values:
        return phrase("of {drawn}, none passed {tests}", drawn=drawn, tests=tests)
    return phrase("of {drawn}, only {count} passed {tests}", drawn=drawn, count=len(pool.values), tests=tests)


def draw_note(pool: Pool, point: Point) -> str:
    return phrase("a law cannot describe draws, and from {position} play can go on for ever", position=pool.text(point))


def untested(trial: Trial, tested: Tested, formula: Expr) -> str:
    """What to say of a formula if its tests never met some number or some move of the rule; "" if they met all."""
    reach = max(*tested.searched[1:], *tested.local[1:])
    if beyond := [number for number in trial.constants if number >= reach]:
        missed: str | None = phrase("passes the rule's {number:,}", number=beyond[0])
    else:
        missed = unused_move(trial.pool, trial.held)
    if missed is None:
        return ""
    return phrase(
        "'{formula}' fits small positions, but none that could be tested {missed}",
        formula=clipped(expr_text(formula), _FORMULA_SHOWN),
        missed=missed,
    )
