"""Laws that take one term of each heap: these are all equal, or all among a few values, or in a few patterns.

Enumeration would reach such a law late, and in a spelling that hides how plain it is.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from nimber.discovery.fixed.enumeration import productions, values_of
from nimber.discovery.fixed.lessons import Lesson
from nimber.discovery.fixed.outlooks import Outlook
from nimber.discovery.templates.phrasing import among_values
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.rules.tree import Comprehension, Expr, For, Op, literal, op, substitute

_FEWEST_HEAPS, _MOST_SPELLED = 3, 3
_LARGEST_MODULUS, _MOST_VALUES, _MOST_PATTERNS = 16, 6, 6
_LEAST_EVIDENCE = 8
"""P-positions for each value or pattern."""
_LARGEST_HEAP = 4096


def heap_by_heap(lesson: Lesson, views: list[Outlook]) -> Iterator[Expr]:
    """Formulas that are right where the heaps of `lesson` are not huge."""
    is_small = lesson.points.max(axis=0) < _LARGEST_HEAP
    losing = lesson.values[is_small] == 0
    for view in reversed(views) if not lesson.sample.grundy else ():
        heaps = view.heaps(lesson.points[:, is_small])
        if view.turns == 1 and len(heaps) >= _FEWEST_HEAPS:
            for term, values in _terms(view, heaps):
                yield from _laws(view, term, values, losing)


def _terms(view: Outlook, heaps: Array) -> Iterator[tuple[Expr, Array]]:
    for modulus in range(2, _LARGEST_MODULUS + 1):
        yield op("%", view.item, modulus), heaps % modulus
    for step in productions("term") if view.way == "plain" else ():
        if not step.is_binary:
            values, is_sound = values_of(step, heaps, heaps)
            if is_sound.all():
                yield step.applied(a=view.item), values


def _laws(view: Outlook, term: Expr, values: Array, losing: Array) -> Iterator[Expr]:
    current().tick(50 + values.size // 40)

    def over_heaps(name: str, item: Expr) -> Expr:
        return op(name, Comprehension(item, (For((view.item.id,), view.arranged),), is_list=False))

    heaps, most = view.arranged, int(losing.sum()) // _LEAST_EVIDENCE
    if view.way == "plain" and np.array_equal((values == values[0]).all(axis=0), losing):
        if isinstance(heaps, Op) and len(heaps.args) <= _MOST_SPELLED:
            yield op("==,==", *(substitute(term, {view.item.id: heap}) for heap in heaps.args))
        else:
            yield op("==", op("len", over_heaps("set", term)), 1)
    allowed = np.unique(values[:, losing])
    if len(allowed) > min(_MOST_VALUES, most):
        return
    if view.way == "plain" and np.array_equal(np.isin(values, allowed).all(axis=0), losing):
        yield over_heaps("all", among_values(term, allowed.tolist()))
    patterns = np.unique(values[:, losing].T, axis=0)
    are_few = 1 < len(patterns) <= min(_MOST_PATTERNS, most) and view.way == "sorted"
    if are_few and np.array_equal((values.T[:, None] == patterns).all(axis=2).any(axis=1), losing):
        yield op("in", over_heaps("tuple", term), literal(tuple(map(tuple, patterns.tolist()))))
