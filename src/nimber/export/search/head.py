"""The comment at the head of an exported search."""

from __future__ import annotations

from nimber.export.costs import most_positions, search_cost
from nimber.export.lists.plan import Dialogue, waived_line
from nimber.export.search.plan import SearchPlan
from nimber.export.text import game_lines, input_line
from nimber.model.game import header_text
from nimber.rules.evaluator import TreeGame
from nimber.rules.opening import parse_start

_NAMES_SHOWN = 100


def search_header(
    game: TreeGame, start: str | None, plan: SearchPlan, target: str, dialogue: Dialogue | None, input: str | None
) -> list[str]:
    rule, lines = plan.rule, game_lines(game, None if start is None else parse_start(start))
    if plan.shape is not None:
        lines.append(f"Shape: a {plan.shape}. {_cells(plan)}")
    lines.append("Verdict: exact by search. It stops with a message where play returns to a position.")
    key = f"({header_text(rule.names, rule.rest, None if rule.letters is None else '')})".replace(' of ""', "")
    key = f"a whole sum of parts {key}" if plan.whole else f"one part {key}" if plan.splits else key
    if plan.given:
        key += f", searched anew for each value of {', '.join(plan.given)}"
    positions = None if plan.whole else most_positions(game, rule.names)
    lines += search_cost(key, positions, target, stops_early=not plan.values)
    if plan.entry.waived:
        lines.append(waived_line(plan.entry))
    if dialogue is not None:
        lines.append(input_line(plan.entry.signature.shape, input, dialogue.words))
    return lines


def _cells(plan: SearchPlan) -> str:
    assert plan.shape is not None
    if plan.shape.cols:
        order = "Its cells are given row by row"
    else:
        names = ", ".join(map(str, plan.shape.names[:_NAMES_SHOWN]))
        order = f"Its cells are the vertices {names}{', ...' if plan.shape.size > _NAMES_SHOWN else ''}"
    return f"{order}. With the empty list, (), each holds 1."
