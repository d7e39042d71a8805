"""Dawson's Kayles (Guy and Smith, 1956)."""

from nimber.catalog.entry import Entry
from nimber.rules.codes import code_rule, read_code

ENTRY = Entry(
    name="dawson-kayles",
    rule=code_rule(read_code("0.07")),
    summary=(
        "Knock down two pins next to each other from a row (code 0.07).",
        "从一排瓶子中击倒相邻的两个（代码 0.07）。",
    ),
    known=("Grundy values have period 34 from 53.", "SG 函数值从 53 起以 34 为周期。"),
    example="dawson-kayles 50",
    aliases=("dawsons-kayles",),
)
