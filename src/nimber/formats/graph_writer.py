"""A solved graph, written as text, CSV or JSON, a block of vertices at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from nimber.arith.decimal import to_decimal
from nimber.formats.graph import Array, Names
from nimber.formats.text import padded
from nimber.model.errors import InputError
from nimber.model.game import OUTCOMES
from nimber.model.phrases import joined, phrase, translated

FORMATS = ("text", "csv", "json", "dot")

_BLOCK = 1 << 14
_COLUMNS = ("vertex", "outcome", "remoteness", "move", "grundy")

Row = tuple[str, str, str, str, str]


class Solved:
    """The arrays run parallel to `names`, with a negative number for what does not exist."""

    def __init__(
        self, names: Names, outcomes: Array, remoteness: Array, moves: Array, grundy: Array, misere: bool
    ) -> None:
        self.names, self.misere = names, misere
        self._outcomes, self._remoteness, self._moves, self._grundy = outcomes, remoteness, moves, grundy

    @cached_property
    def words(self) -> list[str]:
        """The names that are not in the array of numbers. Where 1 and "1" both occur, strings keep their quotes."""
        words = self.names.words
        texts = [to_decimal(word) if type(word) is int else str(word) for word in words]
        numbers = (int(text) for text in texts if re.fullmatch("0|[1-9][0-9]{0,15}", text))
        if len(set(texts)) == len(texts) and all(self.names.find(number) is None for number in numbers):
            return texts
        return [repr(word) if isinstance(word, str) else text for word, text in zip(words, texts, strict=True)]

    def rows(self, spell: Callable[[str], str] = str, number: str = "%d", none: str = "") -> Iterator[list[Row]]:
        """A row for each vertex. A word goes through `spell`, and a number that is a name into `number`."""
        names = self._speller(spell, number)
        for start in range(0, len(self.names), _BLOCK):
            block = slice(start, start + _BLOCK)
            moves = self._moves[block]
            targets = names(moves.clip(0))
            yield list(
                zip(
                    names(np.arange(start, start + len(moves))),
                    [OUTCOMES[code] for code in self._outcomes[block].tolist()],
                    [none if value < 0 else str(value) for value in self._remoteness[block].tolist()],
                    [none if move < 0 else name for move, name in zip(moves.tolist(), targets, strict=True)],
                    [none if value < 0 else number % value for value in self._grundy[block].tolist()],
                    strict=True,
                )
            )

    def edges(self, sources: Array, targets: Array) -> Iterator[list[tuple[str, str, bool]]]:
        """Each edge, and whether it is the best move."""
        names = self._speller(str, "%d")
        for start in range(0, len(sources), _BLOCK):
            tails, heads = sources[start : start + _BLOCK], targets[start : start + _BLOCK]
            yield list(zip(names(tails), names(heads), (self._moves[tails] == heads).tolist(), strict=True))

    def _speller(self, spell: Callable[[str], str], number: str) -> Callable[[Array], list[str]]:
        spelt = Names(self.names.numbers, map(spell, self.words))
        return lambda indexes: [name if isinstance(name, str) else number % name for name in spelt.take(indexes)]


def _shown(word: str) -> str:
    """A word as a graph file would hold it, with nothing that a terminal would obey."""
    if not word.isprintable():
        word = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in word)
    return word if re.fullmatch(r'(?!-$)[^\s,;|"#]+', word) else _in_quotes(word)


def _in_quotes(word: str) -> str:
    return '"' + word.replace('"', '""') + '"'


def _headings(language: str) -> list[str]:
    headings = (phrase("vertex"), phrase("outcome"), phrase("remoteness"), phrase("move"), phrase("grundy"))
    return [translated(heading, language) for heading in headings]


def _text(solved: Solved, language: str) -> Iterator[str]:
    longest = [*map(_shown, solved.words), *map(str, solved.names.numbers[-1:])]
    width = min(max(map(len, longest), default=0), 40)
    widths = (max(width, 6), 7, 10, max(width, 4), 0)
    yield "  ".join(map(padded, _headings(language), widths)) + "\n"
    pattern = "  ".join(f"%-{columns}s" for columns in widths) + "\n"
    for rows in solved.rows(_shown, none="-"):
        yield "".join(map(pattern.__mod__, rows))


def _cell(word: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, so an apostrophe goes before it."""
    if re.match(r"\s*[-+=@]|[\t\r']", word) and not re.fullmatch("-[0-9]+", word):
        word = "'" + word
    return _in_quotes(word) if re.search(r'[\s,;"]|^$', word) else word


def _csv(solved: Solved) -> Iterator[str]:
    yield ",".join(_COLUMNS) + "\n"
    for rows in solved.rows(_cell):
        yield "\n".join(map(",".join, rows)) + "\n"


def _json(solved: Solved) -> Iterator[str]:
    head: dict[str, Any] = {"basis": "search", "misere": solved.misere}
    yield json.dumps(head)[:-1] + ', "vertices": ['
    pattern = '{"vertex": %s, "outcome": "%s", "remoteness": %s, "move": %s, "grundy": %s}'
    for index, rows in enumerate(solved.rows(json.dumps, '"%d"', "null")):
        yield (", " if index else "") + ", ".join(map(pattern.__mod__, rows))
    yield "]}\n"


def format_for(path: str) -> str:
    """The format that a file's name suggests."""
    suffix = path.rpartition(".")[2].lower()
    return "dot" if suffix == "gv" else suffix if suffix in FORMATS else "text"


def written(solved: Solved, form: str, language: str = "en") -> Iterator[str]:
    """Any of `FORMATS` but DOT, which is a view. Only text has a language."""
    if form == "text":
        return _text(solved, language)
    if (writer := {"csv": _csv, "json": _json}.get(form)) is None:
        raise InputError(
            phrase("unknown format {form!r}: the formats are {formats}", form=form, formats=joined(", ", FORMATS))
        )
    return writer(solved)
