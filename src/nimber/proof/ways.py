"""The two questions that a comparison of rules puts to automata or to z3."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from nimber.model.game import Part
from nimber.rules.flat import FlatClause
from nimber.rules.tree import Expr


class Way(NamedTuple):
    """A clause, and an order for the parts that it leaves. None stands for a part of zeros."""

    clause: FlatClause
    order: tuple[int | None, ...]


class Decider(Protocol):
    """Its methods return None for "there is none". A decider that cannot tell raises `Unsupported`."""

    def where(self, test: Expr) -> Part | None:
        """Natural numbers for the names that pass `test`."""

    def unmatched(self, way: Way, others: tuple[Way, ...]) -> Part | None:
        """A position at no goal, and then the coordinates of a move by `way` that none of `others` makes."""
