"""A list or a word that is a sum of heaps gets its law, and its answers, from those of one heap."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Protocol, TypeAlias, TypeVar

from nimber.discovery.lists.cuts import CUTS
from nimber.discovery.periods import PeriodFinder
from nimber.laws.law import ProvedLaw
from nimber.laws.list_wording import pieces_reading
from nimber.laws.lists import ProvedList
from nimber.laws.piece_oracles import Heap, PiecesOracle
from nimber.model.budget import current, within, work_to_share
from nimber.model.errors import InputError, LimitError, UndecidedError
from nimber.model.game import Part, Parts, Ruleset
from nimber.model.notes import introduced
from nimber.model.oracle import Answered, Basis, Declined, Oracle
from nimber.model.phrases import phrase, told
from nimber.proof.certify import Corollary, Proof, certify
from nimber.proof.folds.terms import Outside
from nimber.proof.list_statement import ListStatement
from nimber.proof.pieces.heaps import Pieces, pieces_of
from nimber.proof.prover import Unproved
from nimber.proof.statement import Statement
from nimber.rules.family import Family
from nimber.rules.list_family import ListFamily
from nimber.rules.printer import expr_text
from nimber.rules.tree import Comprehension, Expr, For, If, Name, Text, fresh_name, let, op, substitute
from nimber.solver.finding import find_law

T = TypeVar("T")

_SECONDS_TO_READ, _SECONDS_FOR_A_LAW = 3.0, 3.0


class HeapSolver(Protocol):
    def grundy(self, parts: Parts, /) -> int | None: ...
    def moves_to(self, part: Part, value: int, /) -> Iterator[Parts]: ...


HeapSolvers: TypeAlias = Callable[[Ruleset, set[Basis]], HeapSolver]
"""It makes a solver for a game, which adds the bases that it uses to the set."""


def _pieces(statement: ListStatement, least: int = 0) -> Pieces | None:
    with suppress(Outside, RecursionError):
        return within(_SECONDS_TO_READ, lambda: pieces_of(statement, least))
    return None


def law_from_heap(statement: ListStatement, share: float) -> ProvedList | None:
    """With that `share` of the work. None unless the game is a sum of heaps, and the value of one has a formula."""
    work = share * work_to_share()
    for least in (0, 1) if statement.parameters else (0,):
        if (pieces := _pieces(statement, least)) is None:
            return None
        with suppress(InputError, Unproved, LimitError):
            if (law := within(work, partial(_carried_over, statement, pieces, least))) is not None:
                return law
    return None


def _carried_over(statement: ListStatement, pieces: Pieces, least: int) -> ProvedList | None:
    if not isinstance(law := find_law(pieces.heap), ProvedLaw):
        return None
    heap: Proof | None = law.proof
    if law.shown is None and pieces.heap.is_one_heap:  # An automaton has no formula, but a period has.
        heap = PeriodFinder(pieces.heap).run().proof
    if heap is None or heap.shown is None:
        return None
    total = op("xor", op("star", _each(statement, pieces, heap.shown.tree)))
    proof = certify(statement, Corollary(heap, total if statement.grundy else op("==", total, 0), least))
    kind = "word" if pieces.letter else "list" if pieces.items else "heap"
    cut = next(cut for cut in CUTS if cut.of == kind)
    words = [text.format(c=pieces.letter) for text in (cut.english, cut.chinese)]
    value = expr_text(substitute(heap.shown.tree, {pieces.heap.family.names[0]: Name("n")}))
    return ProvedList(proof, "pieces", pieces_reading(words, value, misere=False, grundy=statement.grundy))


def _each(statement: ListStatement, pieces: Pieces, value: Expr) -> Expr:
    """The list of the values of the pieces."""
    whole, taken = Name(statement.family.rest), (*statement.numbers, statement.family.rest, *statement.game.parameters)
    size, run = Name(fresh_name("n", taken)), Name(fresh_name("run", taken))
    value = substitute(value, {pieces.heap.family.names[0]: size})
    if not pieces.letter:
        return whole if value == size else Comprehension(value, (For((size.id,), whole),), is_list=True)
    is_own = If(op("==", op("index", run, 0), Text(pieces.letter)))
    return Comprehension(value, (For((run.id,), op("runs", whole)), is_own, let(size.id, op("len", run))), is_list=True)


def heaps_oracle(game: Ruleset, solver_for: HeapSolvers) -> Oracle | None:
    """None unless the positions of `game`, whose parameters have values, are sums of heaps."""
    statement = ListStatement(ListFamily(game), grundy=False)
    return None if (pieces := _pieces(statement)) is None else _HeapsOracle(statement, pieces, solver_for)


class _HeapsOracle(PiecesOracle):
    """A law for one heap has a short turn. Without one, the heaps get all that the solver has, and its basis."""

    def __init__(self, statement: ListStatement, pieces: Pieces, solver_for: HeapSolvers) -> None:
        super().__init__(statement.game, statement, pieces, 0, self._best_for)
        self._solver_for, self._bases = solver_for, set[Basis]()

    def _best_for(self, game: Ruleset) -> Heap:
        with suppress(InputError):
            law = within(_SECONDS_FOR_A_LAW, lambda: find_law(Statement(Family(game), grundy=True), proof_only=True))
            if isinstance(law, ProvedLaw):
                return law.oracle(game)
        return _Solved(self._solver_for(game, self._bases))

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        found = super().answer(question, parts, grundy=grundy)
        self.basis = "search" if "search" in self._bases else "proof"
        return found


class _Solved:
    def __init__(self, solver: HeapSolver) -> None:
        self._solver = solver

    def grundy(self, part: Part, /) -> int:
        try:
            value = self._solver.grundy((part,))
        except UndecidedError as error:
            current().check()
            raise Declined(introduced(phrase("it is a sum of heaps, and "), told(error))) from None
        if value is None:
            raise Declined
        return value

    def moves_to(self, part: Part, value: int, /) -> Iterator[Parts]:
        return self._solver.moves_to(part, value)
