"""A function that gathers its results in a list or a set and returns that, as one that yields them."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from copy import deepcopy

from nimber.model.phrases import phrase
from nimber.rules.python.definitions import Definition, changed_list, mentioned, own_nodes, stored
from nimber.rules.python.opaque import Opaque

_SAME_ITEMS = (list, tuple, set, frozenset, sorted, reversed, iter)


def as_generator(function: Definition) -> list[ast.stmt] | None:
    """A body that yields the same targets, in any order and with any repeats; None if it ends in another way."""
    body = function.body
    match body[-1] if body else None:
        case ast.Return(result) if result is not None and not function.is_generator:
            pass
        case ast.Expr(ast.YieldFrom(result)):
            pass
        case _:
            return None
    result = unwrapped(result, function)
    is_filtered = isinstance(result, ast.ListComp | ast.SetComp | ast.GeneratorExp)
    source = unwrapped(result.generators[0].iter, function) if is_filtered else result  # type: ignore[attr-defined]
    if not isinstance(source, ast.Name) or source.id in function.arguments:
        return None
    start = next((at for at, node in enumerate(body) if source.id in mentioned(node)), 0)
    match body[start]:
        case ast.Assign([ast.Name(name)], first) | ast.AnnAssign(ast.Name(name), _, first) if name == source.id:
            if first is None or not _is_new(first, function):
                return None
        case _:
            return None
    if is_filtered and (mentioned(result) - {name} - _looped(result)) & stored(body):
        return None  # The filter would see other values if it ran sooner.
    gathering = _Gathering(function, name, result, body[-1])
    is_empty = isinstance(first, ast.Call) and not first.args
    rest = [] if is_empty else gathering.give_all(first, body[start])
    end = -2 if _returns_nothing_if_empty(body[-2], name) else -1
    rest += gathering.block(body[start + 1 : end])
    if name in mentioned(*rest):
        return None
    _refuse_changes_after(rest, gathering.given, set())
    return [*body[:start], *rest]


def unwrapped(node: ast.expr, function: Definition) -> ast.expr:
    """`node` without whatever around it changes only the order and the repeats of its items."""
    match node:
        case ast.Call(callee, [inner], []) if any(function.bound_to(callee) is each for each in _SAME_ITEMS):
            return unwrapped(inner, function)
        case ast.Call(callee, [inner], [ast.keyword("reverse", ast.Constant())]) if function.bound_to(callee) is sorted:
            return unwrapped(inner, function)
        case ast.Subscript(inner, ast.Slice(None, None, None | ast.UnaryOp(ast.USub(), ast.Constant(1)))):
            return unwrapped(inner, function)
        case ast.BoolOp(ast.Or(), [inner, ast.List([]) | ast.Tuple([])]):
            return unwrapped(inner, function)
        case ast.IfExp(ast.Name(name), inner, ast.List([]) | ast.Tuple([])):
            if isinstance(same := unwrapped(inner, function), ast.Name) and same.id == name:
                return same
    return node


def _returns_nothing_if_empty(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.If(ast.UnaryOp(ast.Not(), ast.Name(tested)), [ast.Return(ast.List([]) | ast.Tuple([]))], []):
            return tested == name
    return False


def _looped(comprehension: ast.expr) -> set[str]:
    return stored(loop.target for loop in getattr(comprehension, "generators", ()))


def _is_new(node: ast.expr, function: Definition) -> bool:
    if isinstance(node, ast.Call):
        return any(function.bound_to(node.func) is kind for kind in (list, set))
    return isinstance(node, ast.List | ast.Set | ast.ListComp | ast.SetComp)


class _Gathering:
    """Rewrites the statements that add to the collection `name`, of which the last statement gives `result`."""

    def __init__(self, function: Definition, name: str, result: ast.expr, last: ast.stmt) -> None:
        self._function, self._name, self._result, self._returns = function, name, result, isinstance(last, ast.Return)
        self._may_have_items = False
        self.given: dict[ast.stmt, set[str]] = {}
        """For each new statement, the names whose value it would have put in the collection as it is."""

    def block(self, body: Sequence[ast.stmt]) -> list[ast.stmt]:
        return [new for node in body for new in self._statement(node)]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        own = self._name
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "add"), [item], [])) if name == own:
                return self._give(item, node)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "extend" | "update"), [items], [])) | ast.AugAssign(
                ast.Name(name), ast.Add() | ast.BitOr(), items
            ) if name == own:
                return self.give_all(items, node)
            case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), ast.Add() | ast.BitOr(), items)) if (
                name == same == own
            ):
                return self.give_all(items, node)
            case ast.Assign([ast.Name(name)], ast.BinOp(items, ast.Add() | ast.BitOr(), ast.Name(same))) if (
                name == same == own
            ):
                return self.give_all(items, node)
            case ast.Expr(
                ast.Call(
                    ast.Attribute(ast.Name(name), "sort" | "reverse"), [], [] | [ast.keyword("reverse", ast.Constant())]
                )
            ) if name == own:
                return []
            case ast.If(
                ast.Compare(item, [ast.NotIn()], [ast.Name(name)]),
                [ast.Expr(ast.Call(ast.Attribute(ast.Name(same), "append" | "add"), [added], [])) as adding],
                [],
            ) if name == same == own and ast.dump(item) == ast.dump(added):
                return self._statement(adding)
            case ast.If(test, then, otherwise):
                return [ast.copy_location(ast.If(test, self.block(then), self.block(otherwise)), node)]
            case ast.For(target, values, inner, []):
                self._may_have_items |= own in stored(inner)
                return [ast.copy_location(ast.For(target, values, self.block(inner), []), node)]
            case ast.While(test, inner, []):
                self._may_have_items |= own in stored(inner)
                return [ast.copy_location(ast.While(test, self.block(inner), []), node)]
            case ast.Return(value):
                if value and self._returns and ast.dump(unwrapped(value, self._function)) == ast.dump(self._result):
                    return [ast.copy_location(ast.Return(), node)]
                if self._may_have_items:
                    raise Opaque(phrase("returns something else after it has begun to fill {name}", name=own), node)
        return [node]

    def _give(self, item: ast.expr, place: ast.stmt) -> list[ast.stmt]:
        if not isinstance(self._result, ast.Name):
            return self.give_all(ast.Tuple([item], ast.Load()), place)
        return self._giving(ast.Yield(item), item, place)

    def give_all(self, items: ast.expr, place: ast.stmt) -> list[ast.stmt]:
        if isinstance(items, ast.List) and not items.elts:
            return []
        if not isinstance(filtered := deepcopy(self._result), ast.ListComp | ast.SetComp | ast.GeneratorExp):
            return self._giving(ast.YieldFrom(items), items, place)
        filtered.generators[0].iter = items
        return self._giving(ast.YieldFrom(filtered), items, place)

    def _giving(self, action: ast.expr, value: ast.expr, place: ast.stmt) -> list[ast.stmt]:
        statement = ast.fix_missing_locations(ast.copy_location(ast.Expr(action), place))
        self._may_have_items = True
        if isinstance(value, ast.Name):  # `private_lists` refuses any other way to hold a list that is changed.
            self.given[statement] = {value.id}
        return [statement]


def _refuse_changes_after(body: Sequence[ast.stmt], given: dict[ast.stmt, set[str]], kept: set[str]) -> set[str]:
    """A list that is yielded is read at once, but one that is gathered only at the end: it may not change meanwhile.

    `kept` names the lists that may be in the collection before `body`, and the result those that may be after it.
    """
    for node in body:
        match node:
            case ast.If(_, then, otherwise):
                kept = _refuse_changes_after(then, given, kept) | _refuse_changes_after(otherwise, given, kept)
            case ast.For(_, _, inner) | ast.While(_, inner):
                kept = kept.union(*(given.get(each, ()) for each in own_nodes(inner) if isinstance(each, ast.stmt)))
                _refuse_changes_after(inner, given, kept)
            case _ if changed := kept.intersection(map(changed_list, ast.walk(node))):
                raise Opaque(phrase("may change {name} while that is among the results", name=min(changed)), node)
            case _:
                kept = (kept - stored([node])) | given.get(node, set())
    return kept
