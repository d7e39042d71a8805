"""The reasoning behind an answer, on the user's own numbers."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from nimber.catalog.nimlike import xor_reasoning
from nimber.model.game import Outcome, Parts, part_text
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Declined
from nimber.solver.solver import Solver

_PARTS_SHOWN = 24

say = Wording(
    "solve",
    value=("{part} has Grundy value {value}.", "{part} 的 SG 函数值是 {value}。"),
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


def explain(solver: Solver, parts: Parts, outcome: Outcome) -> Sequence[Message]:
    game = solver.game
    for oracle in solver.consulted():
        with suppress(Declined):
            return oracle.explain(parts)
    if game.goal(parts) is not None:
        return [say("goal")]
    if len(parts) > 1 and (values := solver.values(parts)) is not None:
        lines = []
        for part, value in zip(parts[:_PARTS_SHOWN], values, strict=False):
            name = f"{solver.members[part[0]].game.name} {part_text(part[1:])}" if solver.members else part_text(part)
            lines.append(say("value", part=name, value=value))
        return [*lines, *xor_reasoning(values)]
    if not any(next(game.moves(part), None) is not None for part in parts):
        return [say(f"stuck_{outcome}")]
    return [*[say("whole")] * (len(parts) > 1), say(outcome)]
