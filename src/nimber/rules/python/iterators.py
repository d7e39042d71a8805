"""Iterators that outlive a call. Once one is used up, the moves are the same at each call, and wrong."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator
from contextlib import suppress

from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.rules.python.definitions import Definition, definition
from nimber.rules.python.opaque import Opaque, blaming
from nimber.rules.python.outer import Relied, uncached


def refuse_shared_iterators(function: Definition, name: str) -> None:
    """In `function`, or in any of the user's functions that it calls."""
    pending, seen = [function], {function.node}
    try:
        while pending:
            with blaming(None, (source := pending.pop()).path):
                for helper in _helpers(source):
                    if helper.node not in seen:
                        seen.add(helper.node)
                        pending.append(helper)
    except Opaque as fault:
        reason = phrase("the moves of {name} would change between calls, since {fault}", name=name, fault=fault)
        raise InputError(reason) from None


def _helpers(function: Definition) -> Iterator[Definition]:
    inside = [node for statement in function.body for node in ast.walk(statement)]
    hidden = {node.arg for node in inside if isinstance(node, ast.arg)}
    hidden |= {node.id for node in inside if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    scope = frozenset(hidden)
    for node in inside:
        match node:
            case ast.For(_, values) | ast.comprehension(_, values):
                if isinstance(function.bound_to(values, scope), Iterator):
                    reason = phrase("uses up the iterator {name}: make it a list", name=ast.unparse(values))
                    raise Opaque(reason, values)
            case ast.Call(callee):
                called = function.bound_to(callee, scope)
                if uncached(called) is not called and inspect.isgeneratorfunction(uncached(called)):
                    reason = phrase(
                        "calls {name}, whose cache keeps a generator that is used up: "
                        "let it return a list, or remove the cache",
                        name=ast.unparse(callee),
                    )
                    raise Opaque(reason, node)
                with suppress(Opaque):
                    if not (helper := definition(called, Relied())).is_library:
                        yield helper
