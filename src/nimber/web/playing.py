"""A game against the engine. The page keeps the moves so far, and each question names its position.

That is `parts`, in JSON, or else `at`, as a user types it. With `coins`, equal parts cancel.
"""

from __future__ import annotations

from contextlib import suppress

from nimber.formats.numbers import read_numbers
from nimber.model.errors import InputError
from nimber.model.game import Move
from nimber.play import coins, match
from nimber.play.handles import why_not_there
from nimber.play.lines import move_between
from nimber.play.typed import read_move
from nimber.positions.solution import solution_of
from nimber.positions.sums import Sum, parts_json
from nimber.web.boards import described
from nimber.web.failures import Reply
from nimber.web.question import MOST_MOVES, Question


def _position(question: Question) -> Sum:
    return question.exact("parts") if question["parts"] else question.position("at")


def _settled(question: Question, position: Sum) -> list[list[str]]:
    return parts_json(tuple(sorted(coins.heads(position).parts)) if question["coins"] else position.parts)


def _between(question: Question, before: Sum, after: Sum) -> Move | None:
    return coins.turning_between(before, after.parts) if question["coins"] else move_between(before, after.parts)


def step(question: Question) -> Reply:
    """The `move` that leads to the position `after`, and that position as `to`; or no move, if none does."""
    before = _position(question)
    with suppress(InputError):
        after = question.exact("after")
        if (found := _between(question, before, after)) is not None:
            return {"move": described(before, [found])[0], "to": _settled(question, after)}
    return {"move": None}


def turn(question: Question) -> Reply:
    """`ending` is the outcome for the player to move if the game is over."""
    position = _position(question)
    moves, more = match.legal_moves(position, MOST_MOVES)
    return {"ending": match.ending(position), "moves": described(position, moves), "more": more}


def move(question: Question) -> Reply:
    """The position after the move in `to`, which is written as in `nimber play`."""
    read = coins.read_turning if question["coins"] else read_move
    return {"to": _settled(question, read(_position(question), question["to"]))}


def refusal(question: Question) -> Reply:
    """The `reason` why no move of the part `part` is made at the cells `places` of its shape, if one can be given."""
    position = _position(question)
    if not position.parts:
        return {"reason": None}
    index = question.number("part", 0, 0, len(position.parts) - 1)
    reason = why_not_there(position.home.rules, position.parts[index], read_numbers(question["places"]))
    return {"reason": reason and question.worded(reason.text)}


def reply(question: Question) -> Reply:
    position = _position(question)
    best = match.reply(position, **question.budget(0.6))
    found = _between(question, position, best.move)
    return {
        "to": _settled(question, best.move),
        "move": found and described(position, [found])[0],
        "outcome": best.outcome,
        "sure": best.sure,
    }


def why(question: Question) -> Reply:
    answer = solution_of(_position(question), explain=True)
    return {"lines": question.worded(lambda language: answer.text(language).splitlines())}
