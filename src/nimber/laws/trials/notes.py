"""Why a formula for lists or words cannot be looked for, or cannot be called checked."""

from __future__ import annotations

from nimber.formats.text import counted
from nimber.laws.lists import Tested
from nimber.laws.trials.pool import Pool
from nimber.laws.trials.trial import Trial
from nimber.proof.list_statement import Point
from nimber.rules.printer import expr_text
from nimber.rules.tree import Expr

_FEWEST_POSITIONS = 24


def obstacle(pool: Pool) -> str:
    """Why the pool is too small to learn from; "" if it is not."""
    statement, count = pool.statement, len(pool.values)
    if count >= _FEWEST_POSITIONS:
        return ""
    noun = "word" if statement.is_word else "list"
    searched = f"only {counted(count, noun)} could be searched" if count else f"no {noun} could be searched"
    if pool.too_dear is not None:
        start = pool.text(pool.too_dear)
        return f"{searched}: already at {start} the rule has too many moves, or play does not end"
    opening, tree = statement.family.opening, statement.tree
    tests = [] if opening is None or opening.where is None else [f"'where {expr_text(opening.where)}' of --start"]
    tests += [] if tree is None or tree.written.where is None else [f"'where {expr_text(tree.written.where)}'"]
    passing = f"only {count}" if count else "none"
    if not tests:
        return searched
    return f"of {pool.draws.tried:,} {noun}s that are small enough to search, {passing} passed {' and '.join(tests)}"


def draw_note(pool: Pool, point: Point) -> str:
    return f"a law cannot describe draws, and from {pool.text(point)} play can go on for ever"


def untested_constant(trial: Trial, tested: Tested, formula: Expr) -> str:
    """What to say of a formula if no test was large enough for some number in the rule to matter."""
    reach = max(*tested.searched[1:], *tested.local[1:])
    beyond = [number for number in trial.constants if number >= reach]
    if not beyond:
        return ""
    return f"'{expr_text(formula)}' fits small positions, but none that could be tested passes the rule's {beyond[0]:,}"
