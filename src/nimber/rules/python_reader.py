"""A Python function into a rule tree, where its source stays inside the language.

A name means what it is bound to, never what it is spelled like. Whatever is not understood for certain
makes the function opaque.
"""

from __future__ import annotations

import ast
import builtins
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import FunctionType
from typing import Any, NamedTuple

from nimber.model import limits
from nimber.rules.binding import sequence_names
from nimber.rules.functions import FUNCTIONS
from nimber.rules.python_source import definition_of
from nimber.rules.tokens import is_keyword
from nimber.rules.tree import (
    Clause,
    Comprehension,
    Expr,
    For,
    If,
    Name,
    Num,
    Op,
    Rule,
    Step,
    free_names,
    fresh_name,
    literal,
    map_rule,
    op,
    substitute,
    walk,
)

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
_CALLS: list[tuple[Any, str]] = [
    *((f, f.__name__) for f in (min, max, abs, sum, len, any, all, range, tuple, list, sorted)),
    *((f, f.__name__) for f in (math.gcd, math.isqrt, itertools.product)),
]
_MAX_CLAUSES = 256
_MISSING = object()


class _Opaque(Exception):
    pass


class Reading(NamedTuple):
    """The rule, or None; and `stale()`, which says whether a name that it relied on has been rebound."""

    rule: Rule | None
    stale: Callable[[], bool]


def read_function(function: object) -> Reading:
    if not isinstance(function, FunctionType) or (node := definition_of(function)) is None:
        return Reading(None, lambda: False)
    reader = _Reader(function)
    try:
        rule: Rule | None = reader.rule(node)
    except (_Opaque, RecursionError):
        rule = None
    return Reading(rule, lambda: any(reader.lookup(name) is not was for name, was in reader.seen.items()))


def _stored(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that statements assign. A comprehension keeps its own."""
    names: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.GeneratorExp | ast.ListComp):
            names |= _stored(ast.iter_child_nodes(node))
    return names


def _constant(value: object) -> bool:
    return type(value) in (int, bool) or (type(value) is tuple and all(map(_constant, value)))


class _Reader:
    def __init__(self, function: FunctionType) -> None:
        self._function = function
        self._locals: set[str] = set()
        self._parameters: list[str] = []
        self._blocks = 0
        self.seen: dict[str, object] = {}

    def rule(self, node: ast.FunctionDef | ast.Lambda) -> Rule:
        arguments = node.args
        names = tuple(a.arg for a in (*arguments.posonlyargs, *arguments.args))
        rest = arguments.vararg.arg if arguments.vararg else None
        self._parameters = [a.arg for a in arguments.kwonlyargs]
        body: list[ast.stmt] = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
        scope = frozenset((*names, *self._parameters, *([rest] if rest else [])))
        self._locals = _stored(body) | scope
        if arguments.kwarg or _stored(body) & set(self._parameters) or any(map(is_keyword, self._locals)):
            raise _Opaque
        rule = Rule(names, rest, None, tuple(self._block(body, (), scope, in_loop=False)))
        too_deep = any(len(clause.steps) > limits.LOOPS for clause in rule.clauses)
        if too_deep or len(rule.clauses) > _MAX_CLAUSES or sequence_names(rule) & set(names):
            raise _Opaque
        constants = {name: literal(value) for name, value in self.seen.items() if _constant(value)}
        return map_rule(rule, lambda expr: substitute(expr, constants))

    # Statements. `steps` are the loops and guards around them, and `scope` the names that have values.

    def _block(
        self, body: Sequence[ast.stmt], steps: tuple[Step, ...], scope: frozenset[str], *, in_loop: bool
    ) -> Iterator[Clause]:
        self._blocks += 1
        if self._blocks > 4 * _MAX_CLAUSES:
            raise _Opaque
        for index, node in enumerate(body):
            match node:
                case ast.Pass() | ast.Expr(ast.Constant()):
                    pass
                case ast.Expr(ast.Yield(value)) if value is not None:
                    yield Clause(self._expr(value, scope), steps)
                case ast.Expr(ast.YieldFrom(value)):
                    yield from self._collection(value, steps, scope)
                case ast.Continue():
                    return
                case ast.Return(value) if not in_loop:
                    if value is not None and not (isinstance(value, ast.Constant) and value.value is None):
                        yield from self._collection(value, steps, scope)
                    return
                case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if value is not None:
                    steps, scope = self._assign(target, self._expr(value, scope), steps, scope)
                case ast.AugAssign(ast.Name(name) as target, operator, value):
                    total = self._expr(ast.BinOp(ast.Name(name), operator, value), scope)
                    if any(isinstance(s, For) and name in s.names and _may_be_list(s.values) for s in steps):
                        raise _Opaque  # += changes a list in place, under its other names too.
                    steps, scope = self._assign(target, total, steps, scope)
                case ast.For(target, values, inner, []):
                    loop = self._loop(target, self._expr(values, scope))
                    if _stored(inner) & scope:
                        raise _Opaque  # A value is carried from one turn of the loop to the next.
                    yield from self._block(inner, (*steps, loop), scope.union(loop.names), in_loop=True)
                    scope = scope.difference(loop.names)
                case ast.If(test, then, otherwise):
                    guard = self._expr(test, scope)
                    jumps = any(isinstance(n, ast.Return | ast.Continue) for n in ast.walk(node))
                    forks = jumps or bool(_stored([node]))
                    after = body[index + 1 :] if forks else []
                    for holds, branch in ((guard, then), (op("not", guard), otherwise)):
                        yield from self._block([*branch, *after], (*steps, If(holds)), scope, in_loop=in_loop)
                    if forks:
                        return
                case _:
                    raise _Opaque

    def _assign(
        self, target: ast.expr, value: Expr, steps: tuple[Step, ...], scope: frozenset[str]
    ) -> tuple[tuple[Step, ...], frozenset[str]]:
        if _is_iterator(value):
            raise _Opaque  # It would be used up by its first loop.
        loop = self._loop(target, op("()", value))
        return (*steps, loop), scope.union(loop.names)

    def _loop(self, target: ast.expr, values: Expr) -> For:
        items = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
        names = tuple(item.id for item in items if isinstance(item, ast.Name))
        if len(set(names)) != len(items) or not names or any(is_keyword(n) or n in self._parameters for n in names):
            raise _Opaque
        return For(names, values, unpack=not isinstance(target, ast.Name))

    def _collection(self, node: ast.expr, steps: tuple[Step, ...], scope: frozenset[str]) -> Iterator[Clause]:
        """The clauses for a collection of targets."""
        match node:
            case ast.List(items) | ast.Tuple(items) if not any(isinstance(i, ast.Starred) for i in items):
                yield from (Clause(self._expr(item, scope), steps) for item in items)
            case ast.BinOp(left, ast.Add(), right) if isinstance(right, ast.List | ast.ListComp):
                yield from self._collection(left, steps, scope)
                yield from self._collection(right, steps, scope)
            case ast.IfExp(test, then, otherwise):
                guard = self._expr(test, scope)
                yield from self._collection(then, (*steps, If(guard)), scope)
                yield from self._collection(otherwise, (*steps, If(op("not", guard))), scope)
            case _:
                values = self._expr(node, scope)
                if isinstance(values, Comprehension):
                    yield Clause(values.item, steps + values.steps)
                else:
                    name = fresh_name("target_", self._locals)
                    yield Clause(Name(name), (*steps, For((name,), values)))

    # Expressions

    def lookup(self, name: str) -> object:
        """What a name that is not local is bound to now."""
        function = self._function
        if name in function.__code__.co_freevars and function.__closure__:
            try:
                return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
            except ValueError:
                return _MISSING
        return function.__globals__.get(name, getattr(builtins, name, _MISSING))

    def _outer(self, node: ast.expr, scope: frozenset[str]) -> object:
        if isinstance(node, ast.Name) and node.id not in self._locals and node.id not in scope:
            return self.seen.setdefault(node.id, self.lookup(node.id))
        if isinstance(node, ast.Attribute) and any(self._outer(node.value, scope) is m for m in (math, itertools)):
            return getattr(self._outer(node.value, scope), node.attr, _MISSING)
        return _MISSING

    def _expr(self, node: ast.expr | None, scope: frozenset[str]) -> Expr:
        def each(*nodes: ast.expr | None) -> tuple[Expr, ...]:
            return tuple(self._expr(inner, scope) for inner in nodes)

        match node:
            case None:
                return Op("none")
            case ast.Constant(int(value)):
                return Num(int(value))
            case ast.Name(name) if name in scope:
                return Name(name, self._parameters.index(name) if name in self._parameters else 0)
            case ast.Name(name) if _constant(self._outer(node, scope)):
                return Name(name)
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
            case ast.Starred(inner):
                return Op("star", each(inner))
            case ast.Subscript(sequence, ast.Slice(start, stop, step)):
                return Op("slice", each(sequence, start, stop, step))
            case ast.Subscript(sequence, index):
                return Op("index", each(sequence, index))
            case ast.GeneratorExp(item, loops) | ast.ListComp(item, loops):
                return self._comprehension(item, loops, scope, is_list=isinstance(node, ast.ListComp))
            case ast.Call(ast.Attribute(number, "bit_length" | "bit_count" as method), [], []):
                return op("popcount" if method == "bit_count" else method, Op("abs", each(number)))
            case ast.Call(callee, arguments, keywords):
                named = tuple(Op(f"{keyword.arg}=", each(keyword.value)) for keyword in keywords)
                return _call(self._outer(callee, scope), each(*arguments), named)
        raise _Opaque

    def _comprehension(
        self, item: ast.expr, loops: list[ast.comprehension], scope: frozenset[str], *, is_list: bool
    ) -> Expr:
        steps: list[Step] = []
        for loop in loops:
            steps.append(step := self._loop(loop.target, self._expr(loop.iter, scope)))
            scope = scope.union(step.names)
            steps += [If(self._expr(test, scope)) for test in loop.ifs]
        whole = Comprehension(self._expr(item, scope), tuple(steps), is_list)
        # In Python a name is one variable in all of a comprehension but its first sequence, and here one a loop.
        names = [name for step in steps if isinstance(step, For) for name in step.names]
        used_early = free_names(whole._replace(steps=(self._loop(loops[0].target, op("()")), *steps[1:])))
        if any(name in used_early or (names.count(name) > 1 and Name(name) in walk(whole)) for name in names):
            raise _Opaque
        return whole


def _is_iterator(value: Expr) -> bool:
    if isinstance(value, Comprehension):
        return not value.is_list or _is_iterator(value.item)
    holders = ("()", "[]", "if", "and", "or")
    return isinstance(value, Op) and (
        value.op == "product" or (value.op in holders and any(map(_is_iterator, value.args)))
    )


def _may_be_list(values: Expr) -> bool:
    return any(isinstance(n, Comprehension) or (isinstance(n, Op) and n.op == "[]") for n in walk(values))


def _call(function: object, args: tuple[Expr, ...], named: tuple[Op, ...]) -> Expr:
    name = next((name for known, name in _CALLS if known is function), None)
    if name in ("list", "sorted") and len(args) == 1 and not named:
        items = op("star", args[0])
        return op("[]", items if name == "list" else op("star", op("sort", items)))
    if name not in FUNCTIONS or any(n.op != f"{FUNCTIONS[name].keyword}=" for n in named):
        raise _Opaque
    if not FUNCTIONS[name].least <= len(args) <= FUNCTIONS[name].most:
        raise _Opaque
    if name == "gcd":  # Python's gcd takes negative numbers, and the language's does not.
        if any(isinstance(arg, Op) and arg.op == "star" for arg in args):
            raise _Opaque
        args = tuple(op("abs", arg) for arg in args)
    return Op(name, (*args, *named))
