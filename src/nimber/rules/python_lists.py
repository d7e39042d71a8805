"""A list that a Python function changes in place, as in `g = list(h); g[i] -= 1; yield tuple(g)`.

While no other name can reach the list, changing it is the same as giving its name a new value.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from itertools import combinations

from nimber.rules.python_calls import Opaque
from nimber.rules.tree import Expr, Op, op

_NONE = Op("none")
_GIVE_ITEMS = (zip, enumerate, combinations)


def changed_list(node: ast.AST) -> str | None:
    """The name of the list that `node` changes, if it is an item that is set or deleted, or a call as a statement."""
    match node:
        case ast.Subscript(ast.Name(name), _, ast.Store() | ast.Del()):
            return name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return name
    return None


def private_lists(body: Sequence[ast.stmt], bound_to: Callable[[ast.expr], object]) -> set[str]:
    """The lists that `body` changes. It raises `Opaque` unless each is new, and only ever has its one name.

    `bound_to` gives the function that a call names.
    """
    nodes = [node for statement in body for node in ast.walk(statement)]
    names = set(filter(None, map(changed_list, nodes)))

    def is_new(value: ast.expr | None) -> bool:
        match value:
            case ast.List() | ast.ListComp():
                return True
            case ast.Call(callee):
                return any(bound_to(callee) is function for function in (list, sorted))
            case ast.BinOp(left, ast.Add() | ast.Mult()):
                return is_new(left)
            case ast.Subscript(ast.Name(name), ast.Slice()):
                return name in names
        return False

    for parent in nodes:
        for child in ast.iter_child_nodes(parent):
            if not isinstance(child, ast.Name) or child.id not in names:
                continue
            if isinstance(child.ctx, ast.Load):
                private = _only_reads(parent, child, bound_to)
            elif isinstance(parent, ast.Assign):
                private = len(parent.targets) == 1 and is_new(parent.value)
            else:
                private = isinstance(parent, ast.AnnAssign) and is_new(parent.value)
            if not private:
                raise Opaque
    return names


def _only_reads(parent: ast.AST, name: ast.Name, bound_to: Callable[[ast.expr], object]) -> bool:
    """Whether the value of `parent` is never the list itself, nor holds it."""
    match parent:
        case ast.Call(ast.Attribute(_, "append" | "insert")):
            return False
        case ast.Call(callee, arguments):
            return arguments == [name] or any(bound_to(callee) is function for function in _GIVE_ITEMS)
        case ast.Subscript(sequence):
            return sequence is name
        case ast.If(test) | ast.IfExp(test):
            return test is name
    reading = ast.Starred | ast.Compare | ast.comprehension | ast.For | ast.Yield | ast.Attribute
    return isinstance(parent, reading | ast.BinOp | ast.UnaryOp)


def as_list(items: Expr) -> Expr:
    return op("[]", op("star", items))


def after_method(items: Expr, method: str, args: tuple[Expr, ...]) -> Expr:
    """The list `items` after a call of one of its methods."""
    if any(isinstance(arg, Op) and arg.op == "star" for arg in args):
        raise Opaque
    match method, args:
        case "append", (item,):
            return op("[]", op("star", items), item)
        case "extend", (more,):
            return op("[]", op("star", items), op("star", more))
        case "insert", (at, item):
            before, after = op("slice", items, _NONE, at, _NONE), op("slice", items, at, _NONE, _NONE)
            return op("[]", op("star", before), item, op("star", after))
        case "pop", () | (_,):
            return as_list(op("remove", items, args[0] if args else -1))
        case "remove", (item,):  # An item that is missing is an error in both.
            return as_list(
                op("remove", items, op("if", op("in", item, items), op("find", items, item), op("len", items)))
            )
        case "sort", ():
            return op("sorted", items)
        case "reverse", ():
            return as_list(op("reversed", items))
    raise Opaque
