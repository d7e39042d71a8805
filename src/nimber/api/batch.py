"""Solving many positions, in constant memory where a theorem or a law answers."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from nimber.api.binding import binding_for
from nimber.api.game import Game, Position
from nimber.api.header import known_names, named_columns
from nimber.api.reading import Resolver, read_position
from nimber.api.solve import answer_with
from nimber.api.variants import Variants
from nimber.formats.numbers import read_number, row_words, split_words, ungrouped
from nimber.formats.rows import Head, cells, check_order, content, only_numbers, read_head, separator, wider_header
from nimber.formats.schema import Binding, Case, Schema, parse_schema
from nimber.formats.schema_reader import read_cases
from nimber.model.budget import Budget, OutOfBudget
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import Parts
from nimber.model.oracle import Declined
from nimber.rules.evaluator import TreeGame
from nimber.solver.solver import Solver


def undecided_json(error: UndecidedError) -> dict[str, Any]:
    return {"outcome": None, "grundy": None, "move": None, "basis": None, "error": str(error)}


def spoken(outcome: str, words: tuple[str, str] | None) -> str:
    """The word for a win or a loss. A draw stays D."""
    return outcome if words is None or outcome == "D" else words[outcome == "P"]


def column_schema(columns: str) -> Schema:
    if not all(name.isidentifier() and name != "until" for name in split_words(columns) or [""]):
        raise InputError(f"--columns lists names, like n,lo,hi, not {columns[:60]!r}")
    return parse_schema(" ".join(split_words(columns)))


class Batch:
    """Each case has its own time budget. An undecided one is answered with `?`, and noted in `undecided`."""

    def __init__(
        self,
        game: Game,
        resolve: Resolver,
        *,
        as_json: bool,
        words: tuple[str, str] | None,
        timeout: float | None,
        memory: int | None,
        **asked: Any,
    ) -> None:
        self._game, self._resolve, self._json, self._asked = game, resolve, as_json, asked
        self._words, self._bare = words, not as_json and not any(asked.values())
        self._budget, self._timeout = Budget(None, memory), Budget(timeout).timeout
        self._number, self._hint = 0, ""
        self.undecided: tuple[int, str] | None = None
        """How many lines were undecided, and the message for the first."""

    def answers(self, blocks: Iterable[str]) -> Iterator[str]:
        """The output for each block of whole lines. What precedes a bad line is given before the error."""
        head = read_head(blocks, known_names(self._game))
        if (names := named_columns(self._game, head)) is not None:
            yield from self._under(column_schema(" ".join(names)), head)
            return
        quick, solver = self._quick(), Solver(self._game._rules)
        self._number = head.first.number - 1
        commas = head.titles[-1].text.count(",") if head.titles else 0
        for block in head.blocks:
            lines = block[:-1].split("\n")
            found = quick(lines) if quick and only_numbers(block) else None
            if found is not None:
                self._number += len(lines)
                yield "\n".join(found) + "\n"
                continue
            for line in lines:
                self._number += 1
                if text := content(line, self._number):
                    self._hint = head.hint(self._number)
                    if commas and text.count(",") == commas and '"' not in text:  # The header settles 1,200.
                        text = re.sub(",(?!0[0-9]{2})", ", ", text)
                    yield self._answer(partial(self._read, text, solver)) + "\n"

    def cases(self, schema: Schema, blocks: Iterable[str]) -> Iterator[str]:
        """The output for each case of a contest's input."""
        return self._each(schema, read_cases(schema, blocks))

    def rows(self, schema: Schema, blocks: Iterable[str]) -> Iterator[str]:
        """The output for each line that holds the fields of `schema`."""
        names = [field.name for field in schema.fields]
        check_order(head := read_head(blocks, names), names, "--columns")
        wider = wider_header(head, names)
        yield from self._under(schema if wider is None else column_schema(" ".join(wider)), head)

    def _under(self, schema: Schema, head: Head) -> Iterator[str]:
        known = known_names(self._game)
        names = [field.name if field.name in known or field.name[0] != "_" else None for field in schema.fields]
        return self._each(schema, _rows(names, head))

    def _each(self, schema: Schema, cases: Iterator[tuple[int, Case]]) -> Iterator[str]:
        binding = binding_for(self._game, schema)
        variants = Variants(self._game, binding.parameters)
        for number, case in cases:
            self._number = number
            yield self._answer(partial(self._bound, binding, variants, case), variants.forget) + "\n"

    def _read(self, text: str, solver: Solver) -> tuple[Solver, Position, Parts]:
        position = read_position(self._game, [text], self._other_game)
        rules, parts = position._as_one_game()
        return solver if rules is solver.game else Solver(rules), position, parts

    def _other_game(self, spec: str) -> Game:
        if re.search(r"\.py\b", spec, re.IGNORECASE):
            raise InputError(f"a batch file is data, so it cannot run {spec[:60]}: name a rule file, or a game")
        return self._resolve(spec)

    def _bound(self, binding: Binding, variants: Variants, case: Case) -> tuple[Solver, Position, Parts]:
        game, solver = variants.at(tuple(binding.params(case).values()))
        parts = tuple(part for numbers in binding.parts(case) for part in game._parts(numbers))
        variants.prepare(solver.game, parts, grundy=bool(self._asked.get("grundy")))
        return solver, Position((game,) * len(parts), parts, game), parts

    def _quick(self) -> Callable[[list[str]], list[str] | None] | None:
        """Answers for a block that holds nothing but plain positions, straight from the theorem."""
        game, rules = self._game, self._game._rules
        if not self._bare or game._start or not rules.oracles or rules.rest:
            return None
        outcome, width = rules.oracles[0].outcome, len(rules.names)
        restricted = not isinstance(rules, TreeGame) or rules.rule.where is not None

        def quick(lines: list[str]) -> list[str] | None:
            try:
                rows = [tuple(map(int, line.split())) for line in lines]
                positions: Iterable[Parts]
                if set(map(len, rows)) == {width} and not (restricted and any(map(rules.fault, rows))):
                    positions = zip(rows)
                elif all(rows):
                    positions = map(game._parts, rows)
                else:
                    return None
                found: list[str] = list(map(outcome, positions))
                return found if self._words is None else [spoken(each, self._words) for each in found]
            except (ValueError, Declined):
                return None

        return quick

    def _answer(self, read: Callable[[], tuple[Solver, Position, Parts]], forget: Callable[[], object] = tuple) -> str:
        """`forget` frees memory after a case has used up its budget."""
        try:
            with self._budget.overtime(self._timeout) as budget:
                budget.timeout = self._timeout
                solver, position, parts = read()
                if self._bare:
                    return spoken(solver.outcome(parts), self._words)
                data = answer_with(solver, position, parts, **self._asked).to_json()
        except InputError as error:
            raise InputError(f"line {self._number}: {error}{self._hint}") from None
        except UndecidedError as error:
            if isinstance(error, OutOfBudget):
                forget()
            count, first = self.undecided or (0, f"line {self._number}: {error}")
            self.undecided = count + 1, first
            return json.dumps(undecided_json(error)) if self._json else "?"
        if self._json:
            return json.dumps(data if self._words is None else data | {"say": spoken(data["outcome"], self._words)})
        if self._asked.get("count"):
            return str(data["count"])
        extras = [data[key] for key in ("grundy", "remoteness") if self._asked.get(key)]
        shown = ["-" if extra is None else str(extra) for extra in extras]
        return " ".join([spoken(data["outcome"], self._words), *shown])


def _rows(names: list[str | None], head: Head) -> Iterator[tuple[int, Case]]:
    """Each line as a case. A column with no name may hold anything."""
    lines = (line for block in head.blocks for line in block[:-1].split("\n"))
    for number, line in enumerate(lines, head.first.number):
        if not (text := content(line, number)):
            continue
        try:
            words = _words(names, text)
            case = {name: read_number(word) for name, word in zip(names, words, strict=False) if name}
        except InputError as error:
            raise type(error)(f"line {number}: {error}{head.hint(number)}") from None
        yield number, case


def _words(names: list[str | None], text: str) -> list[str]:
    if None in names and (mark := separator(text)):
        words = cells(text, mark)
        if len(words) <= len(names) and not any(names[len(words) :]):
            return list(map(ungrouped, words))
    if len(words := row_words(text, len(names))) != len(names):
        raise InputError(f"each line needs {len(names)} numbers, one for each column, and this has {len(words)}")
    return words
