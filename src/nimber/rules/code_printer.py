"""Flat expressions as source code: Python's, unless a target overrides it."""

import re
from collections.abc import Iterable, Mapping

from nimber.rules.functions import OPERATORS
from nimber.rules.printer import ATOM, COMPARE, NOT, OR, SUM, UNARY, Printer, Written, bracketed
from nimber.rules.tree import COMPARISONS, Expr, Name, Num, Op

PYTHON_SOURCES = {
    "natural": """def natural(n):
    if n < 0:
        raise ValueError("the rule needs a number from 0 where it has a negative one")
    return n""",
    "power": "def power(base, exponent):\n    return base ** natural(exponent)",
    "gcd": "def gcd(a, b):\n    return math.gcd(natural(a), natural(b))",
    "isqrt": "def isqrt(n):\n    return math.isqrt(n)",
    "popcount": 'def popcount(n):\n    return bin(natural(n)).count("1")',
    "bit_length": "def bit_length(n):\n    return natural(n).bit_length()",
    "is_prime": """def is_prime(n):
    divisor, last = 2, isqrt(n)
    while divisor <= last and n % divisor:
        divisor += 1
    return 1 if n > 1 and divisor > last else 0""",
    "valuation": """def valuation(n, p):
    if n < 0 or p < 2:
        raise ValueError("valuation of a negative number, or with a base below 2")
    times = 0
    while n and n % p == 0:
        n, times = n // p, times + 1
    return times""",
    "floor_phi": '''def floor_phi(k):
    """The floor of k times the golden ratio."""
    return (natural(k) + isqrt(5 * k * k)) // 2''',
    "lowest_fib": '''def lowest_fib(n):
    """The smallest Zeckendorf term of n, and 0 at 0."""
    term, following, lowest = 1, 2, 0
    natural(n)
    while following <= n:
        term, following = following, term + following
    while n:
        if term <= n:
            n, lowest = n - term, term
        term, following = following - term, term
    return lowest''',
}
"""The helpers, for exported programs and for kernels."""


def used_helpers(helpers: Mapping[str, str], code: Iterable[str]) -> list[str]:
    """The helpers that `code` calls, directly or not. A helper may call those before it."""
    calls = re.compile(r"(?<![\w.:])(\w+)\(").findall
    called, found = set(calls("\n".join(code))), []
    for name in reversed(list(helpers)):
        if name in called:
            found.append(helpers[name])
            called.update(calls(helpers[name]))
    return found[::-1]


class CodePrinter(Printer):
    """`names` gives the variable for each name of the rule."""

    by_helper = frozenset({"**"})
    """The signs that the target cannot spell with the language's meaning."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names

    def write(self, expr: Expr) -> Written:
        match expr:
            case Num(value) if value.bit_length() >= 2000:  # Python limits the length of decimal literals only.
                return hex(value), UNARY
            case Name(name):
                return self.names[name], ATOM
            case Op("~", (arg,)):  # Python 3.12 deprecates ~ on a truth value.
                return self.infix("-", Num(-1), arg)
            case Op("^", (left, right)):
                return self.infix("^", left, right)
            case Op(name, args) if name in self.by_helper:
                return self.call(OPERATORS[name].helper or name, args)
            case Op(name) if name in COMPARISONS or name == "not":
                return self.truth(expr)
        return super().write(expr)

    def test(self, expr: Expr, needs: int = OR) -> str:
        """`expr` as a truth value, for a target in which that is not an integer."""
        return bracketed(self.truth(expr), needs)

    def truth(self, expr: Expr) -> Written:
        match expr:
            case Op("and" | "or" as name, args):
                return f" {self.signs.get(name, name)} ".join(self.test(arg, NOT) for arg in args), OR
            case Op("not", (arg,)):
                return self.signs.get("not", "not ") + self.test(arg, ATOM), NOT
            case Op(name, (left, right)) if name in COMPARISONS:
                return f"{self.text(left, SUM)} {name} {self.text(right, SUM)}", COMPARE
        return f"{self.text(expr, SUM)} != 0", COMPARE
