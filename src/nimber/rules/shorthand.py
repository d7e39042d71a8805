"""Subtraction sets, spelled out as rule text."""

import re

from nimber.arith.decimal import from_decimal, to_decimal
from nimber.model.errors import RuleError


def subtraction_rule(text: str) -> str:
    """The rule for a set such as `{1,3,4}`. An item may be a range.

    >>> subtraction_rule("{4, 1, 3}")
    'n -> n-k for k in (1, 3, 4)'
    >>> subtraction_rule("{1, 5..9}")
    'n -> n-k for k in (1,); n-k for k in 5..9'
    """
    if not text.endswith("}"):
        raise RuleError("a subtraction set ends with }", text, len(text))
    amounts, ranges, at = set(), [], 1
    for item in text[1:-1].removesuffix(",").split(","):
        match = re.fullmatch(r"\s*([0-9]+)\s*(?:\.\.\s*([0-9]+)\s*)?", item)
        if not match or not match[1].strip("0"):
            place = at + len(item) - len(item.lstrip())
            raise RuleError("a subtraction set holds whole numbers from 1, between commas: {1,3,4}", text, place)
        if match[2] is None:
            amounts.add(from_decimal(match[1]))
        else:
            ranges.append(f"{match[1]}..{match[2]}")
        at += len(item) + 1
    listed = ", ".join(map(to_decimal, sorted(amounts))) + "," * (len(amounts) == 1)
    return "n -> " + "; ".join(f"n-k for k in {values}" for values in [f"({listed})"] * bool(amounts) + ranges)
