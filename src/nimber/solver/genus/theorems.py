"""The parts whose genus follows from a theorem, at any size."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Protocol, TypeAlias

from nimber.catalog.nimlike import NimLike
from nimber.catalog.tame import Tame
from nimber.model.game import Part, Parts, Ruleset
from nimber.model.genus import Genus, heap_genus, tame_genus
from nimber.model.oracle import Basis, Declined
from nimber.rules.evaluator import TreeGame, tree_of


class NormalSolver(Protocol):
    def grundy(self, parts: Parts, /) -> int | None: ...


Solvers: TypeAlias = Callable[[Ruleset, set[Basis]], NormalSolver]
"""It makes a solver for a game, which adds the bases that it uses to the set."""

_SMALL_HEAP = 200
"""Such a heap of a subtraction game is searched sooner than the rule is known to be one."""


class GenusTheorems:
    """What is known of one game. The basis of each answer is added to `bases`."""

    def __init__(self, game: Ruleset, bases: set[Basis], solver_for: Solvers) -> None:
        self._game, self._bases, self._solver_for = game, bases, solver_for
        self._theorem = next((oracle for oracle in game.oracles if isinstance(oracle, NimLike | Tame)), None)

    @property
    def knows_heaps(self) -> bool:
        """Whether `genus` also tells which parts equal nim-heaps. If not, it calls none a heap."""
        return not isinstance(self._theorem, Tame)

    def genus(self, part: Part) -> Genus:
        """Raises `Declined` if no theorem covers `part`."""
        if (theorem := self._theorem) is None:
            return heap_genus(self._heap_of_subtraction(part))
        grundy = theorem.grundy(part)
        self._bases.add("theorem")
        if isinstance(theorem, NimLike):
            return heap_genus(grundy)
        return tame_genus(grundy, fickle=theorem.fickle(part), heap=False)

    def moves_to(self, part: Part, grundy: int) -> Iterator[Parts]:
        if self._theorem is None:
            raise Declined
        return self._theorem.moves_to(part, grundy)

    def _heap_of_subtraction(self, part: Part) -> int:
        """In a subtraction game a heap of value 0 that has a move has one to the value 1 (Ferguson, 1974).

        So each heap that has a move has one to 0 or 1, and by Conway's rule it equals a nim-heap.
        """
        is_large = self._game.one_coordinate and isinstance(part[0], int) and part[0] > _SMALL_HEAP
        if not is_large or self._normal_subtraction is None:
            raise Declined
        grundy = self._normal_subtraction.grundy((part,))
        assert grundy is not None
        return grundy

    @cached_property
    def _normal_subtraction(self) -> NormalSolver | None:
        """For the rule in normal play, if it is that of a finite subtraction set."""
        if (tree := tree_of(self._game)) is None or tree.may_split:
            return None
        from nimber.proof.shapes import shape_of

        if (shape := shape_of(tree)) is None or shape.reach is None:
            return None
        return self._solver_for(TreeGame(tree.written, tree.name, tree.params), self._bases)
