"""Flat expressions as source that means the same in numba's 64-bit integers as in Python."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from nimber.rules.functions import FUNCTIONS, NATURAL_ARGUMENTS, power
from nimber.rules.tree import COMPARISONS, Expr, Name, Num, Op

_HELPER_OF = {"**": "power", "<<": "shift_left", ">>": "shift_right"}

# For each helper: its arguments, the test for an error, and its body. `intervals` keeps them in range.
_HELPERS = {
    "power": ("a, b", "b < 0", "r = 1\nfor _ in range(b):\n    r *= a\nreturn r"),
    "shift_left": ("a, b", "b < 0", "return a << b"),
    "shift_right": ("a, b", "b < 0", "return a >> min(b, 63)"),
    "gcd": ("a, b", "a < 0 or b < 0", "while b:\n    a, b = b, a % b\nreturn a"),
    "isqrt": (
        "a",
        "a < 0",
        "r = int64(a ** 0.5)\nwhile r * r > a:\n    r -= 1\nwhile (r + 1) * (r + 1) <= a:\n    r += 1\nreturn r",
    ),
    "floor_phi": ("a", "a < 0", "return (a + isqrt(5 * a * a)) // 2"),
    "popcount": ("a", "a < 0", "r = 0\nwhile a:\n    a &= a - 1\n    r += 1\nreturn r"),
    "bit_length": ("a", "a < 0", "r = 0\nwhile a:\n    a >>= 1\n    r += 1\nreturn r"),
    "valuation": ("a, b", "a < 0 or b < 2", "r = 0\nwhile a and a % b == 0:\n    a //= b\n    r += 1\nreturn r"),
    "is_prime": ("a", "a < 0", "d = 2\nwhile d * d <= a and a % d:\n    d += 1\nreturn int64(1 < a < d * d)"),
    "lowest_fib": (
        "a",
        "a < 0",
        "x, y, r = 1, 2, 0\nwhile y <= a:\n    x, y = y, x + y\n"
        "while a:\n    if x <= a:\n        a, r = a - x, x\n    x, y = y - x, x\nreturn r",
    ),
}

PYTHON_HELPERS: dict[str, Any] = {
    **{name: FUNCTIONS[name].call for name in NATURAL_ARGUMENTS},
    "power": power,
    "shift_left": int.__lshift__,
    "shift_right": int.__rshift__,
}
"""What stands in for the helpers when a kernel is interpreted."""


class KernelWriter:
    """Collects the lines of a kernel. With `jit` they are for numba, and otherwise for plain Python."""

    def __init__(self, variables: Mapping[str, str], *, jit: bool) -> None:
        self.variables, self.jit = variables, jit
        self._lines: list[str] = []
        self._depth = 0
        self._helpers: set[str] = set()

    def line(self, *lines: str) -> None:
        self._lines += ["    " * self._depth + line for line in lines]

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.line(head + ":")
        self._depth += 1
        yield
        self._depth -= 1

    def at(self, array: str, index: str) -> str:
        """An item of an array. An unsigned index spares numba its test for a negative one."""
        return f"{array}[uint64({index})]" if self.jit else f"{array}[{index}]"

    def source(self) -> str:
        text = ""
        for name in sorted(self._helpers) if self.jit else ():
            arguments, error, body = _HELPERS[name]
            lines = [f"if {error}:", "    raise ValueError", *body.split("\n")]
            text += f"@jit\ndef {name}({arguments}):\n" + "".join(f"    {line}\n" for line in lines) + "\n"
        return text + "@jit\n" * self.jit + "\n".join(self._lines) + "\n"

    def test(self, expr: Expr) -> str:
        if isinstance(expr, Op) and expr.op in COMPARISONS:
            return f"({self.value(expr.args[0])} {expr.op} {self.value(expr.args[1])})"
        if isinstance(expr, Op) and expr.op in ("and", "or"):
            return f"({f' {expr.op} '.join(map(self.test, expr.args))})"
        if isinstance(expr, Op) and expr.op == "not":
            return f"(not {self.test(expr.args[0])})"
        return f"({self.value(expr)} != 0)"

    def value(self, expr: Expr) -> str:
        """Always an integer: numba's booleans do not behave as Python's do under `~` and `-`."""
        if isinstance(expr, Num):
            return f"({expr.value})" if expr.value < 0 else str(expr.value)
        if isinstance(expr, Name):
            return self.variables.get(expr.id) or "k" + str(int(expr.id[1:]))
        assert isinstance(expr, Op)
        name = _HELPER_OF.get(expr.op, expr.op)
        if name in COMPARISONS or name == "not":
            return f"(1 if {self.test(expr)} else 0)"
        if name == "if":
            return f"({self.value(expr.args[1])} if {self.test(expr.args[0])} else {self.value(expr.args[2])})"
        args = [self.value(arg) for arg in expr.args]
        if name in ("neg", "~"):
            return f"({'-' if name == 'neg' else '-1 - '}{args[0]})"
        if name in _HELPERS:
            self._helpers |= {name, "isqrt"} if name == "floor_phi" else {name}
        elif name not in ("min", "max", "abs"):
            return f"({f' {name} '.join(args)})"
        return f"{name}({', '.join(args)})"
