"""A table with the genus of each position beside its outcome or Grundy value, as text, CSV or JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from nimber.formats.tables import TableData, cell_text, padded_pattern, require_format, table_json
from nimber.formats.text import padded, screen_width
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import NO_POSITION, UNDECIDED, cells_of
from nimber.model.genus import Genus
from nimber.model.messages import Message, Wording
from nimber.model.phrases import phrase, translated

if TYPE_CHECKING:
    from numpy.typing import NDArray

_TEXTS_KEPT = 4096

say = Wording(
    "genus_table",
    tame=(
        "Every position in this table is tame. That says nothing of larger ones.",
        "表中所有局面都是驯服的（tame）。这并不说明更大的局面也是如此。",
    ),
    wild=(
        "Not tame: the first wild position is {position}, of genus {symbol}.",
        "并非都是驯服的：第一个野性（wild）局面是 {position}，它的属是 {symbol}。",
    ),
    open=(
        "No wild position was found, but some positions are undecided.",
        "没有找到野性（wild）局面，但还有局面未能算出。",
    ),
)


def require_genus_format(form: str) -> None:
    require_format(form)
    if form in ("bfile", "npy"):
        name = phrase("a b-file") if form == "bfile" else phrase("an npy file")
        raise InputError(
            phrase("{name} holds one number for each position, and a genus is more: use text, csv or json", name=name)
        )


def genus_pieces(table: TableData, genera: NDArray[Any], form: str, language: str) -> Iterator[str]:
    require_genus_format(form)
    if form == "text":
        return _text(table, genera, _verdict(table, genera).text(language), language)
    return _csv(table, genera) if form == "csv" else _json(table, genera)


def first_wild(genera: NDArray[Any]) -> tuple[int, ...] | None:
    """The index of the first wild position, in the order of the rows."""
    for cell, genus in zip(cells_of(genera.shape), genera.reshape(-1), strict=True):
        current().tick()
        if genus is not None and not genus.tame:
            return cell
    return None


def _coordinates(labels: list[list[str]], cell: tuple[int, ...]) -> list[str]:
    return [labels[axis][index] if axis < len(labels) else str(index) for axis, index in enumerate(cell)]


def _verdict(table: TableData, genera: NDArray[Any]) -> Message:
    if (cell := first_wild(genera)) is None:
        return say("open" if (table.values == UNDECIDED).any() else "tame")
    position = ", ".join(map("{}={}".format, table.names, _coordinates(table.labels, cell)))
    return say("wild", position=position, symbol=str(genera[cell]))


def _rows(table: TableData, genera: NDArray[Any]) -> Iterator[tuple[list[str], str, Genus | None]]:
    """The coordinates, the value and the genus of each position."""
    labels = table.labels
    for cell, genus in zip(cells_of(genera.shape), genera.reshape(-1), strict=True):
        current().tick(4)
        if (value := int(table.values[cell])) != NO_POSITION:
            yield _coordinates(labels, cell), cell_text(value, grundy=table.grundy), genus


def _text(table: TableData, genera: NDArray[Any], verdict: str, language: str) -> Iterator[str]:
    heading = translated(table.heading, language)
    width = max(screen_width(heading), len(str(table.values.max())))
    pattern = f"{padded_pattern(table)}%-{width}s  %s\n"
    yield padded_pattern(table) % tuple(table.names)
    yield padded(heading, width) + "  " + translated(phrase("genus"), language) + "\n"
    for coordinates, value, genus in _rows(table, genera):
        yield pattern % (*coordinates, value, genus or "?")
    yield f"\n{verdict}\n"


def _csv(table: TableData, genera: NDArray[Any]) -> Iterator[str]:
    yield ",".join((*table.names, table.kind, "genus", "tame")) + "\n"
    for coordinates, value, genus in _rows(table, genera):
        symbol, tame = ("?", "?") if genus is None else (str(genus), json.dumps(genus.tame))
        yield ",".join((*coordinates, value, f'"{symbol}"' if "," in symbol else symbol, tame)) + "\n"


def _json(table: TableData, genera: NDArray[Any]) -> Iterator[str]:
    wild = first_wild(genera)
    is_open = wild is None and (table.values == UNDECIDED).any()
    verdict = {"tame": None if is_open else wild is None, "first_wild": wild}
    *pieces, _ = table_json(table)  # The last is the closing brace.
    yield from pieces
    yield f', {json.dumps(verdict)[1:-1]}, "genus": '
    yield from _nested(genera)
    yield "}\n"


def _nested(genera: NDArray[Any]) -> Iterator[str]:
    yield "["
    for index, item in enumerate(genera):
        current().tick()
        if index:
            yield ", "
        if genera.ndim > 1:
            yield from _nested(item)
        else:
            yield _genus_json(item)
    yield "]"


@lru_cache(_TEXTS_KEPT)
def _genus_json(genus: Genus | None) -> str:
    return json.dumps(None if genus is None else genus.to_json())
