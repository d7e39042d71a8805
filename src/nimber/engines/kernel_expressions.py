"""Flat expressions as source that means the same in numba's 64-bit integers as in Python."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from nimber.rules.code_printer import PYTHON_SOURCES, CodePrinter, used_helpers
from nimber.rules.functions import OPERATORS
from nimber.rules.printer import ATOM, Written
from nimber.rules.tree import COMPARISONS, Expr, Name, Op

# The helpers that numba cannot take from Python. `intervals` keeps their arguments in range.
_SOURCES = PYTHON_SOURCES | {
    "power": "def power(a, b):\n    r = 1\n    for _ in range(natural(b)):\n        r *= a\n    return r",
    "shift_left": "def shift_left(a, b):\n    return a << natural(b)",
    "shift_right": "def shift_right(a, b):\n    return a >> min(natural(b), 63)",
    "gcd": """def gcd(a, b):
    a, b = natural(a), natural(b)
    while b:
        a, b = b, a % b
    return a""",
    "isqrt": """def isqrt(n):
    root = int64(natural(n) ** 0.5)
    while root * root > n:
        root -= 1
    while (root + 1) * (root + 1) <= n:
        root += 1
    return root""",
    "popcount": """def popcount(n):
    n, count = natural(n), 0
    while n:
        n, count = n & (n - 1), count + 1
    return count""",
    "bit_length": """def bit_length(n):
    n, count = natural(n), 0
    while n:
        n, count = n >> 1, count + 1
    return count""",
}

PYTHON_HELPERS: dict[str, Any] = {row.helper or name: row.call for name, row in OPERATORS.items() if row.floors}
"""What stands in for the helpers when a kernel is interpreted."""


class _KernelPrinter(CodePrinter):
    """A value is always an integer: numba's booleans do not behave as Python's do under `~` and `-`."""

    by_helper = frozenset({"**", "<<", ">>"})

    def write(self, expr: Expr) -> Written:
        match expr:
            case Name(name) if name not in self.names:
                return f"k{int(name[1:])}", ATOM
            case Op("if", (test, then, otherwise)):
                return f"({self.text(then)} if {self.test(test)} else {self.text(otherwise)})", ATOM
            case Op(name) if name in COMPARISONS or name == "not":
                return f"(1 if {self.test(expr)} else 0)", ATOM
        return super().write(expr)


class KernelWriter:
    """Collects the lines of a kernel. With `jit` they are for numba, and otherwise for plain Python."""

    def __init__(self, variables: Mapping[str, str], *, jit: bool) -> None:
        self._printer, self.jit = _KernelPrinter(variables), jit
        self._lines: list[str] = []
        self._depth = 0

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
        kernel = "\n".join(self._lines) + "\n"
        if not self.jit:
            return kernel
        return "\n\n".join("@jit\n" + function for function in (*used_helpers(_SOURCES, [kernel]), kernel))

    def test(self, expr: Expr) -> str:
        return self._printer.test(expr, ATOM)

    def value(self, expr: Expr) -> str:
        return self._printer.text(expr, ATOM)
