"""The limits on the open tables of the searches."""

from __future__ import annotations

from nimber.model.budget import OutOfBudget, current
from nimber.model.phrases import phrase

_MOST_WORDS = 1 << 31
"""The kernels scale 32 bits of a hash by the table's length, which must fit a word."""


def reserve_larger(stored: int, words: int) -> None:
    """Raise `OutOfBudget` unless a table that is full with `stored` positions may give way to one of `words`."""
    full = phrase("the search has filled its table with {count:,} positions", count=stored)
    current().reserve(8 * words, phrase("{full}, and a larger one", full=full))
    if words > _MOST_WORDS:
        raise OutOfBudget(phrase("{full}, and no table may pass 16 GB", full=full))
