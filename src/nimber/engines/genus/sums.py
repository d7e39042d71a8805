"""The canonical form of a sum of forms.

A form that was first met as a sum is taken apart again, so that a sum is worked out once however it is bracketed.
The other forms are *terms*. Each has a prime, so that a product names a sum exactly, and a move is one multiplication.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count
from math import isqrt
from typing import NamedTuple

from nimber.engines.genus.forms import Forms
from nimber.model.budget import current
from nimber.model.phrases import phrase

_REPORT_EVERY = 1 << 10


class _Sum(NamedTuple):
    product: int
    terms: tuple[int, ...]


def _next_odd_prime(odd: int) -> int:
    current().tick(1 + isqrt(odd) // 16)
    return next(n for n in count(odd + 2, 2) if all(n % divisor for divisor in range(3, isqrt(n) + 1, 2)))


class Sums:
    def __init__(self, forms: Forms) -> None:
        self._forms, self._last_prime = forms, 1
        self._known = {1: 0}
        """The form of each sum, by its product."""
        self._as_sums = {0: _Sum(1, ())}
        """For even forms. The terms of a form are no newer than it, so taking forms apart comes to an end."""
        self._moves: dict[int, list[tuple[int, int, tuple[int, ...]]]] = {}
        """For each option of a term: its product, its heap of 1, and its terms."""

    def form(self, summands: Iterable[int]) -> int:
        odd, large = 0, []
        for summand in summands:
            odd ^= summand & 1
            if summand > 1:
                large.append(summand & ~1)
        if len(large) < 2:
            return sum(large) ^ odd
        product, terms, tick = 1, list[int](), current().tick
        for inner in map(self._as_sum, large):
            tick(1 + len(terms) // 256)
            product *= inner.product
            terms += inner.terms
        if product not in self._known:
            self._work_out(_Sum(product, tuple(terms)))
        return self._known[product] ^ odd

    def _as_sum(self, even: int) -> _Sum:
        if even not in self._as_sums:
            self._last_prime = prime = _next_odd_prime(self._last_prime)
            self._known[prime] = even
            self._as_sums[even] = _Sum(prime, (even,))
        return self._as_sums[even]

    def _moves_of(self, term: int) -> list[tuple[int, int, tuple[int, ...]]]:
        if term not in self._moves:
            options = [(self._as_sum(option & ~1), option & 1) for option in self._forms.options(term)]
            self._moves[term] = [(option.product, odd, option.terms) for option, odd in options]
        return self._moves[term]

    def _work_out(self, root: _Sum) -> None:
        budget, stack = current(), [self._from_options(root)]
        while stack:
            if (needed := next(stack[-1], None)) is not None:
                budget.tick(4 + len(needed.terms) // 8)
                stack.append(self._from_options(needed))
                continue
            stack.pop()
            if len(self._known) % _REPORT_EVERY == 0:
                budget.report(phrase("finding the genus"), len(self._known))

    def _from_options(self, whole: _Sum) -> Iterator[_Sum]:
        """Yields each sum whose form it needs, then stores the form of `whole`."""
        known, options, tick = self._known, set(), current().tick
        for term in set(whole.terms):
            rest, moves = whole.product // self._as_sums[term].product, self._moves_of(term)
            tick(1 + len(moves) * (1 + len(whole.terms) // 64) // 4)
            for product, odd, terms in moves:
                if (form := known.get(rest * product)) is None:
                    at = whole.terms.index(term)
                    yield _Sum(rest * product, whole.terms[:at] + whole.terms[at + 1 :] + terms)
                    form = known[rest * product]
                options.add(form ^ odd)
        next_form = len(self._forms)
        form = known[whole.product] = self._forms.with_options(options)
        if form == next_form:
            self._as_sums[form] = whole
