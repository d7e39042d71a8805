"""Treblecross, on an empty strip. A cross rules out two cells on each side, since playing there loses at once."""

from nimber.catalog.entry import Entry
from nimber.rules.codes import code_rule, read_code

ENTRY = Entry(
    name="treblecross",
    rule=code_rule(read_code("0.11337")),
    summary=(
        "Mark cells of a strip; three in a row wins (code 0.11337, for strips of 3 or more).",
        "在一排格子里轮流画叉，先连成三个者胜（代码 0.11337，至少 3 格）。",
    ),
    known=("No period is known; values come from the heap engine.", "尚未发现周期；SG 函数值由计算得出。"),
    example="treblecross 100",
)
