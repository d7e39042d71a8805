"""The cases of a schema as positions of a game."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from nimber.arith.decimal import to_decimal
from nimber.formats.schema import Case, Schema, bind
from nimber.judges.judge import Judge, NotACase
from nimber.model.errors import InputError
from nimber.model.game import Move, Parameters, Part, Parts, Ruleset, part_text
from nimber.model.oracle import Declined
from nimber.rules.evaluator import TreeGame
from nimber.rules.family import Family, parse_start
from nimber.solver.solver import Solver, distinct


def _outcome(solver: Solver, parts: Parts) -> str:
    """A theorem takes a long sum at once, where the solver would go part by part."""
    for theorem in solver.game.oracles:
        try:
            return theorem.outcome(parts)
        except Declined:
            continue
    return solver.outcome(parts)


def _wins(solver: Solver, parts: Parts, most: int | None = None) -> list[Move]:
    """The first `most` winning moves, part by part."""
    if _outcome(solver, parts) != "N":
        return []
    for theorem in solver.game.oracles:
        with suppress(Declined):
            return list(islice(distinct(parts, theorem.winning_moves(parts)), most))
    return list(islice(solver.winning_moves(parts, any_will_do=most is not None), most))


class Playing:
    """`build` makes the game, given the parameters that a case sets.

    `start` names the positions that cases stand for. `opening` does so if they give too few numbers.
    `prepare` sees each position before it is solved, and may give its game a law.
    """

    def __init__(
        self,
        build: Callable[[Parameters], Ruleset],
        schema: Schema,
        *,
        start: str | None = None,
        opening: str | None = None,
        prepare: Callable[[Ruleset, Parts], None] | None = None,
    ) -> None:
        self._build, self.schema, game = build, schema, build({})
        names, rest = (parse_start(start).names, None) if start else (game.names, game.rest)
        fewest = len(parse_start(opening).names) if opening and not start else None
        self.binding = bind(schema, names, rest, game.parameters, fewest=fewest)
        short = self.binding.heaps is None and len(self.binding.coordinates) < len(names)
        self._start = opening if short else start
        for name in game.parameters:
            if name in self.binding.parameters and name not in game.unset:
                raise InputError(f"the parameter {name} is set, and is also a field of the input: keep one")
        self._variant, self._prepare = lru_cache(32)(self._new_variant), prepare

    def _new_variant(self, params: tuple[tuple[str, Any], ...]) -> tuple[Solver, Family | None]:
        try:
            game = self._build(dict(params))
        except InputError as error:
            raise NotACase(str(error)) from None
        return Solver(game), Family(game, start=self._start) if self._start else None

    def position(self, case: Case) -> tuple[Solver, Parts]:
        solver, parts = self._read(case)
        if self._prepare is not None:
            self._prepare(solver.game, parts)
        return solver, parts

    def _read(self, case: Case) -> tuple[Solver, Parts]:
        solver, family = self._variant(tuple(self.binding.params(case).items()) if self.binding.parameters else ())
        parts, game = self.binding.parts(case), solver.game
        unrestricted = family is None and isinstance(game, TreeGame) and game.rule.where is None
        if unrestricted and min(chain.from_iterable(parts), default=0) >= 0:
            return solver, parts
        found: list[Part] = []
        for part in parts:
            if isinstance(read := family.read(part) if family else game.fault(part), str):
                raise NotACase(f"{part_text(part)} is not a position: {read}")
            found += (part,) if read is None else read
        return solver, tuple(found)

    def outcome(self, case: Case) -> str:
        return _outcome(*self.position(case))

    def grundy(self, case: Case) -> str:
        solver, parts = self.position(case)
        if (value := solver.grundy(parts)) is None:
            raise InputError("this game has no Grundy values: they need normal play, with no goal and no cycle")
        return to_decimal(value)

    def winning_moves(self, case: Case, most: int | None = None) -> list[Move]:
        return _wins(*self.position(case), most)

    def after_win(self, case: Case) -> Case | None:
        """Coordinates that a case has no field for are lost, so the result need not be a P-position."""
        solver, parts = self.position(case)
        if not (moves := _wins(solver, parts, 1)):
            return None
        after, binding = moves[0].applied(parts), self.binding
        if not all(part and all(isinstance(value, int) for value in part) for part in after):
            return None
        if binding.heaps is not None:
            return {**case, binding.heaps: [part[0] for part in after]}
        if len(after) != 1:
            return None
        rest = {binding.rest: list(after[0][len(binding.coordinates) :])} if binding.rest else {}
        return {**case, **dict(zip(binding.coordinates, after[0], strict=False)), **rest}

    def judge(self, say: tuple[str, str] | None = None, **more: Any) -> Judge:
        """The problem that asks who wins. Without `say` its answers are P, N and D."""

        def answer(case: Case) -> str:
            outcome = self.outcome(case)
            if say is not None and outcome == "D":
                position = " + ".join(map(part_text, self.binding.parts(case)[:8]))
                raise InputError(f"{position} is a draw, and --say has no answer for that")
            return outcome if say is None else say[outcome == "P"]

        return Judge(self.schema, **{"answer": answer, "after_win": self.after_win, **more})
