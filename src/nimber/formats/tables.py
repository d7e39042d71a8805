"""A table of outcomes or Grundy values, written as text, CSV, JSON, an OEIS b-file or a NumPy file."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from io import BytesIO
from itertools import product
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from nimber.arith.decimal import to_decimal
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import NO_POSITION, UNDECIDED
from nimber.model.oracle import Basis
from nimber.model.phrases import joined, phrase, translated

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BLOCK = 1 << 16


class TableData(NamedTuple):
    names: Sequence[str]
    values: NDArray[Any]
    grundy: bool
    basis: Basis
    params: Mapping[str, tuple[int, ...]] = MappingProxyType({})
    """The leading axes that stand for parameters, with the value at each index."""

    @property
    def labels(self) -> list[list[str]]:
        return [list(map(to_decimal, values)) for values in self.params.values()]

    @property
    def kind(self) -> str:
        return "grundy" if self.grundy else "outcome"

    @property
    def heading(self) -> str:
        """`kind` above a column of text."""
        return phrase("grundy") if self.grundy else phrase("outcome")

    @property
    def head(self) -> dict[str, Any]:
        """The keys of the JSON form, but for `values`."""
        limits = [size - 1 for size in self.values.shape]
        head = {"names": list(self.names), "max": limits, "kind": self.kind, "basis": self.basis}
        return head | {"params": dict(zip(self.params, self.labels, strict=True))} if self.params else head


def cell_text(value: int, *, grundy: bool) -> str:
    if value < 0:
        return "?" if value == UNDECIDED else "."
    return str(value) if grundy else "PND"[value]


def _rows(table: TableData, pattern: str, *, codes: bool = False) -> Iterator[str]:
    """`pattern` filled in for each position, a block at a time."""
    import numpy as np

    flat, labels = table.values.reshape(-1), table.labels
    for start in range(0, flat.size, _BLOCK):
        current().report(phrase("writing the table"), start, flat.size)
        at = start + np.flatnonzero(flat[start : start + _BLOCK] != NO_POSITION)
        columns = [axis.tolist() for axis in np.unravel_index(at, table.values.shape)]
        for axis, texts in enumerate(labels):
            columns[axis] = [texts[index] for index in columns[axis]]
        values = flat[at].tolist()
        words = {value: cell_text(value, grundy=table.grundy or codes) for value in set(values)}
        yield "".join(map(pattern.__mod__, zip(*columns, map(words.get, values), strict=True)))


def _grid(table: TableData) -> Iterator[str]:
    """A row for each setting of the parameters, and a column for each value of the one coordinate."""
    rows = table.values.reshape(-1, size := table.values.shape[-1])
    heads = [" ".join(map("{}={}".format, table.params, setting)) for setting in product(*table.labels)]
    left = max(map(len, (*heads, table.names[-1])))
    width = len(str(max(size - 1, int(rows.max()))))

    yield f"{table.names[-1]:>{left}} "
    for start in range(0, size, _BLOCK):
        yield "".join(f" {index:>{width}}" for index in range(start, min(start + _BLOCK, size)))
    for head, row in zip(heads, rows, strict=True):
        yield f"\n{head:>{left}} "
        for start in range(0, size, _BLOCK):
            cells = (cell_text(value, grundy=table.grundy) for value in row[start : start + _BLOCK].tolist())
            yield "".join(f" {cell:>{width}}" for cell in cells)
    yield "\n"


def padded_pattern(table: TableData) -> str:
    """For the coordinates at the start of a row of text."""
    texts = [*table.labels, *([str(size - 1)] for size in table.values.shape[len(table.params) :])]
    widths = [max(map(len, (name, *axis))) for name, axis in zip(table.names, texts, strict=True)]
    return "".join(f"%{width}s  " for width in widths)


def _text(table: TableData, language: str = "en") -> Iterator[str]:
    if table.params and len(table.names) == len(table.params) + 1:
        yield from _grid(table)
        return
    pattern = padded_pattern(table) + "%s\n"
    yield pattern % (*table.names, translated(table.heading, language))
    yield from _rows(table, pattern)


def _csv(table: TableData) -> Iterator[str]:
    yield ",".join((*table.names, table.kind)) + "\n"  # Names are identifiers, so none needs quotes.
    yield from _rows(table, "%s," * len(table.names) + "%s\n")


def require_bfile_shape(coordinates: int) -> None:
    if coordinates not in (1, 2):
        raise InputError(
            phrase(
                "a b-file has one index, which runs over one coordinate or the antidiagonals of two, and this "
                "table has {coordinates}: use csv, or --start",
                coordinates=coordinates,
            )
        )


def _bfile(table: TableData) -> Iterator[str]:
    if table.params:
        raise InputError(
            phrase("a b-file has one index, so {name} needs one value: use csv for several", name=table.names[0])
        )
    require_bfile_shape(len(table.names))
    if len(table.names) == 2:
        yield from _by_antidiagonals(table)
        return
    known = (table.values >= 0).nonzero()[0]
    if (table.values == UNDECIDED).any() or (known.size and known[-1] - known[0] + 1 != known.size):
        raise InputError(phrase("a b-file needs a value at consecutive indexes, and this table has gaps: use csv"))
    yield from _rows(table, "%d %s\n", codes=True)


def _by_antidiagonals(table: TableData) -> Iterator[str]:
    """T(0,0), T(0,1), T(1,0), T(0,2), ... from the first row and column that hold a position.

    The index starts at that row's number. Only antidiagonals that the table holds whole are written, so a larger
    table continues the same sequence.
    """
    is_position = table.values != NO_POSITION
    if not is_position.any():
        return
    top, left = int(is_position.any(axis=1).argmax()), int(is_position.any(axis=0).argmax())
    corner = table.values[top:, left:]
    count = min(corner.shape)
    antidiagonals = [corner[:, step::-1].diagonal() for step in range(count)]
    for step, values in enumerate(antidiagonals):
        if values.min() < 0:
            row = int((values < 0).argmax())
            cell = (top + row, left + step - row)
            if values[row] == UNDECIDED:
                fault = phrase("{cell} is undecided", cell=cell)
            else:
                fault = phrase("{cell} is not a position", cell=cell)
            raise InputError(phrase("a b-file needs a value at consecutive indexes, and {fault}: use csv", fault=fault))
    index = top
    for step, values in enumerate(antidiagonals):
        current().report(phrase("writing the table"), step, count)
        yield "".join(map("%d %d\n".__mod__, enumerate(values.tolist(), index)))
        index += len(values)


def _nested(values: NDArray[Any]) -> Iterator[str]:
    if values.size <= _BLOCK:
        yield json.dumps(values.tolist())
        return
    step = _BLOCK if values.ndim == 1 else 1
    for start in range(0, len(values), step):
        yield ", " if start else "["
        yield from ([json.dumps(values[start : start + step].tolist())[1:-1]] if step > 1 else _nested(values[start]))
    yield "]"


def table_json(table: TableData, **arrays: NDArray[Any]) -> Iterator[str]:
    """`arrays` are further keys."""
    yield json.dumps(table.head)[:-1]
    for key, values in {"values": table.values, **arrays}.items():
        yield f', "{key}": '
        yield from _nested(values)
    yield "}\n"


def _npy(table: TableData) -> Iterator[bytes]:
    from numpy.lib import format as npy

    npy.write_array_header_1_0(header := BytesIO(), npy.header_data_from_array_1_0(table.values))
    yield header.getvalue()
    flat = table.values.reshape(-1)
    for start in range(0, flat.size, 16 * _BLOCK):
        yield flat[start : start + 16 * _BLOCK].tobytes()


_WRITERS: dict[str, Callable[[TableData], Iterator[str | bytes]]]
_WRITERS = {"text": _text, "csv": _csv, "json": table_json, "bfile": _bfile, "npy": _npy}
FORMATS = tuple(_WRITERS)


def format_for(path: str) -> str:
    """The format that a file's name suggests."""
    suffix = path.rpartition(".")[2].lower()
    return suffix if suffix in FORMATS else "text"


def require_format(form: str) -> None:
    if form not in FORMATS:
        raise InputError(
            phrase("unknown format {form!r}: the formats are {formats}", form=form, formats=joined(", ", FORMATS))
        )


def table_pieces(table: TableData, form: str, language: str = "en") -> Iterator[str | bytes]:
    """Only text has a language."""
    require_format(form)
    return _text(table, language) if form == "text" else _WRITERS[form](table)
