"""The judge of a game: the cases of a schema as its positions, and their answers."""

from __future__ import annotations

from contextlib import suppress
from itertools import chain, islice
from typing import Any

from nimber.arith.decimal import to_decimal
from nimber.formats.schema import Case, Field, Schema, parse_say, parse_schema, spoken
from nimber.formats.schema_reader import write_cases
from nimber.formats.text import first_few
from nimber.judges.judge import Judge, Listed, NotACase
from nimber.model.errors import InputError
from nimber.model.game import Move, Part, Parts, Ruleset, foreign_letter, part_text
from nimber.model.oracle import Declined
from nimber.positions.arguments import require
from nimber.positions.setup import Setup
from nimber.positions.variants import CaseVariants
from nimber.rules.evaluator import TreeGame
from nimber.solver.solver import Solver, distinct

_LENGTH = "*length"
"""The name of a length that the input does not show."""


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
    """With `grundy`, a law that is found for the parameters of the cases is one for Grundy values."""

    def __init__(self, game: Setup, schema: Schema, *, grundy: bool = False) -> None:
        self._variants, self._grundy = CaseVariants(game, schema), grundy
        self.schema, self.binding = schema, self._variants.binding
        short = self.binding.heaps is None and len(self.binding.coordinates) < len(game.rules.names)
        self._opens = game.start is not None or (short and game.opening is not None)
        for name in game.rules.parameters:
            if name in self.binding.parameters and name not in game.rules.unset:
                raise InputError(f"the parameter {name} is set, and is also a field of the input: keep one")

    def position(self, case: Case) -> tuple[Solver, Parts]:
        solver, parts = self._read(case)
        if self.binding.parameters:
            self._variants.prepare(solver.game, parts, grundy=self._grundy)
        return solver, parts

    def _read(self, case: Case) -> tuple[Solver, Parts]:
        try:
            setup, solver = self._variants.at(case)
        except InputError as error:
            raise NotACase(str(error)) from None
        parts, game = self.binding.parts(case), solver.game
        family = (setup.lists or setup.openings) if self._opens else None
        if self._opens and setup.arity is not None and setup.header.rest and len(parts[0]) != setup.arity:
            raise NotACase(f"an opening has {setup.arity} coordinates")
        unrestricted = family is None and isinstance(game, TreeGame) and game.written.where is None
        unrestricted = unrestricted and game.letters is None
        if unrestricted and min(chain.from_iterable(parts), default=0) >= 0:
            return solver, parts
        found: list[Part] = []
        for part in parts:
            if isinstance(read := family.read(part) if family else game.fault(part), str):
                raise NotACase(f"{part_text(part)} is not a position: {read}")
            found += (part,) if read is None else read
        return solver, tuple(found)

    def is_position(self, case: Case) -> bool:
        try:
            self._read(case)
        except NotACase:
            return False
        return True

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
        if binding.rest is not None and (self._opens or binding.letters is not None):
            return self._as_opening(case, solver.game, after)
        if not all(part and all(isinstance(value, int) for value in part) for part in after):
            return None
        if binding.heaps is not None:
            return {**case, binding.heaps: [part[0] for part in after]}
        if len(after) != 1:
            return None
        rest = {binding.rest: list(after[0][len(binding.coordinates) :])} if binding.rest else {}
        return {**case, **dict(zip(binding.coordinates, after[0], strict=False)), **rest}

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

    def judge(self, say: tuple[str, str] | None = None, **more: Any) -> Judge:
        """The problem that asks who wins. Without `say` its answers are P, N and D."""

        def answer(case: Case) -> str:
            outcome = self.outcome(case)
            if say is not None and outcome == "D":
                position = first_few(map(part_text, self.binding.parts(case)), 8, " + ")
                raise InputError(f"{position} is a draw, and --say has no answer for that")
            return spoken(outcome, say)

        return Judge(self.schema, **{"answer": answer, "after_win": self.after_win, **more})


def _a_position_a_line(game: Setup, heaps: int | None) -> tuple[Schema, Schema | None]:
    """What an export reads: the coordinates, and then the parameters that have no value.

    The second schema is what is written, if that leaves out the length of a `*h`.
    """
    header = game.header
    after = tuple(map(Field, game.rules.unset))
    if header.rest is None or heaps is not None:
        names = game.family(heaps).names
        return Schema(((Field("*heaps", heaps),) if heaps else tuple(map(Field, names))) + after), None
    if header.letters is not None:
        return Schema((*map(Field, header.names), Field(header.rest), *after)), None
    length = _LENGTH if game.arity is None else game.arity - len(header.names)
    shown = (*map(Field, header.names), Field(header.rest, length), *after)
    return (Schema((Field(length), *shown)), Schema(shown)) if isinstance(length, str) else (Schema(shown), None)


def judge_for(game: Setup, *, input: str | None, say: str | None, grundy: bool, heaps: int | None) -> Judge:
    """The judge that holds a program against `game`, in the format that the user describes."""
    if input is not None and heaps is not None:
        raise InputError('--input says how many heaps there are, as in "h[3]": leave out --heaps')
    if grundy and say is not None:
        raise InputError("--say names outcomes, and --grundy asks for numbers: keep one")
    for text, example in ((input, "'T: n m'"), (say, "'First,Second'")):
        require("" if text is None else text, str, example)
    schema, written = _a_position_a_line(game, heaps) if input is None else (parse_schema(input), None)
    playing = Playing(game, schema, grundy=grundy)
    judge = playing.judge(None if say is None else parse_say(say), written=written)
    fields = tuple(_from_one(field) if field.name in playing.binding.parameters else field for field in schema.fields)
    judge = judge._replace(schema=schema._replace(fields=fields), answer=playing.grundy if grundy else judge.answer)
    if (rest := playing.binding.rest) is None:
        return judge
    if playing.binding.letters is not None:
        return _on_letters(judge, playing, rest, playing.binding.letters)
    has_any_length = any(field.name == rest and isinstance(field.count, str) for field in fields)
    if game.start is not None or (has_any_length and not game.rules.oracles):
        return judge._replace(listed=Listed(rest, None, playing.is_position))
    return judge


def _on_letters(judge: Judge, playing: Playing, word: str, letters: str) -> Judge:
    """The judge whose cases have a list of small numbers for the word, so that it grows and shrinks as lists do."""
    written, fields = playing.binding.marked(judge.schema), []
    for field in written.fields:
        if field.name == word:
            if field.count is None:  # No input can show an empty word without its length.
                fields.append(
                    Field(_LENGTH, low=max(field.low, 1) if isinstance(field.low, int) else field.low, high=field.high)
                )
            field = field._replace(count=field.count or _LENGTH, low=0, high=len(letters) - 1)
        fields.append(field)
    marker = list(map(to_decimal, written.end))

    def admits(case: Case) -> bool:
        spelled = listed.spelled(case)
        ends_the_input = marker and write_cases(written, [spelled]).split()[: len(marker)] == marker
        return not ends_the_input and playing.is_position(spelled)

    def answer(case: Case) -> str:
        if marker and not admits(case):
            raise NotACase("it is no position, or reads as the end of the input")
        return judge.answer(listed.spelled(case))

    def after_win(case: Case) -> Case | None:
        after = playing.after_win(listed.spelled(case))
        return None if after is None else {**after, word: list(map(letters.index, after[word]))}

    listed = Listed(word, letters, admits)
    schema = written._replace(fields=tuple(fields), end=())
    return judge._replace(schema=schema, written=written, listed=listed, answer=answer, after_win=after_win)


def _from_one(parameter: Field) -> Field:
    """A parameter that is a list holds amounts to take, so without limits it starts from 1."""
    return parameter._replace(low=1) if parameter.count and parameter.low is None else parameter
