"""Graph formats that nimber does not read. Each is known by its start, since some would pass for an edge list."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.phrases import phrase


class _Format(NamedTuple):
    """`reader` is the function of NetworkX that reads the format."""

    name: str
    reader: str = ""


_TGF = _Format("TGF (Trivial Graph Format)")
_MATRIX = _Format(phrase("an adjacency matrix"), "from_numpy_array")
_BY_FIRST_LINE = {
    _Format("Pajek", "read_pajek"): r"(?i:\*(?:network|vertices|arcs|edges)(?:list)?\b)",
    _Format("DIMACS"): r"(?:c(?:[ \t].*)?\n\s*)*+p[ \t]+[a-z]+[ \t]+[0-9]+[ \t]+[0-9]+\s",
    _Format("GML", "read_gml"): r"(?:(?:Creator|Version)\b.*\n\s*)*+graph\s*\[",
    _Format("GraphML", "read_graphml"): r"(?=<)(?s:.{0,2000}?)<graphml\b",
    _Format("GEXF", "read_gexf"): r"(?=<)(?s:.{0,2000}?)<gexf\b",
    _Format("XML"): r"<\?xml\b",
    _Format("DOT", "nx_pydot.read_dot"): r"""(?i:(?:strict\s+)?(?:di)?graph\b\s*+(?:"[^"]*"|\w+)?\s*+\{(?!\}))""",
    _Format("Mermaid"): (
        r"(?:---\n(?:.*\n){0,30}?---\n\s*)?"
        r"(?:(?:graph|flowchart)[ \t]+(?:TB|TD|BT|LR|RL)\b|flowchart\n|stateDiagram\b)"
    ),
    _Format("PlantUML"): r"@startuml\b",
    _Format("LEDA", "read_leda"): r"LEDA\.GRAPH\b",
    _Format("UCINET DL"): r"(?i:dl[\s,]+n\s*=)",
    _Format("GDF"): r"nodedef>",
    _Format("graph6", "read_graph6"): r">>(?:graph|sparse|digraph)6<<",
    _Format(phrase("JSON or a Python literal")): r"\{|\[[ \t]*[\[{\n]",
}
_BY_SUFFIX = {
    "g6": _Format("graph6", "read_graph6"),
    "s6": _Format("sparse6", "read_sparse6"),
    "d6": _Format("digraph6"),
    "lgl": _Format("LGL"),
}
_REMARKS = re.compile(r"(?:\s*+(?:(?:#|//|%|```).*+|/\*(?s:.*?)\*/))*+\s*+")
_LABELLED_VERTICES = re.compile(r"(?:[0-9]++[ \t]++[^0-9\s].*+\n)++")
_ENTRY = re.compile(r"[01](?:\.0*(?:e\+00)?)?")
_LONGEST_START = 1 << 24
_MATRIX_ROWS = 20


def start_of(blocks: Iterator[str]) -> list[str]:
    """The blocks that tell the format: the first, and more for as long as they could be the vertices of TGF."""
    start, size = [], 0
    for block in blocks:
        current().check()
        start.append(block)
        if (size := size + len(block)) > _LONGEST_START or not _LABELLED_VERTICES.fullmatch(block):
            break
    return start


def refuse_foreign(file_name: str, start: str, *, all_is_data: bool) -> None:
    """An edge list can look like TGF by chance, so `all_is_data` overrules that."""
    found = _format(start, file_name)
    if found is None or (found is _TGF and all_is_data):
        return
    advice = phrase("write an edge `from to` on each line")
    if found.reader:
        advice += phrase(", or in Python pass the graph from networkx.{reader}", reader=found.reader)
    if found is _TGF:
        advice = phrase("keep only the edges below the #, without labels; if the file is an edge list, remove that #")
    raise InputError(
        phrase(
            "{name} looks like {form}, which nimber does not read: {advice}",
            name=file_name,
            form=found.name,
            advice=advice,
        )
    )


def _format(start: str, file_name: str) -> _Format | None:
    if start.lstrip()[:14].lower() == "%%matrixmarket":
        return _Format("Matrix Market")
    remarks = _REMARKS.match(start)
    text = start[remarks.end() if remarks else 0 :]
    for form, first_line in _BY_FIRST_LINE.items():
        if re.match(first_line, text):
            return form
    suffix = file_name.rpartition(".")[2].lower()
    if _is_tgf(start, is_named_so=suffix == "tgf"):
        return _TGF
    return _MATRIX if _is_matrix(text) else _BY_SUFFIX.get(suffix)


def _is_tgf(text: str, *, is_named_so: bool) -> bool:
    """A line for each vertex, a lone `#`, and edges between those vertices. Without labels, that is an edge list."""
    if "#" not in text or len(parts := re.split(r"(?m)^[ \t]*#[ \t]*\n", text)) != 2:
        return False
    vertices, edges = ([line.split() for line in part.split("\n") if line.strip()] for part in parts)
    ids = {words[0] for words in vertices}
    if len(ids) < len(vertices) or not all(len(words) > 1 and ids.issuperset(words[:2]) for words in edges):
        return False
    has_labels = any(len(words) > 1 for words in vertices) or any(len(words) > 2 for words in edges)
    return has_labels and (bool(edges) or is_named_so)


def _is_matrix(text: str) -> bool:
    """A square of 0 and 1 with three rows or more, perhaps with labels or below its size."""
    lines = [line for line in text.split("\n", _MATRIX_ROWS)[:_MATRIX_ROWS] if line.strip()]
    rows = [re.findall(r'[^\s,;|"\[\]]+', line) for line in lines]
    if all(len(row) == 1 and not row[0].strip("01") for row in rows[1:]):
        rows = [list("".join(row)) for row in rows]
    if len(rows) < 3 or (width := len(rows[-1])) < 3:
        return False
    is_square = abs(len(rows) - width) <= 1 or width >= _MATRIX_ROWS
    return is_square and all(len(row) == width and all(map(_ENTRY.fullmatch, row[1:])) for row in rows[1:])
