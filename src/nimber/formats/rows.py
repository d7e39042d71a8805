"""Files of numbers: what stands above and between the rows, and the cells of a row."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, compress, zip_longest
from typing import NamedTuple

from nimber.formats.text import FAILED_CELL, clipped, outside_quotes, without_comment
from nimber.model.errors import InputError
from nimber.model.phrases import phrase

TITLE_HINT = phrase("; if the line is a title, put # before it")

_MOST_TITLES = 6
_NO_DATA = re.compile(r"[\s,;]*+|sep=.|(?=.*[-=]{3})[-=|: ]*+")
SAMPLE = re.compile(r"(?:(?:sample |example )?input|样例输入|输入样例|输入) ?[0-9]{0,2} ?:?(?: ?(?:copy|复制))?")
_LIKE_A_NUMBER = re.compile(
    r"[oil]+|nan|inf|infinity|na|null|none|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million"
)
_PADDED = re.compile(r" 0[0-9][0-9]")


class Line(NamedTuple):
    number: int
    text: str


class Head(NamedTuple):
    """The `titles` above the `first` row of data. `blocks` start with that row."""

    titles: list[Line]
    first: Line
    blocks: Iterator[str]
    margin: str = ""
    """The tabs before the first column, where a sheet starts with empty ones."""

    @property
    def first_cells(self) -> list[str]:
        return cells(self.first.text, self.mark)

    @property
    def width(self) -> int:
        return len(self.first_cells)

    @property
    def mark(self) -> str | None:
        """What separates the cells of the header, unless the first row has something else between its own."""
        mark = separator(self.titles[-1].text) if self.titles else None
        row = outside_quotes(self.first.text)
        return mark if mark and (mark in row or not re.search(r"[\s,;|]", row)) else None

    def numbered_blocks(self) -> Iterator[tuple[int, list[str], bool]]:
        """For each block, the number of its first line, its lines, and whether they hold `only_numbers`."""
        number = self.first.number
        for block in self.blocks:
            lines = block.removesuffix("\n").split("\n")
            yield number, lines, only_numbers(block)
            number += len(lines)

    def hint(self, number: int) -> str:
        """What to add to the message for a bad line."""
        if number == self.first.number and is_title(re.sub(r"\w*\d\w*", "", self.first.text[:100])):
            return TITLE_HINT
        return ""


def only_numbers(block: str) -> bool:
    """Whether `block` has nothing but plain numbers and blanks, so that `split` and `int` read it rightly."""
    return block.isascii() and not block.encode().translate(None, b"0123456789 \t\n") and not _PADDED.search(block)


def refuse_failed_cell(line: str, number: int) -> None:
    if FAILED_CELL.search(line):
        raise InputError(phrase("line {number}: a spreadsheet's error stands in place of a number", number=number))


def content(line: str, number: int) -> str:
    """The data on a line: none on a comment, a ruler or a row of bare separators."""
    if "#" in line:
        refuse_failed_cell(line, number)
    text = without_comment(line)
    return "" if _NO_DATA.fullmatch(text) else text


def separator(text: str) -> str | None:
    outside = outside_quotes(text)
    return next((mark for mark in "\t;|," if mark in outside), None)


def cells(text: str, mark: str | None = None) -> list[str]:
    """`mark` stands between them. By default the text itself shows which.

    >>> cells('a; "b c";'), cells("(a b)"), cells('8 "x; y"')
    (['a', 'b c'], ['a', 'b'], ['8', 'x; y'])
    """
    mark = mark or separator(text) or " "
    if text[:1] + text[-1:] in ("()", "[]", "||"):
        text = text[1:-1]
    if mark == " ":
        text = " ".join(text.split())
    try:
        found = next(csv.reader([text], delimiter=mark, skipinitialspace=True), [])
    except csv.Error:
        found = text.split(mark)
    while found and not found[-1].strip():
        found.pop()
    return [cell.strip(" \t\"'") for cell in found]


def labelled_cells(line: str, wanted: Sequence[bool], mark: str | None, *, comments: bool = True) -> list[str]:
    """The cells of a row of data, where a column that is not `wanted` may hold anything.

    `mark` is the header's. A spreadsheet does not quote `#`, so one before the last wanted column starts no comment.

    >>> labelled_cells("8,x #1; y,3 # so", [True, False, True], ",")
    ['8', 'x #1; y', '3']
    """
    outside = outside_quotes(line)
    if mark is None or mark not in outside:
        mark = separator(without_comment(line))
    start = 0
    if mark is not None:
        last_wanted = max((at for at, is_wanted in enumerate(wanted) if is_wanted), default=0)
        *before, rest = outside.lstrip("|").split(mark, last_wanted)
        if len(before) == last_wanted and not any("#" in cell for cell in compress(before, wanted)):
            start = len(outside) - len(rest)
    comment = outside.find("#", start) if comments else -1
    if re.search(r'(?:^|[,;|\t]) *"', outside if comment < 0 else outside[:comment]):
        raise InputError(
            phrase("a quote is not closed: a cell cannot have a line break, and a quote inside it is doubled")
        )
    text = (line if comment < 0 else line[:comment]).strip(" " if mark == "\t" else None)
    return cells(text, mark)


def numbered(words: Sequence[str]) -> bool:
    """Whether these are one name with a running number.

    >>> numbered(["heap1", "heap2"]), numbered(["h[0]", "h[1]"]), numbered(["l1", "l2"]), numbered(["x3", "x4"])
    (True, True, False, False)
    """
    found = [re.fullmatch(r"([^\W\d]+)[ \[]?([0-9]{1,6})\]?", word.lower()) for word in words]
    pairs = sorted((match[1], int(match[2])) for match in found if match)
    if len(pairs) < max(len(words), 2) or _LIKE_A_NUMBER.fullmatch(stem := pairs[0][0]):
        return False
    return pairs[0][1] <= 1 and pairs == [(stem, pairs[0][1] + step) for step in range(len(pairs))]


def name_for(word: str, names: Collection[str]) -> str | None:
    """The one of `names` that `word` spells, in any letter case."""
    alike = [name for name in names if name.lower() == word.lower()]
    return word if word in alike else alike[0] if len(alike) == 1 else None


def is_title(text: str, names: Collection[str] = ()) -> bool:
    """Whether `text` is words that no slip of the hand makes out of numbers. `names` may head columns.

    >>> [is_title(text) for text in ("Lost positions", "x1,x2", "8 l3", "O O", "n/a", "q", "八 十三")]
    [True, True, False, False, False, False, False]
    """
    words = cells(text)
    if numbered([word for word in words if any(map(str.isnumeric, word))]) or SAMPLE.fullmatch(text.lower()):
        return True
    others = " ".join(word for word in words if name_for(word, names) is None).lower()
    if any(map(str.isnumeric, others)):
        return False
    if any(name_for(word, names) for word in words):
        return True
    letters = re.findall(r"[^\W_]+", others.replace("n/a", "na"))
    return len("".join(letters).encode()) > 1 and not all(map(_LIKE_A_NUMBER.fullmatch, letters))


def _is_cut_row(line: str, text: str, header: str, names: Collection[str]) -> bool:
    """Whether `line` fills the columns of `header` only with its comment, which then holds a number of the row."""
    if (mark := separator(header)) is None:
        return False
    if not is_title(text) and not any(name_for(word, names) for word in cells(header)):
        return False
    before, whole = cells(text, mark), cells(line.strip(), mark)
    return len(before) < len(cells(header)) and any(cell[:1].isdigit() for cell in whole[len(before) :])


def _is_damaged_row(text: str, header: str, names: Collection[str]) -> bool:
    """Whether `text` is words only because its number is missing or mistyped, as `first,NaN` under `name,n` is."""
    if (mark := separator(header)) is None or (mark not in text and text.count('"') % 2 == 0):
        return False
    columns = [name_for(word, names) for word in cells(header)]
    numbers = [cell for name, cell in zip_longest(columns, cells(text, mark), fillvalue="") if name]
    return bool(numbers) and not all(columns) and not any(is_title(cell, names) for cell in numbers)


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip("\t"))]


def read_head(blocks: Iterable[str], names: Collection[str] = ()) -> Head:
    """Read as far as the first row of data."""
    blocks, titles, number = iter(blocks), list[Line](), 0
    header = ""
    for block in blocks:
        at = 0
        while at < len(block):
            start, at, number = at, block.find("\n", at) + 1 or len(block), number + 1
            if not (text := content(line := block[start:at].removesuffix("\n"), number)):
                continue
            if titles and "#" in line and _is_cut_row(line, text, titles[-1].text, names):
                text = line.strip()
            is_row = len(titles) == _MOST_TITLES or len(text) > 1000 or not is_title(text, names)
            if is_row or (titles and _is_damaged_row(text, titles[-1].text, names)):
                margin = min(_margin(header if "\t" in header.strip() else line), _margin(line))
                if _margin(header) > margin and header.count("\t") == line.count("\t"):  # A column has no name.
                    titles[-1] = Line(titles[-1].number, "\t" + titles[-1].text)
                return Head(titles, Line(number, text), chain([block[start:]], blocks), margin)
            titles.append(Line(number, text))
            header = line
    if titles:
        raise InputError(
            phrase(
                "line {number}: {text!r} is not numbers, and no numbers follow it",
                number=titles[0].number,
                text=clipped(titles[0].text),
            )
        )
    return Head([], Line(1, ""), blocks)


def wider_header(head: Head, names: Sequence[str]) -> list[str] | None:
    """The columns of a header that has all of `names` and more, with `_` for each of the others."""
    for _, text in head.titles:
        found = [name_for(word, names) for word in cells(text)]
        if head.width == len(found) > len(names) and set(names) <= set(found):
            return [name or "_" for name in found]
    return None


def check_order(head: Head, names: Sequence[str], source: str) -> None:
    """Refuse a header that has one of `names` in another place."""
    for number, text in head.titles:
        found = [name_for(word, names) for word in cells(text)]
        if (len(found) == len(names) or all(found)) and any(found):
            expected = names if len(found) == len(names) else [name for name in names if name in found]
            if any(name not in (None, wanted) for name, wanted in zip(found, expected, strict=False)):
                raise InputError(
                    phrase(
                        "line {number}: the header has {text}, which is not the order of {source}",
                        number=number,
                        text=clipped(text),
                        source=source,
                    )
                )
