"""Officers (Descartes, 1953)."""

from nimber.catalog.entry import Entry
from nimber.rules.codes import code_rule, read_code

ENTRY = Entry(
    name="officers",
    rule=code_rule(read_code("0.6")),
    summary=(
        "Take one stone, and leave the rest as one or two heaps, never none (code 0.6).",
        "取走一个，剩下的留作一堆或两堆，不能取空（代码 0.6）。",
    ),
    known=("No period is known; values come from the heap engine.", "尚未发现周期；SG 函数值由计算得出。"),
    example="officers 1000",
)
