"""Flat expressions as C++ on integers of 128 bits, or of 64.

Interval bounds decide where a plain operator is exact. Anywhere else a helper keeps Python's meaning, and
refuses a result that does not fit.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import isqrt

from nimber.export.text import Names
from nimber.model.errors import LimitError
from nimber.rules.scalars import is_boolean
from nimber.rules.tree import COMPARISONS, Expr, Name, Num, Op

Bounds = tuple[int, int]

LARGEST_INPUT = 2**64 - 1
_ANY = (1 - 2**127, 2**127 - 1)
_LOGIC, _COMPARE, _BITS, _SUM, _PRODUCT, _UNARY, _ATOM = range(7)
_LEVELS = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "//": _PRODUCT, "%": _PRODUCT}
_HELPERS = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "//": "floor_div",
    "%": "floor_mod",
    "**": "power",
    "<<": "shift_left",
    ">>": "shift_right",
    "abs": "abs_of",
    "min": "std::min<Int>",
    "max": "std::max<Int>",
}


def literal(value: int) -> str:
    if abs(value) > _ANY[1]:
        raise LimitError("this law holds a number of more than 127 bits, so it needs --target python")
    if abs(value) < 2**31:
        return str(value)
    high, low = divmod(abs(value), 2**64)
    return "-" * (value < 0) + (f"(Int({high}ULL) << 64 | {low}ULL)" if high else f"Int({low}ULL)")


def _exact(name: str, args: list[Bounds]) -> Bounds:
    """Bounds on the true result, which may pass 128 bits."""
    (low, high), (least, most) = args[0], args[-1]
    size = max(-low, high)
    match name:
        case "+":
            return low + least, high + most
        case "-":
            return low - most, high - least
        case "*":
            corners = [low * least, low * most, high * least, high * most]
            return min(corners), max(corners)
        case "//" | ">>":
            return (0 if min(low, least) >= 0 else -size), size
        case "%":
            return min(least, 0), max(most, 0)
        case "abs" | "lowest_fib" | "floor_phi":
            return 0, size * (2 if name == "floor_phi" else 1)
        case "isqrt":
            return 0, isqrt(size)
        case "popcount" | "bit_length" | "valuation" | "is_prime":
            return 0, 128
        case "min" | "max" | "and" | "or" | "if":
            ends = [end for bounds in args[name == "if" :] for end in bounds]
            return min(ends), max(ends)
        case "&" | "|" | "^" | "gcd":
            top = 1 << max(size, -least, most).bit_length()
            return (0 if min(low, least) >= 0 else -top), top - 1
    return _ANY


class Expressions:
    """Arguments go up to `largest`, and the integer type holds `most` and its negative."""

    def __init__(self, largest: int = LARGEST_INPUT, most: int = _ANY[1]) -> None:
        self.largest, self.most = largest, most
        self.names = Names()
        self.loops: dict[str, Bounds] = {}

    def bounds(self, expr: Expr) -> Bounds:
        if isinstance(expr, Num):
            return expr.value, expr.value
        if isinstance(expr, Name):
            return self.loops.get(expr.id, (0, self.largest))
        assert isinstance(expr, Op)
        if is_boolean(expr) or not expr.args:
            return 0, 1
        low, high = _exact(expr.op, list(map(self.bounds, expr.args)))
        return min(max(low, -self.most), self.most), max(min(high, self.most), -self.most)

    def items(self, items: Iterable[Expr]) -> str:
        return ", ".join(map(self.number, items))

    def test(self, expr: Expr, needs: int = _LOGIC) -> str:
        match expr:
            case Op("and" | "or" as name, args):
                text, level = (" && " if name == "and" else " || ").join(self.test(a, _COMPARE) for a in args), _LOGIC
            case Op("not", (arg,)):
                text, level = "!" + self.test(arg, _ATOM), _UNARY
            case Op("is_part", args):
                text, level = f"is_part({self.items(args)})", _ATOM
            case Op(name, (left, right)) if name in COMPARISONS:
                first = f"Int(+{self.number(left, _ATOM)} + 0)" if left == right else self.number(left, _SUM)
                text, level = f"{first} {name} {self.number(right, _SUM)}", _COMPARE
            case _:
                text, level = f"{self.number(expr, _SUM)} != 0", _COMPARE
        return text if level >= needs else f"({text})"

    def number(self, expr: Expr, needs: int = _LOGIC) -> str:
        text, level = self._write(expr)
        return text if level >= needs else f"({text})"

    def _is_plain(self, name: str, left: Expr, right: Expr) -> bool:
        args = [self.bounds(left), self.bounds(right)]
        if name in ("//", "%"):
            return args[0][0] >= 0 and args[1][0] > 0
        low, high = _exact(name, args)
        return max(-low, high) <= self.most and not (isinstance(left, Num) and isinstance(right, Num))

    def _write(self, expr: Expr) -> tuple[str, int]:
        match expr:
            case Num(value):
                if self.most < abs(value) <= _ANY[1]:
                    raise LimitError("this law holds a number that is too large for the integer type")
                return literal(value), _ATOM if value >= 0 else _UNARY
            case Name(name):
                return self.names[name], _ATOM
            case Op("if", (test, then, otherwise)):
                return f"Int({self.test(test, _UNARY)} ? {self.number(then)} : {self.number(otherwise)})", _ATOM
            case Op() if is_boolean(expr):
                return f"Int({self.test(expr)})", _ATOM
            case Op("and" | "or" as name, (first, *others)):
                rest = Op(name, tuple(others)) if len(others) > 1 else others[0]
                return self._write(Op("if", (first, rest, first) if name == "and" else (first, first, rest)))
            case Op("neg" | "~" as name, (arg,)):
                return self._write(Op("-", (Num(0 if name == "neg" else -1), arg)))
            case Op(name, (left, right)) if (level := _LEVELS.get(name)) and self._is_plain(name, left, right):
                return f"{self.number(left, level)} {name[0]} {self.number(right, level + 1)}", level
            case Op("&" | "|" | "^" as name, (left, right)):
                chain = isinstance(left, Op) and left.op == name
                return f"{self.number(left, _BITS if chain else _UNARY)} {name} {self.number(right, _UNARY)}", _BITS
            case Op("min" | "max" as name, args) if len(args) > 2:
                return f"{_HELPERS[name]}({{{self.items(args)}}})", _ATOM
            case Op("()", args):
                return f"Part{{{self.items(args)}}}", _ATOM
            case Op("[]", args):
                return f"Node{{{self.items(args)}}}", _ATOM
            case Op("read_digits", args):
                return f"read_digits({{{self.items(args)}}})", _ATOM
        assert isinstance(expr, Op)
        return f"{_HELPERS.get(expr.op, expr.op)}({self.items(expr.args)})", _ATOM
