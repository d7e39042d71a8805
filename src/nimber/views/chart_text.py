"""Charts for the terminal. P and N can be told apart without colour."""

from collections.abc import Sequence

from nimber.views.grid import Grid, symbol

_BOLD_RED, _DIM, _BLUE, _RESET = "\x1b[1;97;41m", "\x1b[2m", "\x1b[1;34m", "\x1b[0m"


def chart_text(grids: Sequence[Grid], key: Sequence[str], *, grundy: bool, colour: bool = False) -> str:
    return "\n\n".join([*(_grid(grid, grundy, colour) for grid in grids), "    ".join(key)])


def _grid(grid: Grid, grundy: bool, colour: bool) -> str:
    widest = max(len(symbol(max(row), grundy=grundy)) for row in grid.rows)
    labels = max(map(len, grid.column_labels))
    crowded = len(grid.column_labels) * (labels + 1) > 100
    gap = 2 if grid.fresh else 1  # With room for the star of a fresh cell.
    width = max(widest, 1 if crowded else labels) + gap
    margin = max(len(grid.down), *map(len, grid.row_labels))
    lines = []
    for y, (label, row) in enumerate(zip(grid.row_labels, grid.rows, strict=True)):
        cells = []
        for x, value in enumerate(row):
            text = ("*" if (y, x) in grid.fresh else "") + symbol(value, grundy=grundy)
            style = _BOLD_RED if value == 0 else "" if grundy else _BLUE if value == 2 else _DIM
            cells.append(" " * (width - len(text)) + (f"{style}{text}{_RESET}" if colour and style else text))
        lines.append(f"{label:>{margin}} |{''.join(cells)}".rstrip())
    every = 5 if crowded else 1
    axis = ""
    for x, label in enumerate(grid.column_labels):
        if int(label) % every == 0:
            axis += label.rjust(max((x + 1) * width - len(axis), len(label) + 1))
    rule = f"{'':>{margin}} +{'-' * (width * len(grid.column_labels))}"
    axis = f"{'':>{margin}}  {axis}  {grid.across}"
    body = [f"{grid.down:>{margin}}", *lines, rule, axis] if grid.down else [axis, rule, *lines]
    return "\n".join([grid.caption, *body] if grid.caption else body)
