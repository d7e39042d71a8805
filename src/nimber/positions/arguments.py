"""Checks on the values that a Python caller passes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from operator import index
from typing import Any

from nimber.formats.text import clipped, plain, unquoted
from nimber.model.errors import InputError
from nimber.model.game import value_text
from nimber.model.phrases import phrase

DEFAULT_LIMIT = 1000

Limits = int | Sequence[int]


def require(value: object, kind: type, example: str) -> None:
    if not isinstance(value, kind):
        wanted, given = kind.__name__, type(value).__name__
        raise InputError(
            phrase("expected a {wanted}, such as {example}, not {given}", wanted=wanted, example=example, given=given)
        )


def whole(flag: str, value: Any, least: int) -> int:
    if not hasattr(value, "__index__") or index(value) < least:
        shown = value_text(value) if isinstance(value, int | str) else type(value).__name__
        raise InputError(
            phrase("--{flag} is a whole number from {least}, not {given}", flag=flag, least=least, given=clipped(shown))
        )
    return index(value)


def read_limits(maximum: Limits) -> list[int]:
    try:
        return [index(limit) for limit in maximum] if isinstance(maximum, Iterable) else [index(maximum)]
    except TypeError:
        raise InputError(
            phrase("max is a whole number, or one for each coordinate, not {maximum!r}", maximum=maximum)
        ) from None


def read_params(params: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if params is not None and not isinstance(params, Mapping):
        raise InputError(
            phrase("params maps names to values, as in {{'m': 3}}, and is not a {kind}", kind=type(params).__name__)
        )
    return params or {}


def rule_text_of(flag: str, value: Any) -> str | None:
    if value is None:
        return None
    if not isinstance(value, str):
        raise InputError(
            phrase("{flag} is text in the rule language, not a {kind}", flag=flag, kind=type(value).__name__)
        )
    return unquoted(plain(value))
