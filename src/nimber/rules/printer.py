"""The one printer. As it stands it writes rule text; a target language overrides what it spells otherwise.

Law files and checkpoints compare rule text, so what `Printer` itself writes must never change.
"""

from collections.abc import Iterable, Mapping

from nimber.arith.decimal import to_decimal
from nimber.model.game import header_text
from nimber.rules.functions import KEYWORD_ARGUMENTS
from nimber.rules.tree import (
    BINARY_LEVELS,
    Clause,
    Comprehension,
    Expr,
    For,
    Name,
    Num,
    Op,
    Rule,
    Step,
    Text,
    is_comparison,
)

OR, AND, NOT, COMPARE, BINARY = range(5)
_LEVEL = {sign: BINARY + level for level, signs in enumerate(BINARY_LEVELS) for sign in signs}
SUM, UNARY = _LEVEL["+"], BINARY + len(BINARY_LEVELS)
POWER, ATOM = UNARY + 1, UNARY + 2

Written = tuple[str, int]
"""Text, and how tightly it binds."""


def bracketed(written: Written, needs: int) -> str:
    text, level = written
    return text if level >= needs else f"({text})"


class Printer:
    signs: Mapping[str, str] = {}
    """The signs that a target writes otherwise."""

    def text(self, expr: Expr, needs: int = OR) -> str:
        """`expr` as text, in brackets if it binds more loosely than `needs`."""
        return bracketed(self.write(expr), needs)

    def items(self, items: Iterable[Expr]) -> str:
        return ", ".join(map(self.text, items))

    def call(self, function: str, args: Iterable[Expr]) -> Written:
        return f"{function}({self.items(args)})", ATOM

    def infix(self, name: str, left: Expr, right: Expr) -> Written:
        sign, level = self.signs.get(name, name), _LEVEL[name]
        if level < SUM:  # Few readers know where these stand among the other operators.
            chained = isinstance(left, Op) and left.op == name
            return f"{self.text(left, level if chained else UNARY)} {sign} {self.text(right, UNARY)}", level
        return f"{self.text(left, level)} {sign} {self.text(right, level + 1)}", level

    def write(self, expr: Expr) -> Written:
        if isinstance(expr, Num):
            return to_decimal(expr.value), ATOM if expr.value >= 0 else UNARY
        if isinstance(expr, Text):
            return f"'{expr.value}'" if '"' in expr.value else f'"{expr.value}"', ATOM
        if isinstance(expr, Name):
            return expr.id, ATOM
        if isinstance(expr, Comprehension):
            inside = self.text(expr.item) + self.steps(expr.steps)
            return f"[{inside}]" if expr.is_list else f"({inside})", ATOM
        name, args = expr.op, expr.args
        if name in _LEVEL:
            return self._xor(expr) if name == "^" else self.infix(name, *args)
        if is_comparison(name):
            links = [f"{sign} {self._values(arg)}" for sign, arg in zip(name.split(","), args[1:], strict=True)]
            return " ".join([self.text(args[0], BINARY), *links]), COMPARE
        match name:
            case "or" | "and":
                level = OR if name == "or" else AND
                return f" {name} ".join(self.text(arg, level + 1) for arg in args), level
            case "not":
                return "not " + self.text(args[0], NOT), NOT
            case "neg" | "~":
                return ("-" if name == "neg" else "~") + self.text(args[0], UNARY), UNARY
            case "**":
                return f"{self.text(args[0], ATOM)}**{self.text(args[1], UNARY)}", POWER
            case "if":
                return f"({self.text(args[1])} if {self.text(args[0])} else {self.text(args[2])})", ATOM
            case "..":
                return self.call("range", (args[0], Op("+", (args[1], Num(1)))))
            case "()":
                return f"({self.items(args)},)" if len(args) == 1 else f"({self.items(args)})", ATOM
            case "[]":
                return f"[{self.items(args)}]", ATOM
            case "star":
                return "*" + self.text(args[0], BINARY), ATOM
            case _ if name in KEYWORD_ARGUMENTS:
                return name + self.text(args[0]), ATOM
            case "none":
                return "", ATOM
            case "index" | "slice":
                bounds = args[1:3] if args[-1] == Op("none") else args[1:]
                return f"{self.text(args[0], ATOM)}[{':'.join(map(self.text, bounds))}]", ATOM
        if len(args) == 1 and isinstance(args[0], Comprehension) and not args[0].is_list:
            return name + self.text(args[0]), ATOM
        return self.call(name, args)

    def steps(self, steps: Iterable[Step]) -> str:
        text = ""
        for step in steps:
            if isinstance(step, For):
                comma = "," if step.unpack and len(step.names) == 1 else ""
                names = ", ".join(step.names) + comma
                if step.is_let and isinstance(step.values, Op):
                    text += f" let {names} = {self.text(step.values.args[0])}"
                else:
                    text += f" for {names} in {self._values(step.values)}"
            else:
                text += f" if {self.text(step.test)}"
        return text

    def _values(self, expr: Expr) -> str:
        if isinstance(expr, Op) and expr.op == "..":
            return "..".join(self.text(end, BINARY) for end in expr.args)
        return self.text(expr, BINARY)

    def _xor(self, expr: Op) -> Written:
        """`a ^ b ^ c` between plain names; otherwise `xor(...)`, which the parser never finds ambiguous."""
        terms: list[Expr] = [expr]
        while isinstance(first := terms[0], Op) and first.op == "^":
            terms[:1] = first.args
        if all(isinstance(term, Name) for term in terms):
            return " ^ ".join(map(self.text, terms)), _LEVEL["^"]
        return self.call("xor", terms)


def expr_text(expr: Expr, needs: int = OR) -> str:
    """`expr` as rule text that parses to the same meaning.

    >>> expr_text(Op("%", (Name("n"), Op("+", (Name("m"), Num(1))))))
    'n % (m + 1)'
    """
    return Printer().text(expr, needs)


def clause_text(clause: Clause) -> str:
    return expr_text(clause.target) + Printer().steps(clause.steps)


def rule_text(rule: Rule) -> str:
    head = header_text(rule.names, rule.rest, rule.letters, rule.on)
    where = "" if rule.where is None else " where " + expr_text(rule.where)
    goals = [f"{'wins' if goal.wins else 'loses'} if {expr_text(goal.test)}" for goal in rule.goals]
    clauses = [*map(clause_text, rule.clauses), *goals]
    return f"{head}{where} -> {'; '.join(clauses) or '[] if False'}"
