"""Positions from words, as the command line and batch files write them."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from nimber.formats.numbers import is_number, read_number, row_words, split_words
from nimber.formats.text import clipped, plain, unquoted
from nimber.formats.words import is_word, word_cells, word_text
from nimber.model import limits
from nimber.model.budget import current
from nimber.model.errors import InputError, LimitError
from nimber.model.game import Ruleset, foreign_letter, value_text
from nimber.model.phrases import phrase
from nimber.positions.naming import names_a_file
from nimber.positions.setup import Setup
from nimber.positions.sums import Sum, added, position_at
from nimber.rules.codes import looks_like_a_code
from nimber.rules.tree import Rule

Resolver = Callable[[str], Setup]

_BESIDE_PLUS = phrase("a + needs a position on each side")


class _Quoted(str):
    """Digits that stood in quotes, which a Python function may take for a word."""


class _Pieces:
    """The pieces of some arguments. Each is split only when it is reached, since how depends on the game."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words, self._ready = deque(words), deque[str]()
        self.letters: str | None = None

    def peek(self, ahead: int = 0) -> str | None:
        while len(self._ready) <= ahead and self._words:
            current().tick()
            word = self._words.popleft()
            if word.isascii() and word.isdigit():
                self._ready.append(word)
            elif self.letters is None and (quoted := re.fullmatch(r"""(["'])([0-9]+)\1""", plain(word))):
                self._ready.append(_Quoted(quoted[2]))
            elif self.letters is None:
                self._ready += _pieces(unquoted(plain(word)))
            else:
                self._ready += _word_pieces(plain(word), self.letters)
        return self._ready[ahead] if ahead < len(self._ready) else None

    def take(self) -> str:
        return self._ready.popleft()


def read_position(game: Setup, words: Sequence[str], resolve: Resolver, *, files: bool = False) -> Sum:
    """`8 13 + 3 5 + nim 4`. After a `+`, a word that is no number names the game from there on.

    With `files`, the cells of a shape may be in a file that a word names.
    """
    pieces, terms = _Pieces(words), list[Sum]()
    may_be_blank = game.rules.on is not None
    while True:
        current().tick(16)
        pieces.letters = game.header.letters or game.rules.letters
        if terms and not may_be_blank and pieces.peek() in (None, "+") and "+" not in (pieces.letters or ""):
            raise InputError(_BESIDE_PLUS)
        if (header := _word_header(game, pieces)) is not None:
            terms.append(position_at(game, _words(header, pieces, resolve)))
        else:
            group = []
            while pieces.peek() not in (None, "+"):
                group.append(pieces.take())
            if not group and not may_be_blank and (terms or pieces.peek() is not None):
                raise InputError(_BESIDE_PLUS)
            if callable(game.spec):
                from nimber.positions.states import typed

                text = " ".join(f'"{piece}"' if isinstance(piece, _Quoted) else piece for piece in group)
                terms.append(position_at(*typed(game, text, partial(_numbers, game, " ".join(group)))))
            elif game.rules.on is None:
                terms.append(position_at(game, _numbers(game, " ".join(group))))
            else:
                from nimber.positions.boards import read_board

                terms.append(position_at(*read_board(game, " ".join(group), files=files)))
        if pieces.peek() is None:
            return terms[0] if len(terms) == 1 else added(terms)
        if header is not None:
            other = _game_after_words(header, pieces, resolve)
        else:
            name = unquoted(pieces.peek(1) or "+")
            is_game = _names_a_game(name) and not _board_follows(game, pieces, files=files)
            other = resolve(name) if is_game and not _state_follows(game, pieces, resolve) else None
        pieces.take()
        may_be_blank = other is not None and other.rules.on is not None
        if other is not None:
            game = other
            pieces.take()


def _board_follows(game: Setup, pieces: _Pieces, *, files: bool) -> bool:
    """Whether the cells of a shape stand after the `+` that comes next. A file with more after it holds a rule."""
    if game.rules.on is None:
        return False
    from nimber.positions.boards import looks_like_cells, names_cell_file

    word = pieces.peek(1) or ""
    if looks_like_cells(word):
        return True
    is_rule = "->" in word or re.search(r"\.(rule|py)\b", word, re.IGNORECASE) or re.fullmatch(r"[\w-]{2,}", word)
    return files and not is_rule and pieces.peek(2) in (None, "+") and names_cell_file(word)


def _state_follows(game: Setup, pieces: _Pieces, resolve: Resolver) -> bool:
    """Whether a word or a set of a Python function stands after the `+` that comes next, and not another game."""
    if not callable(game.spec):
        return False
    from nimber.positions.states import takes_more_than_numbers

    if not takes_more_than_numbers(game):
        return False
    name = unquoted(pieces.peek(1) or "")
    if pieces.peek(2) in (None, "+") or name.startswith(("(", "[")) or (name.startswith("{") and "}" not in name):
        return True
    if "->" in name or names_a_file(name):
        return False
    try:
        resolve(name)
    except InputError:
        return True
    return False


def _word_header(game: Setup, pieces: _Pieces) -> Ruleset | Rule | None:
    """Whose words come next, if words do. Where `--start` takes numbers, the game's own words may still be typed."""
    if game.header.letters is not None:
        return game.header
    if (letters := game.rules.letters) is None:
        return None
    cells = word_cells(pieces.peek(len(game.rules.names)) or "", letters)
    if cells and not is_number(cells[0]) and (cells[0] != "+" or "+" in letters):
        return game.rules
    return None


def _words(header: Ruleset | Rule, pieces: _Pieces, resolve: Resolver) -> list[int | str]:
    """The coordinates up to the `+` of a sum. Where a word may stand and `+` is a letter, it is that word."""
    assert header.letters is not None
    cells: list[str] = []
    width, plus_is_a_word = len(header.names) + 1, "+" in header.letters and not header.names
    while (piece := pieces.peek()) is not None:
        current().tick()
        if piece == "+" and len(cells) % width == 0:
            if not plus_is_a_word and not cells:
                raise InputError(_BESIDE_PLUS)
            if not plus_is_a_word or (cells and _game_after_words(header, pieces, resolve) is not None):
                break
        cells += word_cells(pieces.take(), header.letters)
    values: list[int | str] = []
    for place, cell in enumerate(cells):
        if place % width == width - 1:
            if (fault := foreign_letter(cell, header.letters)) is not None:
                raise InputError(
                    phrase("{word} is not a word of the game: {fault}", word=value_text(cell), fault=fault)
                )
            values.append(cell)
        elif is_word(cell, header.letters) and (place == len(cells) - 1 or not is_number(cell)):
            name = header.names[place % width]
            raise InputError(
                phrase("the number {name} is missing before the word {word}", name=name, word=clipped(word_text(cell)))
            )
        else:
            values.append(read_number(cell))
    return values


def _game_after_words(header: Ruleset | Rule, pieces: _Pieces, resolve: Resolver) -> Setup | None:
    """The game that is named after the `+` that comes next. A name that is none is taken for a mistyped word."""
    assert header.letters is not None
    name, following = pieces.peek(1), pieces.peek(2)
    if name is None or following is None or not _names_a_game(name := unquoted(name)):
        return None
    spells_words = all(is_word(cell, header.letters) for cell in word_cells(f"{name} {following}", header.letters))
    if spells_words and not header.names:
        return None
    if "->" in name or name.startswith("{") or names_a_file(name):
        return None if is_word(name, header.letters) else resolve(name)
    with suppress(InputError):
        return resolve(name)
    return None


def _word_pieces(word: str, letters: str) -> list[str]:
    """An empty argument is the empty word. A rule or a set stays whole."""
    is_game = "->" in word or re.fullmatch(r"\{[^{}]*\}", unquoted(word))
    if is_game and not all(is_number(cell) or is_word(cell, letters) for cell in word_cells(word, letters)):
        return [word]
    return word.split() or ['""']


def _pieces(word: str) -> list[str]:
    """A game stays whole. Anything else is split at spaces, and at a + beside a bracket."""
    if "->" in word or re.fullmatch(r"\{[^{}]*\}", word) or looks_like_a_code(word):
        return [word]
    if match := re.search(r"\(([\w^*+-]+)\)\+([0-9][\w^*]*)", word):
        raise InputError(
            phrase(
                "{text} could be one number or a sum: drop the brackets, or put spaces around +", text=clipped(match[0])
            )
        )
    return re.findall(r"[\S\xa0]+", re.sub(r"(?<=[)\]])\+|\+(?=[(\[])", " + ", word))


def _names_a_game(word: str) -> bool:
    if "->" in word or word.startswith("{") or (looks_like_a_code(word) and not re.fullmatch(r".*[0-9]e[0-9]+", word)):
        return True
    return not all(map(is_number, split_words(word))) and re.fullmatch(r"[-+0-9]*", word) is None


def _numbers(game: Setup, text: str) -> list[int]:
    rules = game.rules
    has_list = game.header.rest is not None or (rules.rest is not None and rules.letters is None)
    if has_list and (board := re.fullmatch(r"([1-9][0-9]*) ?[xX*] ?([0-9]+)", text)):
        if (cells := read_number(board[1])) > limits.ITEMS:
            raise LimitError(
                phrase("the board {text} passes the limit of {most:,} cells", text=clipped(text), most=limits.ITEMS)
            )
        current().reserve(16 * cells, phrase("the board"))
        return [read_number(board[2])] * cells
    fixed = rules.rest is None and game.opening is None and not rules.one_coordinate
    return list(map(read_number, row_words(text, len(rules.names) if fixed else None)))
