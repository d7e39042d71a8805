"""Answering a contest problem in its judge's own format, or testing a solution to it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

from nimber.formats.text import plain
from nimber.judges.judge import refuse_without_program
from nimber.judges.problems import find_judge
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.positions.arguments import require

if TYPE_CHECKING:
    from nimber.api.stress import StressTest
    from nimber.judges.running import Program


@overload
def judge(problem: str, input: str, *, timeout: float | None = ..., memory: int | None = ...) -> str: ...
@overload
def judge(
    problem: str,
    *,
    check: Program,
    max: int | Sequence[int] | None = ...,
    cases: int | None = ...,
    seed: int | None = ...,
    time_limit: float | None = ...,
    ignore_case: bool = ...,
    timeout: float | None = ...,
    memory: int | None = ...,
) -> StressTest: ...
def judge(
    problem: str,
    input: str | None = None,
    *,
    check: Program | None = None,
    max: int | Sequence[int] | None = None,
    cases: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    ignore_case: bool = False,
    timeout: float | None = DEFAULT_TIMEOUT,
    memory: int | None = None,
) -> str | StressTest:
    r"""The output that the judge of `problem` expects for `input`.

    Or, with `check` (a command line or a list of arguments), what comes of running that program on generated
    inputs: about `cases` of them, with no number above `max`, and `time_limit` seconds (5) for each run.
    With `ignore_case`, capitals and small letters are the same in its output.

    >>> judge("HDU 1846", "2\n23 2\n4 3\n")
    'first\nsecond\n'
    """
    require(problem, str, "'hdu1846'")
    if (input is None) == (check is None):
        raise InputError(phrase("give either the input to answer, or a program to test as check="))
    options: dict[str, Any] = {"max": max, "cases": cases, "seed": seed}
    options |= {"time_limit": time_limit, "ignore_case": ignore_case}
    if check is not None:
        from nimber.api.stress import stress_test

        return stress_test(find_judge(problem), check, timeout, memory, **options)
    refuse_without_program("check=", **options)
    require(input, str, "'8 4'")
    return "".join(find_judge(problem).answers([plain(input or "")], Budget(timeout, memory)))
