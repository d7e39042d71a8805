"""A game against the engine. The page keeps the moves so far, and each question names its position in `at`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from nimber.model.budget import current
from nimber.model.errors import InputError, UndecidedError
from nimber.play import match
from nimber.play.typed import IllegalMove, read_move
from nimber.positions.naming import entry_of
from nimber.positions.reading import read_position
from nimber.positions.setup import Setup
from nimber.positions.solution import solution_of
from nimber.positions.sums import Sum, parts_json, position_at
from nimber.web.catalogue import example_position
from nimber.web.question import MOST_MOVES, Question, Reply, blaming

_USUAL_CELLS, _USUAL_LETTERS = 3, 8
_GLANCE = 0.1
"""The share of the work for seeing who wins a possible opening."""


def _names(game: Setup) -> tuple[str, ...]:
    """The numbers that a first position is written with, before any list or word."""
    return game.openings.names if game.opening and not game.start else game.header.names


def _openings(game: Setup) -> Iterator[Sum]:
    """Small positions to start from: the catalogue's example, then some that fit most rules."""
    example = example_position(entry) if (entry := entry_of(game)) else None
    if (letters := game.header.letters) is not None:
        numbers = [_USUAL_CELLS] * len(game.header.names)
        for word in (letters[0] * _USUAL_LETTERS, letters * _USUAL_LETTERS, letters[::-1] * _USUAL_LETTERS):
            for length in (_USUAL_LETTERS, _USUAL_LETTERS - 1):
                with suppress(InputError):
                    yield position_at(game, [*numbers, word[:length]])
        return
    width = len(_names(game))
    if game.header.rest and (game.start or not game.opening):
        width += _USUAL_CELLS
    rising = [[20], [19]] if width == 1 else [[9, 12]] if width == 2 else []
    rising += [[first + step * i for i in range(width)] for first, step in ((3, 1), (6, 0), (1, 0), (0, 0))]
    if game.rules.letters is not None:  # A search of words is slow at the usual numbers.
        rising.insert(0, [_USUAL_LETTERS] * width)
    for words in [example.split()] if example else []:
        with suppress(InputError):
            yield read_position(game, words, lambda _: game)
    for numbers in rising:
        for order in (numbers, numbers[::-1]):
            with suppress(InputError):
                yield position_at(game, order)


def _usual_opening(game: Setup) -> Sum:
    """One that the first player can win, if there is one."""
    playable = [position for position in _openings(game) if match.ending(position) is None]
    with suppress(UndecidedError):
        for position in playable:
            with current().share(current().work_left * _GLANCE):
                if solution_of(position).outcome == "N":
                    return position
    if not playable:
        with blaming("from"):
            raise InputError(f"give a position ({game.rules.signature}) to start from")
    return playable[0]


def _least(position: Sum) -> int:
    """Where a board starts: at 1 for a pair of numbers of which neither may be 0."""
    rules, parts = position.as_one_game()
    if list(map(len, parts)) != [2] or rules.letters is not None:
        return 0
    with suppress(InputError):
        return int(all(rules.fault(edge) is not None for edge in ((0, 0), (parts[0][0], 0), (0, parts[0][1]))))
    return 0


def _grows(position: Sum) -> bool:
    """Whether a move adds to the numbers, which cannot be done by taking stones."""
    if position.home.rules.letters is not None:
        return False
    moves, _ = match.legal_moves(position, MOST_MOVES)
    return any(sum(map(sum, move.result)) > sum(position.parts[move.part]) for move in moves)


def opening(question: Question) -> Reply:
    """The first position. `counters` are coordinates that an opening sets itself, so they are not heaps."""
    question.require_parameters()
    game = question.opened
    position = question.position("from", game) if question["from"] else _usual_opening(game)
    rules = game.rules
    opened = _names(game)
    counters = [name for name in rules.names if name not in opened] if set(opened) <= set(rules.names) else []
    return {
        "at": parts_json(position.parts),
        "names": rules.names,
        "rest": rules.rest,
        "letters": rules.letters,
        "counters": counters,
        "splits": rules.may_split,
        "least": (least := _least(position)),
        "look": "board" if least or _grows(position) else "stones",
    }


def turn(question: Question) -> Reply:
    """`ending` is the outcome for the player to move if the game is over."""
    position = question.position("at")
    moves, more = match.legal_moves(position, MOST_MOVES)
    listed = [{"part": move.part, "result": parts_json(move.result)} for move in moves]
    return {"ending": match.ending(position), "moves": listed, "more": more}


def move(question: Question) -> Reply:
    """The position after the move in `to`, which is written as in `nimber play`."""
    try:
        return {"to": parts_json(read_move(question.position("at"), question["to"]).parts)}
    except IllegalMove as error:
        return {"error": {"kind": "input", "text": error.message.text(question.language)}}


def reply(question: Question) -> Reply:
    best = match.reply(question.position("at"), **question.budget(0.6))
    return {"to": parts_json(best.move.parts), "outcome": best.outcome, "sure": best.sure}


def why(question: Question) -> Reply:
    answer = solution_of(question.position("at"), explain=True)
    return {"lines": answer.text(question.language).splitlines()}
