"""The errors of rules in Chinese, with Python's own messages among them."""

import re

import pytest

from nimber.model.errors import InputError, RuleError
from nimber.model.phrases import told, translated
from nimber.rules.evaluator import evaluate
from nimber.rules.parser import parse_formula, parse_rule

SLIPS = [
    "h[9]",
    "max(h[:0])",
    "min(h[:0])",
    "1 << -1",
    "h[::0]",
    "h + 1",
    "h + [1]",
    "1 + h",
    "-h",
    "h * h",
    "h < 1",
    "h[h]",
    "h[0][0]",
    "len(1)",
    "range(h)",
    "[a for a, b in h]",
    "[a for a, b in (h[:1],)]",
    "[a for a, b in (h + h,)]",
]


@pytest.mark.parametrize("slip", SLIPS)
def test_pythons_message_is_kept_in_english_and_has_its_chinese(slip):
    with pytest.raises((IndexError, TypeError, ValueError)) as pythons:
        eval(slip, {"h": (1, 2)})
    with pytest.raises(InputError) as ours:
        evaluate(parse_formula(slip, ["h"]), (), "h")((1, 2))
    assert str(ours.value).split("; ")[0] == f"at the position (1, 2): {pythons.value}"
    assert not re.search("[a-z]+ [a-z]+", translated(told(ours.value), "zh"))


def test_the_caret_stays_under_the_fault():
    with pytest.raises(RuleError) as raised:
        parse_rule("n -> n-1\n  2n")
    assert translated(told(raised.value), "zh").splitlines() == [
        "缺少运算符：乘法请写 2*n（第 2 行第 3 列）",
        "    2n",
        "    ^",
    ]
