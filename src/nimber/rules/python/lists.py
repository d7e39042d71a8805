"""A list that a Python function changes in place, as in `g = list(h); g[i] -= 1; yield tuple(g)`.

While no other name can reach the list, changing it is the same as giving its name a new value.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations

from nimber.model.phrases import phrase
from nimber.rules.python.calls import as_list, is_copy, is_iterator, is_known
from nimber.rules.python.definitions import changed_list
from nimber.rules.python.opaque import Opaque
from nimber.rules.ranks import Ranks, rank
from nimber.rules.tree import Comprehension, Expr, For, Name, Op, fresh_name, let, op, walk

_NONE = Op("none")
_GIVE_ITEMS = (zip, enumerate, combinations)
_UNKNOWN_CHANGE = phrase("changes a list in a way that rules cannot")
SHARED = phrase("lets a list that is changed have a second name")

BoundTo = Callable[[ast.expr], object]
"""Gives the function that a call names."""


def private_lists(body: Sequence[ast.stmt], bound_to: BoundTo, given: Collection[str] = ()) -> set[str]:
    """The lists that `body` changes. It raises `Opaque` unless each is new, and only ever has its one name.

    `given` are arguments that are new lists.
    """
    nodes = [node for statement in body for node in ast.walk(statement)]
    names = set(filter(None, map(changed_list, nodes)))

    def is_new(value: ast.expr | None) -> bool:
        match value:
            case ast.List() | ast.ListComp():
                return True
            case ast.Subscript(ast.Name(name), ast.Slice()) | ast.Call(ast.Attribute(ast.Name(name), "copy"), []):
                return name in names or name in given
            case ast.Call(callee, [ast.Name(name)]) if is_copy(bound_to(callee)):
                return name in names or name in given
            case ast.Call(callee):
                return any(bound_to(callee) is function for function in (list, sorted))
            case ast.BinOp(left, ast.Add() | ast.Mult()):
                return is_new(left) or (isinstance(left, ast.Name) and (left.id in names or left.id in given))
        return False

    for parent in nodes:
        for child in ast.iter_child_nodes(parent):
            if not isinstance(child, ast.Name) or child.id not in names or isinstance(child.ctx, ast.Del):
                continue
            if isinstance(child.ctx, ast.Load):
                if not _only_reads(parent, child, bound_to):
                    raise Opaque(SHARED, child)
                continue
            is_alone = isinstance(parent, ast.AnnAssign) or (
                isinstance(parent, ast.Assign) and len(parent.targets) == 1
            )
            if not is_alone or not is_new(getattr(parent, "value", None)):
                reason = phrase("sets {name}, which is changed in place, to what may not be a new list", name=child.id)
                raise Opaque(reason, child)
    return names


def _only_reads(parent: ast.AST, name: ast.Name, bound_to: BoundTo) -> bool:
    """Whether the value of `parent` is never the list itself, nor holds it. `holds` sees to the user's functions."""
    match parent:
        case ast.Call(ast.Attribute(_, "append" | "insert")):
            return False
        case ast.Call(callee, arguments):
            function = bound_to(callee)
            return arguments == [name] or not is_known(function) or any(function is each for each in _GIVE_ITEMS)
        case ast.Subscript(sequence):
            return sequence is name
        case ast.If(test) | ast.IfExp(test):
            return test is name
    reading = ast.Starred | ast.Compare | ast.comprehension | ast.For | ast.Yield | ast.YieldFrom | ast.Return
    return isinstance(parent, reading | ast.Attribute | ast.BinOp | ast.UnaryOp)


def holds(value: Expr, lists: Collection[str]) -> bool:
    """Whether `value` may be one of `lists` itself, or have one as an item."""
    if isinstance(value, Name):
        return value.id in lists
    if isinstance(value, Comprehension):
        loops = [step.values for step in value.steps if isinstance(step, For)]
        return holds(value.item, lists) or any(_has_as_item(values, lists) for values in loops)
    if not isinstance(value, Op):
        return False
    if value.op in ("()", "[]", "if", "and", "or", "default=") or (value.op in ("min", "max") and value.args[1:]):
        return any(holds(arg, lists) for arg in value.args[value.op == "if" :])
    if value.op == "put" and holds(value.args[2], lists):
        return True
    return any(_has_as_item(arg, lists) for arg in value.args)


def _has_as_item(value: Expr, lists: Collection[str]) -> bool:
    return not isinstance(value, Name) and holds(value, lists)


def changes(
    node: ast.stmt, read: Callable[[ast.expr], Expr], lists: Collection[str], ranks: Ranks, taken: Collection[str]
) -> Iterator[For]:
    """A `let` for each change that the statement makes to one of `lists`. No new name is one that is `taken`."""

    def owner(name: ast.expr) -> Name:
        if not isinstance(name, ast.Name) or name.id not in lists or read(name) != Name(name.id):
            raise Opaque(phrase("changes a value that is not a new list of the function's own"))
        return Name(name.id)

    def item(target: ast.expr) -> tuple[Name, Expr]:
        if not isinstance(target, ast.Subscript) or isinstance(target.slice, ast.Slice):
            raise Opaque(_UNKNOWN_CHANGE)
        return owner(target.value), read(target.slice)

    def setting(target: ast.expr, value: Expr) -> For:
        items, index = item(target)
        return _changed(items.id, as_list(op("put", items, index, value)))

    match node:
        case ast.Assign([ast.Subscript() as target], value):
            yield setting(target, read(value))
        case ast.Assign([ast.Tuple(targets)], value):
            names = [fresh_name(f"item{at}", taken) for at in range(len(targets))]
            yield _changed("", read(value))._replace(names=tuple(names), unpack=True)
            yield from map(setting, targets, map(Name, names))
        case ast.Assign(targets, ast.Constant() as value):
            yield from (setting(target, read(value)) for target in targets)
        case ast.AugAssign(target, operator, value):
            if isinstance(operator, ast.Add | ast.Mult) and rank(item(target)[0], ranks) > 1:
                raise Opaque(phrase("may change a list inside a list"))
            yield setting(target, read(ast.BinOp(target, operator, value)))
        case ast.Delete([target]):
            items, index = item(target)
            yield _changed(items.id, as_list(op("remove", items, index)))
        case ast.Expr(ast.Call(ast.Attribute(name, method), arguments, [])):
            items = owner(name)
            yield _changed(items.id, _after_method(items, method, tuple(map(read, arguments))))
        case _:
            raise Opaque(_UNKNOWN_CHANGE)


def _changed(name: str, value: Expr) -> For:
    put_in = (node.args[2] for node in walk(value) if isinstance(node, Op) and node.op == "put")
    if any(map(is_iterator, (value, *put_in))):
        raise Opaque(phrase("keeps an iterator"))
    return let(name, value)


def _after_method(items: Expr, method: str, args: tuple[Expr, ...]) -> Expr:
    """The list `items` after a call of one of its methods."""
    if any(isinstance(arg, Op) and arg.op == "star" for arg in args):
        raise Opaque(_UNKNOWN_CHANGE)
    match method, args:
        case "append", (item,):
            return op("[]", op("star", items), item)
        case "extend", (Comprehension(is_list=False) as more,) if items in walk(more):
            raise Opaque(phrase("reads a list while it extends it"))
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
    raise Opaque(_UNKNOWN_CHANGE)
