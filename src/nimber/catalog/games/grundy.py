"""Grundy's game (Grundy, 1939)."""

from nimber.catalog.entry import Entry
from nimber.rules.codes import code_rule, read_code

ENTRY = Entry(
    name="grundy",
    rule=code_rule(read_code("4!.0")),
    summary=("Split a heap into two of different sizes (code 4!.0).", "把一堆分成数量不同的两堆（代码 4!.0）。"),
    known=("No period is known; values come from the heap engine.", "尚未发现周期；SG 函数值由计算得出。"),
    example="grundy 1222",
)
