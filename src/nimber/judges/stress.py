"""Stress-testing: a program is run on ever larger cases until it fails, and that input is then shrunk."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from math import inf
from operator import index
from typing import Any, Literal, NamedTuple

from nimber.arith.decimal import brief
from nimber.formats.schema import Case, every_field
from nimber.judges.cases import counts, legal, size, values
from nimber.judges.generating import Generator, with_limits
from nimber.judges.judge import Judge, NotACase, TooManyMoves
from nimber.judges.list_generating import ListGenerator
from nimber.judges.running import Program, Run, run, split_command
from nimber.judges.shrinking import Shrinker
from nimber.model.budget import OutOfWork, current
from nimber.model.errors import InputError, UndecidedError
from nimber.model.phrases import phrase, told

_CASES, _CASES_ONE_A_RUN, _TIME_LIMIT = 3000, 150, 5.0
_CASES_A_RUN = 200
_NUMBERS_A_RUN = 100_000
_SECONDS_TO_SHRINK = 15.0
_PATIENCE = 10.0
"""Where nobody has asked for a size, the seconds of work that the solver gets for one case."""


class Failure(NamedTuple):
    kind: Literal["wrong", "crash", "timeout", "flood"]
    cases: list[Case]
    input: str
    expected: str
    run: Run


class _Answered(NamedTuple):
    case: Case
    replies: list[str]
    size: tuple[int, int]


def _whole(value: Any, name: str, least: int) -> int:
    try:
        if index(value) >= least:
            return index(value)
    except TypeError:
        pass
    raise InputError(
        phrase("{name} is a whole number from {least}, not {value!r}", name=name, least=least, value=value)
    )


class Stress:
    """One stress test. The arguments are those of `nimber.judge`."""

    def __init__(
        self,
        judge: Judge,
        program: Program,
        maximum: int | Sequence[int] | None,
        cases: int | None,
        seed: int | None,
        time_limit: float | None,
        ignore_case: bool,
    ) -> None:
        self._command, self._fold = split_command(program), str.casefold if ignore_case else str
        given = [] if maximum is None else maximum if isinstance(maximum, Iterable) else [maximum]
        limits = [_whole(number, "max", 0) for number in given]
        usual = _CASES_ONE_A_RUN if judge.schema.repeat == "once" else _CASES
        self._wanted = _whole(usual if cases is None else cases, "cases", 1)
        self.seed = _whole(seed or 0, phrase("the seed"), 0)
        self.time_limit = _TIME_LIMIT if time_limit is None else time_limit
        if not (isinstance(self.time_limit, int | float) and 0 < self.time_limit < inf):
            raise InputError(
                phrase("the time limit is a number of seconds above 0, not {time_limit!r}", time_limit=time_limit)
            )
        every = list(every_field(judge.schema.fields))
        unsized = counts(every) - counts([field for field in every if field.letters is not None])
        fields = [field for field in every if field.name not in unsized]
        self.insists = bool(limits) or all(field.high is not None or field.fields for field in fields)
        """Whether a size was asked for. If not, the cases stop growing where the solver gets slow."""
        self.judge = judge._replace(schema=with_limits(judge.schema, limits))
        self._program_seconds = 0.0
        self.cases = self.runs = self.largest = 0
        self.slowest = 0.0
        self.longest = 0
        """These five count only what the program passed."""
        self.failure: Failure | None = None
        self.cut_short: str | None = None
        """Why the largest cases were not reached, if they were not."""
        self._seen: set[int] = set()
        tests = judge.schema.tests
        most = min(tests.high, 10 * _CASES_A_RUN) if tests and isinstance(tests.high, int) else _CASES_A_RUN
        self._most = 1 if judge.schema.repeat == "once" else max(most, judge.fewest_cases)

    @property
    def _spent(self) -> float:
        """nimber's own work is counted. Only the program, whose speed is under test, is timed."""
        return current().work_done + self._program_seconds

    def test(self) -> None:
        if self.judge.listed is None:
            generator = Generator(self.judge, self._wanted, self.seed)
        else:
            generator = ListGenerator(self.judge, self._wanted, self.seed, insists=self.insists)
        stages, budget = generator.stages(), current()
        for done, stage in enumerate(stages):
            # Each stage has its share of the timeout, so that a slow program still meets the largest cases.
            end = self._spent + (budget.work_left - self._spent) / (len(stages) - done + 1)
            answered = self._answered(stage.cases, max(3, self._wanted / 500), inf if self.insists else _PATIENCE, end)
            for batch in self._batches(answered):
                doing = phrase("testing up to {ceiling}", ceiling=brief(max(stage.ceiling, 1)))
                budget.report(doing, done, len(stages))
                try:
                    failure = self._attempt(batch)
                except TooManyMoves as error:
                    self.cut_short = told(error)
                    return
                if failure is not None:
                    self.failure = self._shrunk(failure)
                    return
            if self.cut_short is not None:
                return
        if isinstance(generator, ListGenerator) and generator.too_slow and not self.insists:
            self.cut_short = phrase("nimber answers larger cases only by a long search, which --max asks for")
        elif not self.cases:
            advice = phrase("give limits in --input")
            if self.judge.listed is not None:
                advice = phrase("see that some list passes the 'where', or give limits in --input")
                if self.judge.listed.letters:
                    advice = phrase("see that some word passes the 'where', or give limits in --input")
            raise InputError(phrase("none of the generated cases is a position of the game: {advice}", advice=advice))

    def _answered(self, cases: Iterable[Case], effort: float, patience: float, end: float) -> Iterator[_Answered]:
        """The new and legal ones of `cases`, until `_spent` passes `end`, or they have cost `effort` of work."""
        source, judge, most_for_one = iter(cases), self.judge, effort / 4
        while True:
            started, found = current().work_done, None
            try:
                with current().share(patience) as budget, suppress(NotACase):
                    budget.check()
                    if (case := next(source, None)) is None:
                        return
                    if (case := legal(judge, case)) and (key := hash(judge.input([case]))) not in self._seen:
                        self._seen.add(key)
                        found = _Answered(case, judge.replies(case), size(judge.schema.fields, case))
            except UndecidedError as error:
                self.cut_short = told(error)
                if isinstance(error, OutOfWork):
                    self.cut_short = phrase("nimber needs over {patience:g} s for a larger case", patience=patience)
                return
            effort -= min(current().work_done - started, most_for_one)  # One may pay for a law that all use.
            if found is not None:
                yield found
                if effort < 0 or self._spent > end:
                    return

    def _batches(self, answered: Iterable[_Answered]) -> Iterator[list[_Answered]]:
        batch: list[_Answered] = []
        room = self.judge.total or _NUMBERS_A_RUN
        weight = 0
        for item in answered:
            if batch and weight + item.size[0] > room:
                yield batch
                batch, weight = [], 0
            batch.append(item)
            weight += item.size[0]
            if len(batch) == self._most:
                yield batch
                batch, weight = [], 0
        if batch:
            yield batch

    def _attempt(self, batch: list[_Answered]) -> Failure | None:
        ordered = sorted(batch, key=lambda item: item.size)
        ordered += ordered[-1:] * (self.judge.fewest_cases - len(batch))
        outcome = self._run([item.case for item in ordered], [item.replies for item in ordered], self.time_limit)
        if isinstance(outcome, Failure):
            return outcome
        self.cases, self.runs, self.slowest = self.cases + len(batch), self.runs + 1, max(self.slowest, outcome.seconds)
        for item in batch:
            found = values(self.judge.schema.fields, self.judge.spelled(item.case))
            self.largest = max([self.largest, *(value for value in found if isinstance(value, int))])
            if self.judge.listed is not None:
                self.longest = max(self.longest, len(item.case[self.judge.listed.name]))
        return None

    def _run(self, cases: list[Case], replies: Iterable[list[str]], seconds: float) -> Failure | Run:
        judge = self.judge
        text = judge.input(cases)
        lines = [judge.line(number, answer) for number, answer in enumerate(chain.from_iterable(replies), 1)]
        expected = "".join(lines)
        done = run(self._command, text, seconds, 2 * len(expected) + (1 << 20))
        self._program_seconds += done.seconds
        if done.stopped or done.exit_code:
            return Failure(done.stopped or "crash", cases, text, expected, done)
        if not judge.agrees(cases, lines, done.stdout, self._fold):
            return Failure("wrong", cases, text, expected, done)
        return done

    def _shrunk(self, failure: Failure) -> Failure:
        """A hang is first shrunk under a shorter limit, and the result is then held to the real one."""
        current().report(phrase("shrinking the failing input"))
        hasty = 0.25 + 3 * self.slowest
        if failure.kind == "timeout" and hasty < self.time_limit:
            guess = self._shrink(failure, hasty)
            with current().overtime(_SECONDS_TO_SHRINK), suppress(UndecidedError):
                again = self._run(guess.cases, map(self.judge.replies, guess.cases), self.time_limit)
                if isinstance(again, Failure):
                    return again
        return self._shrink(failure, self.time_limit)

    def _shrink(self, failure: Failure, seconds: float) -> Failure:
        passed: set[int] = set()

        def fails(cases: list[Case]) -> bool:
            nonlocal failure
            current().check()
            if (key := hash(self.judge.input(cases))) not in passed:
                with suppress(NotACase):
                    if isinstance(outcome := self._run(cases, map(self.judge.replies, cases), seconds), Failure):
                        failure = outcome
                        return True
            passed.add(key)
            return False

        with current().overtime(_SECONDS_TO_SHRINK), suppress(UndecidedError):
            Shrinker(self.judge, failure.cases, fails).shrink()
        return failure
