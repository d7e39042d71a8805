"""The first position of a game on the page, and the ways in which it can be drawn."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from nimber.model.budget import OutOfTime, current
from nimber.model.errors import InputError, UndecidedError
from nimber.model.phrases import phrase
from nimber.play import coins, match
from nimber.play.sorting import sorts
from nimber.positions.naming import entry_of
from nimber.positions.reading import read_position
from nimber.positions.setup import Setup
from nimber.positions.solution import solution_of
from nimber.positions.sums import Sum, parts_json, position_at
from nimber.web.boards import drawing
from nimber.web.catalogue import example_position
from nimber.web.failures import Reply, blaming
from nimber.web.question import MOST_MOVES, Question

_USUAL_CELLS, _USUAL_LETTERS = 3, 8
_GLANCE = 0.1
"""The share of the work for seeing who wins a possible opening."""


def _names(game: Setup) -> tuple[str, ...]:
    """The numbers that a first position is written with, before any list or word."""
    return game.openings.names if game.opening and not game.start else game.header.names


def _openings(game: Setup) -> Iterator[Sum]:
    """Small positions to start from: the catalogue's example, then some that fit most rules."""
    example = example_position(entry) if (entry := entry_of(game)) else None
    if game.rules.shape is not None and game.header.letters is None:
        size = 0 if game.header.rest is None else game.rules.shape.size
        for value, number in product((1, 0), range(_USUAL_CELLS)):
            with suppress(InputError):
                yield position_at(game, [number] * len(game.header.names) + [value] * size)
        return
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
    every = list(_openings(game))
    playable = [position for position in every if match.ending(position) is None]
    if game.rules.shape is not None and every:
        return (playable or every)[0]
    if not playable:
        with blaming("from"):
            raise InputError(phrase("give a position ({signature}) to start from", signature=game.rules.signature))
    try:
        for position in playable:
            with current().share(current().work_left * _GLANCE):
                if solution_of(position).outcome == "N":
                    return position
    except OutOfTime:
        raise  # The clock must not choose the opening, since a link's moves start from it.
    except UndecidedError:
        pass
    return playable[0]


def _least(position: Sum) -> int:
    """Where a board starts: at 1 for a pair of numbers of which neither may be 0."""
    rules, parts = position.as_one_game()
    if list(map(len, parts)) != [2] or rules.letters is not None or rules.shape is not None:
        return 0
    with suppress(InputError):
        return int(all(rules.fault(edge) is not None for edge in ((0, 0), (parts[0][0], 0), (0, parts[0][1]))))
    return 0


def _grows(position: Sum) -> bool:
    """Whether a move adds to the numbers, which cannot be done by taking stones."""
    if position.home.rules.letters is not None or position.home.rules.shape is not None:
        return False
    moves, _ = match.legal_moves(position, MOST_MOVES)
    return any(sum(map(sum, move.result)) > sum(position.parts[move.part]) for move in moves)


def _looks(position: Sum, of_numbers: str) -> list[str]:
    """The ways to draw the game, the usual one first."""
    rules = position.home.rules
    if rules.shape is not None or rules.letters is not None:
        return ["cells"]
    if coins.plays_coins(position):
        return ["coins"]
    if rules.may_split:
        return ["stones", "coins"] if coins.could_be_coins(rules) else ["stones"]
    return ["board", "stones"] if of_numbers == "board" else ["stones", "board"]


def opening(question: Question) -> Reply:
    """The first position. `counters` are coordinates that an opening sets itself, so they are not heaps."""
    question.require_parameters()
    game = question.opened
    position = question.position("from", game) if question["from"] else _usual_opening(game)
    rules = game.rules
    opened = _names(game)
    keeps_names = set(opened) <= set(rules.names) and bool(opened or rules.rest)
    counters = [name for name in rules.names if name not in opened] if keeps_names else []
    least = _least(position)
    look = "board" if least or _grows(position) else "stones"
    looks = _looks(position, look)
    return {
        "at": parts_json(position.parts),
        "heads": parts_json(tuple(sorted(coins.heads(position).parts))) if "coins" in looks else None,
        "first_coin": int("coins" in looks and rules.fault((0,) * len(rules.names)) is not None),
        "names": rules.names,
        "rest": rules.rest,
        "letters": rules.letters,
        "shape": rules.shape and drawing(rules.shape),
        "counters": counters,
        "splits": rules.may_split,
        "sorts": sorts(rules),
        "least": least,
        "look": look,
        "looks": looks,
        "uncancelled": coins.is_coin_game(rules) and "coins" not in looks,
    }
