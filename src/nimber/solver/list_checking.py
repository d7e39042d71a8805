"""Deciding a formula that a user gives for lists or words of any length."""

from __future__ import annotations

from functools import partial
from typing import Literal, NamedTuple

from nimber.laws.invariants import NotShown
from nimber.laws.lists import Tested
from nimber.laws.trials.draws import size_of
from nimber.laws.trials.equation import Equation
from nimber.laws.trials.ladder import attempted
from nimber.laws.trials.notes import draw_note, obstacle, untested
from nimber.laws.trials.pool import Drawn
from nimber.laws.trials.shrinking import shrunk
from nimber.laws.trials.trial import LARGE_CONSTANT, Trial
from nimber.model.budget import DEFAULT_TIMEOUT, OutOfBudget, current
from nimber.model.errors import InputError, LimitError
from nimber.model.messages import joined_notes
from nimber.model.phrases import joined, phrase, told
from nimber.proof.certify import ListProof
from nimber.proof.list_statement import ListStatement, Point
from nimber.proof.prover import Unproved
from nimber.rules.constants import expression_constants
from nimber.rules.tree import Expr
from nimber.solver.checking import Refutation, refutation_at
from nimber.solver.list_laws import Prover
from nimber.solver.list_lengths import proved_lengths

_ROUNDS, _LANDMARKS = 2, 3
_SHORTER, _SHRINKING, _A_SEARCH = 1.0, 1.0, 0.2
_CONFIRMING_SHARE = 0.4


class ListResult(NamedTuple):
    """The symbolic parameters start from `least`.

    A checked formula has a `note` on why it is not proved, the `lengths` at which it is, and perhaps a `warning`.
    """

    verdict: Literal["proved", "checked", "refuted", "unknown"]
    counterexample: Point | None = None
    tested: Tested | None = None
    note: str = ""
    least: int = 0
    proof: ListProof | None = None
    lengths: tuple[int, ...] = ()
    warning: str = ""


def check_list(statement: ListStatement, formula: Expr) -> ListResult:
    """The counterexample is the shortest that is found, and of those the one whose largest number is least."""
    least = 0
    while True:
        check = _Check(Trial(statement, least, rejects_on_doubt=False), formula)
        try:
            return check.run()._replace(least=least)
        except Drawn as drawn:
            if not least and 0 in drawn.args[0][: len(statement.parameters)]:
                least = 1
                continue
            return ListResult("unknown", note=draw_note(check.trial.pool, drawn.args[0]))
        except OutOfBudget as error:
            if check.smallest is not None:
                return ListResult("refuted", check.smallest, least=least)
            return ListResult("unknown", note=joined_notes([obstacle(check.trial.pool), told(error)]))


def list_refutation(statement: ListStatement, formula: Expr, point: Point) -> Refutation:
    count = len(statement.parameters)
    family, claimed = statement.family.given(point[:count]), int(statement.function(formula)(point))
    return refutation_at(family.game, family.parts(point[count:]) or (), claimed, grundy=statement.grundy)


class _Check:
    def __init__(self, trial: Trial, formula: Expr) -> None:
        self.trial, self._pool, self._statement, self._formula = trial, trial.pool, trial.statement, formula
        self._function = trial.statement.function(formula)
        written = expression_constants(formula)
        trial.landmarks += [number for number in written if number > LARGE_CONSTANT][-_LANDMARKS:]
        self.smallest: Point | None = None
        """The smallest counterexample so far."""

    def run(self) -> ListResult:
        trial, tested = self.trial, None
        trial.start()
        if not self._has_mistake():
            least = self._pool.draws.least
            if not self._pool.has_member:  # Any formula would be proved of no positions.
                return ListResult("unknown", note=obstacle(self._pool))
            if not isinstance(proof := Prover(self._statement).proof(self._formula, least), Unproved):
                return ListResult(proof.verdict, proof=proof)
            if note := obstacle(self._pool):
                return ListResult("unknown", note=note)
            trial.suspect(proof.witness if isinstance(proof, NotShown) else None)
            for _ in range(_ROUNDS):
                if (tested := trial.passed(self._function)) is None:
                    break
            if tested is not None:
                if (lengths := proved_lengths(self._statement, self._formula, least)).flaw is None:
                    warning = untested(trial, tested, self._formula)
                    return ListResult(
                        "checked", tested=tested, note=str(proof), lengths=lengths.proved, warning=warning
                    )
                trial.flaws.append(lengths.flaw)
        if not self._has_mistake() and trial.flaws:
            self._search_around(trial.flaws[-1])
        if self._has_mistake():
            self._shorten()
            return ListResult("refuted", self.smallest)
        self._raise_its_error()
        flaw = self._pool.text(trial.flaws[-1])
        note = phrase(
            "it is wrong at {position}, or one move on, since it breaks its own equation there", position=flaw
        )
        return ListResult("refuted", note=note)

    def _is_wrong(self, point: Point) -> bool:
        """By its value: an error is not a counterexample."""
        try:
            claim = self._function(point)
        except LimitError:
            raise
        except InputError:
            return False
        if not isinstance(claim, int):
            raise InputError(phrase("a formula must give a number or a truth value"))
        return (claim if self._statement.grundy else bool(claim)) != self._pool.values[point]

    def _has_mistake(self) -> bool:
        self.smallest = next(filter(self._is_wrong, self._pool.in_order()), None)
        return self.smallest is not None

    def _raise_its_error(self) -> None:
        for point in (*self._pool.in_order(), *self.trial.flaws):
            try:
                self._function(point)
            except InputError as error:
                fault = phrase("the formula fails {error}", error=error)
                if not self._statement.items(point):
                    fault = joined("; ", (fault, phrase("a 'where' in --start can leave out the empty list")))
                raise InputError(fault) from None

    def _search_around(self, flaw: Point) -> None:
        """The formula is wrong there or one move on, and only a search can say where."""
        pool, equation = self._pool, Equation(self._pool, self._function)
        work = _CONFIRMING_SHARE * min(current().work_left, DEFAULT_TIMEOUT)
        flaw = shrunk(pool.draws, flaw, lambda point: equation.at(point).holds is False, work / 2)
        self.trial.flaws.append(flaw)

        def search() -> bool:
            pool.decide(flaw)
            for option in pool.options(flaw):
                if self._is_wrong(flaw) or (pool.decide(option) and self._is_wrong(option)):
                    break
            return True

        attempted(work / 2, search)

    def _shorten(self) -> None:
        assert self.smallest is not None
        pool = self._pool

        def is_counterexample(point: Point) -> bool:
            return attempted(_A_SEARCH, partial(pool.decide, point)) and self._is_wrong(point)

        self.smallest = shrunk(pool.draws, self.smallest, is_counterexample, _SHRINKING)
        pool.add_small(_SHORTER, below=size_of(self._statement, self.smallest)[:2])
        self._has_mistake()
