"""Kayles (Dudeney, 1907; solved by Guy, 1949)."""

from nimber.catalog.entry import Entry
from nimber.rules.codes import code_rule, read_code

ENTRY = Entry(
    name="kayles",
    rule=code_rule(read_code("0.77")),
    summary=(
        "Knock down one pin, or two next to each other, from a row (code 0.77).",
        "从一排瓶子中击倒一个或相邻的两个（代码 0.77）。",
    ),
    known=("Grundy values have period 12 from 71.", "SG 函数值从 71 起以 12 为周期。"),
    example="kayles 10^100 17",
)
