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
from typing import NamedTuple

from nimber.model import limits
from nimber.rules.binding import sequence_names
from nimber.rules.python_calls import Opaque, read_call, read_method, require_consumed
from nimber.rules.python_lists import after_method, as_list, changed_list, private_lists
from nimber.rules.python_source import definition_of
from nimber.rules.ranks import rank, ranks_after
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
    Text,
    expressions,
    free_names,
    fresh_name,
    let,
    literal,
    map_rule,
    op,
    quoted_words,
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
_MAX_CLAUSES = 256
_MISSING = object()


class Reading(NamedTuple):
    """The rule, or None; and `stale()`, which says whether a name that it relied on has been rebound.

    If the last argument is used as a sequence, it is taken for a word, and `rule.letters` are those in the source.
    """

    rule: Rule | None
    stale: Callable[[], bool]


def read_function(function: object) -> Reading:
    if not isinstance(function, FunctionType) or (node := definition_of(function)) is None:
        return Reading(None, lambda: False)
    reader = _Reader(function)
    try:
        rule: Rule | None = reader.rule(node)
    except (Opaque, RecursionError):
        rule = None
    return Reading(rule, lambda: any(reader.lookup(name) is not was for name, was in reader.seen.items()))


def _stored(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that statements assign. A comprehension keeps its own."""
    names: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif (changed := changed_list(node)) is not None:
            names.add(changed)
        elif not isinstance(node, ast.GeneratorExp | ast.ListComp):
            names |= _stored(ast.iter_child_nodes(node))
    return names


def _constant(value: object) -> bool:
    return type(value) in (int, bool, str) or (type(value) is tuple and all(map(_constant, value)))


class _Reader:
    def __init__(self, function: FunctionType) -> None:
        self._function = function
        self._locals: set[str] = set()
        self._parameters: list[str] = []
        self._spelled: set[str] = set()
        self._lists: set[str] = set()
        self._ranks: dict[str, int] = {}
        self._on_words = False
        """Whether it has called a method that only a string has."""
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
            raise Opaque
        self._spelled = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)} | scope
        self._ranks = {rest: 1} if rest else {}
        self._lists = private_lists(body, lambda callee: self._outer(callee, scope))
        if self._lists & scope:
            raise Opaque
        rule = Rule(names, rest, None, tuple(self._block(body, (), scope, in_loop=False)))
        too_deep = any(len(clause.steps) > limits.LOOPS for clause in rule.clauses)
        if too_deep or len(rule.clauses) > _MAX_CLAUSES:
            raise Opaque
        require_consumed(rule)
        constants = {name: literal(value) for name, value in self.seen.items() if _constant(value)}
        rule = map_rule(rule, lambda expr: substitute(expr, constants))
        nodes = [node for expr in expressions(rule) for node in walk(expr)]
        texts = quoted_words(expressions(rule))
        if not (sequences := sequence_names(rule) & set(names)) and not texts and not self._on_words:
            return rule
        letters = "".join(sorted(set("".join(texts))))
        formats = "%" in letters and any(isinstance(node, Op) and node.op == "%" for node in nodes)
        if rest is not None or not names or sequences != {names[-1]} or formats:
            raise Opaque
        return rule._replace(names=names[:-1], rest=names[-1], letters=letters)

    # Statements. `steps` are the loops and guards around them, and `scope` the names that have values.

    def _block(
        self, body: Sequence[ast.stmt], steps: tuple[Step, ...], scope: frozenset[str], *, in_loop: bool
    ) -> Iterator[Clause]:
        self._blocks += 1
        if self._blocks > 4 * _MAX_CLAUSES:
            raise Opaque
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
                case ast.Assign() | ast.AugAssign() | ast.Delete() | ast.Expr() if _changes_a_list(node):
                    steps += tuple(self._changes(node, steps, scope))
                case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if value is not None:
                    steps, scope = self._assign(target, self._expr(value, scope), steps, scope)
                case ast.AugAssign(ast.Name(name) as target, operator, value):
                    total = self._expr(ast.BinOp(ast.Name(name), operator, value), scope)
                    if any(isinstance(s, For) and name in s.names and _may_be_list(s.values) for s in steps):
                        raise Opaque  # += changes a list in place, under its other names too.
                    steps, scope = self._assign(target, total, steps, scope)
                case ast.For(target, values, inner, []):
                    loops = self._loops(target, self._expr(values, scope))
                    looped = _stored([target])
                    if _stored(inner) & scope:
                        raise Opaque  # A value is carried from one turn of the loop to the next.
                    yield from self._block(inner, steps + loops, scope | looped, in_loop=True)
                    scope -= looped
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
                    raise Opaque

    def _assign(
        self, target: ast.expr, value: Expr, steps: tuple[Step, ...], scope: frozenset[str]
    ) -> tuple[tuple[Step, ...], frozenset[str]]:
        if _is_iterator(value):
            raise Opaque  # It would be used up by its first loop.
        loop = self._loop(target, op("()", value))._replace(is_let=bool(self._lists))
        return (*steps, loop), scope.union(loop.names)

    def _changes(self, node: ast.stmt, steps: tuple[Step, ...], scope: frozenset[str]) -> Iterator[For]:
        """A `let` for each change that the statement makes to a list."""

        def item(target: ast.expr) -> tuple[Name, Expr]:
            if not isinstance(target, ast.Subscript) or isinstance(target.slice, ast.Slice):
                raise Opaque
            if not isinstance(items := self._expr(target.value, scope), Name) or items.id not in self._lists:
                raise Opaque
            return items, self._expr(target.slice, scope)

        def setting(target: ast.expr, value: Expr) -> For:
            items, index = item(target)
            return _changed(items.id, as_list(op("put", items, index, value)))

        match node:
            case ast.Assign([ast.Subscript() as target], value):
                yield setting(target, self._expr(value, scope))
            case ast.Assign([ast.Tuple(targets)], value):
                names = [fresh_name(f"item{at}", self._spelled) for at in range(len(targets))]
                yield _changed("", self._expr(value, scope))._replace(names=tuple(names), unpack=True)
                yield from map(setting, targets, map(Name, names))
            case ast.Assign(targets, ast.Constant() as value):
                yield from (setting(target, self._expr(value, scope)) for target in targets)
            case ast.AugAssign(target, operator, value):
                if (
                    isinstance(operator, ast.Add | ast.Mult)
                    and rank(item(target)[0], ranks_after(steps, self._ranks)) > 1
                ):
                    raise Opaque  # The item may be a list, which += changes in place.
                yield setting(target, self._expr(ast.BinOp(target, operator, value), scope))
            case ast.Delete([target]):
                items, index = item(target)
                yield _changed(items.id, as_list(op("remove", items, index)))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method), arguments, [])) if name in scope:
                given = tuple(self._expr(argument, scope) for argument in arguments)
                yield _changed(name, after_method(Name(name), method, given))
            case _:
                raise Opaque

    def _loops(self, target: ast.expr, values: Expr) -> tuple[For, ...]:
        """The loop, and then a `let` for each tuple inside its target, as in `for i, (a, b) in`."""
        if not isinstance(target, ast.Tuple) or all(isinstance(item, ast.Name) for item in target.elts):
            return (self._loop(target, values),)
        names = [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]
        if len(set(names)) < len(names):
            raise Opaque
        items: list[ast.expr] = []
        spread: list[For] = []
        for item in target.elts:
            if isinstance(item, ast.Tuple):
                self._spelled.add(row := fresh_name("row", self._spelled))
                spread.append(self._loop(item, op("()", Name(row)))._replace(is_let=True))
                item = ast.Name(row)
            items.append(item)
        return self._loop(ast.Tuple(items), values), *spread

    def _loop(self, target: ast.expr, values: Expr) -> For:
        items = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
        names = tuple(item.id for item in items if isinstance(item, ast.Name))
        if len(set(names)) != len(items) or not names or any(is_keyword(n) or n in self._parameters for n in names):
            raise Opaque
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
        if isinstance(node, ast.Attribute) and self._is_module(node.value, scope):
            return getattr(self._outer(node.value, scope), node.attr, _MISSING)
        return _MISSING

    def _is_module(self, node: ast.expr, scope: frozenset[str]) -> bool:
        return any(self._outer(node, scope) is module for module in (math, itertools))

    def _expr(self, node: ast.expr | None, scope: frozenset[str]) -> Expr:
        def each(*nodes: ast.expr | None) -> tuple[Expr, ...]:
            return tuple(self._expr(inner, scope) for inner in nodes)

        match node:
            case None:
                return Op("none")
            case ast.Constant(int(value)):
                return Num(int(value))
            case ast.Constant(str(text)):
                return Text(text)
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
            case ast.Call(ast.Attribute(owner, method) as callee, arguments, []) if (
                self._outer(callee, scope) is _MISSING
            ):
                self._on_words |= method not in ("bit_length", "bit_count", "count")
                return read_method(self._expr(owner, scope), method, each(*arguments))
            case ast.Call(callee, arguments, keywords):
                named = tuple(Op(f"{keyword.arg}=", each(keyword.value)) for keyword in keywords)
                return read_call(self._outer(callee, scope), each(*arguments), named)
        raise Opaque

    def _comprehension(
        self, item: ast.expr, loops: list[ast.comprehension], scope: frozenset[str], *, is_list: bool
    ) -> Expr:
        steps: list[Step] = []
        for loop in loops:
            steps += self._loops(loop.target, self._expr(loop.iter, scope))
            scope |= _stored([loop.target])
            steps += [If(self._expr(test, scope)) for test in loop.ifs]
        whole = Comprehension(self._expr(item, scope), tuple(steps), is_list)
        # In Python a name is one variable in all of a comprehension but its first sequence, and here one a loop.
        names = [name for step in steps if isinstance(step, For) for name in step.names]
        first = next(step for step in steps if isinstance(step, For))
        used_early = free_names(whole._replace(steps=(first._replace(values=op("()")), *steps[1:])))
        if any(name in used_early or (names.count(name) > 1 and Name(name) in walk(whole)) for name in names):
            raise Opaque
        return whole


def _changes_a_list(node: ast.stmt) -> bool:
    return any(map(changed_list, ast.walk(node)))


def _changed(name: str, value: Expr) -> For:
    if any(map(_is_iterator, _held(value))):
        raise Opaque
    return let(name, value)


def _held(value: Expr) -> Iterator[Expr]:
    """`value`, and the item that it puts into a list."""
    yield value
    yield from (node.args[2] for node in walk(value) if isinstance(node, Op) and node.op == "put")


def _is_iterator(value: Expr) -> bool:
    if isinstance(value, Comprehension):
        return not value.is_list or _is_iterator(value.item)
    holders = ("()", "[]", "if", "and", "or")
    return isinstance(value, Op) and (
        value.op == "product" or (value.op in holders and any(map(_is_iterator, value.args)))
    )


def _may_be_list(values: Expr) -> bool:
    return any(isinstance(n, Comprehension) or (isinstance(n, Op) and n.op in ("[]", "sorted")) for n in walk(values))
