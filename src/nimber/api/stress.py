"""Stress-testing the user's own solution, against a judge or against a game."""

from __future__ import annotations

import signal
from collections.abc import Iterable, Sequence
from functools import partial
from math import inf
from operator import index
from typing import Any

from nimber.api.binding import binding_for
from nimber.api.game import Game, require
from nimber.api.result import Result
from nimber.api.variants import Variants
from nimber.arith.decimal import to_decimal
from nimber.formats.schema import Field, Schema, parse_say, parse_schema
from nimber.judges.cases import counts, numbers
from nimber.judges.generating import with_limits
from nimber.judges.judge import Judge
from nimber.judges.playing import Playing
from nimber.judges.running import Program, split_command
from nimber.judges.stress import Stress
from nimber.model.budget import Budget
from nimber.model.errors import InputError
from nimber.model.messages import Wording

_CASES, _CASES_ONE_A_RUN, _TIME_LIMIT = 3000, 150, 5.0
_LINES, _COLUMNS = 20, 200

say = Wording(
    "stress",
    checked=(
        "Verdict: checked. The program passed {cases} cases, with numbers up to {largest}.",
        "结论：已检验。程序通过了 {cases} 组数据，数值最大到 {largest}。",
    ),
    unknown=(
        "Verdict: unknown. The program passed {cases} cases, but with numbers only up to {largest}.",
        "结论：未知。程序通过了 {cases} 组数据，但数值只到 {largest}。",
    ),
    note=("The cases stop there: {note}.", "数据到此为止：{note}。"),
    wrong=("Verdict: refuted. The program gives a wrong answer.", "结论：不通过。答案错误。"),
    crash=("Verdict: refuted. The program crashes ({how}).", "结论：不通过。运行错误（{how}）。"),
    timeout=(
        "Verdict: refuted. The program does not end within {seconds} s (--time-limit).",
        "结论：不通过。程序没有在 {seconds} 秒内结束（--time-limit）。",
    ),
    flood=("Verdict: refuted. The program prints far too much.", "结论：不通过。输出超限。"),
    input=("Input:", "输入："),
    expected=("Expected:", "应当输出："),
    actual=("Actual:", "实际输出："),
    stderr=("Standard error:", "标准错误："),
    nothing=("(nothing)", "（空）"),
    clipped=("Long text is cut short here; --json gives all of it.", "过长的内容已截断；--json 给出全部。"),
)


class StressTest(Result):
    """What came of running a program on generated inputs.

    `verdict` is "checked", "refuted", or "unknown" if the budget ended before the limits were reached. It passed
    `cases` cases, with numbers up to `max`. If it is refuted, `failure` is "wrong", "crash", "timeout" or
    "flood", and `input` is the smallest failing input found, with the `expected` and the `actual` output.
    `counterexample` holds the numbers of the last case of that input, without its counts.
    """

    def __init__(self, stress: Stress, seed: int, insisted: bool) -> None:
        failure = stress.failure
        unfinished = stress.cut_short is not None and (insisted or not stress.cases)
        self.verdict = "refuted" if failure else "unknown" if unfinished else "checked"
        self.cases, self.max = stress.cases, stress.largest
        self.failure = failure.kind if failure else None
        self.input = failure.input if failure else None
        self.expected = failure.expected if failure else None
        self.actual = failure.run.stdout if failure else None
        self.counterexample = tuple(numbers(stress.judge.schema.fields, failure.cases[-1])) if failure else None
        self._run = failure.run if failure else None
        self.note = None if failure else stress.cut_short
        self._seed, self._runs, self._time_limit = seed, stress.runs, stress.time_limit

    def text(self, language: str = "en") -> str:
        if self.failure is None or self._run is None:
            notes = [say("note", note=self.note)] * (self.note is not None)
            return "\n".join(m.text(language) for m in [say(self.verdict, cases=self.cases, largest=self.max), *notes])
        lines = [say(self.failure, how=_exit_text(self._run.exit_code), seconds=f"{self._time_limit:g}").text(language)]
        shown = {"input": self.input, "expected": self.expected, "actual": self.actual}
        if errors := self._run.stderr.strip():
            shown["stderr"] = "\n".join(errors.splitlines()[-_LINES:])
        clipped = False
        for key, text in shown.items():
            rows = (text or "").rstrip().splitlines() or [say("nothing").text(language)]
            clipped |= len(rows) > _LINES or any(len(row) > _COLUMNS for row in rows)
            lines += [say(key).text(language), *map(_indented, rows[:_LINES]), *["  ..."] * (len(rows) > _LINES)]
        return "\n".join(lines + [say("clipped").text(language)] * clipped)

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "verdict": self.verdict,
            "counterexample": None if self.counterexample is None else list(map(to_decimal, self.counterexample)),
            "failure": self.failure,
            "input": self.input,
            "expected": self.expected,
            "actual": self.actual,
            "stderr": self._run.stderr if self._run else None,
            "exit_code": self._run.exit_code if self._run else None,
            "cases": self.cases,
            "runs": self._runs,
            "max": to_decimal(self.max),
            "seed": to_decimal(self._seed),
            "note": self.note,
        }

    def __repr__(self) -> str:
        return f"<StressTest: {self.text().partition(chr(10))[0].removeprefix('Verdict: ').rstrip('.')}>"


def _indented(row: str) -> str:
    """A line that a program printed, with nothing in it that a terminal would obey."""
    visible = "".join(c if c.isprintable() or c == "\t" else ascii(c)[1:-1] for c in row[:_COLUMNS])
    return f"  {visible}{'...' * (len(row) > _COLUMNS)}"


def _exit_text(code: int | None) -> str:
    return next((kind.name for kind in signal.Signals if -kind.value == code), f"exit code {code}")


def _whole(value: Any, name: str, least: int) -> int:
    try:
        if index(value) >= least:
            return index(value)
    except TypeError:
        pass
    raise InputError(f"{name} is a whole number from {least}, not {value!r}")


def stress_test(
    judge: Judge,
    program: Program,
    *,
    max: int | Sequence[int] | None,
    cases: int | None,
    seed: int | None,
    time_limit: float | None,
    timeout: float | None,
    memory: int | None,
    positive: Sequence[str] = (),
) -> StressTest:
    command = split_command(program)
    limits = [_whole(n, "max", 0) for n in ([] if max is None else max if isinstance(max, Iterable) else [max])]
    usual = _CASES_ONE_A_RUN if judge.schema.repeat == "once" else _CASES
    cases, seed = _whole(usual if cases is None else cases, "cases", 1), _whole(seed or 0, "the seed", 0)
    time_limit = _TIME_LIMIT if time_limit is None else time_limit
    if not (isinstance(time_limit, int | float) and 0 < time_limit < inf):
        raise InputError(f"the time limit is a number of seconds above 0, not {time_limit!r}")
    fields = [field for field in judge.schema.fields if field.name not in counts(judge.schema.fields)]
    insist = bool(limits) or all(field.high is not None or field.fields for field in fields)
    stress = Stress(judge._replace(schema=with_limits(judge.schema, limits, positive)), command, time_limit)
    with Budget(timeout, memory):
        stress.test(cases, seed, insist=insist)
    return StressTest(stress, seed, insist)


def _a_position_a_line(game: Game, heaps: int | None) -> tuple[Schema, Schema | None]:
    """What an export reads: the coordinates, and then the parameters that have no value.

    The second schema is what is written, if that leaves out the length of a `*h`.
    """
    rules = game._rules
    after = tuple(map(Field, rules.unset))
    if game._start is not None or rules.rest is None or heaps is not None:
        names = game._family(heaps).names
        return Schema(((Field("*heaps", heaps),) if heaps else tuple(map(Field, names))) + after), None
    length = "*length" if game._arity is None else game._arity - len(rules.names)
    shown = (*map(Field, rules.names), Field(rules.rest, length), *after)
    return (Schema((Field(length), *shown)), Schema(shown)) if isinstance(length, str) else (Schema(shown), None)


def check_program(
    game: Game, program: Program, *, input: str | None, say: str | None, grundy: bool, heaps: int | None, **options: Any
) -> StressTest:
    if input is not None and heaps is not None:
        raise InputError('--input says how many heaps there are, as in "h[3]": leave out --heaps')
    if grundy and say is not None:
        raise InputError("--say names outcomes, and --grundy asks for numbers: keep one")
    for text, example in ((input, "'T: n m'"), (say, "'First,Second'")):
        require("" if text is None else text, str, example)
    schema, written = _a_position_a_line(game, heaps) if input is None else (parse_schema(input), None)
    variants = Variants(game, binding_for(game, schema).parameters)
    playing = Playing(
        lambda given: variants.at(tuple(given.values()))[0]._rules if given else game._rules,
        schema,
        start=game._start,
        opening=game._opening,
        prepare=partial(variants.prepare, grundy=grundy) if game._rules.unset else None,
    )
    judge = playing.judge(None if say is None else parse_say(say), written=written)
    sets = [field.name for field in schema.fields if field.count and field.name in playing.binding.parameters]
    return stress_test(judge._replace(answer=playing.grundy) if grundy else judge, program, positive=sets, **options)
