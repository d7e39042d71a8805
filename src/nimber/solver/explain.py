"""The reasoning behind an answer, on the user's own numbers."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from nimber.model.game import Outcome, Part, Parts, counted, part_text
from nimber.model.messages import PARTS_SHOWN, Message, Wording
from nimber.model.oracle import Declined
from nimber.solver.solver import Solver

say = Wording(
    "solve",
    goal=("The game has already ended at a goal.", "游戏已经在目标局面结束。"),
    stuck_P=("There is no move, which loses in normal play.", "无法行动，在正常规则下失败。"),
    stuck_N=("There is no move, which wins in misère play.", "无法行动，在反常规则下获胜。"),
    P=("Every move leads to an N-position, from which the opponent wins.", "每一步都走到必胜点，对手获胜。"),
    N=("A move leads to a P-position, from which the opponent loses.", "有一步能走到必败点，对手失败。"),
    D=(
        "No move leads to a P-position, but one avoids the N-positions: best play never ends.",
        "走不到必败点，但能避开必胜点：最优对局永不结束。",
    ),
    whole=(
        "Parts add by xor only in normal play with no goal and no cycle, so the sum was searched whole.",
        "只有正常规则、没有目标且无环时才能异或，所以整个局面一起搜索。",
    ),
)


def _name(solver: Solver, part: Part) -> str:
    home, own = solver.home(part)
    return f"{home.game.name} {part_text(own)}" if solver.members else part_text(part)


def explain(solver: Solver, parts: Parts, outcome: Outcome) -> Sequence[Message]:
    game = solver.game
    for oracle in solver.consulted():
        with suppress(Declined):
            return oracle.answer(lambda source: source.explain(parts), parts, grundy=False).value
    if game.goal(parts) is not None:
        return [say("goal")]
    if len(parts) > 1:
        names = [_name(solver, part) for part in parts[:PARTS_SHOWN]]
        if lines := solver.combine(game.algebra, parts, lambda algebra, values: algebra.reasoning(values, names)):
            return lines
    if all(next(game.moves(part), None) is None for part in counted(parts)):
        return [say(f"stuck_{outcome}")]
    return [say("whole"), say(outcome)] if len(parts) > 1 else [say(outcome)]
