"""A grid's cells, drawn as a grid."""

from collections.abc import Sequence

_LONGEST_SIDE, _WIDEST_CELL = 50, 20


def board_lines(rows: Sequence[Sequence[str]], *, labelled: bool = False) -> list[str]:
    """Nothing for a grid that no screen would hold. With `labelled`, the rows and columns are numbered from 0.

    >>> board_lines([["1", "10"], ["0", "2"]])
    ['   1 10', '   0  2']
    """
    width = max(len(cell) for row in rows for cell in row)
    if max(len(rows), len(rows[0])) > _LONGEST_SIDE or width > _WIDEST_CELL:
        return []
    if labelled:
        width = max(width, len(str(len(rows[0]) - 1)))
    lines = [" ".join(cell.rjust(width) for cell in row) for row in rows]
    if not labelled:
        return ["  " + line for line in lines]
    margin = len(str(len(rows) - 1))
    columns = " ".join(str(col).rjust(width) for col in range(len(rows[0])))
    heading = [f"  {' ' * margin}   {columns}", f"  {' ' * margin} +{'-' * (len(columns) + 1)}"]
    return heading + [f"  {number:>{margin}} | {line}" for number, line in enumerate(lines)]
