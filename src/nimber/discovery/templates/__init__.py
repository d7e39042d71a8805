"""The untrusted guesser: from a table to a short formula, written as a person would."""

from __future__ import annotations

from collections.abc import Iterator

from nimber.discovery.templates.outcomes import outcome_formulas
from nimber.discovery.templates.phrasing import comparisons
from nimber.discovery.templates.sample import Sample
from nimber.discovery.templates.values import value_formulas
from nimber.rules.tree import Expr

__all__ = ["Sample", "comparisons", "formulas"]


def formulas(sample: Sample, effort: int = 1) -> Iterator[Expr]:
    """Formulas that are true exactly on P, or equal the Grundy value, at every position of `sample`; the best first.

    An `effort` of 2 searches longer for a shorter one.

    >>> import numpy as np
    >>> from nimber.rules.printer import expr_text
    >>> expr_text(next(formulas(Sample(("n",), (), np.arange(64) % 4, grundy=True))))
    'n % 4'
    """
    if not (sample.values >= 0).any():
        return
    seen = set()
    for formula in (value_formulas if sample.grundy else outcome_formulas)(sample, effort):
        if formula not in seen:
            yield formula
        seen.add(formula)
