"""Nested values as people type them: `(1, 2)`, `[[1, 0], [0, 1]]`, `{3, 5}` and words, with or without quotes."""

from __future__ import annotations

import re
from typing import Any

from nimber.formats.numbers import is_number, read_number
from nimber.formats.text import clipped
from nimber.model import limits
from nimber.model.budget import current
from nimber.model.errors import InputError, LimitError
from nimber.model.phrases import phrase

_TOKEN = re.compile(r"""[()\[\]{}]|'[^']*'|"[^"]*"|[^\s,;()\[\]{}]+""")
_CLOSING = {"(": ")", "[": "]", "{": "}"}


def read_literals(text: str) -> list[Any]:
    """Round and square brackets give tuples, and braces a frozenset. A word that is no number needs no quotes.

    >>> read_literals("(1, [2, 1e3]) {5} oo '07'")
    [(1, (2, 1000)), frozenset({5}), 'oo', '07']
    """
    open_groups: list[tuple[str, list[Any]]] = [("", [])]
    for token in _TOKEN.findall(re.sub(r"\b(?:frozen)?set\((\{[^()]*\}|)\)", lambda set_: set_[1] or "{}", text)):
        current().tick()
        if token in _CLOSING:
            if len(open_groups) > limits.NESTING:
                raise LimitError(phrase("brackets nest deeper than the limit of {limit}", limit=limits.NESTING))
            open_groups.append((_CLOSING[token], []))
        elif token in _CLOSING.values():
            closing, items = open_groups.pop()
            if token != closing:
                raise InputError(phrase("the brackets of {text} do not match", text=clipped(text)))
            open_groups[-1][1].append(frozenset(items) if token == "}" else tuple(items))
        else:
            open_groups[-1][1].append(_atom(token))
    if len(open_groups) > 1:
        raise InputError(phrase("a bracket in {text} is never closed", text=clipped(text)))
    return open_groups[0][1]


def _atom(token: str) -> int | str:
    if token in ("True", "False"):
        return int(token == "True")
    if token[0] in "'\"" or not (is_number(token) or re.fullmatch(r"-?[0-9.]*[0-9][0-9.]*", token)):
        return token.strip("'\"")
    return read_number(token)
