"""What a rule or a Python function yields, into the parts that a move leaves."""

from operator import index
from typing import Any

from nimber.model.budget import current
from nimber.model.game import Part, Parts, Ruleset, foreign_letter, value_text
from nimber.rules.parser import BARE_LIST

_NUMBERS_A_STEP, _LETTERS_A_STEP = 16, 64


def read_target(game: Ruleset, target: Any, *, integers: bool) -> Parts:
    """A tuple is one part, a bare value is a part of one coordinate, and a list is a sum of parts.

    With `integers`, no other coordinate is allowed, but for the word of a word game.
    A malformed target raises `ValueError`.
    """
    if game.letters is not None and integers:
        return tuple(_word_part(game, part) for part in (target if isinstance(target, list) else (target,)))
    if not isinstance(target, list):
        return (_part(game, target, integers),)
    if game.rest is not None and game.letters is None and not all(isinstance(part, tuple) for part in target):
        raise ValueError(BARE_LIST)
    return tuple(_part(game, part, integers) for part in target)


def _word_part(game: Ruleset, target: Any) -> Part:
    part = target if isinstance(target, tuple) else (target,)
    if len(part) != len(game.names) + 1 or not isinstance(part[-1], str):
        only_words = len(part) != 1 and all(isinstance(x, str) for x in part)
        hint = ": join(...) makes one word of these, and [*...] a sum of words" if only_words else ""
        raise ValueError(f"the target {value_text(target)} is not a position ({game.signature}){hint}")
    current().tick(1 + len(part[-1]) // _LETTERS_A_STEP)
    assert game.letters is not None
    if (fault := foreign_letter(part[-1], game.letters)) is not None:
        raise ValueError(f"the target {value_text(target)} is not a word of the game: {fault}")
    return (*(coordinate(value, integers=True) for value in part[:-1]), part[-1]) if game.names else part


def _part(game: Ruleset, target: Any, integers: bool) -> Part:
    part = target if type(target) is tuple else tuple(target) if isinstance(target, tuple) else (target,)
    if len(part) >= _NUMBERS_A_STEP:
        current().tick(len(part) // _NUMBERS_A_STEP)
    for value in part:
        if type(value) is not int:
            part = tuple(coordinate(value, integers=integers) for value in part)
            break
    if not game.takes(len(part)):
        if game.shape is not None:
            raise ValueError(
                f"the target {value_text(target)} has {len(part)} number{'s' * (len(part) != 1)}, but a position "
                f"({game.signature}) on the {game.shape} has {len(game.names) + game.shape.size}"
            )
        raise ValueError(
            f"the target {value_text(target)} has {len(part)} coordinate{'s' * (len(part) != 1)}, "
            f"but a position is ({game.signature})"
        )
    return part


def coordinate(value: Any, *, integers: bool) -> Any:
    """`value` as a coordinate: every kind of integer becomes an `int`."""
    if hasattr(value, "__index__"):
        return int(index(value))
    if isinstance(value, float):
        raise ValueError(f"the coordinate {value} is a float: use integers, and // to divide")
    if integers:
        shown = value_text(value) if isinstance(value, tuple | list | str) else f"a {type(value).__name__}"
        raise ValueError(f"a coordinate must be an integer, not {shown}")
    if value is None or hasattr(value, "__next__"):
        raise ValueError(f"a target is a tuple, a number or a list of parts, not {type(value).__name__}")
    try:
        hash(value)
    except TypeError:
        raise ValueError(f"the coordinate {value_text(value)} is not hashable") from None
    return value
