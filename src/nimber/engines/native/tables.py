"""The limits on the open tables of the searches."""

from __future__ import annotations

from nimber.model.budget import OutOfBudget, current

_MOST_WORDS = 1 << 31
"""The kernels scale 32 bits of a hash by the table's length, which must fit a word."""


def reserve_larger(stored: int, words: int) -> None:
    """Raise `OutOfBudget` unless a table that is full with `stored` positions may give way to one of `words`."""
    full = f"the search has filled its table with {stored:,} positions"
    current().reserve(8 * words, f"{full}, and a larger one")
    if words > _MOST_WORDS:
        raise OutOfBudget(f"{full}, and no table may pass 16 GB")
