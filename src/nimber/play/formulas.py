"""The value of any piece of a rule, at given values of its names."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any

from nimber.model.budget import current
from nimber.model.game import Part, Parts, length_steps
from nimber.model.oracle import Declined
from nimber.rules import guarded
from nimber.rules.codegen import Scope, Source
from nimber.rules.evaluator import TreeGame
from nimber.rules.targets import read_target
from nimber.rules.tree import Expr, For, free_names, walk

Names = Mapping[str, Any]

_NODES_A_STEP = 4
_STEPS_TO_COMPILE = 100


@contextmanager
def _declining() -> Iterator[None]:
    try:
        yield
    except (ArithmeticError, LookupError, TypeError, ValueError):
        raise Declined from None


class Formulas:
    """The values may be ones that the rule never meets, so an error is no fault of the rule: it only declines."""

    def __init__(self, tree: TreeGame) -> None:
        self.tree = tree
        self._compiled: dict[int, tuple[Expr, Callable[[Names], Any], int]] = {}

    def names_at(self, part: Part) -> dict[str, Any]:
        tree = self.tree
        names: dict[str, Any] = dict(zip(tree.names, part, strict=False))
        if tree.rest is not None:
            names[tree.rest] = part[len(tree.names) :] if tree.letters is None else part[-1]
        return names

    def value(self, expr: Expr, names: Names) -> Any:
        with _declining():
            if id(expr) not in self._compiled:
                self._compiled[id(expr)] = expr, self._function(expr), 1 + len(list(walk(expr))) // _NODES_A_STEP
            _, function, steps = self._compiled[id(expr)]
            current().tick(steps)
            return function(names)

    def _function(self, expr: Expr) -> Callable[[Names], Any]:
        current().tick(_STEPS_TO_COMPILE)
        source, used = Source(words=True), sorted(free_names(expr))  # With `words`, every operator is guarded.
        scope = Scope({name: source.fresh() for name in used}, dict.fromkeys(used, 0))
        source.lines = [f"def function({', '.join(scope.variables.values())}):", f" return {source.expr(expr, scope)}"]
        function = source.run(shape=self.tree.shape)["function"]
        return lambda names: function(*(names[name] for name in used))

    def items(self, expr: Expr, names: Names, most: int) -> list[Any]:
        """The first `most` items of a sequence."""
        with _declining():
            items = list(islice(self.value(expr, names), most))
        current().tick(len(items))
        return items

    def contains(self, expr: Expr, names: Names, item: object) -> bool:
        with _declining():
            values = self.value(expr, names)
            return item in guarded.contains(tuple(values) if isinstance(values, str) else values)

    def result(self, target: Expr, names: Names) -> Parts:
        with _declining():
            result = read_target(self.tree, self.value(target, names), integers=True)
        current().tick(sum(map(length_steps, result)))
        return result

    def is_position(self, result: Parts) -> bool:
        with _declining():
            return not any(map(self.tree.fault, result))


def entered(loop: For, item: Any, names: Names) -> Names:
    """The names inside one turn of `loop`."""
    with _declining():
        return {**names, **dict(zip(loop.names, item if loop.unpack else (item,), strict=True))}
