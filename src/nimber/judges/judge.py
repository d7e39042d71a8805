"""What a judge consists of, and how it compares outputs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from math import inf
from time import monotonic
from typing import NamedTuple

from nimber.formats.say import filled
from nimber.formats.schema import Case, Schema
from nimber.formats.schema_reader import read_cases, write_cases
from nimber.formats.text import at_line
from nimber.judges.output import Fold, Output
from nimber.model.budget import Budget
from nimber.model.errors import InputError, UndecidedError
from nimber.model.phrases import phrase


class NotACase(InputError):
    """The numbers fit the format, but describe no position."""


class TooManyMoves(UndecidedError):
    """The move that a program has printed could not be looked for among all the winning ones."""


def tokens(cases: Sequence[Case], output: str) -> object:
    """The usual comparison: word for word, whatever white space lies between."""
    return output.split()


def moves_in_any_order(
    leads: Callable[[Case, list[str]], bool] | None = None, ways: Callable[[Case, list[str]], int] | None = None
) -> Callable[..., object]:
    """For answers that are a line of one word, and then a line for each move.

    A move for which `leads` is true must be the first of its answer. The others may come in any order. A line may
    stand once for each of the `ways` to reach it.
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
            if ways is not None:
                for line, times in Counter(map(tuple, lines[1:])).items():
                    if 1 < times <= ways(case, list(line)):
                        first = lines.index(list(line))
                        lines[first + 1 :] = [later for later in lines[first + 1 :] if later != list(line)]
        return answers

    return essence


class Listed(NamedTuple):
    """The field that holds the list or the word of a position, and whether a case is a position at all."""

    name: str
    letters: str | None
    admits: Callable[[Case], bool]


def _as_it_is(case: Case) -> Case:
    return case


def _alone(case: Case) -> list[Case]:
    return [case]


class Judge(NamedTuple):
    """A problem: its input, with limits, and the `answer` to one position, without the last line end.

    An answer may hold the blank `{case}`, which counts the answers of an input from 1.
    """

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
    positions: Callable[[Case], list[Case]] = _alone
    """Those of a case, if one header has many."""
    allows: Callable[[Case, int, Output], Iterable[int]] | None = None
    """For a position and the number of its answer, the end of each right answer that an output has next."""
    spelled: Callable[[Case], Case] = _as_it_is
    """In the cases of a stress test, a word is the list of the places of its letters. This makes it text."""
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
        cases = read_cases(schema, blocks, limits=False)
        positions = ((line, position) for line, case in cases for position in self.positions(case))
        for number, (line, position) in enumerate(positions, 1):
            try:
                if monotonic() > renewal:  # A new budget for each case would cost more than most answers.
                    allowance, renewal = budget.overtime(budget.timeout), monotonic() + 0.01
                with allowance:
                    answer = self.answer(position)
            except InputError as error:
                raise InputError(at_line(line, error)) from None
            if answer or not self.schema.fields[-1].end:  # A case that ends in a list of queries may have none.
                yield self.line(number, answer)

    def line(self, number: int, answer: str) -> str:
        return filled(answer, {"case": str(number)}) + "\n"

    def replies(self, case: Case) -> list[str]:
        return list(map(self.answer, self.positions(case)))

    def agrees(self, cases: Sequence[Case], expected: Sequence[str], output: str, fold: Fold) -> bool:
        """Whether `output` is right. `expected` has nimber's own lines for each position."""
        if self.essence(cases, fold(output)) == self.essence(cases, fold("".join(expected))):
            return True
        if self.allows is None:
            return False
        printed = Output(output, fold)
        positions = (position for case in cases for position in self.positions(case))
        for number, (position, wanted) in enumerate(zip(positions, expected, strict=True), 1):
            own = [] if (end := printed.end_of(wanted)) is None else [end]
            if not printed.go_to_one_of(chain(own, self.allows(position, number, printed))):
                return False
        return printed.is_over

    def input(self, cases: Sequence[Case]) -> str:
        return write_cases(self.written or self.schema, list(map(self.spelled, cases)))


def refuse_without_program(flag: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None and value is not False:
            option = "--" + name.replace("_", "-")
            raise InputError(
                phrase("{option} is for testing a program: name one with {flag}", option=option, flag=flag)
            )
