"""Dawson's chess (Dawson, 1934; solved by Guy and Smith, 1956)."""

from nimber.catalog.entry import Entry
from nimber.rules.codes import code_rule, read_code

ENTRY = Entry(
    name="dawson",
    rule=code_rule(read_code("0.137")),
    summary=(
        "Take a cell of a row, and its neighbours with it (code 0.137).",
        "从一排格子中取一格，相邻的格子一并去掉（代码 0.137）。",
    ),
    known=("Grundy values have period 34 from 52.", "SG 函数值从 52 起以 34 为周期。"),
    example="dawson 1000",
    aliases=("dawson-chess", "dawsons-chess"),
)
