"""The cases of a schema as positions of a game."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from nimber.arith.decimal import to_decimal
from nimber.formats.schema import Case, Schema, bind
from nimber.judges.judge import Judge, NotACase
from nimber.model.errors import InputError
from nimber.model.game import Move, Parameters, Part, Parts, Ruleset, part_text
from nimber.rules.family import Family, parse_start
from nimber.solver.solver import Solver


def _first_win(solver: Solver, parts: Parts, *, any_will_do: bool) -> Move | None:
    return next(solver.winning_moves(parts, any_will_do=any_will_do), None) if solver.outcome(parts) == "N" else None


class Playing:
    """`build` makes the game, given the parameters that a case sets.

    `start` names the positions that cases stand for. `opening` does so if they give too few numbers.
    """

    def __init__(
        self,
        build: Callable[[Parameters], Ruleset],
        schema: Schema,
        *,
        start: str | None = None,
        opening: str | None = None,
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
            if name in game.unset and name not in self.binding.parameters:
                raise InputError(f"the parameter {name} has no value: set it with -p {name}=3, or name it in --input")
        self._prepared = lru_cache(32)(self._prepare)

    def _prepare(self, params: tuple[tuple[str, Any], ...]) -> tuple[Solver, Family | None]:
        try:
            game = self._build(dict(params))
        except InputError as error:
            raise NotACase(str(error)) from None
        return Solver(game), Family(game, start=self._start) if self._start else None

    def position(self, case: Case) -> tuple[Solver, Parts]:
        solver, family = self._prepared(tuple(self.binding.params(case).items()))
        found: list[Part] = []
        for part in self.binding.parts(case):
            if isinstance(read := family.read(part) if family else solver.game.fault(part), str):
                raise NotACase(f"{part_text(part)} is not a position: {read}")
            found += (part,) if read is None else read
        return solver, tuple(found)

    def outcome(self, case: Case) -> str:
        solver, parts = self.position(case)
        return solver.outcome(parts)

    def grundy(self, case: Case) -> str:
        solver, parts = self.position(case)
        if (value := solver.grundy(parts)) is None:
            raise InputError("this game has no Grundy values: they need normal play, with no goal and no cycle")
        return to_decimal(value)

    def winning_moves(self, case: Case) -> list[Move]:
        solver, parts = self.position(case)
        return list(solver.winning_moves(parts)) if solver.outcome(parts) == "N" else []

    def first_winning_move(self, case: Case) -> Move | None:
        return _first_win(*self.position(case), any_will_do=False)

    def after_win(self, case: Case) -> Case | None:
        """Coordinates that a case has no field for are lost, so the result need not be a P-position."""
        solver, parts = self.position(case)
        if (move := _first_win(solver, parts, any_will_do=True)) is None:
            return None
        after, binding = move.applied(parts), self.binding
        if not all(part and all(isinstance(value, int) for value in part) for part in after):
            return None
        if binding.heaps is not None:
            return {**case, binding.heaps: [part[0] for part in after]}
        if len(after) != 1:
            return None
        rest = {binding.rest: list(after[0][len(binding.coordinates) :])} if binding.rest else {}
        return {**case, **dict(zip(binding.coordinates, after[0], strict=False)), **rest}

    def judge(self, title: str, say: tuple[str, str] | None = None, **more: Any) -> Judge:
        """The problem that asks who wins. Without `say` its answers are P, N and D."""

        def answer(case: Case) -> str:
            outcome = self.outcome(case)
            if say is not None and outcome == "D":
                position = " + ".join(map(part_text, self.binding.parts(case)[:8]))
                raise InputError(f"{position} is a draw, and --say has no answer for that")
            return outcome if say is None else say[outcome == "P"]

        return Judge(title, self.schema, **{"answer": answer, "after_win": self.after_win, **more})
