"""Recursion over the parts of a game, on a stack of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import inf

from nimber.model.budget import current
from nimber.model.errors import LimitError, UndecidedError
from nimber.model.game import Part
from nimber.model.oracle import NoGrundyValue
from nimber.model.phrases import phrase

_STEPS_TO_DESCEND = 10
_REPORT_EVERY = 1 << 10
_LOOK_EVERY = 1 << 14
_HOPELESS_DEPTH = 10**9
_SHALLOW = 4


def descend(root: Part, work: Callable[[Part], Iterator[Part]]) -> None:
    """Do the `work` of `root`, which yields each part whose work must be done before it can go on.

    Raises `NoGrundyValue` at a cycle.
    """
    budget, path, stack, entered = current(), {root: None}, [work(root)], 0
    while stack:
        try:
            needed = next(stack[-1], None)
        except LimitError as error:
            if len(stack) <= _SHALLOW:
                raise
            raise UndecidedError(phrase("the search grew too far, {error}", error=error)) from None
        if needed is None:
            stack.pop()
            path.popitem()
            continue
        if needed in path:
            raise NoGrundyValue
        budget.tick(_STEPS_TO_DESCEND)
        entered += 1
        if entered % _REPORT_EVERY == 0:
            budget.report(phrase("finding the genus"), entered)
        if len(stack) % _LOOK_EVERY == 0 and budget.timeout != inf and _is_hopeless(root, needed, len(stack)):
            raise UndecidedError(phrase("a search would be over 10^9 moves deep (--timeout 0 tries it all the same)"))
        path[needed] = None
        stack.append(work(needed))


def _is_hopeless(root: Part, reached: Part, depth: int) -> bool:
    """Judge by how little `depth` moves have shrunk the part."""
    sizes = [x for x in root if isinstance(x, int)]
    shrunk = sum(sizes) - sum(x for x in reached if isinstance(x, int))
    return shrunk > 0 and depth * max(sizes, default=0) > _HOPELESS_DEPTH * shrunk
