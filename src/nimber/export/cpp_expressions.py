"""Flat expressions as C++ on integers of 128 bits, or of 64.

Interval bounds decide where a plain operator is exact. Anywhere else a helper keeps Python's meaning, and
refuses a result that does not fit.
"""

from __future__ import annotations

from collections import defaultdict
from types import MappingProxyType

from nimber.arith.intervals import Interval
from nimber.engines.intervals import Intervals
from nimber.export.names import Names
from nimber.model.errors import LimitError
from nimber.model.phrases import phrase
from nimber.rules.code_printer import CodePrinter
from nimber.rules.flat import FlatClause, Loop
from nimber.rules.functions import OPERATORS
from nimber.rules.printer import ATOM, COMPARE, SUM, UNARY, Written
from nimber.rules.scalars import is_boolean, scalar
from nimber.rules.tree import COMPARISONS, Expr, Num, Op

LARGEST_INPUT = 2**64 - 1
WIDEST = 2**127 - 1


def literal(value: int) -> str:
    if abs(value) > WIDEST:
        raise LimitError(phrase("this law holds a number of more than 127 bits, so it needs --target python"))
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
        self.names: Names
        super().__init__(Names())
        self.largest, self.most = largest, most
        self.scope: dict[str, Interval] = defaultdict(lambda: (0, largest))
        self.farthest = 0
        """The greatest number that has been given to `fitting`."""

    def heads(self, clause: FlatClause) -> list[str]:
        """The head of a statement for each step of `clause`. Its loops are in scope from then on."""
        heads = []
        for step in clause.blocks():
            if isinstance(step, Loop):
                name, low, high = self.names[step.name], self.text(step.low), self.text(step.high)
                heads.append(f"for (Int {name} = {low}, last_{name} = {high}; {name} <= last_{name}; ++{name})")
                self.scope[step.name] = self.turns(step, self.scope)
            else:
                heads.append(f"if ({self.test(step.test)})")
        return heads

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
            case Op("is_part" | "is_losing" | "is_p" as name, args):
                return self.call(name, args)
            case Op(name, (left, right)) if name in COMPARISONS and left == right:  # A compiler would warn of it.
                return f"Int(+{self.text(left, ATOM)} + 0) {name} {self.text(right, SUM)}", COMPARE
        return super().truth(expr)

    def write(self, expr: Expr) -> Written:
        match expr:
            case Num(value):
                if self.most < abs(value) <= WIDEST:
                    raise LimitError(phrase("this law holds a number that is too large for the integer type"))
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
                half = len(args) // 2
                return f"std::{name}<Int>({self.items((scalar(name, *args[:half]), scalar(name, *args[half:])))})", ATOM
            case Op("fitting", (number,)):
                self.farthest = max(self.farthest, high := self.of(number, self.scope)[1])
                return self.write(number) if high <= self.largest else self.call("fitting", (number,))
            case Op("()" | "[]" as name, args):
                return f"{'Part' if name == '()' else 'Node'}{{{self.items(args)}}}", ATOM
            case Op("read_digits" | "count_between" as name, args):
                return f"{name}({{{self.items(args)}}})", ATOM
        return super().write(expr)


class LeanExpressions(Expressions):
    """For 64-bit integers and helpers that check nothing. It raises `LimitError` unless every value surely fits."""

    def __init__(self, largest: int) -> None:
        super().__init__(largest, 2**63 - 1)

    def applied(self, name: str, args: list[Interval]) -> Interval:
        """What the program's own functions give is only compared, xored or passed on, so its size does not matter."""
        return super().applied(name, args) if name in OPERATORS else (0, 1)

    def fitted(self, low: int, high: int) -> Interval:
        if max(-low, high) >= 2**62:
            raise LimitError(phrase("a value may not fit in 64 bits"))
        return low, high

    def write(self, expr: Expr) -> Written:
        if isinstance(expr, Op) and expr.op in OPERATORS:
            self.of(expr, self.scope)
            if expr.op in ("floor_phi", "lowest_fib") and self.of(expr.args[0], self.scope)[0] < 0:
                return self.call(expr.op, [Op("natural", expr.args)])
        return super().write(expr)
