"""What a judge consists of, and how it compares outputs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf
from time import monotonic
from typing import NamedTuple

from nimber.formats.schema import Case, Schema
from nimber.formats.schema_reader import read_cases, write_cases
from nimber.model.budget import Budget
from nimber.model.errors import InputError


class NotACase(InputError):
    """The numbers fit the format, but describe no position."""


def tokens(cases: Sequence[Case], output: str) -> object:
    """The usual comparison: word for word, whatever white space lies between."""
    return output.split()


def moves_in_any_order(leads: Callable[[Case, list[str]], bool] | None = None) -> Callable[..., object]:
    """For answers that are a line of one word, and then a line for each move.

    A move for which `leads` is true must be the first of its answer. The others may come in any order.
    """

    def essence(cases: Sequence[Case], output: str) -> object:
        answers: list[list[list[str]]] = []
        for words in filter(None, map(str.split, output.splitlines())):
            if len(words) == 1 or not answers:
                answers.append([])
            answers[-1].append(words)
        for case, lines in zip(cases, answers, strict=False):
            fixed = 2 if leads and len(lines) > 1 and leads(case, lines[1]) else 1
            lines[fixed:] = sorted(lines[fixed:])
        return answers

    return essence


class Listed(NamedTuple):
    """The field that holds the list or the word of a position, and whether a case is a position at all.

    In the cases of a stress test, a word is the list of the places of its letters among `letters`.
    """

    name: str
    letters: str | None
    admits: Callable[[Case], bool]

    def spelled(self, case: Case) -> Case:
        """`case` with its word as text."""
        if self.letters is None:
            return case
        return {**case, self.name: "".join(map(self.letters.__getitem__, case[self.name]))}


class Judge(NamedTuple):
    """A problem: its input, with limits, and the `answer` to one case, without the last line end."""

    schema: Schema
    answer: Callable[[Case], str]
    after_win: Callable[[Case], Case | None] | None = None
    """The case after a winning move, if there is one. It leads the generator to large P-positions."""
    essence: Callable[[Sequence[Case], str], object] = tokens
    """An output is right when its essence is that of the expected output."""
    mend: Callable[[Case], Case] | None = None
    """Makes a generated case keep a promise of the statement that limits cannot express."""
    total: int | None = None
    """The most list items that one input may hold."""
    label: str = ""
    """What precedes each answer; `{}` is the number of the case."""
    written: Schema | None = None
    """The fields that the input shows, if it leaves some out."""
    listed: Listed | None = None
    """It is there if only a search answers the cases, or if few lists are cases."""

    @property
    def fewest_cases(self) -> int:
        tests = self.schema.tests
        return max(tests.low, 1) if tests and isinstance(tests.low, int) else 1

    def answers(self, blocks: Iterable[str], budget: Budget) -> Iterator[str]:
        """The output for an input. Limits do not bind it, and it may go on where one case is expected.

        Each case has the whole time of `budget`, so that waiting for input costs none.
        """
        schema = self.schema._replace(repeat="eof") if self.schema.repeat == "once" else self.schema
        renewal = -inf
        for number, (line, case) in enumerate(read_cases(schema, blocks, limits=False), 1):
            try:
                if monotonic() > renewal:  # A new budget for each case would cost more than most answers.
                    allowance, renewal = budget.overtime(budget.timeout), monotonic() + 0.01
                with allowance:
                    answer = self.answer(case)
            except InputError as error:
                raise InputError(f"line {line}: {error}") from None
            if answer or not self.schema.fields[-1].end:  # A case that ends in a list of queries may have none.
                yield self.line(number, answer)

    def line(self, number: int, answer: str) -> str:
        return f"{self.label.format(number)}{answer}\n"

    def input(self, cases: Sequence[Case]) -> str:
        return write_cases(self.written or self.schema, list(map(self.spelled, cases)))

    def spelled(self, case: Case) -> Case:
        return case if self.listed is None else self.listed.spelled(case)


def refuse_without_program(flag: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"--{name.replace('_', '-')} is for testing a program: name one with {flag}")
