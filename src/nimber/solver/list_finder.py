"""The oracle for a list or a word that is too large to search: it looks for a law of every length.

It answers only from a proof, or from the heaps that the position is a sum of. A checked law is only quoted.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from sys import float_info
from typing import TYPE_CHECKING, TypeVar

from nimber.formats.text import clipped
from nimber.model.budget import finite_timeout, within
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts
from nimber.model.oracle import Answered, Declined, Oracle
from nimber.model.phrases import phrase
from nimber.solver.allowance import Allowance

if TYPE_CHECKING:
    from nimber.laws.lists import CheckedList, ListLaw
    from nimber.proof.list_statement import ListStatement
    from nimber.rules.list_family import ListFamily
    from nimber.solver.list_heaps import HeapSolvers

T = TypeVar("T")

_SEARCH_SHARE, _LAW_SHARE, _LAW_SECONDS, _HEAP_SECONDS = 0.1, 0.5, 15.0, 3.0
_HUGE, _SEARCH_OF_HUGE = 80, 0.1
"""The bits of a position past which search gets only a short first turn, and the seconds of that turn."""
_FORMULA_SHOWN = 200


class ListFinder(Oracle):
    """`search` has a first turn. If no law is proved, this declines with what a law says, and the search goes on."""

    basis = "search"

    def __init__(self, search: Oracle, family: ListFamily, heap_solver: HeapSolvers) -> None:
        super().__init__(search.game)
        self._search, self._family, self._heap_solver = search, family, heap_solver
        self._allowance = Allowance()
        self._found: dict[bool, Oracle | CheckedList | None] = {}

    def cost(self, parts: Parts) -> float:
        return 0.0 if any(isinstance(each, Oracle) for each in self._found.values()) else float_info.max

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        if len(parts) != 1 or self.game.rest is None:
            raise Declined
        if self._known(grundy) is None and grundy not in self._found:
            is_hopeless = bits_of(parts[0]) > _HUGE and self._is_readable
            search = partial(self._search.answer, question, parts, grundy=grundy)
            seconds = _SEARCH_OF_HUGE if is_hopeless else _SEARCH_SHARE * finite_timeout()
            with suppress(Declined):
                if (found := self._allowance.attempt(seconds, parts, search)) is not None:
                    return found
        if isinstance(law := self._find(grundy), Oracle):
            return law.answer(question, parts, grundy=grundy)
        raise Declined if law is None else Declined(self._quote(law, parts))

    def of_every_length(self, grundy: bool) -> Oracle | None:
        """With no turn for search, and only for a rule that a proof might cover."""
        law = self._find(grundy) if self._is_readable else None
        return law if isinstance(law, Oracle) else None

    def _known(self, grundy: bool) -> Oracle | None:
        laws = self._found.get(True), self._found.get(grundy)
        return next((law for law in laws if isinstance(law, Oracle)), None)

    def _find(self, grundy: bool) -> Oracle | CheckedList | None:
        if self._known(grundy) is None and grundy not in self._found:
            self._found[grundy] = self._sum_of_heaps() or self._law(grundy)
        return self._known(grundy) or self._found[grundy]

    def _statement(self, grundy: bool) -> ListStatement:
        from nimber.proof.list_statement import ListStatement

        return ListStatement(self._family, grundy=grundy)

    @cached_property
    def _is_readable(self) -> bool:
        from nimber.proof.folds.terms import Outside

        with suppress(Outside, RecursionError):
            return within(_HEAP_SECONDS, lambda: self._statement(False).reading) is not None
        return False

    def _sum_of_heaps(self) -> Oracle | None:
        from nimber.solver.list_heaps import heaps_oracle

        return heaps_oracle(self.game, self._heap_solver) if self._is_readable else None

    def _law(self, grundy: bool) -> Oracle | CheckedList | None:
        from nimber.laws.lists import ProvedList

        law = list_law(self._statement(grundy))
        return law.oracle(self.game) if isinstance(law, ProvedList) else law

    def _quote(self, law: CheckedList, parts: Parts) -> str:
        from nimber.laws.trials.trial import quick_function

        statement, text = law.statement, clipped(law.shown.text, _FORMULA_SHOWN)
        quote = phrase("the law '{formula}' is checked, but not proved", formula=text)
        point = self._family.shaped(parts[0])
        with suppress(InputError):
            # A Python function takes any value, and the law is only about numbers and words.
            kinds = [int] * (len(parts[0]) - 1) + [str if statement.is_word else int]
            is_typed = all(map(isinstance, parts[0], kinds))
            if point is not None and is_typed and self._family.parts(point) == parts:
                claim = quick_function(statement, law.shown.tree)(point)
                if statement.grundy:
                    return phrase("{quote}, and by it the value is {value}", quote=quote, value=int(claim))
                outcome = "P" if claim else "N"
                return phrase("{quote}, and by it the position is {outcome}", quote=quote, outcome=outcome)
        return quote


def list_law(statement: ListStatement) -> ListLaw | None:
    """With a share of the work, for those who have other methods to fall back on."""
    from nimber.laws.lists import UnknownList
    from nimber.solver.list_laws import find_list_law

    with suppress(InputError):  # The rule fails somewhere that the question may never reach.
        law = within(min(_LAW_SHARE * finite_timeout(), _LAW_SECONDS), partial(find_list_law, statement))
        return None if isinstance(law, UnknownList) else law
    return None


def bits_of(part: Part) -> int:
    """A rough size for a position. A letter counts as one."""
    numbers = sum(max(x.bit_length(), 1) for x in part if isinstance(x, int))
    return numbers + sum(len(x) for x in part if isinstance(x, str))
