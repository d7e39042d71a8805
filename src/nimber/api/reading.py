"""Positions from words, as the command line and batch files write them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from nimber.api.game import Game, Position
from nimber.formats.numbers import ambiguous, grouped_number, is_number, read_number, split_words
from nimber.formats.text import plain
from nimber.model.errors import InputError
from nimber.rules.codes import looks_like_a_code

Resolver = Callable[[str], Game]


def read_position(game: Game, words: Sequence[str], resolve: Resolver) -> Position:
    """`8 13 + 3 5 + nim 4`. After a `+`, a word that is no number names the game from there on."""
    groups: list[list[str]] = [[]]
    for word in map(plain, words):
        whole = "->" in word or word.startswith("{") or looks_like_a_code(word)
        for piece in [word] if whole else re.sub(r"(?<=[)\]])\+|\+(?=[(\[])", " + ", word).split():
            if piece == "+":
                groups.append([])
            else:
                groups[-1].append(piece)
    total: Position | None = None
    for group in groups:
        if total is not None and group and _names_a_game(group[0]):
            game, group = resolve(group[0]), group[1:]
        if not group and len(groups) > 1:
            raise InputError("a + needs a position on each side")
        position = game(*_numbers(game, " ".join(group)))
        total = position if total is None else total + position
    assert total is not None
    return total


def _names_a_game(word: str) -> bool:
    if "->" in word or word.startswith("{") or (looks_like_a_code(word) and not re.fullmatch(r".*[0-9]e[0-9]+", word)):
        return True
    return not all(map(is_number, split_words(word))) and re.fullmatch(r"[-+0-9]*", word) is None


def _numbers(game: Game, text: str) -> list[int]:
    words, rules = split_words(text), game._rules
    if rules.rest is not None and (board := re.fullmatch(r"([0-9]{1,5}) ?[xX*] ?([0-9]+)", text)):
        return [read_number(board[2])] * int(board[1])
    if grouped := grouped_number(text):
        one_reading = rules.rest is None and len(words) == len(rules.names) and game._opening is None
        if ",0" in grouped or not one_reading:
            raise ambiguous(grouped)
    return list(map(read_number, words))
