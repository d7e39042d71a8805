"""The judge of a game: the cases of a schema as its positions, and their answers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

from nimber.arith.decimal import to_decimal
from nimber.formats.say import NO_MOVE, Say, filled
from nimber.formats.schema import Case, Schema
from nimber.formats.text import first_few
from nimber.judges.judge import Judge, NotACase, TooManyMoves
from nimber.judges.other_moves import ends_after
from nimber.judges.output import Output
from nimber.model.budget import OutOfWork, current
from nimber.model.errors import InputError
from nimber.model.game import Move, Outcome, Part, Parts, Ruleset, foreign_letter, part_text
from nimber.model.oracle import Declined
from nimber.model.phrases import phrase, told
from nimber.positions.saying import NO_VALUES, move_values, position_text
from nimber.positions.setup import Setup
from nimber.positions.variants import CaseVariants, is_a_default
from nimber.rules.evaluator import TreeGame
from nimber.solver.many_moves import WinningMoves
from nimber.solver.solver import Solver, distinct

_FEW_MOVES = 100
_SECONDS_FOR_A_MOVE = 3.0
"""The work that goes into finding a program's move among the winning ones."""


def _outcome(solver: Solver, parts: Parts) -> Outcome:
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


def _count(solver: Solver, parts: Parts) -> int:
    """The winning moves of an N-position."""
    most = _FEW_MOVES + len(parts)
    for theorem in solver.game.oracles:
        with suppress(Declined):
            if (count := sum(1 for _ in islice(distinct(parts, theorem.winning_moves(parts)), most))) < most:
                return count
    return WinningMoves(solver, parts).count()


class Playing:
    """With `grundy`, a law that is found for the parameters of the cases is one for Grundy values."""

    def __init__(self, game: Setup, schema: Schema, *, grundy: bool = False) -> None:
        self._variants, self._grundy = CaseVariants(game, schema), grundy
        self.schema, self.binding = schema, self._variants.binding
        short = len(self.binding.coordinates) < len(game.rules.names)
        self._opens = game.start is not None or (short and game.opening is not None)
        for name in game.rules.parameters:
            if name in self.binding.parameters and name not in game.rules.unset and not is_a_default(game.rules, name):
                raise InputError(
                    phrase("the parameter {name} is set, and is also a field of the input: keep one", name=name)
                )

    def rules_at(self, case: Case) -> Ruleset:
        return self._variants.at(case)[0].rules

    def position(self, case: Case) -> tuple[Solver, Parts]:
        solver, parts = self._read(case)
        if self.binding.parameters:
            self._variants.prepare(solver.game, parts, grundy=self._grundy)
        return solver, parts

    def _read(self, case: Case) -> tuple[Solver, Parts]:
        try:
            setup, solver = self._variants.at(case)
        except InputError as error:
            raise NotACase(told(error)) from None
        parts, game = self.binding.parts(case), solver.game
        family = (setup.lists or setup.openings) if self._opens else None
        if self._opens and setup.arity is not None and setup.header.rest and len(parts[0]) != setup.arity:
            raise NotACase(phrase("an opening has {arity} coordinates", arity=setup.arity))
        unrestricted = family is None and isinstance(game, TreeGame) and game.written.where is None
        unrestricted = unrestricted and game.letters is None
        if unrestricted and min(chain.from_iterable(parts), default=0) >= 0:
            return solver, parts
        found: list[Part] = []
        for part in parts:
            if isinstance(read := family.read(part) if family else game.fault(part), str):
                raise NotACase(phrase("{part} is not a position: {fault}", part=part_text(part), fault=read))
            found += (part,) if read is None else read
        return solver, tuple(found)

    def is_position(self, case: Case) -> bool:
        try:
            for position in self.binding.positions(case):
                self._read(position)
        except NotACase:
            return False
        return True

    def outcome(self, case: Case) -> str:
        return _outcome(*self.position(case))

    def grundy(self, case: Case) -> str:
        solver, parts = self.position(case)
        if (value := solver.grundy(parts)) is None:
            raise InputError(NO_VALUES)
        return to_decimal(value)

    def winning_moves(self, case: Case) -> list[Move]:
        return _wins(*self.position(case))

    def after_win(self, case: Case) -> Case | None:
        """`case` after a winning move in each position that has one. The header that they share stays."""
        if (queries := self.binding.queries) is None:
            return self._after_win(case)
        rounds = []
        for query, position in zip(case[queries], self.binding.positions(case), strict=True):
            after = self._after_win(position) or position
            rounds.append({name: after[name] for name in query})
        return {**case, queries: rounds}

    def _after_win(self, case: Case) -> Case | None:
        """Coordinates that a case has no field for are lost, so the result need not be a P-position."""
        solver, parts = self.position(case)
        if not (moves := _wins(solver, parts, 1)):
            return None
        after, binding = moves[0].applied(parts), self.binding
        if binding.items or (binding.rest is not None and binding.heaps is not None):
            return None
        if binding.rest is not None and (self._opens or binding.letters is not None):
            return self._as_opening(case, solver.game, after)
        if not all(part and all(isinstance(value, int) for value in part) for part in after):
            return None
        if binding.heaps is not None:
            return self._as_sum(case, binding.heaps, after)
        if len(after) != 1:
            return None
        rest = {binding.rest: list(after[0][len(binding.coordinates) :])} if binding.rest else {}
        return {**case, **dict(zip(binding.coordinates, after[0], strict=False)), **rest}

    def _as_sum(self, case: Case, heaps: str, parts: Parts) -> Case:
        """A coordinate that all the parts share stays as it is."""
        names = self.binding.coordinates
        columns = {name: iter([part[at] if at < len(part) else 0 for part in parts]) for at, name in enumerate(names)}
        if heaps in names:
            return case | {name: list(columns[name]) for name in names if isinstance(case[name], list)}

        def refilled(row: Case) -> Case:
            changed = dict(row)
            for name in row.keys() & names:
                is_list = isinstance(row[name], list)
                changed[name] = list(islice(columns[name], len(row[name]))) if is_list else next(columns[name])
            return changed

        rows = case[heaps]
        has_lists = any(isinstance(value, list) for name, value in rows[0].items() if name in names)
        return case | {heaps: list(map(refilled, rows if has_lists else rows[:1] * len(parts)))}

    def _as_opening(self, case: Case, game: Ruleset, parts: Parts) -> Case | None:
        """The case with the list or word of `parts`, and with those of its numbers that the case has names for."""
        binding = self.binding
        assert binding.rest is not None
        if game.one_coordinate and binding.letters is None:
            return {**case, binding.rest: [part[0] for part in parts]}
        if len(parts) != 1 or game.rest is None or (game.letters is None) != (binding.letters is None):
            return None
        numbers = {name: x for name, x in zip(game.names, parts[0], strict=False) if name in binding.coordinates}
        items: Any = list(parts[0][len(game.names) :]) if game.letters is None else parts[0][-1]
        if binding.letters is not None and foreign_letter(items, binding.letters) is not None:
            return None
        return {**case, **numbers, binding.rest: items}

    def judge(self, say: Say | None = None, **more: Any) -> Judge:
        """The problem that asks who wins. Without `say` its answers are P, N and D."""
        own: dict[str, Any] = {"after_win": self.after_win}
        if "answer" not in more:
            own |= {"answer": self.outcome if say is None else partial(self._said, say)}
            own |= {"positions": self.binding.positions}
            own |= {"allows": partial(self._allows, say)} if say is not None and say.shows_a_move else {}
        return Judge(self.schema, **own | more)

    def _template(self, say: Say, case: Case) -> tuple[Solver, Parts, Outcome, str]:
        """The position and its answer, in which only the case and the move are still blank."""
        solver, parts = self.position(case)
        outcome = _outcome(solver, parts)
        if outcome == "D" and say.draw is None:
            position = first_few(map(part_text, self.binding.parts(case)), 8, " + ")
            raise InputError(
                phrase("{position} is a draw, and --say has no answer for that: give it a third", position=position)
            )
        template, values = say.of(outcome), {}
        if "{count}" in template:
            values["count"] = to_decimal(_count(solver, parts) if outcome == "N" else 0)
        if "{grundy}" in template:
            values["grundy"] = self.grundy(case)
        return solver, parts, outcome, filled(template, values) if values else template

    def _said(self, say: Say, case: Case) -> str:
        solver, parts, outcome, template = self._template(say, case)
        if not say.shows_a_move:
            return template
        move = solver.good_move(parts, outcome) if outcome == "D" else next(iter(_wins(solver, parts, 1)), None)
        if move is None:
            return filled(template, NO_MOVE)
        after = position_text(solver.game, move.applied(parts))
        return filled(template, move_values(move, after, WinningMoves(solver, parts).taken(move)))

    def _allows(self, say: Say, case: Case, number: int, output: Output) -> Iterator[int]:
        solver, parts, outcome, template = self._template(say, case)
        if outcome == "P":
            return
        moves: Iterator[Move] = solver.search.moves_with(parts, "D") if outcome == "D" else solver.winning_moves(parts)
        ends = ends_after(moves, solver, parts, filled(template, {"case": str(number)}), output)
        while True:
            try:
                with current().share(_SECONDS_FOR_A_MOVE + len(parts) / 10**4):
                    end = next(ends, None)
            except OutOfWork:
                raise TooManyMoves(
                    phrase("a larger case has too many winning moves to find the program's among them")
                ) from None
            if end is None:
                return
            yield end
