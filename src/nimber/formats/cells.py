"""The cells of a shape as text: rows such as `110/011`, or vertices such as `a=1 b=0`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from nimber.arith.decimal import to_decimal
from nimber.formats.files import text_blocks
from nimber.formats.numbers import read_number, row_words
from nimber.formats.rows import Line, content, read_head
from nimber.formats.text import at_line, clipped, composed, counted
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.phrases import joined, phrase, told
from nimber.model.shape import Shape, kind_word

Rows = list[list[int]]

_EVERY_CELL = "all"
_FEW_VERTICES = 40
_SETTING = re.compile(r'[\s,;]*+(?:"((?:[^"]|"")*+)"\s*+|([^="]++))=\s*+([^\s,;]++)[\s,;]*+')
_PLACE = re.compile(r"\(? ?([0-9]{1,9}) ?, ?([0-9]{1,9}) ?\)?")


# Writing


def cell_name(shape: Shape, cell: int) -> str:
    """Its vertex, or its row and column."""
    return "{},{}".format(*divmod(cell, shape.cols)) if shape.cols else str(shape.names[cell])


def grid_rows(shape: Shape, cells: Sequence[int]) -> list[list[str]]:
    return [list(map(to_decimal, cells[start : start + shape.cols])) for start in range(0, shape.size, shape.cols)]


def settings_text(shape: Shape, cells: Sequence[int], chosen: Sequence[int]) -> str:
    """`NAME=VALUE` for each of the `chosen` cells."""
    settings = []
    for cell in chosen:
        name = cell_name(shape, cell)
        if not shape.cols and not re.fullmatch(r"\w[\w.@-]*", name):
            name = '"' + name.replace('"', '""') + '"'
        settings.append(f"{name}={to_decimal(cells[cell])}")
    return " ".join(settings)


def cells_text(shape: Shape, cells: Sequence[int]) -> str:
    """As `read_cells` takes it.

    >>> cells_text(Shape.grid(2, 2), (1, 0, 1, 1)), cells_text(Shape.grid(2, 2), (10, 0, 1, 1))
    ('10/11', '10,0/1,1')
    """
    current().tick(shape.size)
    if shape.cols:
        between = "" if all(0 <= value <= 9 for value in cells) else "," if max(map(abs, cells)) < 100 else ", "
        return "/".join(map(between.join, grid_rows(shape, cells)))
    others = [cell for cell, value in enumerate(cells) if value != 1]
    if _FEW_VERTICES < shape.size > len(others) and _EVERY_CELL not in shape.names:
        return f"{_EVERY_CELL}=1 {settings_text(shape, cells, others)}".rstrip()
    return settings_text(shape, cells, range(shape.size))


def shape_json(shape: Shape) -> dict[str, Any]:
    data: dict[str, Any] = {"kind": shape.kind}
    if shape.cols:
        return data | {"rows": shape.rows, "cols": shape.cols}
    data["vertices"] = list(map(str, shape.names))
    return data | {"root": cell_name(shape, shape.root)} if shape.kind == "tree" else data


# Reading


def read_settings(text: str, shape: Shape) -> dict[int, int]:
    """The value of each cell that `text` names. A name needs no quotes for its spaces, since a shell drops them.

    >>> read_settings("0,1=0 (1, 0)=5", Shape.grid(2, 2))
    {1: 0, 2: 5}
    """
    places = {} if shape.cols else {_as_typed(str(name)): cell for cell, name in enumerate(shape.names)}
    every: dict[int, int] = {}
    named: dict[int, int] = {}
    at = 0
    while at < len(text):
        current().tick()
        if (match := _SETTING.match(text, at)) is None:
            rest, example = clipped(text[at:]), cell_name(shape, 0)
            raise InputError(phrase("{text!r} does not set a cell: write it like {cell}=0", text=rest, cell=example))
        name, value = _as_typed(match[2] or match[1].replace('""', '"')), read_number(match[3])
        at = match.end()
        if name == _EVERY_CELL and name not in places:
            every = dict.fromkeys(range(shape.size), value)
            continue
        if (cell := _on_grid(name, shape) if shape.cols else places.get(name)) is None:
            kind = kind_word(shape.kind)
            raise InputError(phrase("{name!r} is not a vertex of the {kind}", name=clipped(name), kind=kind))
        if named.setdefault(cell, value) != value:
            raise InputError(phrase("{name} is given two values", name=clipped(name)))
    return every | named


def _as_typed(name: str) -> str:
    return composed(" ".join(name.split()))


def _on_grid(name: str, shape: Shape) -> int:
    if (match := _PLACE.fullmatch(name)) is None:
        raise InputError(
            phrase("{name!r} is not a cell of a grid: write its row and column from 0, as in 0,1=0", name=clipped(name))
        )
    if int(match[1]) >= shape.rows or int(match[2]) >= shape.cols:
        raise InputError(
            phrase("{name} is off the {shape}, whose rows and columns count from 0", name=name, shape=shape)
        )
    return shape.at(int(match[1]), int(match[2]))


def _row(text: str, width: int | None) -> list[int]:
    """Digits with nothing between them are a cell each, unless there is room for only one."""
    words = [text] if text.isascii() and text.isdigit() else row_words(text, width)
    if len(words) == 1 and width != 1:
        if not (words[0].isascii() and words[0].isdigit()):
            raise InputError(
                phrase("{word!r} is not a row of cells: write it like 110, or like 10,2,0", word=clipped(words[0]))
            )
        words = list(words[0])
    current().tick(len(words))
    return list(map(read_number, words))


def _rows(lines: Sequence[Line], shape: Shape | None, noun: str) -> Rows:
    rows: Rows = []
    for number, text in lines:
        try:
            row = _row(text.strip(), None if shape is None else shape.cols)
            if shape is not None and len(row) != shape.cols:
                cells, width = counted(len(row), "cell"), shape.cols
                raise InputError(
                    phrase(
                        "it has {cells}, but a row of the {shape} has {width}", cells=cells, shape=shape, width=width
                    )
                )
            if rows and len(row) != len(rows[0]):
                cells, width = counted(len(row), "cell"), len(rows[0])
                raise InputError(phrase("it has {cells}, but the first row has {width}", cells=cells, width=width))
        except InputError as error:
            if noun == "row":
                raise type(error)(phrase("row {number}: {error}", number=number, error=error)) from None
            raise type(error)(at_line(number, error)) from None
        rows.append(row)
    if shape is not None and len(rows) != shape.rows:
        found, height = counted(len(rows), "row"), shape.rows
        raise InputError(
            phrase("the position has {found}, but the {shape} has {height}", found=found, shape=shape, height=height)
        )
    return rows


def read_rows(text: str, shape: Shape | None) -> Rows:
    """Rows with `/` between them. They must fit `shape`, if it is known."""
    if shape is not None and not shape.cols:
        raise InputError(
            phrase(
                "a {kind} has no rows: give a number for each vertex, or write NAME=VALUE", kind=kind_word(shape.kind)
            )
        )
    return _rows([Line(*each) for each in enumerate(text.strip().removesuffix("/").split("/"), 1)], shape, "row")


def read_cells(text: str, shape: Shape) -> list[int]:
    """Rows, settings of cells that otherwise hold 1, or numbers. The count of numbers is left to the caller.

    >>> [read_cells(text, Shape.grid(2, 2)) for text in ("10/11", "0,1=0", "10 11")]
    [[1, 0, 1, 1], [1, 0, 1, 1], [1, 0, 1, 1]]
    """
    if "=" in text:
        settings = read_settings(text, shape)
        return [settings.get(cell, 1) for cell in range(shape.size)]
    words = text.split()
    if 0 < len(words) != shape.size and all(word.isdigit() and len(word) == shape.cols for word in words):
        text = "/".join(words)
    if "/" in text:
        return [value for row in read_rows(text, shape) for value in row]
    if len(words) == 1 and words[0].isascii() and words[0].isdigit():
        return _row(words[0], shape.size)
    return list(map(read_number, row_words(text, shape.size)))


def read_cell_file(path: str, shape: Shape | None) -> Rows:
    """A grid has a row a line, perhaps below its size. Any other shape's cells are given as one row."""
    name = phrase("the input") if path == "-" else path
    blocks = list(text_blocks(path))
    try:
        head = read_head(blocks)
        numbered = (each for first, lines, _ in head.numbered_blocks() for each in enumerate(lines, first))
        if not (lines := [Line(number, text) for number, line in numbered if (text := content(line, number))]):
            raise InputError(phrase("there is no position in it"))
        if shape is not None and (not shape.cols or len(lines) == 1):
            return [read_cells(" ".join(line.text for line in lines), shape)]
        if len(lines) == 1 and "/" in lines[0].text:
            return read_rows(lines[0].text, shape)
        return _rows(lines[1:] if _starts_with_size(lines, shape) else lines, shape, "line")
    except InputError as error:
        raise type(error)(joined(": ", (name, told(error)))) from None


def _starts_with_size(lines: Sequence[Line], shape: Shape | None) -> bool:
    size = re.fullmatch(r"([0-9]{1,9})[\s,;xX*]+([0-9]{1,9})[\s,;]*", lines[0].text)
    if size is None or len(lines) == 1 or int(size[1]) != len(lines) - 1:
        return False
    if shape is not None:
        return (int(size[1]), int(size[2])) == (shape.rows, shape.cols)
    if len(_row(lines[1].text, None)) != int(size[2]):
        return False
    if int(size[2]) == 2:
        raise InputError(
            phrase("line {number} could be the size or the first row: give the size with --on", number=lines[0].number)
        )
    return True
