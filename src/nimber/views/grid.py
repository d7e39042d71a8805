"""A table laid out as labelled grids, which the text and SVG charts then draw."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from nimber.model.game import D_CELL, NO_POSITION, P_CELL, UNDECIDED
from nimber.model.messages import Wording

if TYPE_CHECKING:
    from numpy.typing import NDArray

UNMARKED = -4
"""A cell that the marking has not reached yet."""

say = Wording(
    "chart",
    stuck_p=(
        "Round 0: P, for the player to move has no move, and so loses.",
        "第 0 轮：轮到走的一方无法行动而输，所以是必败点 P。",
    ),
    stuck_n=(
        "Round 0: N, for the player to move has no move, which wins in misère play.",
        "第 0 轮：轮到走的一方无法行动，在反常规则下获胜，所以是必胜点 N。",
    ),
    ended=(
        "Round 0: the game is over, at a goal or with no move. It is P if the last mover won, and N if they lost.",
        "第 0 轮：游戏已结束（到达目标或无法行动）。走最后一步的一方赢了就是必败点 P，输了就是必胜点 N。",
    ),
    skipped=("Round {first} marks only positions outside this chart.", "第 {first} 轮标记的局面都不在这张图里。"),
    all_skipped=(
        "Rounds {first} to {last} mark only positions outside this chart.",
        "第 {first} 至 {last} 轮标记的局面都不在这张图里。",
    ),
    n=("Round {round}: N, for a move leads to a P.", "第 {round} 轮：能走到必败点的是必胜点 N。"),
    p=("Round {round}: P, for every move leads to an N.", "第 {round} 轮：只能走到必胜点的是必败点 P。"),
    both=("Round {round}: N with a move to a P, and P with only moves to N.", "第 {round} 轮：继续标记 N 和 P。"),
    draws=("What is never marked is a draw.", "始终无法标记的是平局 D。"),
    key_p=("P: the player to move loses", "P：必败点（轮到走的一方输）"),
    key_n=("N: the player to move wins", "N：必胜点（轮到走的一方赢）"),
    key_d=("D: a draw", "D：平局"),
    key_undecided=("?: undecided", "?：未定"),
    key_grundy=("Grundy values; 0 is a P-position", "SG 函数值；0 是必败点"),
)


class Grid(NamedTuple):
    """`rows` run from the top. `fresh` holds the (row, column) of the cells that this round marked."""

    caption: str
    across: str
    down: str
    column_labels: Sequence[str]
    row_labels: Sequence[str]
    rows: list[list[int]]
    fresh: frozenset[tuple[int, int]] = frozenset()


def symbol(value: int, *, grundy: bool) -> str:
    if value < 0:
        return {NO_POSITION: "", UNDECIDED: "?", UNMARKED: "."}[value]
    return str(value) if grundy else "PND"[value]


def legend(values: NDArray[Any], *, grundy: bool, language: str) -> list[tuple[int, str]]:
    """A sample value and its meaning, for each kind of cell in the chart."""
    keys = [(0, "key_grundy")] if grundy else [(0, "key_p"), (1, "key_n")]
    if not grundy and (values == D_CELL).any():
        keys.append((D_CELL, "key_d"))
    if (values == UNDECIDED).any():
        keys.append((UNDECIDED, "key_undecided"))
    return [(value, say(key).text(language)) for value, key in keys]


def grids(names: Sequence[str], values: NDArray[Any], caption: str = "") -> list[Grid]:
    """The first coordinate runs to the right and the second upwards. Others give a grid for each value.

    One coordinate is wrapped into rows, to be read like text.
    """
    if values.ndim == 1:
        cells = values.tolist()
        width = min(len(cells), 20) if len(cells) <= 1000 else 100
        rows = [(cells[i : i + width] + [NO_POSITION] * width)[:width] for i in range(0, len(cells), width)]
        columns = ["+0" if len(rows) > 1 else "0", *map(str, range(1, width))]
        starts = [str(i * width) for i in range(len(rows))] if len(rows) > 1 else [""]
        return [Grid(caption, names[0], "", columns, starts, rows)]
    used = (values != NO_POSITION).nonzero()
    left, bottom = (int(axis.min()) if axis.size else 0 for axis in used[:2])
    columns = [str(x) for x in range(left, values.shape[0])]
    heights = [str(y) for y in reversed(range(bottom, values.shape[1]))]
    found = []
    for rest in product(*map(range, values.shape[2:])):
        fixed = ", ".join(f"{name} = {value}" for name, value in zip(names[2:], rest, strict=True))
        rows = values[left:, bottom:].transpose(*range(2, values.ndim), 0, 1)[rest].T[::-1].tolist()
        found.append(Grid(f"{caption} {fixed}".strip(), names[0], names[1], columns, heights, rows))
    return found


def _caption(number: int, previous: int, kinds: set[int], language: str, *, goals: bool) -> str:
    """For the round `number`, which marks these `kinds` of cell. The draws are round -1."""
    if number < 0:
        return say("draws").text(language)
    if number == 0:
        return say("ended" if goals else "stuck_p" if P_CELL in kinds else "stuck_n").text(language)
    lines = [say("both" if len(kinds) > 1 else "p" if P_CELL in kinds else "n", round=number)]
    if (first := previous + 1) < number:
        lines.append(say("skipped" if first == number - 1 else "all_skipped", first=first, last=number - 1))
    return (" " if language == "en" else "").join(line.text(language) for line in lines)


def marking(
    names: Sequence[str], values: NDArray[Any], rounds: NDArray[Any], language: str, *, goals: bool
) -> list[Grid]:
    """The grids after each round of P/N marking. `rounds` holds the round of each P and N cell."""
    shown = values.copy()
    shown[values >= 0] = UNMARKED
    before, found = grids(names, shown), []
    decided = (values == 0) | (values == 1)
    stages = [(r, decided & (rounds == r)) for r in sorted(set(rounds[decided].tolist()))]
    if (draws := values == D_CELL).any():
        stages.append((-1, draws))
    previous = -1
    for number, cells in stages:
        shown[cells] = values[cells]
        after = grids(names, shown, _caption(number, previous, set(values[cells].tolist()), language, goals=goals))
        for old, new in zip(before, after, strict=True):
            changed = ((y, x) for y, row in enumerate(new.rows) for x, v in enumerate(row) if v != old.rows[y][x])
            found.append(new._replace(fresh=frozenset(changed)))
        before, previous = after, number
    return found
