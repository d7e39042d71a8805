"""The P-positions of a few heaps as a set for automata, from a quotient with a period."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from nimber.proof.automaton import Array, Automaton, TooLarge
from nimber.proof.logic import FALSE, TRUE, Formula, all_of, any_of
from nimber.proof.numeration import BINARY
from nimber.proof.quotients import Quotient
from nimber.proof.statement import Statement
from nimber.proof.translate import Unsupported
from nimber.rules.tree import Expr

Heap = Callable[[Automaton], Formula]
"""It says that one heap is in a set."""

_MOST_HEAPS = 4


def losing_sum(quotient: Quotient, context: int, heaps: Sequence[Heap]) -> Formula:
    """That `heaps` make a P-position beside parts whose product is `context`. Raises `TooLarge`."""
    found = quotient.periodic
    assert found is not None
    if not heaps:
        return TRUE if quotient.losing[context] else FALSE
    products = quotient.table[context, found.values[: found.size]]

    def first_is(chosen: Array) -> Formula:
        return heaps[0](found._replace(values=~chosen).automaton("=heap", grundy=False))

    if len(heaps) == 1:
        return first_is(quotient.losing[products])
    cases = sorted(set(products.tolist()))
    return any_of([all_of([first_is(products == each), losing_sum(quotient, each, heaps[1:])]) for each in cases])


def losing_openings(statement: Statement, quotient: Quotient) -> Automaton | None:
    """None if automata cannot say which they are."""
    if statement.family.opening is None or not statement.has_written_parts:
        return None
    if len(statement.parts) > _MOST_HEAPS or any(len(part) != 1 for part in statement.parts):
        return None
    try:
        sets = statement.sets(BINARY)

        def is_among(heap: Expr, chosen: Automaton) -> Formula:
            return sets.translator.member(chosen, [heap], (sets.where,))

        heaps = [partial(is_among, heap) for (heap,) in statement.parts]
        return sets.set_of(all_of([sets.where, losing_sum(quotient, 0, heaps)]))
    except (Unsupported, TooLarge):
        return None
