"""Trees back into rule text that parses to the same meaning."""

from collections.abc import Iterable

from nimber.arith.decimal import to_decimal
from nimber.rules.tree import BINARY_LEVELS, Clause, Comprehension, Expr, For, Name, Num, Op, Rule, Step, is_comparison

_OR, _AND, _NOT, _COMPARE, _BINARY = range(5)
_LEVEL = {sign: _BINARY + level for level, signs in enumerate(BINARY_LEVELS) for sign in signs}
_UNARY = _BINARY + len(BINARY_LEVELS)
_POWER, _ATOM = _UNARY + 1, _UNARY + 2


def expr_text(expr: Expr, needs: int = _OR) -> str:
    """`expr` as text, in brackets if it binds more loosely than `needs`.

    >>> from nimber.rules.parser import parse_formula
    >>> expr_text(parse_formula("(n%(m+1))==0", "nm"))
    'n % (m + 1) == 0'
    """
    text, level = _write(expr)
    return text if level >= needs else f"({text})"


def clause_text(clause: Clause) -> str:
    return expr_text(clause.target) + _steps(clause.steps)


def rule_text(rule: Rule) -> str:
    head = ", ".join(rule.names + (() if rule.rest is None else ("*" + rule.rest,)))
    where = "" if rule.where is None else " where " + expr_text(rule.where)
    goals = [f"{'wins' if goal.wins else 'loses'} if {expr_text(goal.test)}" for goal in rule.goals]
    clauses = [*map(clause_text, rule.clauses), *goals]
    return f"{head}{where} -> {'; '.join(clauses) or '[] if False'}"


def _steps(steps: Iterable[Step]) -> str:
    text = ""
    for step in steps:
        if isinstance(step, For):
            comma = "," if step.unpack and len(step.names) == 1 else ""
            text += f" for {', '.join(step.names)}{comma} in {_values(step.values)}"
        else:
            text += f" if {expr_text(step.test)}"
    return text


def _values(expr: Expr) -> str:
    if isinstance(expr, Op) and expr.op == "..":
        return "..".join(expr_text(end, _BINARY) for end in expr.args)
    return expr_text(expr, _BINARY)


def _items(items: Iterable[Expr]) -> str:
    return ", ".join(map(expr_text, items))


def _write(expr: Expr) -> tuple[str, int]:
    if isinstance(expr, Num):
        return to_decimal(expr.value), _ATOM if expr.value >= 0 else _UNARY
    if isinstance(expr, Name):
        return expr.id, _ATOM
    if isinstance(expr, Comprehension):
        inside = expr_text(expr.item) + _steps(expr.steps)
        return f"[{inside}]" if expr.is_list else f"({inside})", _ATOM
    name, args = expr.op, expr.args
    if name == "^":
        return _xor(expr)
    if name in _LEVEL:
        level = _LEVEL[name]
        if name in ("&", "|", "<<", ">>"):  # Few readers know where these stand among the other operators.
            same = isinstance(args[0], Op) and args[0].op == name
            return f"{expr_text(args[0], level if same else _UNARY)} {name} {expr_text(args[1], _UNARY)}", level
        return f"{expr_text(args[0], level)} {name} {expr_text(args[1], level + 1)}", level
    if is_comparison(name):
        links = [f"{sign} {_values(arg)}" for sign, arg in zip(name.split(","), args[1:], strict=True)]
        return " ".join([expr_text(args[0], _BINARY), *links]), _COMPARE
    match name:
        case "or" | "and":
            level = _OR if name == "or" else _AND
            return f" {name} ".join(expr_text(arg, level + 1) for arg in args), level
        case "not":
            return "not " + expr_text(args[0], _NOT), _NOT
        case "neg" | "~":
            return ("-" if name == "neg" else "~") + expr_text(args[0], _UNARY), _UNARY
        case "**":
            return f"{expr_text(args[0], _ATOM)}**{expr_text(args[1], _UNARY)}", _POWER
        case "if":
            return f"({expr_text(args[1])} if {expr_text(args[0])} else {expr_text(args[2])})", _ATOM
        case "..":
            return f"range({expr_text(args[0])}, {expr_text(Op('+', (args[1], Num(1))))})", _ATOM
        case "()":
            return f"({_items(args)}{',' * (len(args) == 1)})", _ATOM
        case "[]":
            return f"[{_items(args)}]", _ATOM
        case "star":
            return "*" + expr_text(args[0], _BINARY), _ATOM
        case "default=" | "repeat=":
            return name + expr_text(args[0]), _ATOM
        case "none":
            return "", _ATOM
        case "index" | "slice":
            bounds = args[1:3] if args[-1] == Op("none") else args[1:]
            return f"{expr_text(args[0], _ATOM)}[{':'.join(map(expr_text, bounds))}]", _ATOM
    if len(args) == 1 and isinstance(args[0], Comprehension) and not args[0].is_list:
        return name + expr_text(args[0]), _ATOM
    return f"{name}({_items(args)})", _ATOM


def _xor(expr: Op) -> tuple[str, int]:
    """`a ^ b ^ c` between plain names; otherwise `xor(...)`, which the parser never finds ambiguous."""
    terms: list[Expr] = [expr]
    while isinstance(first := terms[0], Op) and first.op == "^":
        terms[:1] = first.args
    if all(isinstance(term, Name) for term in terms):
        return " ^ ".join(map(expr_text, terms)), _LEVEL["^"]
    return f"xor({_items(terms)})", _ATOM
