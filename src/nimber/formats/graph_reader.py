"""Graph files: an edge list, or contest form with a first line `n m`. What could be either is refused."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from nimber.formats.files import PathName, path_name, text_blocks
from nimber.formats.graph import NUMBER_DIGITS, Builder, GraphData, Names, within_limit
from nimber.formats.graph_arrows import BACKWARD, BOTH_WAYS, UNDIRECTED
from nimber.formats.graph_foreign import refuse_foreign, start_of
from nimber.formats.graph_lines import (
    Row,
    are_columns,
    checked_row,
    is_bare,
    is_placeholder,
    plain_edge,
    read_row,
    respelt_number,
    vertex_name,
)
from nimber.formats.graph_pairs import number_pairs
from nimber.formats.graph_spaces import Spaces
from nimber.formats.graph_titles import HEAD_LINES, titles_in
from nimber.formats.rows import Line
from nimber.formats.text import clipped
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.phrases import joined, phrase, told

_BLOCK = 1 << 17
_SMALL_BLOCK = 1 << 12
_FEW_EDGES = 4
_NOT_LEFT_TO_RIGHT = (BACKWARD, BOTH_WAYS, UNDIRECTED)


class _Reader:
    """Lines go to the builder as they come, but for the first few: only the rest can tell what those are."""

    def __init__(self, name: str, header: bool | None, base: int | None, directed: bool, start: str) -> None:
        self._name, self._header, self._base, self._directed = name, header, base, directed
        self._spaces = Spaces("" if header else start)
        self._builder = Builder()
        self._count = 0
        self._begun = header is False
        self._head: list[Line] = []
        """Lines that may be a title and the names of the columns."""
        self._columns: list[str] = []
        self._first: tuple[Line, int, int] | None = None
        """The first line of data, if it may be `n m`."""
        self._codes: dict[str, int] = {}
        self._respelt: dict[int, tuple[Line, str]] = {}
        self._placeholders: dict[str, Line] = {}
        self._extremes: dict[int, Line] = {}
        """In contest form, a line that names the vertex 0, and one that names n."""

    def _bad(self, line: Line, reason: str) -> InputError:
        shown = "".join(c if c.isprintable() else " " for c in clipped(line.text.strip()))
        place = phrase("{name}, line {number} ({text})", name=self._name, number=line.number, text=shown)
        return InputError(joined(": ", (place, reason)))

    def feed(self, text: str) -> None:
        """Read whole lines. A block with an unusual line is halved, so that little of it takes the slow way."""
        at = 0
        while not self._begun and at < len(text):
            start, at = at, text.index("\n", at) + 1
            self._count += 1
            self._opening(Line(self._count, text[start : at - 1]))
        text = text[at:]
        pairs = None if self._spaces.in_names else number_pairs(text)
        if pairs is not None and self._in_range(int(pairs.min()), int(pairs.max())):
            self._count += len(pairs) // 2
            self._builder.add_edges(pairs[0::2], pairs[1::2])
        elif len(text) > _SMALL_BLOCK and not self._builder.words and (half := text.rfind("\n", 0, len(text) // 2) + 1):
            self.feed(text[:half])
            self.feed(text[half:])
        else:
            lines = text.split("\n")[:-1]
            self._add(enumerate(lines, self._count + 1))
            self._count += len(lines)
        current().report(phrase("reading"), self._count)

    def _in_range(self, low: int, high: int) -> bool:
        """Whether these vertices are in order in contest form, and settle nothing new about the base."""
        if not self._header or self._first is None:
            return True
        count = self._first[1]
        return high <= count and all(end in self._extremes or not low <= end <= high for end in (0, count))

    def _opening(self, line: Line) -> None:
        current().tick()
        try:
            row = checked_row(line.text)
        except InputError:
            row = Row(["?"] * 3)
        if not (names := row.names):
            return
        numbers = [name for name in map(vertex_name, names) if isinstance(name, int)]
        may_be_head = row.mark not in _NOT_LEFT_TO_RIGHT
        if len(names) == len(numbers) == 2 and may_be_head and not self._spaces.in_names:
            self._first, self._begun = (line, *numbers), True  # type: ignore[assignment]
            if self._header:
                within_limit(numbers[0], "vertices")
        elif len(numbers) < len(names) and not self._columns and len(self._head) < HEAD_LINES:
            self._head.append(line)
            if may_be_head and (are_columns(names) or are_columns(names[::-1])):
                self._columns, self._spaces.has_columns = names, bool(row.mark)
        elif self._header:
            raise self._not_a_header(line)
        else:
            self._begun = True
            self._add([line])

    def _not_a_header(self, line: Line) -> InputError:
        return self._bad(
            line, phrase("contest form starts with two numbers, `n m`: the counts of vertices and of edges")
        )

    def _add(self, lines: Iterable[tuple[int, str]], *, first: bool = False) -> None:
        edges: list[int] = []
        lone: list[int] = []
        known, tick, is_surely_edge = self._codes, current().tick, self._spaces.is_surely_edge
        for number, text in lines:
            names = text.strip().split(",") if "," in text else text.split()
            if len(names) == 2 and names[0] in known and names[1] in known:
                edges += known[names[0]], known[names[1]]
                continue
            tick(8)
            line = Line(number, text)
            try:
                if (plain := plain_edge(text.strip(" "))) is not None and is_surely_edge(*plain):
                    edges += self._code(plain[0][0], line), self._code(plain[0][1], line)
                else:
                    codes = self._codes_on(line)
                    (lone if len(codes) == 1 else edges).extend(codes)
            except InputError as error:
                raise self._bad(line, told(error)) from None
        self._builder.add_pairs(edges, first=first)
        self._builder.add_vertices(lone)

    def _codes_on(self, line: Line) -> list[int]:
        """A lone vertex, or the source and the target of each edge."""
        text = line.text
        if text[:1] in ",;\t" and are_columns(self._columns[::-1]):  # Under `to,from` the empty cell comes first.
            text = text[1:] + text[:1]
        row = checked_row(text)
        names = self._spaces.names(row, line)
        if len(names) == 1 and self._header:
            raise InputError(phrase("an edge needs two vertices"))
        codes = [self._code(name, line) for name in names]
        return self._along(row.mark, *codes) if len(codes) == 2 and row.mark in _NOT_LEFT_TO_RIGHT else codes

    def _along(self, arrow: str, left: int, right: int) -> list[int]:
        """The ends of the edges that an arrow draws."""
        if arrow == BACKWARD:
            return [right, left]
        if not self._directed:
            return [left, right]
        if self._header:
            raise InputError(phrase("an edge of contest form goes one way: write it as `from to`"))
        if arrow == UNDIRECTED:
            raise InputError(phrase("this edge has no direction: write -> for a move, or <-> for a move each way"))
        return [left, right, right, left]

    def _code(self, word: str, line: Line) -> int:
        if (code := self._codes.get(word)) is not None:
            return code
        name = vertex_name(word)
        if self._header:
            return self._counted(int(word) if word.isascii() and word.isdigit() and len(word) < 40 else name, line)
        if isinstance(name, int):
            return name
        code = self._builder.word(name)
        if bare := is_bare(word):
            self._codes[word] = code
            if is_placeholder(word):
                self._placeholders[word] = line
        if (bare or "," in word) and (number := respelt_number(word)) is not None:
            self._respelt.setdefault(number, (line, word))
        return code

    def _counted(self, name: int | str, line: Line) -> int:
        """A vertex of contest form."""
        assert self._first is not None
        count, base = self._first[1], self._base
        low, high = (0, count) if base is None else (base, base + count - 1)
        if isinstance(name, str) or not low <= name <= high or not count:
            counted = "" if base is None else phrase(", counted from {base}", base=base)
            raise InputError(
                phrase(
                    "{name} is not one of the {count} vertices that the header gives{counted}",
                    name=clipped(str(name)),
                    count=count,
                    counted=counted,
                )
            )
        if name in (0, count):
            if (other := self._extremes.get(count - name)) is not None:
                raise InputError(
                    phrase(
                        "of {count} vertices, none is {name} if line {number} has {other}",
                        count=count,
                        name=name,
                        number=other.number,
                        other=count - name,
                    )
                )
            self._extremes.setdefault(name, line)
        return name

    def finish(self) -> GraphData:
        if self._header:
            return self._contest_form()
        builder = self._builder
        if self._first is not None:
            line, n, m = self._first
            if self._may_be_counts(n, m):
                raise self._bad(
                    line,
                    phrase(
                        "this could be a header (n = {n} vertices, m = {m} edges) or an edge: "
                        "say which with --header or --no-header (in Python, header=)",
                        n=n,
                        m=m,
                    ),
                )
            builder.add_pairs([n, m], first=True)
        titled = self._head_is_titles()
        if not titled:
            self._spaces.has_columns = False
            self._add(self._head, first=True)
            builder.leading = list(self._named_in_head())
        graph = builder.finish()
        if not len(graph.names):
            raise InputError(phrase("{name} holds no edge and no vertex", name=self._name))
        self._refuse_damaged_numbers(graph.names)
        if doubt := next(self._spaces.doubts(graph), None):
            raise self._bad(*doubt)
        graph = self._as_numbers(graph)
        backwards = titled and are_columns(self._columns[::-1])
        return GraphData(graph.names, graph.targets, graph.sources) if backwards else graph

    def _named_in_head(self) -> Iterator[str]:
        for line in self._head:
            yield from (name for name in self._spaces.names(read_row(line.text), line) if name in self._builder.words)

    def _refuse_damaged_numbers(self, names: Names) -> None:
        for number, (line, word) in self._respelt.items():
            if names.find(number) is not None:
                other = "" if "," in word else phrase(', or write "{word}" for another vertex', word=word)
                raise self._bad(
                    line,
                    phrase(
                        "is {word} the vertex {number}? Spell them alike{other}", word=word, number=number, other=other
                    ),
                )
        if len(names.numbers) and len(self._placeholders) == len(names.words) > 0:
            word, line = next(iter(self._placeholders.items()))
            raise self._bad(
                line, phrase('{word} looks like a missing number: write "{word}" if it is a vertex', word=word)
            )

    def _as_numbers(self, graph: GraphData) -> GraphData:
        """Where a spreadsheet's `7.0` and `"1,200"` are the only words, they are numbers."""
        names = graph.names
        meant = {word: n for n, (_, word) in self._respelt.items() if re.fullmatch(r"[0-9]+\.00?|.*,.*", word)}
        if not meant or len(meant) < len(names.words) or max(meant.values()) >= 10**NUMBER_DIGITS:
            return graph
        current().reserve(8 * len(graph.sources) + 32 * len(names), phrase("the graph"))
        every = np.append(names.numbers, [meant[str(word)] for word in names.words])
        numbers, places = np.unique(every, return_inverse=True)
        places = places.astype(np.uint32)
        return GraphData(Names(numbers), places[graph.sources], places[graph.targets])

    def _may_be_counts(self, n: int, m: int) -> bool:
        """Whether the rest fits n vertices, and has m edges or looks like a file with m miscounted."""
        rest = self._builder
        if rest.words or rest.high > n or not n or (rest.low == 0 and rest.high == n):
            return False
        return rest.edges == m or (m > n and rest.edges >= _FEW_EDGES)

    def _head_is_titles(self) -> bool:
        skipped, doubtful = titles_in(self._head, self._columns, self._builder)
        if not doubtful:
            return skipped
        if doubtful[0] == self._head[-1] and not self._builder.edges:
            raise self._bad(doubtful[0], phrase("no edge follows; --no-header reads this as one"))
        raise self._bad(
            doubtful[0],
            phrase("this could be a title or an edge: put # before a title, or give --no-header for an edge"),
        )

    def _contest_form(self) -> GraphData:
        if self._first is None:
            raise (
                self._not_a_header(self._head[0])
                if self._head
                else InputError(phrase("{name} is empty", name=self._name))
            )
        line, n, m = self._first
        if self._builder.edges != m:
            raise self._bad(
                line, phrase("the header gives {m:,} edges, and the file has {found:,}", m=m, found=self._builder.edges)
            )
        base = self._base
        if base is None and n and not self._extremes:
            raise self._bad(
                line,
                phrase("no edge has the vertex 0 or {n}, so say where the vertices start: --base 0 or --base 1", n=n),
            )
        if base is None:
            base = int(0 not in self._extremes)
        return self._builder.finish(range(base, base + n))


def _joined(blocks: Iterable[str]) -> Iterator[str]:
    waiting = ""
    for block in blocks:
        if len(waiting := waiting + block) >= _BLOCK:
            yield waiting
            waiting = ""
    yield waiting


def read_graph(
    path: PathName, *, header: bool | None = None, base: int | None = None, directed: bool = True
) -> GraphData:
    """`header` is True for contest form, which `base` implies, and False where every line is data.

    Unless the graph is `directed`, an edge may have no direction, and is given once.
    """
    if base not in (None, 0, 1):
        raise InputError(phrase("the base is 0 or 1, not {base!r}", base=base))
    if base is not None and header is False:
        raise InputError(phrase("--base belongs to a header `n m`, so it cannot go with --no-header"))
    name, blocks = phrase("the input") if path == "-" else path_name(path), _joined(text_blocks(path))
    return read_graph_text(name, blocks, header=header, base=base, directed=directed)


def read_graph_text(
    name: str, blocks: Iterator[str], *, header: bool | None, base: int | None, directed: bool
) -> GraphData:
    """Each of `blocks` is whole lines. Errors call the text by `name`."""
    start = start_of(blocks)
    refuse_foreign(name, "".join(start), all_is_data=header is False)
    reader = _Reader(name, header if base is None else True, base, directed, start[0])
    for text in chain(start, blocks):
        reader.feed(text)
    return reader.finish()
