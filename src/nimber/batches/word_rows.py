"""The lines of a batch file of words. A line of letters is never skipped as a title: it may be a mistyped word."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from nimber.batches.header import known_names
from nimber.formats.numbers import read_number
from nimber.formats.rows import TITLE_HINT, Line, cells, labelled_cells, name_for, separator
from nimber.formats.schema import Case
from nimber.formats.text import at_line, clipped
from nimber.formats.words import is_word, word_cells, word_content
from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.positions.setup import Setup


class WordRows:
    """`lines` are those that hold data. `columns` are what a header above them names, with `_` for the others."""

    def __init__(self, game: Setup, blocks: Iterable[str]) -> None:
        assert game.header.letters is not None
        self._game, self._letters = game, game.header.letters
        self._whole = ""
        """The line that was read last, with its comment."""
        self.lines = self._read(blocks)
        self._first = next(self.lines, Line(0, ""))
        self.columns = self._header(self._first)
        self.are_positions = self.columns in (None, [*game.header.names, game.header.rest])
        if self.columns is None and self._first.text:
            self.lines = chain([self._first], self.lines)

    def _read(self, blocks: Iterable[str]) -> Iterator[Line]:
        lines = (line for block in blocks for line in block.removesuffix("\n").split("\n"))
        for number, line in enumerate(lines, 1):
            if text := word_content(line, number, self._letters):
                self._whole = line.strip()
                yield Line(number, text)

    def _header(self, line: Line) -> list[str] | None:
        mark, header = self._mark(line.text), self._game.header
        words = cells(line.text, mark) if mark else word_cells(line.text, self._letters)
        names = [name_for(cell, known_names(self._game)) for cell in words]
        if not {*header.names, header.rest} <= set(names) or all(is_word(cell, self._letters) for cell in words):
            return None
        for name in self._game.rules.params:
            if name in names and name not in (*header.names, header.rest):
                raise InputError(
                    phrase(
                        "line {number}: the parameter {name} is set by -p and by the header: keep one",
                        number=line.number,
                        name=name,
                    )
                )
        return [name or "_" for name in names]

    def _mark(self, text: str) -> str | None:
        """What separates the cells of `text`, other than spaces."""
        mark = separator(text)
        return None if mark is None or mark in self._letters else mark

    def _cells(self, text: str, wanted: Sequence[bool]) -> list[str]:
        """A column that is not `wanted` may hold spaces, separators and `#`."""
        words = word_cells(text, self._letters)
        mark = self._mark(text if self.columns is None else self._first.text)
        if all(wanted) or (mark is None and '"' not in text):
            return words
        found = labelled_cells(self._whole, wanted, mark, comments="#" not in self._letters)
        ends_in_empty_word = words[-1:] == [""]
        if len(found) <= len(wanted) and sum(wanted[len(found) :]) <= ends_in_empty_word:
            return found + [""] * (len(wanted) - len(found))
        return words

    def hint(self, line: Line) -> str:
        """What to add to the message for a bad line."""
        return TITLE_HINT if line == self._first and "#" not in self._letters and line.text[0].isalpha() else ""

    def cases(self, names: Sequence[str]) -> Iterator[tuple[int, Case]]:
        """Each line as a case of these columns. One that the game does not know may hold anything."""
        known, word = known_names(self._game), self._game.header.rest
        if self.columns is not None and self.columns != [name if name in known else "_" for name in names]:
            number, text = self._first
            raise InputError(
                phrase(
                    "line {number}: the header has {text}, which is not the order of {source}",
                    number=number,
                    text=clipped(text),
                    source="--columns",
                )
            )
        for number, text in self.lines:
            try:
                words = self._cells(text, [name in known for name in names])
                if len(words) != len(names):
                    raise InputError(_wrong_width(len(names), len(words)))
                pairs = zip(names, words, strict=True)
                case = {name: cell if name == word else read_number(cell) for name, cell in pairs if name in known}
            except InputError as error:
                raise type(error)(at_line(number, error)) from None
            yield number, case


def _wrong_width(count: int, found: int) -> str:
    if count == 1:
        return phrase("each line needs 1 cell, one for each column, and this has {found}", found=found)
    return phrase("each line needs {count} cells, one for each column, and this has {found}", count=count, found=found)
