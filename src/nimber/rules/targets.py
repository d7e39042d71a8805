"""What a rule or a Python function yields, into the parts that a move leaves."""

from operator import index
from typing import Any

from nimber.model.budget import current
from nimber.model.game import Part, Parts, Ruleset, foreign_letter, value_text
from nimber.model.phrases import joined, phrase
from nimber.rules.parser import BARE_LIST, coordinates_text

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
        shown = value_text(target)
        reason = phrase("the target {target} is not a position ({header})", target=shown, header=game.signature)
        if len(part) != 1 and all(isinstance(x, str) for x in part):
            reason = joined(": ", (reason, phrase("join(...) makes one word of these, and [*...] a sum of words")))
        raise ValueError(reason)
    current().tick(1 + len(part[-1]) // _LETTERS_A_STEP)
    assert game.letters is not None
    if (fault := foreign_letter(part[-1], game.letters)) is not None:
        raise ValueError(
            phrase("the target {target} is not a word of the game: {fault}", target=value_text(target), fault=fault)
        )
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
        raise ValueError(_wrong_length(game, target, len(part)))
    return part


def _wrong_length(game: Ruleset, target: Any, length: int) -> str:
    if game.shape is None:
        return phrase(
            "the target {target} has {count}, but a position is ({header})",
            target=value_text(target),
            count=coordinates_text(length),
            header=game.signature,
        )
    return phrase(
        "the target {target} has {count}, but a position ({header}) on the {shape} has {wanted}",
        target=value_text(target),
        count=phrase("1 number") if length == 1 else phrase("{count} numbers", count=length),
        header=game.signature,
        shape=game.shape,
        wanted=len(game.names) + game.shape.size,
    )


def coordinate(value: Any, *, integers: bool) -> Any:
    """`value` as a coordinate: every kind of integer becomes an `int`."""
    if hasattr(value, "__index__"):
        return int(index(value))
    if isinstance(value, float):
        raise ValueError(phrase("the coordinate {value} is a float: use integers, and // to divide", value=value))
    if integers and isinstance(value, tuple | list | str):
        raise ValueError(phrase("a coordinate must be an integer, not {value}", value=value_text(value)))
    if integers:
        raise ValueError(phrase("a coordinate must be an integer, not a {kind}", kind=type(value).__name__))
    if value is None or hasattr(value, "__next__"):
        reason = phrase("a target is a tuple, a number or a list of parts, not {kind}", kind=type(value).__name__)
        raise ValueError(reason)
    try:
        hash(value)
    except TypeError:
        raise ValueError(phrase("the coordinate {value} is not hashable", value=value_text(value))) from None
    return value
