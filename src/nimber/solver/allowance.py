"""The work that a search may do before a law is looked for, over all the questions that one solver is asked."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import TypeVar

from nimber.model.budget import current, within
from nimber.model.game import Parts

T = TypeVar("T")


class Allowance:
    """The first position has a whole turn for each question, and the others share one, of at most `later` seconds.

    So many cases that are each easy to search do not keep a law from being found.
    """

    def __init__(self, later: float = inf) -> None:
        self._later, self._spent = later, 0.0
        self._first: Parts | None = None

    def attempt(self, turn: float, parts: Parts, work: Callable[[], T]) -> T | None:
        """The result of `work`, or None if the allowance runs out."""
        if self._first in (None, parts):
            self._first = parts
            return within(turn, work)
        if (seconds := min(turn, self._later) - self._spent) <= 0:
            return None
        before = current().work_done
        try:
            return within(seconds, work)
        finally:
            self._spent += current().work_done - before
