"""A short formula for a law that is proved already. No budget can take the law away."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from nimber.discovery.tables import Tables, guessed_formulas
from nimber.discovery.templates import comparisons
from nimber.model.budget import OutOfBudget, current
from nimber.proof.automaton import Array, TooLarge
from nimber.proof.certify import Corollary, Proof, certify
from nimber.proof.claims import FormulaClaim
from nimber.proof.members import Solutions
from nimber.proof.numeration import BINARY, ZECKENDORF
from nimber.proof.prover import Unproved
from nimber.proof.translate import Unsupported
from nimber.rules.printer import expr_text
from nimber.rules.tree import Expr, walk

if TYPE_CHECKING:
    from nimber.discovery.fixed.lessons import Lesson

READABLE, _READABLE_LENGTH = 8, 100
"""Comparisons and characters in a formula that a person takes in at a glance."""

_SECONDS, _LONGER_SECONDS = 1.5, 2.5
_GUESSES, _FEW_P_POSITIONS = 4, 30
_NAMING_CELLS = 256
_LARGEST_MISTAKE = 1 << 20


def is_readable(proof: Proof) -> bool:
    shown = proof.shown
    return shown is not None and comparisons(shown.tree) <= READABLE and len(shown.text) <= _READABLE_LENGTH


def named(proof: Proof, tables: Tables, table: Array) -> Proof:
    """The proof with a shorter formula, if its own is hard to read and the guessers can do better."""
    if is_readable(proof):
        return proof
    naming, digits = _Naming(proof), BINARY if proof.automaton is None else proof.automaton.numeration
    is_in_grammar = digits.is_base or digits == ZECKENDORF
    if not is_in_grammar and proof.shown is not None and comparisons(proof.shown.tree) <= READABLE:
        return proof
    if is_in_grammar:
        naming.offer(naming.synthesised(tables, table, thorough=False), _SECONDS)
    if proof.automaton is not None and not is_readable(naming.proof):
        naming.offer(guessed_formulas(proof.statement, tables, table, effort=2), _LONGER_SECONDS)
    if is_in_grammar and naming.proof.shown is None:
        naming.offer(naming.synthesised(tables, table, thorough=True), _SECONDS)
    return naming.proof


def named_for_family(proof: Proof) -> Proof:
    """A law that is carried over from single parts, with a shorter formula if the family's own tables show one."""
    statement, tables, naming = proof.statement, Tables(proof.statement), _Naming(proof)

    def guesses() -> Iterator[Expr]:
        for table in tables if proof.automaton is not None else ():
            for guess in guessed_formulas(statement, tables, table):
                if proof.shown is not None and _size(guess) >= _size(proof.shown.tree):
                    return
                yield guess
            if table.size > _NAMING_CELLS:
                return

    naming.offer(guesses(), _SECONDS + _LONGER_SECONDS, any_length=True)
    if tables.last is not None and not is_readable(naming.proof):
        naming.offer(naming.synthesised(tables, tables.last, thorough=False), _SECONDS)
    return naming.proof


def _size(formula: Expr) -> int:
    return sum(1 for _ in walk(formula))


class _Naming:
    def __init__(self, proof: Proof) -> None:
        self.proof, self._statement = proof, proof.statement
        self._lesson: Lesson | None = None

    def offer(self, guesses: Iterable[Expr], seconds: float, *, any_length: bool = False) -> None:
        """Take the first that is shorter and says the same."""
        longest = inf if any_length or self.proof.shown is None else len(self.proof.shown.text)
        with suppress(OutOfBudget), current().share(seconds):
            for guess in islice(guesses, _GUESSES):
                if len(expr_text(guess)) < longest and (restated := self._restated(guess)) is not None:
                    self.proof = restated
                    return

    def _restated(self, guess: Expr) -> Proof | None:
        try:
            return certify(self._statement, Corollary(self.proof, guess))
        except Unproved as failure:
            if failure.mistakes is not None:
                self._learn(failure.place)
            elif self.proof.parts is self.proof:  # It may have a proof of its own, by z3 or on other digits.
                with suppress(Unproved):
                    return certify(self._statement, FormulaClaim(guess))
        return None

    def synthesised(self, tables: Tables, table: Array, *, thorough: bool) -> Iterator[Expr]:
        """The proved automaton labels positions that no table reaches, and gives a wrong guess its counterexample."""
        from nimber.discovery.fixed.formulas import Synthesiser
        from nimber.discovery.fixed.lessons import Lesson

        if self._lesson is None:
            self._lesson = Lesson.of_table(tables.sample(table))
            if (law := self.proof.automaton) is not None:
                with suppress(Unsupported, TooLarge):
                    self._lesson.ask(law, self._statement.sets(law.numeration).domain)
        zeros = np.unique(self._lesson.points[:, self._lesson.values == 0], axis=1)
        if self.proof.shown is not None and not self._statement.grundy and zeros.shape[1] < _FEW_P_POSITIONS:
            return  # A list of them is longer than a curve through them, but says more.
        yield from Synthesiser(self._lesson, self._statement.family.lists).formulas(thorough=thorough)

    def _learn(self, place: tuple[int, ...] | None) -> None:
        law = self.proof.automaton
        if self._lesson is None or law is None or place is None or max(place) > _LARGEST_MISTAKE:
            return
        value = next(Solutions(law, len(place)).of(place))[-1] if self._statement.grundy else not law.accepts(place)
        self._lesson.add(np.array(place)[:, None], np.array([value]))
