"""From a name, a set, a code, rule text or a function to a game."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from nimber.catalog.entry import Entry
from nimber.catalog.index import find
from nimber.formats.text import clipped, plain, unquoted
from nimber.formats.words import refuse_respelled_letters
from nimber.model.errors import InputError
from nimber.model.game import Ruleset
from nimber.model.phrases import phrase
from nimber.model.shape import Shape
from nimber.positions.setup import Setup
from nimber.rules.codes import code_rule, looks_like_a_code, read_code
from nimber.rules.evaluator import TreeGame
from nimber.rules.parser import parse_rule

Spec = str | Callable[..., Any]

NEEDS_NO_SHAPE = phrase(
    "--on gives a shape, but this game has none: a rule asks for one with the header '*h on grid', "
    "'*h on graph' or '*h on tree'"
)


def build(
    spec: Spec,
    params: Mapping[str, Any],
    *,
    misere: bool = False,
    signed: bool = False,
    start: str | None = None,
    arity: int | None = None,
    on: Any = None,
    name: str | None = None,
) -> Setup:
    """It passes over a parameter that the game lacks, since another in a sum may have it."""
    if start is not None and not isinstance(start, str):
        raise InputError(phrase('start is text, such as "n -> (n, n-1)", not a {kind}', kind=type(start).__name__))
    if start is not None:
        refuse_respelled_letters(start, exact=callable(spec))  # A function compares with the letters as they are.
    rules: Ruleset
    opening, misere, signed = None, bool(misere), bool(signed)
    if callable(spec):
        from nimber.rules.function_game import FunctionGame
        from nimber.rules.opening import letters_in

        _shape(None, on)
        hint = "" if start is None else letters_in(_spelled(start))
        rules = FunctionGame(spec, params, misere=misere, signed=signed, hint=hint)
    elif not isinstance(spec, str):
        raise InputError(
            phrase("a game is text, such as '{{1,3,4}}', or a function, and not a {kind}", kind=type(spec).__name__)
        )
    elif (text := rule_for(spec := _spelled(spec))) is not None:
        rule = parse_rule(text)
        rules = TreeGame(rule, name or spec.strip(), params, misere=misere, signed=signed, shape=_shape(rule.on, on))
    elif signed:
        raise InputError(phrase("a catalogue game has no negative coordinates: write its rule to use signed"))
    else:
        entry = find(spec.strip())
        rules = entry.build(params, misere=misere, shape=_shape(entry.on, on))
        spec, opening = entry.name, entry.opening
    return Setup(rules, spec, None if start is None else _spelled(start), arity, opening)


def _shape(kind: str | None, on: Any) -> Shape | None:
    if on is None:
        return None
    if kind is None:
        raise InputError(NEEDS_NO_SHAPE)
    from nimber.positions.shapes import shape_for

    return shape_for(kind, on)


def variant(game: Setup, params: Mapping[str, Any], **changes: Any) -> Setup:
    """`game` with more `params`, and with those options of `build` changed that are not None."""
    own: dict[str, Any]
    own = {"misere": game.rules.misere, "signed": game.rules.signed, "start": game.start, "arity": game.arity}
    own["on"] = game.rules.shape
    given = {name: value for name, value in changes.items() if value is not None}
    return build(game.spec, {**game.rules.params, **params}, **own | given)


def entry_of(game: Setup) -> Entry | None:
    """The catalogue's entry, if the game was chosen by its name."""
    return find(game.spec) if isinstance(game.spec, str) and rule_for(game.spec) is None else None


def _spelled(spec: str) -> str:
    refuse_respelled_letters(spec)
    code = spec.replace("·", ".")  # Books print 0·77.
    return unquoted(plain(code if looks_like_a_code(code.strip()) else spec)).rstrip()


def rule_for(spec: str) -> str | None:
    """The rule text that `spec` stands for, or None if it is a name."""
    word = spec.strip()
    if word.startswith(("'", '"')) and word.count(word[0]) == 1:
        raise InputError(
            phrase(
                'the quote in {word} is never closed. In cmd.exe only "double quotes" hold a rule together',
                word=clipped(word),
            )
        )
    if re.fullmatch(r"\(?\*?\w{1,4}(?:, ?\w+)+\)?-?|\*\w+-?|\w+-|[a-zA-Z],?", word) and not word[0].isdigit():
        raise InputError(
            phrase(
                "unknown game {word!r}. If you typed a rule, the shell took the > of its arrow for a redirection "
                'to a file: put the rule in quotes, "n -> n-1; n-2"',
                word=clipped(word),
            )
        )
    if word.startswith("{"):
        from nimber.rules.shorthand import subtraction_rule

        return subtraction_rule(word)
    if re.fullmatch("[0-9]+", word):
        raise InputError(
            phrase(
                "{word} is a number, not a game. If you typed a set such as {{1,3,4}}, the shell expanded it: "
                "put it in quotes, '{{1,3,4}}'",
                word=clipped(word, 40),
            )
        )
    if names_a_file(word):
        raise InputError(
            phrase(
                "{word} looks like a file, and only nimber.load and the command line open files", word=clipped(word, 80)
            )
        )
    if looks_like_a_code(word):
        return code_rule(read_code(word))
    return None if re.fullmatch(r"[\w' -]*", word) and " where " not in word else spec


def names_a_file(spec: str) -> bool:
    return "->" not in spec and re.search(r"\.(rule|txt|py(:[\w.]*)?)$", unquoted(spec), re.IGNORECASE) is not None
