"""Positions of a Python function, which may be tuples, lists, sets or words, and may leave out arguments.

The source suggests how the function is to be called. A position that is given in another way settles it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from nimber.formats.literals import read_literals
from nimber.formats.numbers import read_number
from nimber.formats.text import clipped
from nimber.model.errors import InputError
from nimber.model.game import Parameters, Part
from nimber.model.phrases import joined, phrase
from nimber.positions.setup import Setup
from nimber.rules.function_calls import WrongKind, frozen
from nimber.rules.function_game import FunctionGame
from nimber.rules.python.signature import Signature
from nimber.rules.steadiness import Unsteady

_TWINS_KEPT = 64


def fitted(game: Setup, values: Sequence[Any]) -> tuple[Setup, list[Part]]:
    """The game that calls the function as `values` need, and the coordinates of each summand."""
    rules = game.rules
    assert isinstance(rules, FunctionGame)
    called, values = rules.called, tuple(values)
    if game.start is not None:
        return game, [values]
    are_numbers = all(hasattr(value, "__index__") for value in values)
    if are_numbers and called.kind in (set, frozenset):
        return game, [(frozenset(values),)]
    if called.state is not None and (are_numbers or 1 < len(values) == len(called.names)):
        return game, [values]
    width = 1 if called.argument else len(called.names)
    if len(values) == width + len(called.trailing) > width:
        game = _twin(game, called, dict(zip(called.trailing, values[width:], strict=True)))
        values = values[:width]
    missing = called.names[len(values) :]
    if values and missing and not called.argument and all(name in called.defaults for name in missing):
        values += tuple(called.defaults[name] for name in missing)
    if 0 < len(values) == len(called.names) - len(rules.set_coordinates) < len(called.names):
        miscount = phrase(
            "{function} takes {wanted} numbers ({signature}), got {count}",
            function=rules.name,
            wanted=len(called.names),
            signature=rules.signature,
            count=len(values),
        )
        raise InputError(joined(". ", (miscount, called.with_star_before(rules.set_coordinates))))
    if not called.argument or rules.letters is not None or not values:
        return game, [values]
    state = _state_for(game, rules, values)
    if state is not called.state:
        game = _twin(game, called.holding(state), {})
    return game, list(map(frozen, values)) if state else [tuple(map(_hashable, values))]


def _hashable(value: Any) -> Any:
    return frozenset(value) if type(value) is set else value


def _state_for(game: Setup, rules: FunctionGame, values: Sequence[Any]) -> type | None:
    """What holds the items of each of `values` when the function is called; None if it gets the value as it is."""
    called = rules.called
    if not all(type(value) in (tuple, list) for value in values):
        return None
    if any(type(value) is list for value in values):
        return (
            list if _may_want_a_list(rules) and _takes_a_list(game, rules, frozen(values[0])) else called.state or list
        )
    if called.state is list or (called.state is tuple and not any(values)):
        return called.state
    wraps = (rules.wraps_its_targets(frozen(value)) for value in values)
    if (is_wrapped := next((each for each in wraps if each is not None), None)) is None:
        return called.state
    return None if is_wrapped else tuple


def _may_want_a_list(rules: FunctionGame) -> bool:
    """Whether a tuple is only the default. A function that is read has the same moves with either."""
    return rules.called.state is tuple and list in rules.called.others and rules.tree is None


def _takes_a_list(game: Setup, rules: FunctionGame, state: Part) -> bool:
    """It does not, for one, if it looks the state up in a dict."""
    try:
        next(_twin(game, rules.called.holding(list), {}).rules.moves(state), None)
    except Unsteady:
        raise
    except InputError:
        return False
    return True


def _twin(game: Setup, called: Signature, params: Parameters, hint: str = "") -> Setup:
    """A batch asks for the same one at each line."""
    assert isinstance(game.rules, FunctionGame)
    if (key := (called.state, called.stands_for_lists, hint, repr(params))) not in game.twins:
        if len(game.twins) >= _TWINS_KEPT:
            game.twins.clear()
        is_the_same = params and all(
            name in game.rules.params and game.rules.params[name] == params[name] for name in params
        )
        rules = game.rules if is_the_same else game.rules.changed(params, called, hint)
        game.twins[key] = Setup(rules, game.spec, arity=game.arity if rules.rest and not rules.letters else None)
        game.twins[key].placed = tuple(params) or game.placed
    return game.twins[key]


def takes_more_than_numbers(game: Setup) -> bool:
    return isinstance(game.rules, FunctionGame) and game.rules.called.kind is not None and game.start is None


def typed(game: Setup, text: str, numbers: Callable[[], Sequence[Any]]) -> tuple[Setup, Sequence[Any]]:
    """The values that `text` gives a function. `numbers` reads it as for any other game."""
    rules = game.rules
    assert isinstance(rules, FunctionGame)
    kind = rules.called.kind
    if game.start is not None or (kind is None and rules.tree is not None):
        return game, numbers()
    if kind is str:
        return _on_words(game, [word.strip("'\"") for word in text.split()] or [""])
    if (way := _digits_as_words(game, text)) is not None:
        return way
    if kind is not None and any(bracket in text for bracket in "([{"):
        values = read_literals(text)
        if text.startswith("[") and _may_want_a_list(rules) and not rules.wraps_its_targets(values[0]):
            return game, [list(value) if isinstance(value, tuple) else value for value in values]
        if rules.tree is not None and any(isinstance(x, tuple) and str in map(type, x) for x in values):
            return game, values if _accepts(game, values) else numbers()  # A letter may be a slip among numbers.
        if kind in (set, frozenset):
            values = [frozenset(value) if isinstance(value, tuple) else value for value in values]
        return game, values
    if kind is None and len(rules.names) > 1:
        values = _literals(text)
        if len(values) == len(rules.names) and not _are_numbers(values):
            twin = _twin(game, rules.called._replace(stands_for_lists=True), {}) if "[" in text else game
            if _accepts(twin, values):
                return twin, values
    try:
        return game, numbers()
    except InputError:
        if (way := _not_numbers(game, _literals(text))) is None:
            raise
        return way


def _digits_as_words(game: Setup, text: str) -> tuple[Setup, Sequence[Any]] | None:
    """Quotes or a leading zero make a word of digits. A number alone may be one too, and then it is refused."""
    assert isinstance(game.rules, FunctionGame)
    called, pieces = game.rules.called, text.split()
    words = [piece.strip("'\"") for piece in pieces]
    if not called.argument or not words or not all(re.fullmatch("[0-9]+", word) for word in words):
        return None
    is_marked = words != pieces or any(re.match("0.", word) for word in words)
    if called.kind is None:  # Numbers may be padded or quoted too, so they come first.
        is_word = is_marked and _accepts(game, words) and not _accepts(game, list(map(read_number, words)))
        return (game, words) if is_word else None
    if called.state is None or (not is_marked and (len(words) > 1 or len(text) == 1)):
        return None
    way = _not_numbers(game, list(words)) if str in called.others else None
    name, shown = called.argument, clipped(text)
    if is_marked and way is None and len(words) == 1:
        raise InputError(
            phrase(
                "{text} is a word, and {name} is taken for a {kind} of numbers: put spaces between them, or "
                "write `{name}: str`",
                text=shown,
                name=name,
                kind=called.state.__name__,
            )
        )
    if not is_marked and way is not None:
        raise InputError(
            phrase(
                "{text} could be a word or one number, and the source does not show what {name} holds: write "
                "`{name}: str` for a word, or type ({text},) for the number",
                text=shown,
                name=name,
            )
        )
    return way


def _literals(text: str) -> list[Any]:
    with suppress(InputError):
        return read_literals(text)
    return []


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(isinstance(value, int) for value in values)


def _on_words(game: Setup, words: Sequence[str]) -> tuple[Setup, Sequence[Any]]:
    """Words that are typed show the letters, which the source may not."""
    assert isinstance(game.rules, FunctionGame)
    return _twin(game, game.rules.called.holding(None), {}, "".join(sorted(set("".join(words))))), words


def _not_numbers(game: Setup, values: list[Any]) -> tuple[Setup, Sequence[Any]] | None:
    """The first way to pass words that the function accepts. If there is none, they were meant as numbers."""
    assert isinstance(game.rules, FunctionGame)
    called = game.rules.called
    ways: list[tuple[Setup, Sequence[Any]]] = []
    if called.kind is None and not _are_numbers(values):
        ways = [(game, values)]
    elif values and all(isinstance(value, str) for value in values):
        if called.kind in (set, frozenset):
            ways = [(game, [frozenset(values)])]
        else:
            ways = [_on_words(game, values)] if called.state is tuple else []
            ways.append((game, [tuple(values[0] if len(values) == 1 else values)]))
    return next((way for way in ways if _accepts(*way)), None)


def _accepts(game: Setup, values: Sequence[Any]) -> bool:
    """Whether the function can be asked for a move there."""
    try:
        game, summands = fitted(game, values)
        next(game.rules.moves(game.parts(summands[0])[0]), None)
    except (Unsteady, WrongKind):
        raise
    except InputError:
        return False
    return True
