"""Why a formula for lists or words cannot be looked for, or cannot be called checked."""

from __future__ import annotations

from nimber.formats.text import clipped, counted
from nimber.laws.lists import Tested
from nimber.laws.trials.coverage import unused_move
from nimber.laws.trials.pool import Pool
from nimber.laws.trials.trial import Trial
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
    noun = "word" if statement.is_word else "list"
    searched = f"only {counted(count, noun)} could be searched" if count else f"no {noun} could be searched"
    if pool.too_dear is not None:
        causes = "the position is too large, the rule has too many moves, or play does not end"
        return f"{searched}: already at {pool.text(pool.too_dear)} {causes}"
    opening, tree = statement.family.opening, statement.tree
    tests = [] if opening is None or opening.where is None else [f"'where {expr_text(opening.where)}' of --start"]
    tests += [] if tree is None or tree.written.where is None else [f"'where {expr_text(tree.written.where)}'"]
    passing = f"only {count}" if count else "none"
    if not tests:
        return searched
    drawn = f"{pool.draws.tried:,} small {noun}s of length up to {pool.draws.longest}"
    return f"of {drawn}, {passing} passed {' and '.join(tests)}"


def draw_note(pool: Pool, point: Point) -> str:
    return f"a law cannot describe draws, and from {pool.text(point)} play can go on for ever"


def untested(trial: Trial, tested: Tested, formula: Expr) -> str:
    """What to say of a formula if its tests never met some number or some move of the rule; "" if they met all."""
    reach = max(*tested.searched[1:], *tested.local[1:])
    fits = f"'{clipped(expr_text(formula), _FORMULA_SHOWN)}' fits small positions, but none that could be tested"
    if beyond := [number for number in trial.constants if number >= reach]:
        return f"{fits} passes the rule's {beyond[0]:,}"
    move = unused_move(trial.pool, trial.held)
    return "" if move is None else f"{fits} has {move}"
