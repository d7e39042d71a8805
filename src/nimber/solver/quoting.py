"""Where a search of a list or word may not end, finding a checked law to quote. It is never the basis of an answer."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from math import inf
from sys import float_info
from typing import TYPE_CHECKING, TypeVar

from nimber.formats.text import clipped
from nimber.model.budget import current, within
from nimber.model.errors import InputError
from nimber.model.game import Parts
from nimber.model.oracle import Answered, Declined, Oracle

if TYPE_CHECKING:
    from nimber.laws.lists import CheckedList
    from nimber.rules.list_family import ListFamily

T = TypeVar("T")

_SEARCH_SHARE, _LAW_SHARE, _LAW_SECONDS = 0.1, 0.5, 10.0
_FORMULA_SHOWN = 200


class LawQuoter(Oracle):
    """It lets `search` have a first turn, and then declines with what a law says. The search goes on after that."""

    basis = "search"

    def __init__(self, search: Oracle, family: ListFamily) -> None:
        super().__init__(search.game)
        self._search, self._family = search, family
        self._laws: dict[bool, CheckedList | None] = {}

    def cost(self, parts: Parts) -> float:
        return float_info.max

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        timeout = current().timeout
        if timeout == inf or len(parts) != 1:
            raise Declined
        if grundy not in self._laws:
            with suppress(Declined):
                found = within(_SEARCH_SHARE * timeout, lambda: self._search.answer(question, parts, grundy=grundy))
                if found is not None:
                    return found
            self._laws[grundy] = within(min(_LAW_SHARE * timeout, _LAW_SECONDS), lambda: self._law(grundy))
        if (law := self._laws[grundy]) is None:
            raise Declined
        raise Declined(self._quote(law, parts))

    def _law(self, grundy: bool) -> CheckedList | None:
        from nimber.laws.lists import CheckedList
        from nimber.proof.list_statement import ListStatement
        from nimber.solver.list_laws import find_list_law

        with suppress(InputError):  # The rule fails somewhere that the question may never reach.
            if isinstance(law := find_list_law(ListStatement(self._family, grundy=grundy)), CheckedList):
                return law
        return None

    def _quote(self, law: CheckedList, parts: Parts) -> str:
        statement, text = law.statement, clipped(law.shown.text, _FORMULA_SHOWN)
        quote = f"the law '{text}' is checked, but not proved"
        point = self._family.shaped(parts[0])
        with suppress(InputError):
            # A Python function takes any value, and the law is only about numbers and words.
            kinds = [int] * (len(parts[0]) - 1) + [str if statement.is_word else int]
            is_typed = all(map(isinstance, parts[0], kinds))
            if point is not None and is_typed and self._family.parts(point) == parts:
                claim = statement.quick_function(law.shown.tree)(point)
                said = f"the value is {int(claim)}" if statement.grundy else f"the position is {'P' if claim else 'N'}"
                return f"{quote}, and by it {said}"
        return quote
