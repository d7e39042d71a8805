"""From a name, a set, rule text, a function or a file to a `Game`."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, overload

from nimber.api.game import Game, public_game, setup_in
from nimber.catalog.index import entries
from nimber.formats.files import path_name
from nimber.model.messages import language_index
from nimber.positions.arguments import read_params
from nimber.positions.naming import Spec, build, variant
from nimber.positions.setup import Setup
from nimber.positions.shapes import described
from nimber.rules.binding import refuse_unused

if TYPE_CHECKING:
    from nimber.api.law import Law


@overload
def game(
    spec: Spec | Game,
    *,
    params: Mapping[str, Any] | None = ...,
    misere: bool | None = ...,
    signed: bool | None = ...,
    start: str | None = ...,
    arity: int | None = ...,
    on: Any = ...,
    header: bool | None = ...,
    base: int | None = ...,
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
    on: Any = ...,
    header: bool | None = ...,
    base: int | None = ...,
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
    on: Any = None,
    header: bool | None = None,
    base: int | None = None,
    law: Law | None = None,
) -> Game | Callable[[Spec], Game]:
    """A game from a catalogue name, a subtraction set, a code, rule text or a Python function.

    `params` gives parameters their values. With `misere`, who cannot move wins. With `signed`, coordinates
    may be negative. `start` names a family of openings, and `arity` fixes the length of a `*h` rule.
    `on` is the shape for a rule on a grid, a graph or a tree: `(rows, cols)`, edges, a NetworkX graph, or the path
    of a graph file, which `header` and `base` describe as in `graph`. No other file is opened.
    `law` is a proved law of this game in any spelling, to answer from. Given a `Game`, it makes a variant of it.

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
    on = described(on, header, base)
    if spec is None:
        return partial(game, params=params, misere=misere, signed=signed, start=start, arity=arity, on=on, law=law)
    params = read_params(params)
    if isinstance(spec, Game):
        made = variant(
            spec._setup, params, misere=misere, signed=signed, start=start or None, arity=arity or None, on=on
        )
    else:
        made = build(spec, params, misere=bool(misere), signed=bool(signed), start=start, arity=arity, on=on)
    return _finished(made, params, law)


def _finished(setup: Setup, params: Mapping[str, Any], law: Law | None) -> Game:
    refuse_unused(params, setup.rules.parameters)
    made = public_game(setup)
    if law is not None:
        from nimber.api.law import attach

        attach(law, made)
    return made


def load(
    path: str | os.PathLike[str],
    *,
    params: Mapping[str, Any] | None = None,
    misere: bool = False,
    signed: bool = False,
    start: str | None = None,
    arity: int | None = None,
    on: Any = None,
    header: bool | None = None,
    base: int | None = None,
    law: Law | None = None,
) -> Game:
    """A game from a rule file, or from `file.py:function`. A Python file is run, so it must be trusted."""
    from nimber.positions.loading import build_from_file

    params, on = read_params(params), described(on, header, base)
    made = build_from_file(
        path_name(path), params, setup_in, misere=misere, signed=signed, start=start, arity=arity, on=on
    )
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
