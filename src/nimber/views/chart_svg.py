"""Charts as SVG. P differs from N by its letter and its darkness, as well as by colour."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from math import ceil
from textwrap import wrap
from typing import Any

from numpy.typing import NDArray

from nimber.model.game import NO_POSITION, UNDECIDED
from nimber.views.grid import UNMARKED, Grid, grids, legend, symbol

_INK, _FAINT = "#1f2933", "#616e7c"
_FILLS = {0: "#b3261e", 1: "#e4ecf4", 2: "#f2c14e", UNDECIDED: "#c9c9c9", UNMARKED: "#fafafa"}
_LOW, _HIGH = (232, 241, 250), (31, 82, 140)
_PAGE, _GAP, _LINE = 1040, 16, 17


def fill(value: int, highest: int | None) -> tuple[str, str]:
    """The colours of a cell and of its text. `highest` is the largest Grundy value; None for outcomes."""
    if highest is None or value <= 0:
        return _FILLS[value], "#fff" if value == 0 else _FAINT
    share = (value - 1) / max(highest - 1, 4)
    mixed = "".join(f"{round(low + (high - low) * share):02x}" for low, high in zip(_LOW, _HIGH, strict=True))
    return "#" + mixed, "#fff" if share > 0.6 else _INK


def _text(x: float, y: float, text: str, style: str = "") -> str:
    printable = "".join(c if c.isprintable() else " " for c in text)
    return f'<text x="{x:g}" y="{y:g}"{style and " " + style}>{escape(printable)}</text>'


def _width(text: str) -> int:
    return sum(7 if c.isascii() else 13 for c in text)


def chart_svg(title: str, grids: Sequence[Grid], key: Sequence[tuple[int, str]], *, grundy: bool) -> str:
    columns, rows = len(grids[0].column_labels), len(grids[0].rows)
    cell = max(2, min(32, 900 // max(columns, rows)) if len(grids) == 1 else min(24, 440 // max(columns, rows)))
    highest = max(max(row) for grid in grids for row in grid.rows) if grundy else None
    left = 12 + max(_width(label) for label in (grids[0].down, *grids[0].row_labels))
    panel_width = max(left + columns * cell + 14 + _width(grids[0].across), 220 if len(grids) > 1 else 0)
    captions = [wrap(grid.caption, max(panel_width // (7 if grid.caption.isascii() else 13), 8)) for grid in grids]
    top = _LINE * max(map(len, captions)) + 24
    panel_height = top + rows * cell + 26
    across = max(1, min(len(grids), _PAGE // (panel_width + _GAP)))
    key_width = sum(_width(meaning) + 34 for _, meaning in key)
    width = max(across * (panel_width + _GAP) + _GAP, key_width + _GAP)
    heading = wrap(title if len(title) < 300 else title[:297] + "...", (width - 2 * _GAP) // 8)
    start = _GAP + (_LINE + 2) * len(heading)
    height = start + ceil(len(grids) / across) * panel_height + 34
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" font-size="12" fill="{_INK}">',
        f"<title>{escape(''.join(filter(str.isprintable, ' '.join(heading))))}</title>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
    ]
    for i, line in enumerate(heading):
        parts.append(_text(_GAP, _GAP + 10 + i * (_LINE + 2), line, 'font-size="14" font-weight="600"'))
    for index, (grid, caption) in enumerate(zip(grids, captions, strict=True)):
        x, y = _GAP + index % across * (panel_width + _GAP), start + index // across * panel_height
        parts += [_text(x, y + _LINE * (i + 1), line) for i, line in enumerate(caption)]
        parts.append(f'<g transform="translate({x + left} {y + top})" text-anchor="middle">')
        parts += [*_cells(grid, cell, highest), *_axes(grid, cell), "</g>"]
    x = _GAP
    for value, meaning in key:
        parts.append(f'<rect x="{x}" y="{height - 27}" width="14" height="14" fill="{fill(value, highest)[0]}"/>')
        parts.append(_text(x + 20, height - 16, meaning))
        x += _width(meaning) + 34
    return "\n".join([*parts, "</svg>\n"])


def _cells(grid: Grid, cell: int, highest: int | None) -> Iterator[str]:
    """One path for each colour. Cells too small for a letter are drawn in runs."""
    size = min(13, round(1.5 * cell / max(len(str(highest or 0)), 2.5)))
    gap = int(cell >= 12)
    paths: dict[str, list[str]] = {}
    letters = []
    for y, row in enumerate(grid.rows):
        x = 0
        for value, count in [(v, 1) for v in row] if gap else [(v, len(list(run))) for v, run in groupby(row)]:
            if value != NO_POSITION:
                colour, ink = fill(value, highest)
                span = count * cell - gap
                paths.setdefault(colour, []).append(f"M{x * cell} {y * cell}h{span}v{cell - gap}h{-span}z")
                if gap and size >= 8 and value != UNMARKED:
                    style = f'font-size="{size}" fill="{ink}"' + (' font-weight="700"' if value == 0 else "")
                    letter = symbol(value, grundy=highest is not None)
                    letters.append(_text((x + 0.5) * cell - 0.5, (y + 0.5) * cell + size * 0.33, letter, style))
            x += count
    for colour, boxes in paths.items():
        edge = ' stroke="#d9dee3"' if colour == _FILLS[UNMARKED] else ""
        yield f'<path shape-rendering="crispEdges" fill="{colour}"{edge} d="{"".join(boxes)}"/>'
    yield from letters
    if grid.fresh:
        rings = "".join(
            f"M{x * cell} {y * cell}h{cell - gap}v{cell - gap}h{gap - cell}z" for y, x in sorted(grid.fresh)
        )
        yield f'<path fill="none" stroke="{_INK}" stroke-width="1.5" d="{rings}"/>'


def _axes(grid: Grid, cell: int) -> Iterator[str]:
    def stride(room: int) -> int:
        return next(step for step in (1, 2, 5, 10, 20, 50, 100, 1000) if step * cell >= room)

    faint = f'font-size="11" fill="{_FAINT}"'
    base = len(grid.rows) * cell + 14 if grid.down else -6
    every = stride(max(map(_width, grid.column_labels)) + 6)
    for x, label in enumerate(grid.column_labels):
        if int(label) % every == 0:
            yield _text((x + 0.5) * cell, base, label, faint)
    for y, label in enumerate(grid.row_labels):
        if label and (int(label) if grid.down else y) % stride(15) == 0:
            yield _text(-6, (y + 0.5) * cell + 4, label, faint + ' text-anchor="end"')
    yield _text(len(grid.column_labels) * cell + 14, base, grid.across, 'font-style="italic" text-anchor="start"')
    yield _text(-6, -8, grid.down, 'font-style="italic" text-anchor="end"')


def corner_svg(names: Sequence[str], values: NDArray[Any], *, grundy: bool) -> str:
    """The corner of a table of one or two coordinates, for a notebook."""
    if (count := values.ndim) > 2:
        return ""
    corner = values[(slice(200 if count == 1 else 16),) * count]
    key = legend(corner, grundy=grundy, language="en")
    return f"<div>{chart_svg('', grids(names, corner), key, grundy=grundy)}</div>"
