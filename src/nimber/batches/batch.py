"""Solving many positions, in constant memory where a theorem or a law answers."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from nimber.batches.header import known_names, named_columns
from nimber.batches.labels import without_labels
from nimber.batches.value_rows import value_rows
from nimber.batches.word_rows import WordRows
from nimber.formats.long_json import json_text
from nimber.formats.numbers import read_number, row_words, split_words, ungrouped
from nimber.formats.rows import Head, check_order, content, labelled_cells, read_head, separator, wider_header
from nimber.formats.say import Say, filled
from nimber.formats.schema import Case, Schema, parse_schema
from nimber.formats.schema_reader import read_cases
from nimber.formats.text import at_line, clipped
from nimber.model.budget import Budget, OutOfBudget
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import Parts
from nimber.model.oracle import Declined
from nimber.model.phrases import phrase, told
from nimber.positions.reading import Resolver, read_position
from nimber.positions.saying import beyond, questions_for, said
from nimber.positions.setup import Setup
from nimber.positions.solution import Solution, solution_with, solver_for, undecided_json
from nimber.positions.sums import Sum
from nimber.positions.variants import CaseVariants, binding_for
from nimber.rules.evaluator import TreeGame
from nimber.solver.solver import Solver

_Reading = Callable[[], tuple[Solver, Sum, Parts]]
"""Reads one case: its solver, its position, and the parts as that solver sees them."""


def column_schema(columns: str) -> Schema:
    if not all(name.isidentifier() and name != "until" for name in split_words(columns) or [""]):
        raise InputError(phrase("--columns lists names, like n,lo,hi, not {columns!r}", columns=clipped(columns)))
    return parse_schema(" ".join(split_words(columns)))


class Batch:
    """Each case has its own time budget. An undecided one is answered with `?`, and noted in `undecided`."""

    def __init__(
        self,
        game: Setup,
        resolve: Resolver,
        *,
        as_json: bool,
        words: Say | None,
        timeout: float | None,
        memory: int | None,
        **asked: Any,
    ) -> None:
        self._game, self._resolve, self._json = game, resolve, as_json
        self._words, self._say = words, words or Say()
        self._asked, self._extras = questions_for(self._say, asked), beyond(self._say, asked)
        self._bare = not as_json and not any(self._asked.values()) and not self._say.shows_a_move
        self._cases = 0
        self._budget, self._timeout = Budget(None, memory), Budget(timeout).timeout
        self.undecided: tuple[int, str] | None = None
        """How many lines were undecided, and the message for the first."""

    def answers(self, blocks: Iterable[str]) -> Iterator[str]:
        """The output for each block of whole lines. What precedes a bad line is given before the error."""
        if self._game.header.letters is not None:
            yield from self._of_words(WordRows(self._game, blocks))
            return
        values, blocks = value_rows(self._game, blocks, self._other_game)
        if values is not None:
            yield from (self._answer(number, partial(self._read, text, None)) + "\n" for number, text in values)
            return
        head = without_labels(self._game, read_head(blocks, known_names(self._game)))
        if (names := named_columns(self._game, head)) is not None:
            yield from self._under(column_schema(" ".join(names)), head)
            return
        rules = self._game.rules
        brings_its_grid = rules.on is not None and rules.shape is None
        brings_parameters = not set(rules.unset).isdisjoint(rules.trailing)
        quick, solver = self._quick(), None if brings_its_grid or brings_parameters else solver_for(self._game, rules)
        commas = head.titles[-1].text.count(",") if head.titles else 0
        for first, lines, plain in head.numbered_blocks():
            if quick and plain and (found := quick(lines)) is not None:
                yield "\n".join(found) + "\n"
                continue
            for number, line in enumerate(lines, first):
                if text := content(line, number):
                    if commas and text.count(",") == commas and '"' not in text:  # The header settles 1,200.
                        text = re.sub(",(?!0[0-9]{2})", ", ", text)
                    yield self._answer(number, partial(self._read, text, solver), head.hint(number)) + "\n"

    def _of_words(self, rows: WordRows) -> Iterator[str]:
        if rows.columns is not None and not rows.are_positions:
            yield from self._each(column_schema(" ".join(rows.columns)), rows.cases(rows.columns))
            return
        solver = solver_for(self._game, self._game.rules)
        for line in rows.lines:
            yield self._answer(line.number, partial(self._read, line.text, solver), rows.hint(line)) + "\n"

    def cases(self, schema: Schema, blocks: Iterable[str]) -> Iterator[str]:
        """The output for each case of a contest's input."""
        return self._each(schema, read_cases(binding_for(self._game, schema).marked(schema), blocks))

    def rows(self, schema: Schema, blocks: Iterable[str]) -> Iterator[str]:
        """The output for each line that holds the fields of `schema`."""
        names = [field.name for field in schema.fields]
        if self._game.header.letters is not None:
            yield from self._each(schema, WordRows(self._game, blocks).cases(names))
            return
        check_order(head := read_head(blocks, names), names, "--columns")
        wider = wider_header(head, names)
        yield from self._under(schema if wider is None else column_schema(" ".join(wider)), head)

    def _under(self, schema: Schema, head: Head) -> Iterator[str]:
        known = known_names(self._game)
        names = [field.name if field.name in known or field.name[0] != "_" else None for field in schema.fields]
        return self._each(schema, _rows(names, head))

    def _each(self, schema: Schema, cases: Iterator[tuple[int, Case]]) -> Iterator[str]:
        variants = CaseVariants(self._game, schema, list_laws=True)
        for number, case in cases:
            for position in variants.binding.positions(case):
                yield self._answer(number, partial(self._bound, variants, position), forget=variants.forget) + "\n"

    def _read(self, text: str, solver: Solver | None) -> tuple[Solver, Sum, Parts]:
        position = read_position(self._game, [text], self._other_game)
        rules, parts = position.as_one_game()
        return solver if solver is not None and rules is solver.game else Solver(rules), position, parts

    def _other_game(self, spec: str) -> Setup:
        if re.search(r"\.py\b", spec, re.IGNORECASE):
            raise InputError(
                phrase("a batch file is data, so it cannot run {spec}: name a rule file, or a game", spec=clipped(spec))
            )
        return self._resolve(spec)

    def _bound(self, variants: CaseVariants, case: Case) -> tuple[Solver, Sum, Parts]:
        game, solver = variants.at(case)
        parts = tuple(part for numbers in variants.binding.parts(case) for part in game.parts(numbers))
        variants.prepare(solver.game, parts, grundy=bool(self._asked.get("grundy")))
        return solver, Sum(game, parts), parts

    def _quick(self) -> Callable[[list[str]], list[str] | None] | None:
        """Answers for a block that holds nothing but plain positions, straight from the theorem."""
        game, rules = self._game, self._game.rules
        if not self._bare or self._say.blanks or game.start or not rules.oracles or rules.rest:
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
                    positions = map(game.parts, rows)
                else:
                    return None
                found: list[str] = list(map(outcome, positions))
                return found if self._words is None else list(map(self._words.of, found))
            except (ValueError, Declined):
                return None

        return quick

    def _answer(self, number: int, read: _Reading, hint: str = "", forget: Callable[[], None] | None = None) -> str:
        """The answer to line `number`. `forget` frees memory after a case has used up its budget."""
        self._cases += 1
        try:
            with self._budget.overtime(self._timeout) as budget:
                budget.timeout = self._timeout
                solver, position, parts = read()
                if self._bare:
                    return filled(self._say.of(solver.outcome(parts)), {"case": str(self._cases)})
                return self._line(solution_with(solver, position, parts, **self._asked))
        except InputError as error:
            raise InputError(at_line(number, error) + hint) from None
        except UndecidedError as error:
            if isinstance(error, OutOfBudget) and forget is not None:
                forget()
            count, first = self.undecided or (0, at_line(number, error))
            self.undecided = count + 1, first
            keys = undecided_json(genus=bool(self._asked.get("genus")))
            return json.dumps(keys | {"error": told(error)}) if self._json else "?"

    def _line(self, answer: Solution) -> str:
        data, word = answer.to_json(), said(answer, self._say, self._cases)
        if self._json:
            if self._words is not None:
                data["say"] = word
            return json_text(data) if "moves" in data else json.dumps(data)
        if self._extras.get("count"):
            return str(data["count"])
        extras = [data[key] for key in ("grundy", "remoteness") if self._extras.get(key)]
        if self._asked.get("genus"):
            extras.append(data["genus"] and data["genus"]["symbol"])
        shown = ["-" if extra is None else str(extra) for extra in extras]
        return " ".join([word, *shown])


def _rows(names: list[str | None], head: Head) -> Iterator[tuple[int, Case]]:
    """Each line as a case. A column with no name may hold anything."""
    mark = head.mark
    lines = (line for block in head.blocks for line in block[:-1].split("\n"))
    for number, line in enumerate(lines, head.first.number):
        if not (text := content(line, number)):
            continue
        try:
            words = _words(names, line.removeprefix(head.margin), text, mark)
            case = {name: read_number(word) for name, word in zip(names, words, strict=False) if name}
        except InputError as error:
            raise type(error)(at_line(number, error) + head.hint(number)) from None
        yield number, case


def _words(names: list[str | None], line: str, text: str, mark: str | None) -> list[str]:
    if None in names and (separator(line) or '"' in text):
        words = labelled_cells(line, [name is not None for name in names], mark)
        if len(words) <= len(names) and not any(names[len(words) :]):
            return list(map(ungrouped, words))
    if len(words := row_words(text, len(names))) != len(names):
        raise InputError(
            phrase(
                "each line needs {count} numbers, one for each column, and this has {found}",
                count=len(names),
                found=len(words),
            )
        )
    return words
