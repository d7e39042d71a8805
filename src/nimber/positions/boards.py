"""One position on a shape, from what a user types or passes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nimber.formats.cells import Rows, read_cell_file, read_cells, read_rows
from nimber.formats.numbers import grid_size, is_number, read_number, row_words
from nimber.formats.text import clipped, composed, counted, plain
from nimber.model.errors import InputError
from nimber.model.game import value_text
from nimber.model.phrases import phrase
from nimber.model.shape import Shape
from nimber.positions.naming import variant
from nimber.positions.setup import Setup


def looks_like_cells(word: str) -> bool:
    """Whether `word` starts a position that is not plain numbers."""
    if "->" in word:
        return False
    return "=" in word or word[:1] == '"' or grid_size(word) is not None or _has_rows(word)


def _has_rows(text: str) -> bool:
    return "/" in text and re.fullmatch(r"[-0-9\s,;()\[\]^*e_/]+", text) is not None


def names_cell_file(word: str) -> bool:
    if word == "-":
        return True
    if is_number(word) or _has_rows(word) or grid_size(word) is not None:
        return False
    return os.path.exists(word) or re.fullmatch(r"[^=]*\.[a-zA-Z]+", word) is not None


def split_leading(text: str, count: int) -> tuple[list[int], str]:
    """Up to `count` numbers from the start of `text`, and the rest of it."""
    numbers: list[int] = []
    while len(numbers) < count and (match := re.match(r"[\s(\[]*([^\s,;()\[\]]+)[\s,;)\]]*", text)):
        if not is_number(match[1]):
            break
        numbers.append(read_number(match[1]))
        text = text[match.end() :]
    return numbers, text.strip()


def read_board(game: Setup, text: str, *, files: bool) -> tuple[Setup, list[int]]:
    """The coordinates, with the game that they are in: where no shape was given, a grid's position brings its own."""
    header, shape = game.header, game.rules.shape
    if header.rest is None:
        return game, list(map(read_number, row_words(text, len(header.names))))
    leading, cells = split_leading(text, len(header.names))
    if cells and len(leading) < len(header.names):
        name = header.names[len(leading)]
        raise InputError(
            phrase("the number {name} is missing before the cells {cells}", name=name, cells=clipped(cells))
        )
    if (size := grid_size(cells)) is not None:
        if shape is not None and size != (shape.rows, shape.cols):
            raise InputError(
                phrase("{cells} is the size of a grid, but the game is on a {shape}", cells=cells, shape=shape)
            )
        return game if shape is not None else _on_grid(game, size), leading
    rows: Rows
    if files and names_cell_file(cells):
        if game.rules.on != "grid":
            game.rules.require_parameters()
        rows = read_cell_file(cells, shape)
    elif shape is None and _has_rows(cells):
        rows = read_rows(cells, None)
    else:
        game.rules.require_parameters()
        assert shape is not None
        rows = [_any_list(cells, shape) if header.on is None else read_cells(cells, shape)]
    if shape is None:
        game = _on_grid(game, (len(rows), len(rows[0])))
    return game, [*leading, *(value for row in rows for value in row)]


def _any_list(text: str, shape: Shape) -> list[int]:
    """For a `--start` whose list need not fill the shape. There `12` is a number, unless it has a digit a cell."""
    words = text.split()
    fills_shape = len(words) == 1 and len(text) == shape.size
    if all(map(is_number, words)) and not fills_shape:
        return list(map(read_number, row_words(text)))
    return read_cells(text, shape)


def _on_grid(game: Setup, size: tuple[int, int]) -> Setup:
    return variant(game, {}, on=size, name=game.rules.name)


def flattened(shape: Shape, coordinates: Sequence[Any]) -> Sequence[Any]:
    """The last of a Python caller's arguments may hold all the cells: as text, rows, or a mapping from `cell_keys`."""
    if not coordinates:
        return coordinates
    *leading, cells = coordinates
    if isinstance(cells, str):
        return [*leading, *read_cells(plain(cells).strip(), shape)]
    if isinstance(cells, Mapping):
        values = dict.fromkeys(map(composed, cell_keys(shape)), 1)
        for key, value in cells.items():
            if composed(key) not in values:
                raise InputError(
                    phrase("{key} is not a cell of the {shape}", key=clipped(value_text(key)), shape=shape)
                )
            values[composed(key)] = value
        return [*leading, *values.values()]
    if not isinstance(cells, Iterable):
        return coordinates
    if not (items := list(cells)):
        numbers = counted(shape.size, "number")
        raise InputError(phrase("the {shape} takes {numbers}, got none", shape=shape, numbers=numbers))
    if shape.cols and all(isinstance(item, str) for item in items):
        return [*leading, *read_cells(plain("/".join(items)) + "/", shape)]
    if not shape.cols or not all(isinstance(item, Iterable) for item in items):
        return [*leading, *items]
    rows = [list(row) for row in items]
    if len(rows) != shape.rows or any(len(row) != shape.cols for row in rows):
        height, width = counted(shape.rows, "row"), counted(shape.cols, "number")
        raise InputError(phrase("the {shape} takes {height} of {width}", shape=shape, height=height, width=width))
    return [*leading, *(value for row in rows for value in row)]


def cell_keys(shape: Shape) -> tuple[Any, ...]:
    """For each cell in order, its vertex, or its `(row, col)`."""
    return tuple(divmod(cell, shape.cols) for cell in range(shape.size)) if shape.cols else tuple(shape.names)
