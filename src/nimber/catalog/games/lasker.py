"""Lasker's nim (Lasker, 1931; solved by Sprague, 1937)."""

from nimber.catalog.entry import Entry
from nimber.rules.codes import code_rule, read_code

ENTRY = Entry(
    name="lasker",
    rule=code_rule(read_code("4.[3]")),
    summary=(
        "Take any amount from a heap, or split it in two (code 4.[3]).",
        "从一堆中取任意多个，或把它分成两堆（代码 4.[3]）。",
    ),
    known=(
        "A heap's Grundy value is its size, except that 4k+3 and 4k+4 swap.",
        "SG 函数值等于石子数，只是 4k+3 与 4k+4 互换。",
    ),
    example="lasker 3 4 7",
)
