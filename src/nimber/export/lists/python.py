"""A law of lists or words as Python, which is exact at any size."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from nimber.export.dialogue.plan import Dialogue
from nimber.export.lists import python_input
from nimber.export.lists.plan import Function, ListPlan, Signature, Unsupported
from nimber.export.lists.python_parts import HELPERS
from nimber.export.names import Names
from nimber.export.text import comment, wrapped
from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.rules.code_printer import CodePrinter, used_helpers
from nimber.rules.hoisting import is_table, let_value, serial_of, stem_of
from nimber.rules.printer import ATOM, BINARY, Printer, Written
from nimber.rules.tree import Comprehension, Expr, For, Name, Op, Step, Text, free_names, is_comparison, walk

_MODULES = ("collections", "functools", "gc", "itertools", "math", "operator", "sys")
_SPELLINGS = {
    "set": "distinct",
    "join": '"".join',
    "product": "itertools.product",
    "combinations": "itertools.combinations",
}
_LAZY = ("zip", "enumerate")
"""In Python they give an iterator, which does for a loop, and in the rule language a tuple."""
_LONGEST_IN_PLACE = 40
"""The characters of the longest table that gets no name."""


class _Names(Names):
    def __missing__(self, name: str) -> str:
        self[name] = self.fresh(stem_of(name))
        return self[name]


class Writer(CodePrinter):
    """It writes one function. `tables` gives the name of each long table by its text, and functions share it."""

    def __init__(self, tables: dict[str, str], reserved: Iterable[str] = ()) -> None:
        self.names: Names
        super().__init__(_Names((*HELPERS, *_MODULES, *reserved)))
        self._tables = tables
        self._deferred: set[str] = set()
        self._at_head: set[Step] = set()

    def write(self, expr: Expr) -> Written:
        match expr:
            case Text(text):
                return ascii(text).replace(" ", r"\x20"), ATOM
            case Name(name) if name in self._deferred:
                return f"{self.names[name]}()", ATOM
            case Op("()") if is_table(expr) and len(text := Printer().text(expr)) > _LONGEST_IN_PLACE:
                return self._tables.setdefault(text, f"TABLE{len(self._tables) + 1}"), ATOM
            case Op("once", (value,)):
                return f"once(lambda: {self.text(value)})", ATOM
            case Op("reversed", (items,)):
                return f"tuple({self.text(items)})[::-1]", ATOM
            case Op(name) if name in _LAZY:
                return f"tuple({self.looped(expr)})", ATOM
            case Op("partitions"):
                raise Unsupported(phrase("it calls partitions"))
            case Op(name, args) if name in _SPELLINGS:
                return super().write(Op(_SPELLINGS[name], args))
        return super().write(expr)

    def truth(self, expr: Expr) -> Written:
        """Any value serves as a truth value, and any two are compared as in Python."""
        return Printer.write(self, expr)

    def _values(self, expr: Expr) -> str:
        return self.text(expr, BINARY)

    def looped(self, values: Expr) -> str:
        is_lazy = isinstance(values, Op) and values.op in _LAZY
        return Printer.write(self, values)[0] if is_lazy else self.text(values)

    def bound(self, step: For) -> str:
        names = ", ".join(self.names[name] for name in step.names)
        return names + "," if step.unpack and len(step.names) == 1 else names

    def defer(self, body: Expr) -> None:
        """Note which values of `body` are computed when they are first used."""
        steps = [step for node in walk(body) if isinstance(node, Comprehension) for step in node.steps]
        values = [(step.names[0], let_value(step)) for step in steps if isinstance(step, For)]
        self._deferred = {name for name, value in values if isinstance(value, Op) and value.op == "once"}

    def steps(self, steps: Iterable[Step]) -> str:
        text = ""
        for step in steps:
            if not isinstance(step, For):
                text += f" if {self.text(step.test)}"
            elif step not in self._at_head:
                names, value = self.bound(step), let_value(step)
                text += f" for {names} in {self.looped(step.values) if value is None else f'[{self.text(value)}]'}"
        return text

    def function(self, function: Function, signature: Signature) -> str:
        body = signature.prepared(function.body)
        head = f"def {function.name}({self.items(map(Name, signature.names))}):"
        steps = [step for node in walk(body) if isinstance(node, Comprehension) for step in node.steps]
        loops = [step for step in steps if isinstance(step, For)]
        moved = {serial: step for step in loops if (serial := serial_of(step.names[0])) is not None}
        hoisted = [(step, value) for _, step in sorted(moved.items()) if (value := let_value(step)) is not None]
        self.defer(body)
        given = set(signature.names).difference(*(step.names for step in loops))
        first = [(step, value) for step, value in hoisted if free_names(value) <= given]
        self._at_head = {step for step, _ in first}
        lines = [(f"{self.names[step.names[0]]} = ", self.text(value)) for step, value in first]
        result = self.text(body)
        if function.is_test != _is_truth(body):
            result = f"{'bool' if function.is_test else 'int'}({result})"
        return "\n".join([head, *(statement(start, text, "    ") for start, text in (*lines, ("return ", result)))])


def _is_truth(expr: Expr) -> bool:
    """Whether it surely gives a `bool`."""
    if isinstance(expr, Op) and expr.op in ("and", "or"):
        return all(map(_is_truth, expr.args))
    return isinstance(expr, Op) and (expr.op in ("not", "any", "all") or is_comparison(expr.op))


def statement(start: str, expression: str, indent: str) -> str:
    rows = wrapped(start + expression, indent)
    return rows[0] if len(rows) == 1 else "\n".join(wrapped(f"{start}({expression})", indent))


def can_write(signature: Signature, test: Expr) -> bool:
    try:
        Writer({}).function(Function("test", test, is_test=True), signature)
    except Unsupported:
        return False
    return True


def program(plan: ListPlan, header: list[str], dialogue: Dialogue | None) -> str:
    """With no `dialogue`, it has no input and output."""
    tables: dict[str, str] = {}
    try:
        code = [Writer(tables).function(function, plan.signature) for function in plan.functions]
    except Unsupported as reason:
        raise InputError(phrase("this law cannot be exported: {reason}", reason=reason)) from None
    return source(
        header, tables, code, HELPERS, [] if dialogue is None else python_input.main(plan, plan.calls, dialogue)
    )


def source(
    header: list[str], tables: dict[str, str], code: list[str], helpers: Mapping[str, str], main: list[str]
) -> str:
    """`code` and `main`, after the imports, the `helpers` and the `tables` that they use."""
    used = used_helpers(helpers, (text.replace(":", " ") for text in code))  # A call may be the end of a slice.
    if tables:
        used.append("\n".join(row for text, name in tables.items() for row in wrapped(f"{name} = {text}")))
    code = [*used, *code, *main]
    imports = [f"import {module}" for module in _MODULES if re.search(rf"\b{module}\.", "\n".join(code))]
    return "\n\n\n".join(["\n".join([comment("#", [*header, "Needs: Python 3.6."]), *imports]), *code]) + "\n"
