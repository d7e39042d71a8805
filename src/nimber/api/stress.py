"""Stress-testing the user's own solution, against a judge or against a game."""

from __future__ import annotations

import signal
from typing import Any

from nimber.api.result import Result
from nimber.arith.decimal import nested_decimals, to_decimal
from nimber.formats.text import clipped, first_few
from nimber.judges.cases import values
from nimber.judges.judge import Judge
from nimber.judges.running import Program
from nimber.judges.stress import Stress
from nimber.model.budget import Budget
from nimber.model.messages import Wording
from nimber.model.phrases import english, phrase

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
    checked_list=(
        "Verdict: checked. The program passed {cases} cases, with lengths up to {longest} and numbers up to {largest}.",
        "结论：已检验。程序通过了 {cases} 组数据，长度最大到 {longest}，数值最大到 {largest}。",
    ),
    unknown_list=(
        "Verdict: unknown. The program passed {cases} cases, but with lengths only up to {longest} and numbers up "
        "to {largest}.",
        "结论：未知。程序通过了 {cases} 组数据，但长度只到 {longest}，数值只到 {largest}。",
    ),
    checked_word=(
        "Verdict: checked. The program passed {cases} cases, with words of up to {longest} letters.",
        "结论：已检验。程序通过了 {cases} 组数据，字符串长度最大到 {longest}。",
    ),
    unknown_word=(
        "Verdict: unknown. The program passed {cases} cases, but with words of only up to {longest} letters.",
        "结论：未知。程序通过了 {cases} 组数据，但字符串长度只到 {longest}。",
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
    `counterexample` holds the numbers and the word of the last case of that input, without its counts. Where
    lists or words are answered by search, `longest` is the greatest length that was passed.
    """

    def __init__(self, stress: Stress) -> None:
        failure = stress.failure
        unfinished = stress.cut_short is not None and (stress.insists or not stress.cases)
        self.verdict = "refuted" if failure else "unknown" if unfinished else "checked"
        self.cases, self.max = stress.cases, stress.largest
        self.failure = failure.kind if failure else None
        self.input = failure.input if failure else None
        self.expected = failure.expected if failure else None
        self.actual = failure.run.stdout if failure else None
        judge = stress.judge
        self.counterexample = tuple(values(judge.schema.fields, judge.spelled(failure.cases[-1]))) if failure else None
        self.longest = None if judge.listed is None else stress.longest
        self._kind = "" if judge.listed is None else "_list" if judge.listed.letters is None else "_word"
        self._run = failure.run if failure else None
        self._note = None if failure else stress.cut_short
        self.note = english(self._note)
        self._seed, self._runs, self._time_limit = stress.seed, stress.runs, stress.time_limit

    def text(self, language: str = "en") -> str:
        if self.failure is None or self._run is None:
            notes = [] if self.note is None else [say("note", note=self._note)]
            verdict = say(self.verdict + self._kind, cases=self.cases, largest=self.max, longest=self.longest)
            return "\n".join(line.text(language) for line in [verdict, *notes])
        lines = [say(self.failure, how=_exit_text(self._run.exit_code), seconds=f"{self._time_limit:g}").text(language)]
        shown = {"input": self.input, "expected": self.expected, "actual": self.actual}
        if errors := self._run.stderr.strip():
            shown["stderr"] = "\n".join(errors.splitlines()[-_LINES:])
        cut = False
        for key, text in shown.items():
            rows = (text or "").rstrip().splitlines() or [say("nothing").text(language)]
            cut |= len(rows) > _LINES or any(len(row) > _COLUMNS for row in rows)
            lines += [say(key).text(language), "  " + first_few(map(_harmless, rows), _LINES, "\n  ")]
        return "\n".join([*lines, say("clipped").text(language)] if cut else lines)

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "verdict": self.verdict,
            "counterexample": None if self.counterexample is None else nested_decimals(self.counterexample),
            "failure": self.failure,
            "input": self.input,
            "expected": self.expected,
            "actual": self.actual,
            "stderr": self._run.stderr if self._run else None,
            "exit_code": self._run.exit_code if self._run else None,
            "cases": self.cases,
            "runs": self._runs,
            "max": to_decimal(self.max),
            **({} if self.longest is None else {"longest": self.longest}),
            "seed": to_decimal(self._seed),
            "note": self.note,
        }


def _harmless(row: str) -> str:
    """A line that a program printed, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\t" else ascii(c)[1:-1] for c in clipped(row, _COLUMNS))


def _exit_text(code: int | None) -> str:
    return next((kind.name for kind in signal.Signals if -kind.value == code), phrase("exit code {code}", code=code))


def stress_test(judge: Judge, program: Program, timeout: float | None, memory: int | None, **asked: Any) -> StressTest:
    stress = Stress(
        judge, program, asked["max"], asked["cases"], asked["seed"], asked["time_limit"], asked["ignore_case"]
    )
    with Budget(timeout, memory):
        stress.test()
    return StressTest(stress)
