"""Subtraction sets, spelled out as rule text."""

import re

from nimber.arith.decimal import from_decimal, to_decimal
from nimber.model.errors import RuleError
from nimber.model.phrases import phrase
from nimber.rules.tokens import refuse_long_text

_AMOUNT = r"[1-9][0-9]*+(?:\^|\*\*)[0-9]++|[0-9]++"
_ITEM = re.compile(rf"\s*+({_AMOUNT})(?:\s*+\.\.\s*+({_AMOUNT}))?+(?:\s*+[,;]|\s*+$| ++(?=[1-9]))")


def subtraction_rule(text: str) -> str:
    """The rule for a set such as `{1,3,4}`. An item may be a range.

    >>> subtraction_rule("{4, 1, 3}")
    'n -> n-k for k in (1, 3, 4)'
    >>> subtraction_rule("{1, 5..9}")
    'n -> n-k for k in (1,); n-k for k in 5..9'
    """
    refuse_long_text(text)
    if not text.endswith("}"):
        raise RuleError(phrase("a subtraction set ends with }}"), text, len(text))
    amounts, ranges, at = set(), [], 1
    while at == 1 or text[at:-1].strip():
        match = _ITEM.match(text, at, len(text) - 1)
        place = len(text) - len(text[at:].lstrip()) if not match else match.start(1)
        if text[at - 1] == "," and text[at - 2].isdigit() and re.match(r"0[0-9]{2}\b", text[at : at + 4]):
            reason = phrase("this could be one number or several: write 1000 for one, or 1, 50 for several")
            raise RuleError(reason, text, at)
        if not match or not match[1].strip("0"):
            reason = phrase("a subtraction set holds whole numbers from 1, between commas: {{1,3,4}}")
            raise RuleError(reason, text, place)
        low, high = (end and end.replace("^", "**") for end in match.groups())
        if high is None and low.isdigit():
            amounts.add(from_decimal(low))
        elif high and (low + high).isdigit() and from_decimal(high) < from_decimal(low):
            raise RuleError(phrase("this range holds no number: write it lo..hi"), text, place)
        else:
            ranges.append(f"({low},)" if high is None else f"{low}..{high}")
        at = match.end()
    if amounts:
        listed = ", ".join(map(to_decimal, sorted(amounts)))
        ranges.insert(0, f"({listed},)" if len(amounts) == 1 else f"({listed})")
    return "n -> " + "; ".join(f"n-k for k in {values}" for values in ranges)
