"""From a name, a set, rule text, a function or a file to a `Game`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, overload

from nimber.api.game import Game
from nimber.catalog.entry import entries, find
from nimber.formats.files import path_name
from nimber.formats.text import plain, unquoted
from nimber.model.errors import InputError
from nimber.model.game import Ruleset
from nimber.model.messages import language_index
from nimber.rules.binding import refuse_unused
from nimber.rules.codes import code_rule, looks_like_a_code, read_code
from nimber.rules.evaluator import TreeGame
from nimber.rules.parser import parse_rule

if TYPE_CHECKING:
    from nimber.api.law import Law

Spec = str | Callable[..., Any]


@overload
def game(
    spec: Spec | Game,
    *,
    params: Mapping[str, Any] | None = ...,
    misere: bool | None = ...,
    signed: bool | None = ...,
    start: str | None = ...,
    arity: int | None = ...,
    law: Law | None = ...,
) -> Game: ...


@overload
def game(
    *,
    params: Mapping[str, Any] | None = ...,
    misere: bool | None = ...,
    signed: bool | None = ...,
    start: str | None = ...,
    arity: int | None = ...,
    law: Law | None = ...,
) -> Callable[[Spec], Game]: ...


def game(
    spec: Spec | Game | None = None,
    *,
    params: Mapping[str, Any] | None = None,
    misere: bool | None = None,
    signed: bool | None = None,
    start: str | None = None,
    arity: int | None = None,
    law: Law | None = None,
) -> Game | Callable[[Spec], Game]:
    """A game from a catalogue name, a subtraction set, a code, rule text or a Python function. It opens no file.

    `params` gives parameters their values. With `misere`, who cannot move wins. With `signed`, coordinates
    may be negative. `start` names a family of openings, and `arity` fixes the length of a `*h` rule.
    `law` is a proved law of this game, to answer from. Given a `Game`, it makes a variant of it.

    >>> import nimber
    >>> nimber.game("{1,3,4}").rule
    'n -> n - k for k in (1, 3, 4)'
    >>> @nimber.game(params={"m": 3})
    ... def bash(n, *, m):
    ...     for k in range(1, m + 1):
    ...         yield n - k
    >>> nimber.solve(bash(8)).outcome
    'P'
    """
    if spec is None:
        return partial(game, params=params, misere=misere, signed=signed, start=start, arity=arity, law=law)
    if params is not None and not isinstance(params, Mapping):
        raise InputError(f"params maps names to values, as in {{'m': 3}}, and is not a {type(params).__name__}")
    if isinstance(spec, Game):
        params = {**spec.params, **(params or {})}
        misere, signed = spec.misere if misere is None else misere, spec._rules.signed if signed is None else signed
        spec, start, arity = spec._spec, start or spec._start, arity or spec._arity
    made = build(spec, params or {}, misere=bool(misere), signed=bool(signed), start=start, arity=arity)
    return _finished(made, params, law)


def as_game(value: Game | str) -> Game:
    """Functions that take a game also take its text."""
    return value if isinstance(value, Game) else game(value)


def _finished(made: Game, params: Mapping[str, Any] | None, law: Law | None) -> Game:
    refuse_unused(params or {}, made._rules.parameters)
    if law is not None:
        from nimber.api.law import attach

        attach(law, made)
    return made


def build(
    spec: Spec,
    params: Mapping[str, Any],
    *,
    misere: bool = False,
    signed: bool = False,
    start: str | None = None,
    arity: int | None = None,
    name: str | None = None,
) -> Game:
    """As `game`, but it passes over a parameter that the game lacks, since another in a sum may have it."""
    if start is not None and not isinstance(start, str):
        raise InputError(f'start is text, such as "n -> (n, n-1)", not a {type(start).__name__}')
    rules: Ruleset
    opening = None
    if callable(spec):
        from nimber.rules.function_game import FunctionGame

        rules = FunctionGame(spec, params, misere=misere, signed=signed)
    elif not isinstance(spec, str):
        raise InputError(f"a game is text, such as '{{1,3,4}}', or a function, and not a {type(spec).__name__}")
    elif (text := rule_for(spec := _spelled(spec))) is not None:
        rules = TreeGame(parse_rule(text), name or spec.strip(), params, misere=misere, signed=signed)
    elif signed:
        raise InputError("a catalogue game has no negative coordinates: write its rule to use signed")
    else:
        entry = find(spec.strip())
        rules, spec, opening = entry.build(params, misere=misere), entry.name, entry.opening
    return Game(rules, spec, start=None if start is None else _spelled(start), arity=arity, opening=opening)


def _spelled(spec: str) -> str:
    code = spec.replace("·", ".")  # Books print 0·77.
    return unquoted(plain(code if looks_like_a_code(code.strip()) else spec)).rstrip()


def rule_for(spec: str) -> str | None:
    """The rule text that `spec` stands for, or None if it is a name."""
    word = spec.strip()
    if word.startswith(("'", '"')) and word.count(word[0]) == 1:
        raise InputError(
            f'the quote in {word[:60]} is never closed. In cmd.exe only "double quotes" hold a rule together'
        )
    if re.fullmatch(r"\(?\*?\w{1,4}(?:, ?\w+)+\)?-?|\*\w+-?|\w+-|[a-zA-Z],?", word) and not word[0].isdigit():
        raise InputError(
            f"unknown game {word[:60]!r}. If you typed a rule, the shell took the > of its arrow for a redirection "
            'to a file: put the rule in quotes, "n -> n-1; n-2"'
        )
    if word.startswith("{"):
        from nimber.rules.shorthand import subtraction_rule

        return subtraction_rule(word)
    if re.fullmatch("[0-9]+", word):
        raise InputError(
            f"{word[:40]} is a number, not a game. If you typed a set such as {{1,3,4}}, "
            "the shell expanded it: put it in quotes, '{1,3,4}'"
        )
    if names_a_file(word):
        raise InputError(f"{word[:80]} looks like a file, and only nimber.load and the command line open files")
    if looks_like_a_code(word):
        return code_rule(read_code(word))
    return None if re.fullmatch(r"[\w' -]*", word) and " where " not in word else spec


def names_a_file(spec: str) -> bool:
    return "->" not in spec and re.search(r"\.(rule|txt|py(:\w*)?)$", unquoted(spec), re.IGNORECASE) is not None


def load(
    path: str | os.PathLike[str],
    *,
    params: Mapping[str, Any] | None = None,
    misere: bool = False,
    signed: bool = False,
    start: str | None = None,
    arity: int | None = None,
    law: Law | None = None,
) -> Game:
    """A game from a rule file, or from `file.py:function`. A Python file is run, so it must be trusted."""
    from nimber.api.loading import build_from_file

    made = build_from_file(path_name(path), params or {}, misere=misere, signed=signed, start=start, arity=arity)
    return _finished(made, params, law)


@dataclass(frozen=True)
class Listing:
    name: str
    summary: str
    rule: str
    known: str
    example: str


def games(language: str = "en") -> list[Listing]:
    """The catalogue: each game's `name`, `summary`, `rule`, what is `known`, and an `example` position.

    >>> "wythoff" in [listing.name for listing in games()]
    True
    """
    at = language_index(language)
    return [Listing(entry.name, entry.summary[at], entry.rule, entry.known[at], entry.example) for entry in entries()]
