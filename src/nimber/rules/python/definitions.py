"""A function's definition, with its arguments and the names that are its own."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Iterator
from copy import deepcopy
from types import FunctionType, MethodType

from nimber.model.phrases import phrase
from nimber.rules.python.opaque import Opaque
from nimber.rules.python.outer import Outer, Relied, uncached
from nimber.rules.python.source import definition_of

COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)


def changed_list(node: ast.AST) -> str | None:
    """The name of the list that `node` changes, if it is an item that is set or deleted, or a call as a statement."""
    match node:
        case ast.Subscript(ast.Name(name), _, ast.Store() | ast.Del()):
            return name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return name
    return None


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all inside them, in the order of the source, but for the insides of nested functions."""
    for node in nodes:
        yield node
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            yield from own_nodes(ast.iter_child_nodes(node))


def mentioned(*nodes: ast.AST) -> set[str]:
    return {inner.id for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def stored(nodes: Iterable[ast.AST], *, or_changed: bool = True) -> set[str]:
    """The names that statements assign, or whose list they change. A comprehension or a function keeps its own."""
    names: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef):
            names.add(node.name)
        elif or_changed and (changed := changed_list(node)) is not None:
            names.add(changed)
        elif not isinstance(node, (*COMPREHENSIONS, ast.Lambda)):
            names |= stored(ast.iter_child_nodes(node), or_changed=or_changed)
    return names


class Definition:
    """`body` is a copy, which may be rewritten. `function` is the one whose outer names it sees."""

    def __init__(
        self, node: ast.FunctionDef | ast.Lambda, function: FunctionType, outer: Outer, skipped: int = 0
    ) -> None:
        self.node, self.function, self.outer, self.path = node, function, outer, function.__code__.co_filename
        arguments = node.args
        self.positional = tuple(a.arg for a in (*arguments.posonlyargs, *arguments.args))[skipped:]
        self.keywords = tuple(a.arg for a in arguments.kwonlyargs)
        self.rest = arguments.vararg.arg if arguments.vararg else None
        self.arguments = frozenset((*self.positional, *self.keywords, *([self.rest] if self.rest else [])))
        self.body: list[ast.stmt] = deepcopy(
            [ast.copy_location(ast.Return(node.body), node.body)] if isinstance(node, ast.Lambda) else node.body
        )
        self.is_generator = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own_nodes(self.body))
        self.locals = stored(self.body, or_changed=False) | self.arguments
        if arguments.kwarg:
            self.locals.add(arguments.kwarg.arg)
        self.enclosing: set[str] = set()
        """The names of the function in whose body this one is defined, if that is being read."""

    @property
    def is_library(self) -> bool:
        """Whether it is one of Python's own, whose lines mean nothing to the user."""
        return (self.function.__module__ or "").partition(".")[0] in sys.stdlib_module_names

    def is_local(self, name: str) -> bool:
        return name in self.locals or name in self.enclosing

    def bound_to(self, node: ast.expr, scope: frozenset[str] = frozenset()) -> object:
        """What `node` names outside the function, or `MISSING`. `scope` may add the names of comprehensions."""
        return self.outer.value(node, lambda name: self.is_local(name) or name in scope)


def definition(function: object, relied: Relied) -> Definition:
    """Of a function or a method, cached or not. Raises `Opaque` if its source cannot be had."""
    function = uncached(function)
    inner = function.__func__ if isinstance(function, MethodType) else function
    if not isinstance(inner, FunctionType):
        raise Opaque(phrase("is not a plain function"))
    if (node := definition_of(inner)) is None:
        raise Opaque(phrase("has no source that can be found, or its file has changed since it was loaded"))
    if not isinstance(function, MethodType):
        return Definition(node, inner, Outer(inner, relied, {}))
    if not (arguments := [*node.args.posonlyargs, *node.args.args]):
        raise Opaque(phrase("is a method that has no name for its object"))
    return Definition(node, inner, Outer(inner, relied, {arguments[0].arg: function.__self__}), skipped=1)
