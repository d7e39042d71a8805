"""The columns of a batch file that stand beside the position, such as `name` in `name,n`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress, zip_longest

from nimber.batches.header import BESIDE_A_POSITION, known_names
from nimber.formats.numbers import is_number, read_number, ungrouped
from nimber.formats.rows import Head, Line, cells, content, is_title, labelled_cells, name_for, numbered, separator
from nimber.formats.text import at_line, counted
from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.positions.setup import Setup

_LABEL = re.compile(r"(?:\w+[ _])?(?:name|id|label|title|note|comment|remark|description)s?|winner|名称|名字|姓名|备注")
_NAMES_A_GAME = re.compile(r"games?|rules?|mis[eè]re")
_ONE_HEAP = re.compile(r"(?:heap|pile)(?:[ _]size)?|size|stones|石子数")
_WHOLE_POSITION = re.compile(r"heaps|piles|position|board|state|cells|局面")


def without_labels(game: Setup, head: Head) -> Head:
    """The file less such columns, if the header shows what all the others are. Every line keeps its number."""
    if not head.titles:
        return head
    *above, header = head.titles
    words, first, known = cells(header.text), head.first_cells, known_names(game)
    pairs = zip_longest(words, first[: len(words)], fillvalue="")
    kept = [name_for(word, known) is not None or not _is_label(word.lower(), cell) for word, cell in pairs]
    names = list(compress(words, kept))
    if all(kept) or not _hold_a_position(names, known, is_table=head.mark is not None):
        return head
    if separator(header.text) is None and len(first) != len(words):
        return head
    last, rest = names[-1], game.header.rest
    is_whole = name_for(last, known) == rest if name_for(last, known) else bool(_WHOLE_POSITION.fullmatch(last.lower()))
    columns = _Columns(kept, head.mark, last_is_whole=is_whole)
    first_row = head.first
    with suppress(InputError):  # It is raised with its line number when the row is read.
        first_row = Line(first_row.number, columns.position(first_row.text))
    return Head([*above, Line(header.number, ",".join(names))], first_row, columns.blocks(head))


def _is_label(word: str, first_cell: str) -> bool:
    """By its heading, or because it starts with text that is no mistyped number."""
    if word in BESIDE_A_POSITION or _LABEL.fullmatch(word) or not word:
        return True
    if _NAMES_A_GAME.fullmatch(word) or _ONE_HEAP.fullmatch(word) or _WHOLE_POSITION.fullmatch(word):
        return False
    is_a_heading = len(word.encode()) > 1 and not any(map(str.isdigit, word))
    return is_a_heading and is_title(re.sub(r"\d", "", first_cell[:100]))


def _hold_a_position(names: Sequence[str], known: Sequence[str], *, is_table: bool) -> bool:
    """Unless the header `is_table`, it may be a title such as `Test positions`."""
    others = [name.lower() for name in names if name_for(name, known) is None]
    if not others or numbered(others):
        return bool(names)
    if not is_table:
        return False
    if len(others) == 1 and (_ONE_HEAP.fullmatch(others[0]) or _WHOLE_POSITION.fullmatch(others[0])):
        return len(names) == 1
    return len(others) == len(names) and all(len(name) == 1 and name.isascii() and name.isalpha() for name in others)


class _Columns:
    """Each `kept` cell holds one number, but the last may hold a whole position or list."""

    def __init__(self, kept: Sequence[bool], mark: str | None, *, last_is_whole: bool) -> None:
        self._kept, self._mark, self._last_is_whole = kept, mark, last_is_whole

    def position(self, line: str) -> str:
        found = labelled_cells(line, self._kept, self._mark)
        if len(found) > len(self._kept):
            columns = counted(len(self._kept), "column")
            raise InputError(
                phrase("the header has {columns}, and this line has {count}", columns=columns, count=len(found))
            )
        words = list(compress(found, self._kept))
        while words and not words[-1]:
            words.pop()
        if not words or not all(words):
            raise InputError(phrase("a cell of the position is empty"))
        whole = [words.pop()] if self._last_is_whole else []
        numbers = list(map(ungrouped, words))
        for word in numbers:
            if not is_number(word):
                read_number(word)  # It says why not.
        return ", ".join([*numbers, *whole])

    def blocks(self, head: Head) -> Iterator[str]:
        """What precedes a bad line is given before the error."""
        for first, lines, _ in head.numbered_blocks():
            done: list[str] = []
            for number, line in enumerate(lines, first):
                try:
                    done.append(self._line(line.removeprefix(head.margin), number))
                except InputError:
                    if done:
                        yield "".join(done)
                    raise
            yield "".join(done)

    def _line(self, line: str, number: int) -> str:
        if not content(line, number):
            return "\n"
        try:
            return self.position(line) + "\n"
        except InputError as error:
            raise type(error)(at_line(number, error)) from None
