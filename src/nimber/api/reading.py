"""Positions from words, as the command line and batch files write them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from nimber.api.game import Game, Position
from nimber.formats.numbers import is_number, read_number, row_words, split_words
from nimber.formats.text import plain, unquoted
from nimber.model.errors import InputError
from nimber.rules.codes import looks_like_a_code

Resolver = Callable[[str], Game]


def read_position(game: Game, words: Sequence[str], resolve: Resolver) -> Position:
    """`8 13 + 3 5 + nim 4`. After a `+`, a word that is no number names the game from there on."""
    groups: list[list[str]] = [[]]
    for word in (unquoted(plain(word)) for word in words):
        whole = "->" in word or re.fullmatch(r"\{[^{}]*\}", word) or looks_like_a_code(word)
        if match := re.search(r"\(([\w^*+-]+)\)\+([0-9][\w^*]*)", word) if not whole else None:
            raise InputError(f"{match[0][:60]} could be one number or a sum: drop the brackets, or put spaces around +")
        for piece in [word] if whole else re.findall(r"[\S\xa0]+", re.sub(r"(?<=[)\]])\+|\+(?=[(\[])", " + ", word)):
            if piece == "+":
                groups.append([])
            else:
                groups[-1].append(piece)
    terms: list[Position] = []
    for group in groups:
        if terms and group and _names_a_game(name := unquoted(group[0])):
            game, group = resolve(name), group[1:]
        if not group and len(groups) > 1:
            raise InputError("a + needs a position on each side")
        terms.append(game(*_numbers(game, " ".join(group))))
    while len(terms) > 1:  # In pairs, since each sum copies its parts.
        terms = [terms[at] + terms[at + 1] if at + 1 < len(terms) else terms[at] for at in range(0, len(terms), 2)]
    return terms[0]


def _names_a_game(word: str) -> bool:
    if "->" in word or word.startswith("{") or (looks_like_a_code(word) and not re.fullmatch(r".*[0-9]e[0-9]+", word)):
        return True
    return not all(map(is_number, split_words(word))) and re.fullmatch(r"[-+0-9]*", word) is None


def _numbers(game: Game, text: str) -> list[int]:
    rules = game._rules
    if rules.rest is not None and (board := re.fullmatch(r"([1-9][0-9]{0,4}) ?[xX*] ?([0-9]+)", text)):
        return [read_number(board[2])] * int(board[1])
    fixed = rules.rest is None and game._opening is None and not rules.one_coordinate
    return list(map(read_number, row_words(text, len(rules.names) if fixed else None)))
