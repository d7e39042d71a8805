"""Expressions of the rule tree into Python source, for the evaluator.

Only numbers and the fixed spellings below reach the source. Every name and every word in quotes is replaced by a
fresh name, so no text of the user's is ever run.
"""

from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

from nimber.model import limits
from nimber.model.errors import LimitError
from nimber.model.phrases import phrase
from nimber.rules import guarded
from nimber.rules.functions import FUNCTIONS, KEYWORD_ARGUMENTS, SHAPE_FUNCTIONS
from nimber.rules.ranks import rank, ranks_after
from nimber.rules.tree import Comprehension, Expr, For, Name, Num, Op, Step, Text, is_comparison

_GUARDED = {"+": "add", "*": "multiply", "%": "remainder", "**": "power", "<<": "shift_left"}
_HELPERS = ("span", "each", "collect", "contains", *_GUARDED.values())


class Scope(NamedTuple):
    """For each name of the rule: the Python variable that holds it, and its rank."""

    variables: dict[str, str]
    ranks: dict[str, int]


class Source:
    """Writes one module of Python source. With `words`, what has rank 0 may be a letter."""

    def __init__(self, *, words: bool = False) -> None:
        self._words = words
        self._texts: dict[str, str] = {}
        self.lines: list[str] = []
        self._serial = count()

    def fresh(self) -> str:
        return f"v{next(self._serial)}"

    def run(self, **names: Any) -> dict[str, Any]:
        """Execute the lines with nothing in reach but the language's functions and `names`."""
        namespace: dict[str, Any] = {f"f_{name}": f.call for name, f in FUNCTIONS.items()}
        namespace |= {name: getattr(guarded, name) for name in _HELPERS}
        namespace |= {"__builtins__": {}, "int": int, "min": min, "max": max, "list": list, **self._texts, **names}
        try:
            code = compile("\n".join(self.lines), "<rule>", "exec")
        except (SyntaxError, RecursionError, MemoryError):
            reason = phrase("the rule nests too deeply: the limit is {limit} levels", limit=limits.NESTING)
            raise LimitError(reason) from None
        exec(code, namespace)
        return namespace

    def steps(self, steps: Iterable[Step], scope: Scope) -> tuple[list[str], Scope]:
        """`for x in y` or `if x` for each step, and the scope inside them."""
        heads: list[str] = []
        for step in steps:
            if not isinstance(step, For):
                heads.append(f"if {self.expr(step.test, scope)}")
                continue
            if step.is_let:
                values = self.expr(step.values, scope)
            elif isinstance(step.values, Op) and step.values.op == "..":
                values = f"span({self._items(step.values.args, scope)})"
            else:
                values = f"each({self.expr(step.values, scope)})"
            fresh = [self.fresh() for _ in step.names]
            heads.append(f"for {', '.join(fresh)}{',' * step.unpack} in {values}")
            variables = scope.variables | dict(zip(step.names, fresh, strict=True))
            scope = Scope(variables, ranks_after([step], scope.ranks))
            if max(scope.ranks.values()) > limits.SEQUENCE_DEPTH:
                raise LimitError(phrase("sequences nest deeper than the limit of {limit}", limit=limits.SEQUENCE_DEPTH))
        return heads, scope

    def _items(self, items: Iterable[Expr], scope: Scope) -> str:
        return ", ".join(self.expr(item, scope) for item in items)

    def expr(self, expr: Expr, scope: Scope) -> str:
        if isinstance(expr, Num):
            return f"({expr.value:#x})"  # Python reads hexadecimal at any length.
        if isinstance(expr, Text):
            self._texts[variable := self.fresh()] = expr.value
            return variable
        if isinstance(expr, Name):
            return scope.variables[expr.id]
        if isinstance(expr, Comprehension):
            heads, inner = self.steps(expr.steps, scope)
            text = f"({self.expr(expr.item, inner)} {' '.join(heads)})"
            return f"list(collect({text}))" if expr.is_list else text
        name = expr.op
        args = [self.expr(arg, scope) for arg in expr.args]
        if name in _GUARDED and not _harmless(expr, scope, self._words):
            return f"{_GUARDED[name]}({args[0]}, {args[1]})"
        if is_comparison(name):
            links = [
                f"{sign} contains({arg})" if sign.endswith("in") else f"{sign} {arg}"
                for sign, arg in zip(name.split(","), args[1:], strict=True)
            ]
            return f"({args[0]} {' '.join(links)})"
        listed = "".join(arg + ", " for arg in args)
        stars = sum(isinstance(arg, Op) and arg.op == "star" for arg in expr.args)
        match name:
            case "~":
                return f"(-1 - {args[0]})"  # Python 3.12 deprecates ~ on a truth value.
            case "neg" | "not":
                return f"({'-' if name == 'neg' else name} {args[0]})"
            case "if":
                return f"({args[1]} if {args[0]} else {args[2]})"
            case "..":
                return f"f_range({args[0]}, {args[1]} + 1)"
            case "()":
                return f"collect(({listed}))" if stars > 1 else f"({listed})"
            case "[]":
                return f"list(collect(({listed})))" if stars > 1 else f"[{listed}]"
            case "star":
                return f"*collect({args[0]})"
            case _ if name in KEYWORD_ARGUMENTS:
                return name + args[0]
            case _ if name in SHAPE_FUNCTIONS:
                return f"shape.{name}({listed})"
            case "none":
                return ""
            case "index" | "slice":
                # Python would print a warning of its own for a literal that cannot take this index.
                sequence = args[0] if isinstance(expr.args[0], Name) else f"({args[0]} if 1 else 0)"
                return f"{sequence}[{':'.join(args[1:])}]"
            case "min" | "max" if len(args) > 1 and not stars and not args[-1].startswith("default="):
                return f"{name}({listed})"
        return f"f_{name}({listed})" if name in FUNCTIONS else f"({f' {name} '.join(args)})"


def _harmless(expr: Op, scope: Scope, words: bool) -> bool:
    """Whether the plain operator can build nothing much larger than its operands."""
    if words:
        return expr.op == "+" and any(isinstance(arg, Num) for arg in expr.args)
    if expr.op == "%":
        return True
    if expr.op in ("**", "<<") or rank(expr, scope.ranks) > 0:
        return False
    return expr.op == "+" or any(isinstance(arg, Num) and abs(arg.value) < 1 << 64 for arg in expr.args)
