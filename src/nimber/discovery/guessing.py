"""The loop of discovery: tabulate, guess, test on a larger table, and hand what survives to `certify`."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, tee

import numpy as np

from nimber.discovery import learner
from nimber.discovery.tables import Tables
from nimber.discovery.templates import Sample, comparisons, formulas
from nimber.laws.law import Checked, Unknown
from nimber.laws.tables import first_cell, fits
from nimber.model.budget import OutOfBudget, current
from nimber.model.game import D_CELL
from nimber.model.messages import joined_notes
from nimber.proof.automaton import Array
from nimber.proof.certify import Claim, Corollary, Proof, attempt, certify
from nimber.proof.claims import AutomatonClaim, FormulaClaim
from nimber.proof.prover import Unproved
from nimber.proof.statement import Statement
from nimber.rules.tree import Expr, Op, walk

READABLE = 8
"""Comparisons in a formula that a person takes in at a glance."""

_GUESSES_A_TABLE = 3
_HASTY_SECONDS, _PROOF_SHARE = 0.3, 0.85
_NAMING_SECONDS, _NAMING_CELLS = 3.0, 256
_CHECKED_CELLS, _CHECKED_SECONDS = 1 << 15, 0.15
"""A formula that cannot be proved is tested until a table passes one of these."""


def guessed_formulas(statement: Statement, tables: Tables, table: Array, effort: int = 1) -> Iterator[Expr]:
    sample = Sample(statement.names, statement.parameters, table, statement.grundy, frozenset(tables.sides))
    return (statement.shown(formula).tree for formula in islice(formulas(sample, effort), _GUESSES_A_TABLE))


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
            self._tables.stopped = str(error)
            if self._checked is not None and not self._checked.note:
                return replace(self._checked, note=str(error))
        note = joined_notes([self._obstacle, self._tables.stopped]) or "no formula or automaton fits the tables"
        return self._checked or Unknown(self._statement, note, self._tables.last, bool(self._tables.stopped))

    def _search(self) -> Proof | None:
        statement, tables, earlier = self._statement, self._tables, None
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
            earlier = table
            enough = table.size > _CHECKED_CELLS or tables.seconds > _CHECKED_SECONDS
            if self._hint is not None and (enough or self._checked is None):
                return None
            if self._checked is not None and previous is not None and enough and not self._may_learn:
                return None
        return None if earlier is None else self._last_round(earlier)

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
        return result if isinstance(result, Proof) else None

    def _round(self, earlier: Array, table: Array) -> Proof | None:
        """Guess from the `earlier` table, and try to prove what survives the larger one."""
        statement = self._statement
        for formula in self._guesses(earlier) if self._checked is None else ():
            if not fits(formula, statement, table):
                continue
            first_to_fit, shown = self._checked, statement.shown(formula)
            self._checked = first_to_fit or Checked(statement, shown, table.shape)  # In case the budget ends.
            if _has_root(formula) and not statement.parameters:
                self._learned(earlier, table)  # The formula's proof may take all the time, and this one is quicker.
            result = self._attempt(formula, FormulaClaim(formula))
            if isinstance(result, Proof):
                return self._named(result, table)
            unrefuted = Checked(statement, shown, table.shape, str(result)) if result.flaws is None else None
            self._checked = first_to_fit or unrefuted
        return self._named(self._learned(earlier, table), table)

    def _last_round(self, table: Array) -> Proof | None:
        """No larger table is left to test on, so the checker itself is the test."""
        for formula in self._guesses(table) if self._may_learn and not self._statement.parameters else ():
            if isinstance(result := self._attempt(formula, FormulaClaim(formula)), Proof):
                return self._named(result, table)
        return self._named(self._learned(table, table), table)

    def _learned(self, earlier: Array, table: Array) -> Proof | None:
        statement = self._statement
        if not self._may_learn:
            return None
        for automaton in learner.automata(earlier, statement.names, self._tables.sides, grundy=statement.grundy):
            if learner.agrees(automaton, table, grundy=statement.grundy):
                key = automaton.numeration, automaton.table.tobytes(), automaton.accepting.tobytes()
                if isinstance(result := self._attempt(key, AutomatonClaim(automaton)), Proof):
                    return result
                if result.flaws is None and (table >= 0).any():
                    self._obstacle = f"an automaton of {len(automaton)} states fits the tables, but {result}"
        return None

    def _attempt(self, key: Hashable, claim: Claim) -> Proof | Unproved:
        if key not in self._attempts:
            self._attempts[key] = result = attempt(self._statement, claim, current().work_left * _PROOF_SHARE)
            if isinstance(result, Unproved) and result.place is not None:
                self._tables.flaw = max(self._tables.flaw, *result.place)
        return self._attempts[key]

    def _named(self, proof: Proof | None, table: Array) -> Proof | None:
        """The proof with a shorter formula, if its own is hard to read and the guessers can do better."""
        if proof is None or self._proof_only or proof.automaton is None:
            return proof
        if proof.shown is not None and comparisons(proof.shown.tree) <= READABLE:
            return proof
        guesses = guessed_formulas(self._statement, self._tables, table, effort=2)
        if proof.shown is not None:
            longest = comparisons(proof.shown.tree)
            guesses = (guess for guess in guesses if comparisons(guess) < longest)
        return _restated(proof, guesses)


def named_for_family(proof: Proof) -> Proof:
    """A law that is carried over from single parts, with a shorter formula if the family's own tables show one."""
    statement, tables = proof.statement, Tables(proof.statement)

    def guesses() -> Iterator[Expr]:
        for table in tables if proof.automaton is not None else ():
            for guess in guessed_formulas(statement, tables, table):
                if proof.shown is not None and _size(guess) >= _size(proof.shown.tree):
                    return
                yield guess
            if table.size > _NAMING_CELLS:
                return

    return _restated(proof, guesses())


def _restated(proof: Proof, guesses: Iterable[Expr]) -> Proof:
    """With the first of `guesses` that says the same. The law is proved already, so no budget takes it away."""
    with suppress(OutOfBudget), current().share(_NAMING_SECONDS):
        for guess in guesses:
            with suppress(Unproved):
                return certify(proof.statement, Corollary(proof, guess))
    return proof


def _size(formula: Expr) -> int:
    return sum(1 for _ in walk(formula))


def _has_root(formula: Expr) -> bool:
    return any(isinstance(node, Op) and node.op == "isqrt" for node in walk(formula))


def draws_note(statement: Statement, table: Array) -> str:
    """Name a drawn position, and a `where` that leaves out all those of the table if one is plain to see."""
    draws = table == D_CELL
    place = ", ".join(f"{name} = {x}" for name, x in zip(statement.names, first_cell(draws) or (), strict=True))
    remedy = "'where' can leave them out"
    for name, values, side in zip(statement.names, np.nonzero(draws), table.shape, strict=True):
        if name in statement.parameters and values.max() < side // 2:
            remedy = f"'where {name} >= {values.max() + 1}' leaves them out"
    return f"a law cannot describe draws, as at {place}; {remedy}"
