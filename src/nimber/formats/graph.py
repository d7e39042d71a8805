"""A directed graph as plain data: named vertices, and edges between their indexes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from itertools import islice
from numbers import Integral
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimber.formats.text import clipped, composed
from nimber.model import limits
from nimber.model.budget import current
from nimber.model.errors import InputError, LimitError
from nimber.model.game import value_text
from nimber.model.phrases import phrase

Array = NDArray[Any]

NUMBER_DIGITS = 16
"""A name that is a natural number of at most this many digits is kept in an array. Any other is a word."""

_NUMBERS = 10**NUMBER_DIGITS
_BLOCK = 1 << 16


class Names:
    """The vertices in order: the numbers, ascending, then the words as they first appear."""

    def __init__(self, numbers: Array, words: Iterable[Hashable] = ()) -> None:
        self.numbers, self.words = numbers, list(words)
        self._places: dict[Hashable, int] = {}

    def __len__(self) -> int:
        return len(self.numbers) + len(self.words)

    def __getitem__(self, index: int) -> Any:
        return int(self.numbers[index]) if index < len(self.numbers) else self.words[index - len(self.numbers)]

    def __iter__(self) -> Iterator[Any]:
        for start in range(0, len(self.numbers), _BLOCK):
            yield from self.numbers[start : start + _BLOCK].tolist()
        yield from self.words

    def take(self, indexes: Array) -> list[Any]:
        return [self[index] for index in indexes.tolist()] if self.words else self.numbers[indexes].tolist()

    def find(self, name: Any) -> int | None:
        if _is_number(name):
            at = int(np.searchsorted(self.numbers, name))
            return at if at < len(self.numbers) and self.numbers[at] == name else None
        if not self._places:
            self._places = {composed(word): index for index, word in enumerate(self.words, len(self.numbers))}
        return self._places.get(composed(name)) if isinstance(name, Hashable) else None


class GraphData(NamedTuple):
    """`sources` and `targets` are arrays of uint32."""

    names: Names
    sources: Array
    targets: Array


def _is_number(name: Any) -> bool:
    return (type(name) is int or isinstance(name, Integral)) and 0 <= name < _NUMBERS  # type: ignore[operator]


def within_limit(count: int, what: Literal["vertices", "edges"]) -> None:
    if count <= limits.GRAPH:
        return
    if what == "edges":
        raise LimitError(phrase("the graph passes the limit of {limit:,} edges", limit=limits.GRAPH))
    raise LimitError(phrase("the graph passes the limit of {limit:,} vertices", limit=limits.GRAPH))


class Builder:
    """Collects a graph as codes: a number stands for itself, and each word has a code below 0."""

    def __init__(self) -> None:
        self.words: dict[Hashable, int] = {}
        """Each word in the spelling that came first."""
        self._spellings: dict[str, str] = {}
        self.leading: list[Hashable] = []
        """Words that were added late, and belong before the others."""
        self.lone: list[Array] = []
        self.edges = 0
        self.low, self.high = _NUMBERS, -1
        """The least and the greatest code."""
        self._blocks: list[tuple[Array, Array]] = []

    def word(self, name: Hashable) -> int:
        if (code := self.words.get(name)) is not None:
            return code
        if isinstance(name, str) and not name.isascii():
            name = self._spellings.setdefault(composed(name), name)
        return self.words.setdefault(name, ~len(self.words))

    def code(self, name: Any) -> int:
        try:
            return int(name) if _is_number(name) else self.word(name)
        except TypeError:
            raise InputError(
                phrase("a vertex must be hashable, and {name} is not", name=clipped(value_text(name)))
            ) from None

    def _kept(self, codes: Array) -> Array:
        low, high = int(codes.min()), int(codes.max())
        self.low, self.high = min(self.low, low), max(self.high, high)
        kind = np.int32 if high < 2**31 else np.int64
        if len(codes) <= _BLOCK:  # Small pieces are left to the budget's own polling.
            return codes.astype(kind)
        return codes

    def add_edges(self, sources: Array, targets: Array, *, first: bool = False) -> None:
        if len(sources):
            self.edges += len(sources)
            within_limit(self.edges, "edges")
            self._blocks.insert(0 if first else len(self._blocks), (self._kept(sources), self._kept(targets)))
            current().check()

    def add_pairs(self, codes: list[int], *, first: bool = False) -> None:
        pairs = np.array(codes, np.int64)
        self.add_edges(pairs[0::2], pairs[1::2], first=first)

    def add_vertices(self, codes: Array | list[int]) -> None:
        if len(codes):
            self.lone.append(self._kept(np.asarray(codes)))

    def _codes(self) -> Iterator[Array]:
        for codes in (*self.lone, *(codes for block in self._blocks for codes in block)):
            for start in range(0, len(codes), _BLOCK):
                current().tick(_BLOCK)
                yield codes[start : start + _BLOCK]

    def _numbers(self) -> Array:
        """The numbers that occur, ascending."""
        if self._dense:
            current().reserve(9 * (self.high + 1), phrase("the graph"))
            present = np.zeros(self.high + 1 + len(self.words), np.bool_)  # Words fall at the far end.
            unchecked = 0
            for codes in self._codes():
                present[codes.astype(np.intp)] = True
                if (unchecked := unchecked + len(codes)) > len(present):
                    unchecked = 0
                    if present[max(self.low, 0) : self.high + 1].all():
                        break
            return np.flatnonzero(present[: self.high + 1])
        found, size, merged = [np.empty(0, np.int64)], 0, 0
        for codes in self._codes():
            found.append(codes[codes >= 0].astype(np.int64))
            if (size := size + len(codes)) > 4 * merged + _BLOCK:
                found = [_distinct(found)]
                size = merged = len(found[0])
        return _distinct(found)

    @property
    def _dense(self) -> bool:
        return self.high < 4 * (self.edges + sum(map(len, self.lone))) + _BLOCK

    def finish(self, numbers: range | None = None) -> GraphData:
        """The graph. `numbers` gives all its vertices, where those are known."""
        if numbers is None:
            names = Names(self._numbers(), dict.fromkeys((*self.leading, *self.words)))
        else:
            within_limit(numbers.stop - numbers.start, "vertices")
            current().reserve(8 * len(numbers), phrase("the graph"))
            names = Names(np.arange(numbers.start, numbers.stop))
        within_limit(len(names), "vertices")
        count = len(names.numbers)
        least = int(names.numbers[0]) if count else 0
        consecutive = not names.words and (not count or names.numbers[-1] - least == count - 1)
        table = None
        word_places = np.empty(len(names.words), np.uint32)  # Indexed by the codes, so from the far end.
        word_places[[self.words[word] for word in names.words]] = np.arange(count, len(names))
        if not consecutive and self._dense:
            current().reserve(4 * (self.high + 1) + 12 * len(names), phrase("the graph"))
            table = np.empty(self.high + 1 + len(names.words), np.uint32)
            table[names.numbers] = np.arange(count)
            table[self.high + 1 :] = word_places

        def indexes(codes: Array) -> Array:
            if consecutive:
                return np.subtract(codes, least, dtype=np.int64, casting="unsafe") if least else codes
            if table is not None:
                return table.take(codes.astype(np.intp))
            codes = codes.astype(np.int64)
            order = codes.argsort()  # A search for ascending values misses the cache far less.
            places = np.empty(len(codes), np.int64)
            places[order] = np.searchsorted(names.numbers, codes[order])
            places[codes < 0] = word_places[codes[codes < 0]]
            return places

        current().reserve(8 * self.edges, phrase("the graph"))
        columns, at = np.empty((2, self.edges), np.uint32), 0
        for block in self._blocks:
            for start in range(0, size := len(block[0]), _BLOCK):
                stop = min(size, start + _BLOCK)
                for column, codes in zip(columns, block, strict=True):
                    column[at + start : at + stop] = indexes(codes[start:stop])
                current().tick(_BLOCK)
            at += size
        self._blocks.clear()
        return GraphData(names, *columns)


def _distinct(arrays: list[Array]) -> Array:
    current().reserve(17 * sum(map(len, arrays)), phrase("the graph"))
    values = np.concatenate(arrays)
    values.sort()
    kept: Array = values[np.append(True, values[1:] != values[:-1])] if len(values) else values
    return kept


def from_python(source: Any, vertices: Iterable[Hashable] = ()) -> GraphData:
    """Pairs, a mapping from each vertex to its options, NumPy arrays or a NetworkX graph."""
    builder = Builder()
    if hasattr(source, "is_directed") and hasattr(source, "adj"):
        if not source.is_directed():
            raise InputError(phrase("the graph is undirected: to_directed() makes each edge a move both ways"))
        source = source.adj
    if isinstance(source, Mapping) and not isinstance(source, Set):  # NetworkX's `edges` is both.
        builder.add_vertices([builder.code(vertex) for vertex in source])
        _add_pairs(builder, ((v, end) for v, ends in source.items() for end in _many(ends, v)))
    elif (columns := _columns(source)) is not None:
        if all(c.dtype.kind in "iu" and c.min(initial=0) >= 0 and int(c.max(initial=0)) < _NUMBERS for c in columns):
            builder.add_edges(*columns)
        else:
            _add_pairs(builder, zip(*(column.tolist() for column in columns), strict=True))
    elif isinstance(source, Iterable) and not isinstance(source, bytes) and not hasattr(source, "columns"):
        _add_pairs(builder, iter(source))
    else:
        raise InputError(
            phrase(
                "a graph is a file name, pairs, a dict, NumPy arrays or a NetworkX graph, not {kind}",
                kind=type(source).__name__,
            )
        )
    if isinstance(vertices, str) or not isinstance(vertices, Iterable):
        raise InputError(
            phrase("vertices is a collection of names, such as range(10), not {vertices!r}", vertices=vertices)
        )
    if isinstance(vertices, range) and vertices and vertices.step == 1 and 0 <= vertices[0] <= vertices[-1] < _NUMBERS:
        if vertices[0] <= builder.low and builder.high <= vertices[-1]:
            return builder.finish(vertices)
        within_limit(len(vertices), "vertices")
    remaining = iter(vertices)
    while codes := [builder.code(vertex) for vertex in islice(remaining, _BLOCK)]:
        builder.add_vertices(codes)
        current().check()
    return builder.finish()


def _many(options: Any, vertex: Any) -> Iterable[Any]:
    if isinstance(options, str | bytes) or not isinstance(options, Iterable):
        raise InputError(
            phrase(
                "the options of {vertex} must be a collection, such as [{options}]",
                vertex=value_text(vertex),
                options=value_text(options),
            )
        )
    return options


def _columns(source: Any) -> tuple[Array, Array] | None:
    if isinstance(source, np.ndarray) and source.size:
        if source.ndim != 2 or source.shape[1] != 2:
            raise InputError(phrase("an array of edges has the shape (m, 2), not {shape}", shape=source.shape))
        return np.asarray(source)[:, 0], np.asarray(source)[:, 1]
    if isinstance(source, tuple) and len(source) == 2 and all(isinstance(column, np.ndarray) for column in source):
        if source[0].ndim != 1 or source[0].shape != source[1].shape:
            raise InputError(phrase("the sources and the targets must be flat arrays of one length"))
        return source
    return None


def _add_pairs(builder: Builder, pairs: Iterator[Any]) -> None:
    while block := list(islice(pairs, _BLOCK)):
        codes: list[int] = []
        for pair in block:
            if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
                place = builder.edges + len(codes) // 2
                raise InputError(
                    phrase(
                        "the edge at index {place} is not a pair of vertices: {pair}",
                        place=place,
                        pair=clipped(value_text(pair)),
                    )
                )
            codes += builder.code(pair[0]), builder.code(pair[1])
        builder.add_pairs(codes)
