"""An answer in a judge's words: what fills the blanks of `--say`."""

from __future__ import annotations

from itertools import chain
from typing import Any

from nimber.arith.decimal import to_decimal
from nimber.formats.say import NO_MOVE, NO_PARTS, Say, filled
from nimber.model.errors import InputError
from nimber.model.game import Move, Part, Parts, Ruleset, counted
from nimber.model.phrases import phrase
from nimber.positions.solution import Solution
from nimber.positions.sums import written
from nimber.rules.evaluator import TreeGame

NO_VALUES = phrase("this game has no Grundy values: they need normal play, with no goal and no cycle")


def questions_for(say: Say, asked: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `solution_with` that are `asked`, with those that the blanks need."""
    needs = {"grundy": "grundy", "count": "count", "take": "measure"}
    return asked | {argument: True for blank, argument in needs.items() if blank in say.blanks}


def beyond(say: Say, asked: dict[str, Any]) -> dict[str, Any]:
    """What is `asked`, less what the answers already show."""
    shown = {"grundy", "count"} & say.blanks | ({"take"} if say.shows_a_move else set())
    return {name: None if name in shown else value for name, value in asked.items()}


def spoken_part(part: Part) -> str:
    return " ".join((value or '""') if isinstance(value, str) else written(value) for value in part) or "()"


def separator(rules: Ruleset) -> str:
    """Only lists need a sign between them, and a judge expects none."""
    return " + " if rules.rest is not None and rules.letters is None else " "


def position_text(rules: Ruleset, parts: Parts) -> str:
    if isinstance(rules, TreeGame) and rules.rest is None:  # The usual long sum holds nothing but numbers.
        return " ".join(map(to_decimal, chain.from_iterable(counted(parts)))) or NO_PARTS
    return separator(rules).join(map(spoken_part, counted(parts))) or NO_PARTS


def move_values(move: Move, after: str, taken: int | None) -> dict[str, str]:
    return {"move": after, "part": str(move.part + 1), "take": to_decimal(taken or 0)}


def said(answer: Solution, say: Say, case: int) -> str:
    """`answer` was found with `questions_for`."""
    position, move, template = answer.position, answer.move, say.of(answer.outcome)
    values = NO_MOVE | {"case": str(case), "count": to_decimal(answer.count or 0)}
    if answer.grundy is not None:
        values["grundy"] = to_decimal(answer.grundy)
    elif "{grundy}" in template:
        raise InputError(NO_VALUES)
    if move is not None and say.shows_a_move:
        if len({id(game) for game in position.games}) > 1:
            after = position.text_after(move)
        else:
            after = position_text(position.games[0].rules, move.applied(position.parts))
        values |= move_values(move, after, answer.taken)
    return filled(template, values)
