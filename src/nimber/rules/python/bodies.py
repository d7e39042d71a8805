"""The body of a function as clauses or as one value, with the user's other functions written in where it calls them."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from types import FunctionType, MethodType

from nimber.model.phrases import phrase
from nimber.rules.python.breaks import Steps
from nimber.rules.python.calls import is_iterator
from nimber.rules.python.collecting import as_generator
from nimber.rules.python.definitions import Definition, definition, mentioned, own_nodes, stored
from nimber.rules.python.expressions import Expressions, Scope
from nimber.rules.python.lists import SHARED, holds
from nimber.rules.python.opaque import Opaque, blaming
from nimber.rules.python.outer import Relied, constant, uncached
from nimber.rules.python.rewriting import plainer, without_noise
from nimber.rules.python.statements import Statements
from nimber.rules.tree import FALSE, TRUE, Clause, Comprehension, Expr, For, Op, is_star, op, substitute, walk

_MOST_NODES, _MOST_STEPS = 2000, 2000
_TOO_LARGE = phrase("grows too large once its calls and names are written out")


class Work:
    """What the bodies of one reading share."""

    def __init__(self, relied: Relied, parameters: Sequence[str]) -> None:
        self.relied, self.parameters = relied, parameters
        self.open: list[ast.AST] = []
        """The functions that are being read, each inside the one before."""
        self.steps = 0
        self.on_words = self.breaks = False


class Body:
    def __init__(self, function: Definition, work: Work, ranks: dict[str, int], *, is_helper: bool) -> None:
        self._function, self._work, self._ranks = function, work, ranks
        self._shared = function.arguments | function.enclosing if is_helper else frozenset(work.parameters)
        self.expressions = Expressions(function, work.parameters, self._value_of_call)
        self._nested = _nested_functions(function)
        function.body = without_noise([node for node in function.body if node not in self._nested.values()], function)

    @contextmanager
    def _reading(self, body: Sequence[ast.stmt], *, any_order: bool) -> Iterator[Statements]:
        work, function = self._work, self._function
        work.open.append(function.node)
        work.breaks |= any(isinstance(node, ast.Break) for node in own_nodes(body))
        try:
            yield Statements(
                function, body, self.expressions, self._items_of_call, self._ranks, self._shared, any_order=any_order
            )
        finally:
            work.open.pop()
            work.on_words |= self.expressions.on_words

    def clauses(self, scope: Scope, steps: Steps = (), *, any_order: bool = True) -> list[Clause]:
        """For each item that the function yields, or that the collection which it returns has."""
        function = self._function
        with blaming(function.node, function.path):
            gathered = as_generator(function) if any_order else None
            body = plainer(function.body if gathered is None else gathered, function)
            with self._reading(body, any_order=any_order) as statements:
                return list(statements.block(body, steps, scope))

    def value(self, scope: Scope) -> Expr:
        """What the function returns."""
        function = self._function
        with blaming(function.node, function.path):
            if not function.is_generator:
                with self._reading(body := plainer(function.body, function), any_order=False) as statements:
                    return self._returned(statements, body, (), scope)
            match self.clauses(scope, any_order=False):
                case [Clause(item, (For(), *_) as steps)]:
                    return Comprehension(item, steps, is_list=False)
            raise Opaque(phrase("yields in several places, and is called where the order of its items could matter"))

    def _returned(self, statements: Statements, body: Sequence[ast.stmt], steps: Steps, scope: Scope) -> Expr:
        if not body:
            raise Opaque(phrase("may end without a value"))
        node, rest, read = body[0], body[1:], self.expressions.read
        self._count_work()
        with blaming(node):
            match node:
                case ast.Return(value) if value is not None:
                    return read(value, scope)
                case ast.If(test, then, otherwise):
                    branches = (self._returned(statements, [*each, *rest], steps, scope) for each in (then, otherwise))
                    return _chosen(read(test, scope), *branches)
                case ast.For(target, values, [ast.If(test, [ast.Return(ast.Constant() as answer)], [])], []):
                    is_met = self.expressions.comprehension(test, [ast.comprehension(target, values, [], 0)], scope)
                    otherwise_value = self._returned(statements, rest, steps, scope - stored([target]))
                    return _chosen(op("any", is_met), read(answer, scope), otherwise_value)
            after, scope = statements.assigned(node, steps, scope)
            result = self._returned(statements, rest, after, scope)
            for step in reversed(after[len(steps) :]):
                assert isinstance(step, For)
                result = _with(result, _assignments(step))
            return result

    def _count_work(self) -> None:
        self._work.steps += 1
        if self._work.steps > _MOST_STEPS:
            raise Opaque(_TOO_LARGE)

    # Calls of the user's other functions

    def _value_of_call(self, call: ast.Call, scope: Scope) -> Expr:
        if (found := self._helper(call, scope)) is None:
            raise Opaque(phrase("calls {name}, which rules lack", name=ast.unparse(call.func)))
        helper, inner, arguments = found
        value = _with(helper.value(inner), arguments)
        if self._is_cached(call, scope) and is_iterator(value):
            reason = phrase("calls {name}, whose cache keeps an iterator that is used up", name=ast.unparse(call.func))
            raise Opaque(reason)
        return self._unshared(value)

    def _is_cached(self, call: ast.Call, scope: Scope) -> bool:
        function = self._function.bound_to(call.func, scope)
        return uncached(function) is not function

    def _items_of_call(self, call: ast.Call, scope: Scope) -> list[Clause] | None:
        if self._is_cached(call, scope):
            return None  # Only its value shows whether the cache keeps an iterator.
        if (found := self._helper(call, scope)) is None:
            return None
        helper, inner, arguments = found
        clauses = []
        for clause in helper.clauses(inner):
            whole = _with(Comprehension(clause.target, clause.steps, is_list=True), arguments)
            assert isinstance(whole, Comprehension)
            self._unshared(whole)
            clauses.append(Clause(whole.item, whole.steps))
        return clauses

    def _unshared(self, value: Expr) -> Expr:
        if holds(value, self.expressions.lists):
            raise Opaque(SHARED)
        return value

    def _helper(self, call: ast.Call, scope: Scope) -> tuple[Body, Scope, dict[str, Expr]] | None:
        """The body that `call` runs, the names that have values in it, and those of its arguments."""
        name, defaults, seen = ast.unparse(call.func), dict[str, Expr](), frozenset[str]()
        if name in self._nested and name not in scope:
            helper = Definition(self._nested[name], self._function.function, self._function.outer)
            helper.enclosing = self._function.locals - helper.locals
            seen = (scope & mentioned(helper.node)) - helper.locals
            if not seen.isdisjoint(self.expressions.in_comprehensions):
                raise Opaque(phrase("calls {name}, which sees a name that a comprehension uses too", name=name))
        elif isinstance(function := uncached(self._function.bound_to(call.func, scope)), FunctionType | MethodType):
            try:
                helper = definition(function, self._work.relied)
            except Opaque as error:
                raise Opaque(phrase("calls {name}, which {reason}", name=name, reason=error.reason)) from None
            if helper.is_library:
                return None
            defaults = self._defaults(helper)
        else:
            return None
        self._count_work()
        if helper.node in self._work.open:
            raise Opaque(phrase("calls {name}, which is recursive", name=name))
        arguments = self._arguments(call, scope, helper, defaults)
        ranks = dict.fromkeys(helper.arguments | seen, 1)
        return Body(helper, self._work, ranks, is_helper=True), helper.arguments | seen, arguments

    def _defaults(self, helper: Definition) -> dict[str, Expr]:
        function, found = helper.function, {}
        given = dict(zip(reversed(helper.positional), reversed(function.__defaults__ or ()), strict=False))
        for name, default in (given | (function.__kwdefaults__ or {})).items():
            self._work.relied.on((function, "default", name), partial(_itself, default))  # A list may be changed.
            if (value := constant(default)) is not None:
                found[name] = value
        return found

    def _arguments(
        self, call: ast.Call, scope: Scope, helper: Definition, defaults: Mapping[str, Expr]
    ) -> dict[str, Expr]:
        given = [self.expressions.read(argument, scope) for argument in call.args]
        count = len(helper.positional)
        values = dict(zip(helper.positional, given, strict=False))
        named = {keyword.arg or "": self.expressions.read(keyword.value, scope) for keyword in call.keywords}
        is_plain = not any(map(is_star, values.values())) and values.keys().isdisjoint(named)
        values = {**defaults, **values, **named}
        if helper.rest is not None:
            values[helper.rest] = op("()", *given[count:])
        if not is_plain or values.keys() != helper.arguments or (given[count:] and helper.rest is None):
            raise Opaque(
                phrase("calls {name} with arguments that cannot be matched to its own", name=ast.unparse(call.func))
            )
        if any(map(is_iterator, values.values())):
            raise Opaque(phrase("passes an iterator, which its first loop would use up"))
        return values


def _itself(value: object) -> object:
    return value


def _nested_functions(function: Definition) -> dict[str, ast.FunctionDef]:
    """Those that the body defines at its top level, with no decorator or default, under a name that nothing reuses."""
    return {
        node.name: node
        for node in function.body
        if isinstance(node, ast.FunctionDef)
        and not (node.decorator_list or node.args.defaults or any(node.args.kw_defaults))
        and node.name not in function.arguments | stored(other for other in function.body if other is not node)
    }


def _chosen(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    if (then, otherwise) == (FALSE, TRUE):
        return op("not", test)
    return op("if", test, then, otherwise)


def _assignments(step: For) -> dict[str, Expr]:
    assert isinstance(step.values, Op)
    (value,) = step.values.args
    if not step.unpack:
        return {step.names[0]: value}
    if isinstance(value, Op) and value.op == "()" and not any(map(is_star, value.args)):
        if len(value.args) != len(step.names):
            raise Opaque(phrase("unpacks the wrong number of values"))
        return dict(zip(step.names, value.args, strict=True))
    return {name: op("index", value, at) for at, name in enumerate(step.names)}


def _with(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    result = substitute(expr, values)
    if next(islice(walk(result), _MOST_NODES, None), None) is not None:
        raise Opaque(_TOO_LARGE)
    return result
