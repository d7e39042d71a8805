"""A game against the engine. The page keeps the moves so far, and each question names its position in `at`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from nimber.api import match
from nimber.api.game import Game, Position
from nimber.api.naming import rule_for
from nimber.api.reading import read_position
from nimber.api.solve import solve
from nimber.catalog.entry import find
from nimber.model.errors import InputError, UndecidedError
from nimber.web.catalogue import example_position
from nimber.web.question import Question, Reply, blaming, legal_moves

_GLANCE = 0.1
"""The share of the time for seeing who wins a possible opening."""


def _openings(game: Game) -> Iterator[Position]:
    """Small positions to start from: the catalogue's example, then some that fit most rules."""
    example = example_position(find(game._spec)) if rule_for(game._spec) is None else None
    width = len(game._openings.names) if game._opening else len(game._rules.names) + 3 * bool(game._rules.rest)
    rising = [[20], [19]] if width == 1 else [[9, 12]] if width == 2 else []
    rising += [[first + step * i for i in range(width)] for first, step in ((3, 1), (6, 0), (1, 0), (0, 0))]
    for words in [example.split()] if example else []:
        with suppress(InputError):
            yield read_position(game, words, lambda _: game)
    for numbers in rising:
        for order in (numbers, numbers[::-1]):
            with suppress(InputError):
                yield game(*order)


def _usual_opening(question: Question, game: Game) -> Position:
    """One that the first player can win, if there is one."""
    playable = [position for position in _openings(game) if match.ending(position) is None]
    with suppress(UndecidedError):
        for position in playable:
            if solve(position, **question.budget(_GLANCE)).outcome == "N":
                return position
    if not playable:
        with blaming("from"):
            raise InputError(f"give a position ({game._rules.signature}) to start from")
    return playable[0]


def _least(position: Position) -> int:
    """Where a board starts: at 1 for a pair of numbers of which neither may be 0."""
    rules, parts = position._as_one_game()
    if list(map(len, parts)) != [2]:
        return 0
    with suppress(InputError):
        return int(all(rules.fault(edge) is not None for edge in ((0, 0), (parts[0][0], 0), (0, parts[0][1]))))
    return 0


def _grows(position: Position) -> bool:
    """Whether a move adds to the numbers, which cannot be done by taking stones."""
    moves, _ = legal_moves(position)
    return any(sum(map(sum, move.result)) > sum(position.parts[move.part]) for move in moves)


def opening(question: Question) -> Reply:
    """The first position. `counters` are coordinates that an opening sets itself, so they are not heaps."""
    question.require_parameters()
    game = question.charted if question["start"] else question.game
    position = question.position("from", game) if question["from"] else _usual_opening(question, game)
    rules = game._rules
    opened = game._openings.names if game._opening else rules.names
    counters = [name for name in rules.names if name not in opened] if set(opened) <= set(rules.names) else []
    return {
        "at": position._json(),
        "names": rules.names,
        "rest": rules.rest,
        "counters": counters,
        "splits": rules.may_split,
        "least": (least := _least(position)),
        "look": "board" if least or _grows(position) else "stones",
    }


def turn(question: Question) -> Reply:
    """`ending` is the outcome for the player to move if the game is over."""
    position = question.position("at")
    moves, more = legal_moves(position)
    results = (Position((), move.result, question.game)._json() for move in moves)
    listed = [{"part": move.part, "result": result} for move, result in zip(moves, results, strict=True)]
    return {"ending": match.ending(position), "moves": listed, "more": more}


def move(question: Question) -> Reply:
    """The position after the move in `to`, which is written as in `nimber play`."""
    try:
        return {"to": match.read_move(question.position("at"), question["to"])._json()}
    except match.IllegalMove as error:
        return {"error": {"kind": "input", "text": error.message.text(question.language)}}


def reply(question: Question) -> Reply:
    best = match.reply(question.position("at"), **question.budget(0.6))
    return {"to": best.move._json(), "outcome": best.outcome, "sure": best.sure}


def why(question: Question) -> Reply:
    answer = solve(question.position("at"), explain=True, **question.budget())
    return {"lines": answer.text(question.language).splitlines()}
