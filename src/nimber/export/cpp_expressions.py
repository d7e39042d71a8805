"""Flat expressions as C++ on integers of 128 bits, or of 64.

Interval bounds decide where a plain operator is exact. Anywhere else a helper keeps Python's meaning, and
refuses a result that does not fit.
"""

from __future__ import annotations

from collections import defaultdict
from types import MappingProxyType

from nimber.arith.intervals import Interval
from nimber.engines.intervals import Intervals
from nimber.export.text import Names
from nimber.model.errors import LimitError
from nimber.rules.code_printer import CodePrinter
from nimber.rules.functions import OPERATORS
from nimber.rules.printer import ATOM, COMPARE, SUM, UNARY, Written
from nimber.rules.scalars import is_boolean
from nimber.rules.tree import COMPARISONS, Expr, Num, Op

LARGEST_INPUT = 2**64 - 1
WIDEST = 2**127 - 1


def literal(value: int) -> str:
    if abs(value) > WIDEST:
        raise LimitError("this law holds a number of more than 127 bits, so it needs --target python")
    if abs(value) < 2**31:
        return str(value)
    high, low = divmod(abs(value), 2**64)
    size = f"(Int({high}ULL) << 64 | {low}ULL)" if high else f"Int({low}ULL)"
    return "-" + size if value < 0 else size


class Expressions(CodePrinter, Intervals):
    """Arguments go up to `largest`, and the integer type holds `most` and its negative."""

    by_helper = frozenset(name for name, row in OPERATORS.items() if row.helper)
    signs = MappingProxyType({"and": "&&", "or": "||", "not": "!", "//": "/"})

    def __init__(self, largest: int = LARGEST_INPUT, most: int = WIDEST) -> None:
        super().__init__(Names())
        self.largest, self.most = largest, most
        self.scope: dict[str, Interval] = defaultdict(lambda: (0, largest))

    def applied(self, name: str, args: list[Interval]) -> Interval:
        return super().applied(name, args) if name in OPERATORS else (-self.most, self.most)

    def fitted(self, low: int, high: int) -> Interval:
        """A helper has refused whatever lies outside the type."""
        return min(max(low, -self.most), self.most), max(min(high, self.most), -self.most)

    def _is_plain(self, name: str, left: Expr, right: Expr) -> bool:
        args = [self.of(left, self.scope), self.of(right, self.scope)]
        if OPERATORS[name].divides:
            return args[0][0] >= 0 and args[1][0] > 0
        low, high = self.applied(name, args)
        return max(-low, high) <= self.most and not (isinstance(left, Num) and isinstance(right, Num))

    def truth(self, expr: Expr) -> Written:
        match expr:
            case Op("is_part" | "is_losing" as name, args):
                return self.call(name, args)
            case Op(name, (left, right)) if name in COMPARISONS and left == right:  # A compiler would warn of it.
                return f"Int(+{self.text(left, ATOM)} + 0) {name} {self.text(right, SUM)}", COMPARE
        return super().truth(expr)

    def write(self, expr: Expr) -> Written:
        match expr:
            case Num(value):
                if self.most < abs(value) <= WIDEST:
                    raise LimitError("this law holds a number that is too large for the integer type")
                return literal(value), ATOM if value >= 0 else UNARY
            case Op("if", (test, then, otherwise)):
                return f"Int({self.test(test, UNARY)} ? {self.text(then)} : {self.text(otherwise)})", ATOM
            case Op() if is_boolean(expr):
                return f"Int({self.test(expr)})", ATOM
            case Op("and" | "or" as name, (*others, last)):
                text = self.text(last)
                for arg in reversed(others):
                    ways = (text, "0") if name == "and" else (self.text(arg), text)
                    text = f"Int({self.test(arg, UNARY)} ? {' : '.join(ways)})"
                return text, ATOM
            case Op("neg" | "~" as name, (arg,)):
                return self.write(Op("-", (Num(0 if name == "neg" else -1), arg)))
            case Op("+" | "-" | "*" | "//" | "%" as name, (left, right)) if self._is_plain(name, left, right):
                return self.infix(name, left, right)
            case Op("abs", args):
                return self.call("abs_of", args)
            case Op("min" | "max" as name, args):
                listed = self.items(args) if len(args) == 2 else f"{{{self.items(args)}}}"
                return f"std::{name}<Int>({listed})", ATOM
            case Op("()" | "[]" as name, args):
                return f"{'Part' if name == '()' else 'Node'}{{{self.items(args)}}}", ATOM
            case Op("read_digits", args):
                return f"read_digits({{{self.items(args)}}})", ATOM
        return super().write(expr)
