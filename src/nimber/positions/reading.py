"""Positions from words, as the command line and batch files write them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from nimber.formats.numbers import is_number, read_number, row_words, split_words
from nimber.formats.text import clipped, plain, unquoted
from nimber.model import limits
from nimber.model.budget import current
from nimber.model.errors import InputError, LimitError
from nimber.positions.setup import Setup
from nimber.positions.sums import Sum, added, position_at
from nimber.rules.codes import looks_like_a_code

Resolver = Callable[[str], Setup]


def read_position(game: Setup, words: Sequence[str], resolve: Resolver) -> Sum:
    """`8 13 + 3 5 + nim 4`. After a `+`, a word that is no number names the game from there on."""
    groups: list[list[str]] = [[]]
    for word in words:
        current().tick()
        for piece in [word] if word.isascii() and word.isdigit() else _pieces(unquoted(plain(word))):
            if piece == "+":
                groups.append([])
            else:
                groups[-1].append(piece)
    terms: list[Sum] = []
    for group in groups:
        if terms and group and _names_a_game(name := unquoted(group[0])):
            game, group = resolve(name), group[1:]
        if not group and len(groups) > 1:
            raise InputError("a + needs a position on each side")
        current().tick(16)
        terms.append(position_at(game, _numbers(game, " ".join(group))))
    return terms[0] if len(terms) == 1 else added(terms)


def _pieces(word: str) -> list[str]:
    """A game stays whole. Anything else is split at spaces, and at a + beside a bracket."""
    if "->" in word or re.fullmatch(r"\{[^{}]*\}", word) or looks_like_a_code(word):
        return [word]
    if match := re.search(r"\(([\w^*+-]+)\)\+([0-9][\w^*]*)", word):
        raise InputError(f"{clipped(match[0])} could be one number or a sum: drop the brackets, or put spaces around +")
    return re.findall(r"[\S\xa0]+", re.sub(r"(?<=[)\]])\+|\+(?=[(\[])", " + ", word))


def _names_a_game(word: str) -> bool:
    if "->" in word or word.startswith("{") or (looks_like_a_code(word) and not re.fullmatch(r".*[0-9]e[0-9]+", word)):
        return True
    return not all(map(is_number, split_words(word))) and re.fullmatch(r"[-+0-9]*", word) is None


def _numbers(game: Setup, text: str) -> list[int]:
    rules = game.rules
    if rules.rest is not None and (board := re.fullmatch(r"([1-9][0-9]*) ?[xX*] ?([0-9]+)", text)):
        if (cells := read_number(board[1])) > limits.ITEMS:
            raise LimitError(f"the board {clipped(text)} passes the limit of {limits.ITEMS:,} cells")
        current().reserve(16 * cells, "the board")
        return [read_number(board[2])] * cells
    fixed = rules.rest is None and game.opening is None and not rules.one_coordinate
    return list(map(read_number, row_words(text, len(rules.names) if fixed else None)))
