"""The genus of a position: each part by a theorem or a search, and a sum by Nim's rule if its parts are tame."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from nimber.engines.genus.search import GenusSearch
from nimber.model.budget import OutOfBudget, OutOfWork, current
from nimber.model.errors import UndecidedError
from nimber.model.game import Part, Parts, Ruleset, counted, sum_text
from nimber.model.genus import Genus, is_fickle, tame_sum
from nimber.model.notes import introduced
from nimber.model.oracle import Basis, Declined
from nimber.model.phrases import phrase, told
from nimber.solver.genus.theorems import GenusTheorems, Solvers
from nimber.solver.union import Union, tagged

_FIRST_LOOK, _LEAST_LOOK = 0.5, 0.001
"""Seconds of work to see whether a part that is tame by a theorem equals a nim-heap. Each failure halves them."""


class GenusFinder:
    """For a game with no goals. It keeps its searches, and adds the basis of each answer to `bases`."""

    def __init__(self, game: Ruleset, bases: set[Basis], solver_for: Solvers) -> None:
        self._game, self._bases, self._search = game, bases, GenusSearch(game)
        members = game.members if isinstance(game, Union) else [game]
        self._theorems = [GenusTheorems(member, bases, solver_for) for member in members]
        self._look = _FIRST_LOOK

    def genus(self, parts: Parts) -> Genus:
        """Raises `NoGrundyValue` if play can cycle."""
        try:
            return self._of_sum(parts)
        except UndecidedError as error:
            unknown = phrase("the genus of {position} is not known: ", position=self._text(parts))
            raise type(error)(introduced(unknown, told(error))) from None

    def _of_sum(self, parts: Parts) -> Genus:
        genera = {part: self._of_part(part) for part in dict.fromkeys(counted(parts))}
        if len(parts) == 1:
            return genera[parts[0]]
        if all(genus.tame for genus in genera.values()):
            return tame_sum(map(genera.__getitem__, parts))
        return self._search.of_sum(parts)

    def _of_part(self, part: Part) -> Genus:
        theorems, own = self._home(part)
        with suppress(Declined):
            genus = theorems.genus(own)
            may_be_heap = not theorems.knows_heaps and is_fickle(genus) == (genus.grundy < 2)
            return (self._look_at(part) or genus) if may_be_heap else genus
        self._bases.add("search")
        return self._search.of_part(part)

    def _look_at(self, part: Part) -> Genus | None:
        try:
            with current().share(self._look):
                genus = self._search.of_part(part)
        except UndecidedError as error:
            if isinstance(error, OutOfBudget) and not isinstance(error, OutOfWork):
                raise
            current().check()
            self._look = max(self._look / 2, _LEAST_LOOK)
            return None
        self._bases.add("search")
        return genus

    def results(self, part: Part, values: tuple[int, ...] | None) -> Iterator[Parts]:
        """What each move from `part` leaves. If Grundy `values` are given, moves to others may be left out."""
        theorems, own = self._home(part)
        if values is not None:
            with suppress(Declined):
                found = [result for value in values for result in theorems.moves_to(own, value)]
                return (tagged(part[0], result) for result in found) if isinstance(self._game, Union) else iter(found)
        return self._search.graph.results(part)

    def _home(self, part: Part) -> tuple[GenusTheorems, Part]:
        return (self._theorems[part[0]], part[1:]) if isinstance(self._game, Union) else (self._theorems[0], part)

    def _text(self, parts: Parts) -> str:
        if len(parts) == 1 and self._game.shape is not None:
            return phrase("the position on the {shape}", shape=self._game.shape)
        return sum_text([self._home(part)[1] for part in parts])


class TameFinder(GenusFinder):
    """It declines a part from which a wild one can be reached, and so never searches a sum."""

    _probed = 1

    def genus(self, parts: Parts) -> Genus:
        return self._of_sum(parts)

    def _of_part(self, part: Part) -> Genus:
        theorems, own = self._home(part)
        with suppress(Declined):
            return theorems.genus(own)
        if not all(map(self._search.if_all_tame, self._smaller(part))):
            raise Declined
        if (genus := self._search.if_all_tame(part)) is None:
            raise Declined
        self._bases.add("search")
        return genus

    def _smaller(self, part: Part) -> Iterator[Part]:
        """Heaps of doubling size show a wild game long before a descent from a large one would reach them."""
        if self._game.one_coordinate and isinstance(heap := part[0], int):
            while self._probed < heap:
                if self._game.fault((self._probed,)) is None:
                    yield (self._probed,)
                self._probed *= 2
