"""Counting heaps by a proved formula that sees a heap only through one remainder, such as n % (m + 1)."""

from __future__ import annotations

from nimber.discovery.families import Derivation
from nimber.discovery.subject import Subject
from nimber.model.oracle import Basis, Declined
from nimber.proof.boxes import Boxed
from nimber.proof.checker import Checker
from nimber.proof.numeration import BINARY
from nimber.rules.flat import FlatRule, flat_expr
from nimber.rules.scalars import scalar, swapped
from nimber.rules.tree import Expr, Name, Num, Op, free_names, walk
from nimber.solver.counting.question import Question, Spectrum, Tally

_LAPS, _REST = Name("=laps"), Name("=rest")


class RemainderCounter:
    """No automaton can divide by a huge modulus, so a heap is read as its quotient and its remainder."""

    basis: Basis = "proof"

    def __init__(self, question: Question, formula: Expr, *, grundy: bool) -> None:
        heap, flat = Name(question.family.names[0]), flat_expr(formula)
        nodes = [n for n in walk(flat or Num(0)) if isinstance(n, Op) and n.op == "%" and n.args[0] == heap]
        if flat is None or not nodes or not isinstance(modulus := nodes[0].args[1], Num) or modulus.value < 1:
            raise Declined
        claim = swapped(flat, nodes[0], _REST)
        everywhere = Derivation(Subject(question.family, grundy=grundy)).where == Num(1)
        if free_names(claim) != {_REST.id} or question.where or question.listed or not everywhere:
            raise Declined
        (first, start), (last, end) = (divmod(side[0], modulus.value) for side in (question.low, question.high))
        inside = scalar(
            "and",
            scalar("or", scalar(">", _LAPS, first), scalar(">=", _REST, start)),
            scalar("or", scalar("<", _LAPS, last), scalar("<=", _REST, end)),
        )
        if not grundy:
            claim = {"P": claim, "N": scalar("not", claim), "D": Num(0)}[question.outcome]
        checker = Checker(FlatRule((_LAPS.id, _REST.id), inside, (), ()), BINARY, misere=False)
        self._boxed = Boxed(checker.law_of(claim, grundy=grundy), (first, 0), (last, modulus.value - 1))
        self._factors = question.factors[0] * modulus.value, question.factors[0]

    def tally(self) -> Tally:
        return Tally(*self._boxed.tally(self._factors))

    def spectrum(self) -> Spectrum:
        return self._boxed.spectrum(self._factors)
