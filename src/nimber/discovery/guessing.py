"""The loop of discovery: tabulate, guess, test on a larger table, and hand what survives to `certify`."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import tee
from typing import TYPE_CHECKING

import numpy as np

from nimber.discovery import learner
from nimber.discovery.naming import READABLE, named
from nimber.discovery.tables import Tables, guessed_formulas
from nimber.discovery.templates import comparisons
from nimber.laws.law import Checked, Unknown
from nimber.laws.tables import first_cell, fits
from nimber.model.budget import OutOfBudget, current, within
from nimber.model.game import D_CELL
from nimber.model.messages import joined_notes
from nimber.model.notes import introduced
from nimber.model.phrases import joined, phrase, told
from nimber.proof.adders import has_proved_adder
from nimber.proof.automaton import Array
from nimber.proof.certify import Claim, Proof, attempt
from nimber.proof.claims import AutomatonClaim, FormulaClaim
from nimber.proof.prover import Unproved
from nimber.proof.statement import Statement
from nimber.rules.tree import Expr, Op, walk

if TYPE_CHECKING:
    from nimber.discovery.fixed.formulas import Synthesiser

_HASTY_SECONDS, _PROOF_SHARE = 0.3, 0.85
_WORK_BEFORE_SYNTHESIS, _SYNTHESIS_SHARE = 0.6, 0.3
_SYNTHESIS_SECONDS, _THOROUGH_SECONDS = 2.0, 4.0
_SYNTHESISED, _RICH_TABLE = 3, 200
_CHECKED_CELLS, _CHECKED_SECONDS = 1 << 15, 0.15
"""A formula that cannot be proved is tested until a table passes one of these."""


class Guessing:
    """With `proof_only`, no work goes into a shorter formula. A `hint` is tried in place of the guessers."""

    def __init__(
        self, statement: Statement, *, proof_only: bool, hint: Expr | None = None, tables: Tables | None = None
    ) -> None:
        self._statement, self._proof_only, self._hint = statement, proof_only, hint
        self._tables = tables or Tables(statement)
        self._attempts: dict[Hashable, Proof | Unproved] = {}
        self._guessed: dict[tuple[int, ...], Iterator[Expr]] = {}
        self._checked: Checked | None = None
        """The formula that fits the latest table."""
        self._started = current().work_done
        self._synthesisers: dict[tuple[int, ...], Synthesiser] = {}
        """That of the latest table to be synthesised from. It keeps the examples that it has gathered."""
        self._is_beyond_proof = False
        """Whether an automaton keeps fitting, on digits that cannot be added. No formula would say such a law."""
        self._obstacle = ""
        """What stands between the latest table and a law, other than that nothing fits it."""

    def run(self) -> Proof | Checked | Unknown:
        try:
            if (proof := self._search()) is not None:
                return proof
        except OutOfBudget as error:
            for result in self._attempts.values():
                if isinstance(result, Proof):  # Only its formula was still to be proved.
                    return result
            self._tables.stopped = told(error)
            if self._checked is not None and not self._checked.note:
                return replace(self._checked, note=told(error))
        note = joined_notes([self._obstacle, self._tables.stopped]) or phrase("no formula or automaton fits the tables")
        return self._checked or Unknown(self._statement, note, self._tables.last, bool(self._tables.stopped))

    def _search(self) -> Proof | None:
        statement, tables = self._statement, self._tables
        earlier = before = None
        for table in tables:
            if not statement.grundy and (table == D_CELL).any():
                self._checked, self._obstacle = None, draws_note(statement, table)
                return None
            previous, self._obstacle = self._checked, ""
            if previous is not None:
                still_fits = fits(previous.shown.tree, statement, table)
                self._checked = replace(previous, box=table.shape) if still_fits else None
            if tables.whole or self._hint is not None:  # No larger table is needed to put such a formula to the test.
                earlier = table
            if (proof := self._at_once(table) if earlier is None else self._round(earlier, table)) is not None:
                return proof
            if self._is_beyond_proof:
                return None
            before, earlier = earlier, table
            enough = table.size > _CHECKED_CELLS or tables.seconds > _CHECKED_SECONDS
            if self._hint is not None and (enough or self._checked is None):
                return None
            if self._checked is not None and previous is not None and enough and not self._may_learn:
                return None
        return None if earlier is None else self._last_round(earlier if before is None else before, earlier)

    def _guesses(self, table: Array) -> Iterator[Expr]:
        """`guessed_formulas`, each worked out once."""
        if self._hint is not None:
            return iter([self._hint])
        if table.shape not in self._guessed:
            self._guessed[table.shape] = guessed_formulas(self._statement, self._tables, table)
        self._guessed[table.shape], guesses = tee(self._guessed[table.shape])
        return guesses

    @property
    def _may_learn(self) -> bool:
        """Whether an automaton might yet be proved where no formula is."""
        prover = self._statement.prover
        if prover is None or prover.might_not_end or self._hint is not None or not prover.automata_read_rule:
            return False
        return not (self._statement.parameters and self._checked)

    def _at_once(self, table: Array) -> Proof | None:
        """The first guess is mostly right, and a short proof costs less than a larger table to test it on."""
        if not self._statement.provable or self._statement.parameters:
            return None
        formula = next(self._guesses(table), None)
        if formula is None or comparisons(formula) > READABLE or _has_root(formula):
            return None
        seconds = min(current().work_left / 10, _HASTY_SECONDS)
        result = attempt(self._statement, FormulaClaim(formula, by_z3=False), seconds)
        return self._named(result, table) if isinstance(result, Proof) else None

    def _round(self, earlier: Array, table: Array) -> Proof | None:
        """Guess from the `earlier` table, and try to prove what survives the larger one."""
        guesses = self._guesses(earlier) if self._checked is None else ()
        proof = self._first_proved(guesses, earlier, table, _PROOF_SHARE) or self._learned(earlier, table)
        is_due = current().work_done - self._started > _WORK_BEFORE_SYNTHESIS
        if proof is None and is_due and not self._synthesisers:
            proof = self._synthesised(earlier, table, thorough=False)
        return self._named(proof, table)

    def _first_proved(self, guesses: Iterable[Expr], earlier: Array, table: Array, share: float) -> Proof | None:
        statement = self._statement
        for formula in guesses:
            if not fits(formula, statement, table):
                continue
            first_to_fit, shown = self._checked, statement.shown(formula)
            self._checked = first_to_fit or Checked(statement, shown, table.shape)  # In case the budget ends.
            if _has_root(formula) and not statement.parameters:
                self._learned(earlier, table)  # The formula's proof may take all the time, and this one is quicker.
            result = self._attempt(formula, FormulaClaim(formula), share)
            if isinstance(result, Proof):
                return result
            unrefuted = Checked(statement, shown, table.shape, str(result)) if result.flaws is None else None
            self._checked = first_to_fit or unrefuted
        return None

    def _last_round(self, earlier: Array, table: Array) -> Proof | None:
        """No larger table is left to test on, so the checker itself is the test. Then the synthesiser has its turn."""
        for formula in self._guesses(table) if self._may_learn and not self._statement.parameters else ():
            if isinstance(result := self._attempt(formula, FormulaClaim(formula)), Proof):
                return self._named(result, table)
        proof = self._learned(table, table)
        for thorough in (False, True) if earlier is not table or self._tables.whole else ():
            proof = proof or self._synthesised(earlier, table, thorough=thorough)
        return self._named(proof, table)

    def _synthesised(self, earlier: Array, table: Array, *, thorough: bool) -> Proof | None:
        from nimber.discovery.fixed.formulas import Synthesiser  # Most laws are found sooner than it loads.
        from nimber.discovery.fixed.lessons import Lesson

        if self._checked is not None or self._hint is not None or self._is_beyond_proof:
            return None
        # Few P-positions might be fitted by chance, so those of the later table are kept back as a test.
        is_rich = min(np.count_nonzero(table == 0), np.count_nonzero(table > 0)) >= _RICH_TABLE
        source = table if is_rich else earlier
        if source.shape not in self._synthesisers:
            lesson = Lesson.of_table(self._tables.sample(source))
            self._synthesisers = {source.shape: Synthesiser(lesson, self._statement.family.lists)}
        formulas = self._synthesisers[source.shape].formulas(thorough=thorough)

        def guesses() -> Iterator[Expr]:
            seconds = min(_THOROUGH_SECONDS if thorough else _SYNTHESIS_SECONDS, _SYNTHESIS_SHARE * current().work_left)
            for _ in range(_SYNTHESISED):
                before = current().work_done
                if (formula := within(seconds, lambda: next(formulas, None))) is None:
                    return
                seconds -= current().work_done - before
                yield self._statement.shown(formula).tree

        # Its formula may have far more cases than the automaton that is still to be learned has states.
        return self._first_proved(guesses(), earlier, table, _SYNTHESIS_SHARE)

    def _learned(self, earlier: Array, table: Array) -> Proof | None:
        statement = self._statement
        if not self._may_learn:
            return None
        for automaton in learner.automata(earlier, table, self._tables, statement):
            key = automaton.numeration, automaton.table.tobytes(), automaton.accepting.tobytes()
            has_fitted_before = key in self._attempts
            if isinstance(result := self._attempt(key, AutomatonClaim(automaton)), Proof):
                return result
            if result.flaws is None and (table >= 0).any():
                fits = phrase("an automaton of {states} states fits the tables, but ", states=len(automaton))
                self._obstacle = introduced(fits, str(result))
                digits = automaton.numeration
                self._is_beyond_proof = has_fitted_before and not (digits.is_classic or has_proved_adder(digits))
        return None

    def _attempt(self, key: Hashable, claim: Claim, share: float = _PROOF_SHARE) -> Proof | Unproved:
        if key not in self._attempts:
            self._attempts[key] = result = attempt(self._statement, claim, current().work_left * share)
            if isinstance(result, Unproved) and result.place is not None:
                self._tables.flaw = max(self._tables.flaw, *result.place)
        return self._attempts[key]

    def _named(self, proof: Proof | None, table: Array) -> Proof | None:
        return proof if proof is None or self._proof_only else named(proof, self._tables, table)


def _has_root(formula: Expr) -> bool:
    return any(isinstance(node, Op) and node.op == "isqrt" for node in walk(formula))


def draws_note(statement: Statement, table: Array) -> str:
    """Name a drawn position, and a `where` that leaves out all those of the table if one is plain to see."""
    draws = table == D_CELL
    place = ", ".join(f"{name} = {x}" for name, x in zip(statement.names, first_cell(draws) or (), strict=True))
    remedy = phrase("'where' can leave them out")
    for name, values, side in zip(statement.names, np.nonzero(draws), table.shape, strict=True):
        if name in statement.parameters and values.max() < side // 2:
            remedy = phrase("'where {name} >= {least}' leaves them out", name=name, least=values.max() + 1)
    return joined("; ", (phrase("a law cannot describe draws, as at {place}", place=place), remedy))
