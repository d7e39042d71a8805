"""Python's expressions as the language's."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence

from nimber.model.phrases import phrase
from nimber.rules.python.calls import as_list, is_copy, is_known, read_call, read_method
from nimber.rules.python.definitions import Definition, mentioned, stored
from nimber.rules.python.opaque import Opaque, blaming
from nimber.rules.python.outer import MISSING, MOST_ITEMS, constant
from nimber.rules.tokens import is_keyword
from nimber.rules.tree import Comprehension, Expr, For, If, Name, Num, Op, Step, Text, fresh_name, op, walk

Scope = frozenset[str]
"""The names that have values."""

_SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "xor",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.USub: "neg",
    ast.Invert: "~",
    ast.Not: "not",
    ast.And: "and",
    ast.Or: "or",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
}
_LACKING: dict[type, str] = {
    ast.Div: "/",
    ast.Is: "`is`",
    ast.IsNot: "`is not`",
    ast.Dict: phrase("a dict"),
    ast.DictComp: phrase("a dict"),
    ast.Lambda: phrase("a lambda"),
    ast.JoinedStr: phrase("an f-string"),
    ast.NamedExpr: ":=",
    ast.Attribute: phrase("an attribute"),
}


class Expressions:
    """Those of one function. `inline` gives the value of a call of another of the user's functions."""

    def __init__(
        self, function: Definition, parameters: Sequence[str], inline: Callable[[ast.Call, Scope], Expr]
    ) -> None:
        self._function, self.parameters, self._inline = function, parameters, inline
        self.taken = {node.id for node in ast.walk(function.node) if isinstance(node, ast.Name)} | function.arguments
        """No new variable may have one of these names."""
        self.lists: set[str] = set()
        """The names that are known to hold lists."""
        self.in_comprehensions: list[str] = []
        """The variables of the comprehensions around the expression that is being read."""
        self.on_words = False
        """Whether it has called a method that only a string has."""

    def read(self, node: ast.expr | None, scope: Scope) -> Expr:
        with blaming(node):
            return self._read(node, scope)

    def _read(self, node: ast.expr | None, scope: Scope) -> Expr:
        def each(*nodes: ast.expr | None) -> tuple[Expr, ...]:
            return tuple(self.read(inner, scope) for inner in nodes)

        match node:
            case None:
                return Op("none")
            case ast.Constant(int(value)):
                return Num(int(value))
            case ast.Constant(str(text)):
                return Text(text)
            case ast.Constant(other):
                raise Opaque(phrase("has the value {other!r}, which is no integer", other=other))
            case ast.Name(name) if name in scope:
                return Name(name, self.parameters.index(name) if name in self.parameters else 0)
            case ast.Name(name) if self._function.is_local(name):
                raise Opaque(phrase("uses {name} where it has no value, or one that a loop has left in it", name=name))
            case ast.Name() | ast.Attribute() if (outer := self._function.bound_to(node, scope)) is not MISSING:
                if (found := constant(outer)) is None:
                    reason = phrase(
                        "uses {name}, which is not a number, a word, or a list or set of up to {limit:,} of them",
                        name=ast.unparse(node),
                        limit=MOST_ITEMS,
                    )
                    raise Opaque(reason)
                return found
            case ast.Name(name):
                raise Opaque(phrase("uses {name}, which is not defined", name=name))
            case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
                return Op(_SIGNS[type(sign)], each(left, right))
            case ast.UnaryOp(unary, operand) if type(unary) in _SIGNS:
                return Op(_SIGNS[type(unary)], each(operand))
            case ast.BoolOp(word, values):
                return Op(_SIGNS[type(word)], each(*values))
            case ast.Compare(left, signs, others) if all(type(sign) in _SIGNS for sign in signs):
                return Op(",".join(_SIGNS[type(sign)] for sign in signs), each(left, *others))
            case ast.IfExp(test, then, otherwise):
                return Op("if", each(test, then, otherwise))
            case ast.Tuple(items) | ast.List(items):
                return Op("()" if isinstance(node, ast.Tuple) else "[]", each(*items))
            case ast.Set(items):
                return op("set", Op("()", each(*items)))
            case ast.Starred(inner):
                return Op("star", each(inner))
            case ast.Subscript(sequence, ast.Slice(start, stop, step)):
                return Op("slice", each(sequence, start, stop, step))
            case ast.Subscript(sequence, index):
                return Op("index", each(sequence, index))
            case ast.GeneratorExp(item, loops) | ast.ListComp(item, loops):
                return self.comprehension(item, loops, scope, is_list=isinstance(node, ast.ListComp))
            case ast.SetComp(item, loops):
                return op("set", self.comprehension(item, loops, scope, is_list=False))
            case ast.Call():
                return self._call(node, scope)
        parts = [node, *ast.iter_child_nodes(node)]
        lacking = next((_LACKING[type(part)] for part in parts if type(part) in _LACKING), phrase("an expression"))
        raise Opaque(phrase("has {what}, which rules lack", what=lacking))

    def _call(self, node: ast.Call, scope: Scope) -> Expr:
        function = self._function.bound_to(node.func, scope)
        match node:
            case ast.Call(ast.Attribute(ast.Name(name) as copied, "copy"), [], []) if name in self.lists:
                return as_list(self.read(copied, scope))
            case ast.Call(_, [ast.Name(name) as copied], []) if is_copy(function) and name in self.lists:
                return as_list(self.read(copied, scope))
            case ast.Call(ast.Attribute(owner, method), arguments, []) if function is MISSING:
                self.on_words |= method not in ("bit_length", "bit_count", "count")
                return read_method(self.read(owner, scope), method, tuple(self.read(x, scope) for x in arguments))
            case ast.Call(_, arguments, keywords) if is_known(function):
                named = tuple(op(f"{keyword.arg}=", self.read(keyword.value, scope)) for keyword in keywords)
                return read_call(function, tuple(self.read(x, scope) for x in arguments), named)
        return self._inline(node, scope)

    def comprehension(
        self, item: ast.expr, loops: list[ast.comprehension], scope: Scope, *, is_list: bool = False
    ) -> Comprehension:
        steps: list[Step] = []
        around = self.in_comprehensions
        self.in_comprehensions = [*around, *stored(loop.target for loop in loops)]
        for loop in loops:
            if not self.lists.isdisjoint(stored([loop.target])):
                raise Opaque(phrase("loops with the name of a list"))
            steps += self.loops(loop.target, self.read(loop.iter, scope))
            scope |= stored([loop.target])
            steps += [If(self.read(test, scope)) for test in loop.ifs]
        whole = Comprehension(self.read(item, scope), tuple(steps), is_list)
        self.in_comprehensions = around
        # In Python a name is one variable in all of a comprehension but its first sequence, and here one a loop.
        names = [name for step in steps if isinstance(step, For) for name in step.names]
        is_twice = any(names.count(name) > 1 and Name(name) in walk(whole) for name in names)
        if is_twice or not _used_early(loops).isdisjoint(names):
            raise Opaque(phrase("gives one name two meanings in a comprehension"))
        return whole

    def loops(self, target: ast.expr, values: Expr) -> tuple[For, ...]:
        """The loop, and then a `let` for each tuple inside its target, as in `for i, (a, b) in`."""
        if not isinstance(target, ast.Tuple) or all(isinstance(item, ast.Name) for item in target.elts):
            return (self.loop(target, values),)
        names = [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]
        if len(set(names)) < len(names):
            raise Opaque(phrase("assigns one name twice"))
        items: list[ast.expr] = []
        spread: list[For] = []
        for item in target.elts:
            if isinstance(item, ast.Tuple):
                self.taken.add(row := fresh_name("row", self.taken))
                spread.append(self.loop(item, op("()", Name(row)))._replace(is_let=True))
                item = ast.Name(row)
            items.append(item)
        return self.loop(ast.Tuple(items), values), *spread

    def loop(self, target: ast.expr, values: Expr) -> For:
        items = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
        names = tuple(item.id for item in items if isinstance(item, ast.Name))
        if len(set(names)) != len(items) or not names:
            raise Opaque(phrase("assigns to something other than a few distinct names"))
        for name in names:
            if is_keyword(name) or name in self.parameters:
                raise Opaque(phrase("assigns {name}, which is a parameter or a word of the rule language", name=name))
        return For(names, values, unpack=not isinstance(target, ast.Name))


def _used_early(loops: Sequence[ast.comprehension]) -> set[str]:
    """The names that are used before their loop, but for those in the first sequence."""
    bound: set[str] = set()
    early: set[str] = set()
    for loop in loops:
        early |= mentioned(loop.iter) - bound if bound else set()
        bound |= stored([loop.target])
        early |= mentioned(*loop.ifs) - bound
    return early
