"""Deciding a formula that a user gives: a proof, the smallest counterexample, or agreement on a box."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple, NoReturn

from nimber.discovery.openings import Openings, usual_work
from nimber.discovery.tables import Tables, has_openings
from nimber.laws.law import ProvedLaw, Unknown
from nimber.laws.tables import first_cell, mistakes
from nimber.model.budget import OutOfBudget, current
from nimber.model.errors import InputError
from nimber.model.game import Move, Part, Parts, Ruleset
from nimber.model.messages import Message, Wording, joined_notes
from nimber.model.phrases import phrase, told
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.certify import Corollary, Proof, attempt
from nimber.proof.claims import FormulaClaim
from nimber.proof.members import first
from nimber.proof.prover import Unproved
from nimber.proof.statement import Statement
from nimber.rules.evaluator import evaluate
from nimber.rules.linear import descends
from nimber.rules.tree import Expr
from nimber.solver.finders import half_of_the_work
from nimber.solver.finding import find_law, needs_a_quotient
from nimber.solver.solver import Solver

_ENOUGH_SECONDS, _TO_FIND_A_QUOTIENT = 1.0, 8.0

say = Wording(
    "check",
    not_P=("The formula says P, but the position is {outcome}.", "公式判为必败点 P，实际是 {outcome}。"),
    not_N=(
        "The formula says N, but the position is P: no move leads to a P-position.",
        "公式判为必胜点 N，实际是必败点 P：走不到任何必败点。",
    ),
    values=(
        "The formula gives {claimed}, but the Grundy value is {value}.",
        "公式给出 {claimed}，但 SG 函数值是 {value}。",
    ),
)


class Result(NamedTuple):
    verdict: Literal["proved", "checked", "refuted", "unknown"]
    counterexample: Part | None = None
    box: tuple[int, ...] = ()
    note: str = ""


def check(statement: Statement, formula: Expr) -> Result:
    """The smallest counterexample is the one whose largest number is least, then the first in dictionary order."""
    return _Check(statement, formula).run()


class _Check:
    def __init__(self, statement: Statement, formula: Expr) -> None:
        self._statement, self._formula = statement, formula
        self._tables = Tables(statement)
        self._failure: Unproved | None = None
        """Why there is no proof, once one has been tried."""
        self._box: tuple[int, ...] = ()

    def run(self) -> Result:
        try:
            if (result := self._decide()) is not None:
                return result
        except OutOfBudget as error:
            self._tables.stopped = told(error)
        if self._failure is not None and self._failure.flaws is not None:
            return Result("refuted", self._first_flaw(self._failure.flaws), note=str(self._failure))
        if not self._box:
            return Result("unknown", note=self._tables.stopped)
        return Result("checked", box=self._box, note=str(self._failure or self._tables.stopped))

    def _decide(self) -> Result | None:
        """A proof is tried after the second table, since most wrong formulas fail sooner on a table."""
        if self._has_quick_quotient() and (result := self._prove()) is not None:
            return result
        tables, error_at, tried = self._tables, None, False
        for stage, table in enumerate(tables):
            before = current().work_done
            wrong, failed = mistakes(self._formula, self._statement, table)
            seconds = tables.seconds + current().work_done - before
            if (cell := first_cell(wrong)) is not None:
                return Result("refuted", cell)
            if (error_at := first_cell(failed)) is not None and stage > 0:
                break
            self._box = table.shape
            if tried and seconds > _ENOUGH_SECONDS and not (self._failure and self._failure.flaws):
                break
            if not tried and stage > 0:
                tried = True
                if (result := self._prove()) is not None:
                    return result
        if error_at is not None:
            self._raise_error(error_at)
        if tables.last is None and has_openings(self._statement):
            return self._by_openings()
        return None if tried else self._prove()

    def _has_quick_quotient(self) -> bool:
        """Even the first table would be a search of whole sums, which takes far longer."""
        statement = self._statement
        if not (statement.is_one_heap and needs_a_quotient(statement.game)):
            return False
        with current().share(min(_TO_FIND_A_QUOTIENT, current().work_left / 4)):
            return isinstance(find_law(statement, proof_only=True), ProvedLaw)

    def _raise_error(self, cell: Part) -> NoReturn:
        evaluate(self._formula, self._statement.names)(cell)  # Raises the error, with its position.
        raise InputError(phrase("a formula must give a number or a truth value"))

    def _by_openings(self) -> Result:
        """Not even one table could be filled. A counterexample is the smallest among the openings that are known."""
        openings, work = Openings(self._statement, self._tables), usual_work()
        openings.glance()
        cell = self._wrong_opening(openings)
        with suppress(OutOfBudget):
            if cell is None and (result := self._prove()) is not None:
                return result
        stages = openings.stages(work)
        while cell is None and next(stages, False):
            cell = self._wrong_opening(openings)
        if cell is not None:
            openings.keep_within(max(cell) + 1)
            openings.grow(work)
            return Result("refuted", self._wrong_opening(openings))
        if not openings.box:
            return Result("unknown", note=openings.stopped)
        return Result("checked", box=openings.box, note=joined_notes([str(self._failure or ""), openings.stopped]))

    def _wrong_opening(self, openings: Openings) -> Part | None:
        if not openings.order:
            return None
        with current().overtime(max(current().seconds_left, _ENOUGH_SECONDS)):
            wrong, failed = mistakes(self._formula, self._statement, openings.table)
            if not wrong.any() and (cell := first_cell(failed)) is not None:
                self._raise_error(cell)
        return first_cell(wrong)

    def _prove(self) -> Result | None:
        """By itself if that can be, and failing that as what a proved law says."""
        statement = self._statement
        result: Proof | Unproved = Unproved(statement.obstacle)
        if statement.base is statement:
            result = attempt(statement, FormulaClaim(self._formula), current().work_left / 2)
        if isinstance(result, Unproved):
            self._failure = result
            with current().share(half_of_the_work() * 2 / 3):
                law = find_law(statement, proof_only=statement.base is None or not statement.base.provable)
            if isinstance(law, ProvedLaw):
                result = attempt(statement, Corollary(law.proof, self._formula), current().work_left / 3)
            elif statement.base is not statement and isinstance(law, Unknown) and law.cut_short:
                result = Unproved(law.note)
        if isinstance(result, Proof):
            return Result(result.verdict)
        if result.mistakes is not None and result.place is not None:
            return Result("refuted", result.place)
        if statement.base is not statement:
            self._failure = result
        return None

    def _first_flaw(self, flaws: Automaton) -> Part | None:
        """Where moves go down in dictionary order, everything before the first flaw is right, so it is wrong."""
        rule = self._statement.rule
        with suppress(TooLarge, OutOfBudget):
            if rule is not None and descends(rule):
                return first(flaws)
        return None


class Refutation(NamedTuple):
    """Why a formula is wrong at `parts`, in `game`. `move` is one that shows it, if one does."""

    game: Ruleset
    parts: Parts
    reason: Message
    move: Move | None
    claimed: int


def refutation(statement: Statement, formula: Expr, counterexample: Part) -> Refutation:
    count = len(statement.family.names)
    family = statement.family.given(counterexample[count:])
    claimed = int(evaluate(formula, statement.names)(counterexample))
    return refutation_at(family.game, family.parts(counterexample[:count]) or (), claimed, grundy=statement.grundy)


def refutation_at(game: Ruleset, parts: Parts, claimed: int, *, grundy: bool) -> Refutation:
    solver, move = Solver(game), None
    if grundy:
        value = solver.grundy(parts) or 0
        reason = say("values", claimed=claimed, value=value)
        if len(parts) == 1 and 0 <= claimed < value:
            move = next((Move(0, result) for result in islice(solver.moves_to(parts[0], claimed), 1)), None)
    elif claimed:
        reason = say("not_P", outcome=(outcome := solver.outcome(parts)))
        move = solver.good_move(parts, outcome)
    else:
        reason = say("not_N")
    return Refutation(game, parts, reason, move, claimed)
