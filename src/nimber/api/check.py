"""Checking a formula, or a program, against a rule."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, overload

from nimber.api.game import Game, Position, as_game, position_in
from nimber.api.result import Result
from nimber.arith.decimal import to_decimal
from nimber.formats.text import plain, unquoted
from nimber.judges.judge import refuse_without_program
from nimber.laws.list_wording import named_point_text, proved_line, symbolic_lines, tested_json, tested_lines
from nimber.laws.wording import box_text
from nimber.laws.wording import say as law_say
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError, UndecidedError
from nimber.model.messages import Message, Wording, joined_notes
from nimber.model.phrases import english, phrase
from nimber.positions.arguments import require
from nimber.positions.sums import parts_json
from nimber.proof.list_statement import ListStatement
from nimber.proof.statement import Statement
from nimber.solver import checking
from nimber.solver.list_checking import ListResult, check_list, list_refutation

if TYPE_CHECKING:
    from nimber.api.stress import StressTest
    from nimber.judges.running import Program

_WORK_TO_SHOW = 10

say = Wording(
    "check",
    proved=("Verdict: proved for every size.", "结论：已证明，对任意规模成立。"),
    refuted=("Verdict: refuted at {place}.", "结论：不成立，反例是 {place}。"),
    somewhere=("Verdict: refuted, beyond the tables: {note}.", "结论：不成立，反例在表格之外：{note}。"),
    beware=("But beware: {note}.", "但请注意：{note}。"),
    winning=("The move to {move} shows it.", "走到 {move} 即可说明。"),
    reaches=("The move to {move} reaches the value {claimed}.", "走到 {move} 可以得到值 {claimed}。"),
)


class Check(Result):
    """What `check` found.

    `verdict` is "proved", "checked" (up to `max`), "refuted" or "unknown". `counterexample` holds a value for
    each of `names`, and `move` is the position after the move that shows the formula wrong, if one does.
    """

    move: Position | None = None

    def __init__(self, statement: Statement | ListStatement, result: checking.Result) -> None:
        if result.verdict in ("checked", "unknown") and statement.tree is None:
            result = result._replace(note=joined_notes([statement.game.opacity, result.note]))
        self.verdict, self.counterexample = result.verdict, result.counterexample
        self.names, self.symbolic = statement.names, statement.parameters
        self.max = tuple(size - 1 for size in result.box) or None
        self.grundy, self.note, self._result = statement.grundy, english(result.note or None), result
        self._reasons: list[Message] = []

    def _verdict_lines(self) -> list[Message]:
        note = self._result.note
        if self.counterexample is not None:
            pairs = zip(self.names, map(to_decimal, self.counterexample), strict=True)
            first = say("refuted", place=", ".join(f"{name} = {value}" for name, value in pairs))
        elif self.verdict == "checked":
            first = law_say("checked", box=box_text(self.names, self._result.box), note=note)
        elif self.verdict == "unknown":
            first = law_say("unknown", note=note)
        else:
            first = say("somewhere" if self.verdict == "refuted" else self.verdict, note=note)
        return [first]

    def _symbolic_lines(self) -> list[Message]:
        return [law_say("symbolic", names=", ".join(self.symbolic))] if self.symbolic else []

    def text(self, language: str = "en") -> str:
        lines = [*self._verdict_lines(), *self._reasons, *self._symbolic_lines()]
        return "\n".join(line.text(language) for line in lines)

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What `nimber check --json` prints."""
        return {
            "verdict": self.verdict,
            "counterexample": None if self.counterexample is None else parts_json((self.counterexample,))[0],
            "move": None if self.move is None else parts_json(self.move.parts),
            "names": list(self.names),
            "symbolic": list(self.symbolic),
            "grundy": self.grundy,
            "max": self.max and list(self.max),
            "note": self.note,
        }


class _ListCheck(Check):
    """For lists or words of any length. The `counterexample` has the items of its list spread out."""

    def __init__(self, statement: ListStatement, result: ListResult) -> None:
        point = None if result.counterexample is None else statement.typed(result.counterexample)
        super().__init__(
            statement, checking.Result(result.verdict, point, note=joined_notes([result.note, result.warning]))
        )
        self._statement, self._list_result = statement, result

    def _verdict_lines(self) -> list[Message]:
        statement, result = self._statement, self._list_result
        if result.counterexample is not None:
            return [say("refuted", place=named_point_text(statement, result.counterexample))]
        if result.proof is not None:
            return [proved_line(result.proof)]
        if result.tested is None:
            return super()._verdict_lines()
        lines = tested_lines(statement, result.tested, result.note, result.lengths)
        return [*lines, *([say("beware", note=result.warning)] if result.warning else [])]

    def _symbolic_lines(self) -> list[Message]:
        return symbolic_lines(self._statement, self._list_result.least)

    def to_json(self, language: str = "en") -> dict[str, Any]:
        tested, lengths = self._list_result.tested, list(self._list_result.lengths)
        return super().to_json(language) | {
            "tested": tested and tested_json(tested),
            "proved_lengths": tested and lengths,
        }


@overload
def check(
    game: Game | str,
    formula: str,
    *,
    grundy: bool = ...,
    heaps: int | None = ...,
    timeout: float | None = ...,
    memory: int | None = ...,
) -> Check: ...
@overload
def check(
    game: Game | str,
    *,
    program: Program,
    input: str | None = ...,
    say: str | None = ...,
    max: int | Sequence[int] | None = ...,
    cases: int | None = ...,
    seed: int | None = ...,
    time_limit: float | None = ...,
    ignore_case: bool = ...,
    grundy: bool = ...,
    heaps: int | None = ...,
    timeout: float | None = ...,
    memory: int | None = ...,
) -> StressTest: ...
def check(
    game: Game | str,
    formula: str | None = None,
    *,
    program: Program | None = None,
    input: str | None = None,
    say: str | None = None,
    max: int | Sequence[int] | None = None,
    cases: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    ignore_case: bool = False,
    grundy: bool = False,
    heaps: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    memory: int | None = None,
) -> Check | StressTest:
    """Prove that `formula` is true exactly on P-positions (or is the Grundy value), or find where it is wrong.

    Or run `program` (a command line or a list of arguments) on generated inputs, as `judge` does. It reads a
    position a line and prints P or N, unless `input` gives another format, or `say` other words. Where those
    show a move, any winning move is right. With `ignore_case`, so are YES, Yes and yes alike.

    >>> import nimber
    >>> nimber.check("{1,3,4}", "n % 7 in (0, 2)").verdict
    'proved'
    >>> nimber.check("{1,3,4}", "n % 2 == 0").counterexample
    (4,)
    """
    if (formula is None) == (program is None):
        raise InputError(phrase("give either a formula to check, or a program with --program (in Python, program=)"))
    game = as_game(game)
    options: dict[str, Any] = {"max": max, "cases": cases, "seed": seed, "ignore_case": ignore_case}
    if program is not None:
        from nimber.api.stress import stress_test
        from nimber.judges.described import judge_for

        judge = judge_for(game._setup, input=input, say=say, grundy=grundy, heaps=heaps)
        return stress_test(judge, program, timeout, memory, time_limit=time_limit, **options)
    refuse_without_program("--program", time_limit=time_limit, input=input, say=say, **options)
    require(formula, str, "'n % 4 == 0'")
    text = unquoted(plain(formula or ""))
    if (lists := game._setup.lists) is not None and heaps is None:
        return _check_lists(game, ListStatement(lists, grundy=grundy), text, timeout, memory)
    family = game._family(heaps)
    claim = family.read_formula(text)
    with Budget(timeout, memory):
        statement = Statement(family, grundy=grundy)
        found = Check(statement, checking.check(statement, claim))
    if found.counterexample is not None:
        with suppress(UndecidedError), Budget(timeout, memory).share(_WORK_TO_SHOW):
            _show_why(found, game, checking.refutation(statement, claim, found.counterexample))
    return found


def _check_lists(game: Game, statement: ListStatement, text: str, timeout: float | None, memory: int | None) -> Check:
    claim = statement.family.read_formula(text)
    with Budget(timeout, memory):
        result = check_list(statement, claim)
    found = _ListCheck(statement, result)
    if result.counterexample is not None:
        with suppress(UndecidedError), Budget(timeout, memory).share(_WORK_TO_SHOW):
            _show_why(found, game, list_refutation(statement, claim, result.counterexample))
    return found


def _show_why(found: Check, game: Game, why: checking.Refutation) -> None:
    found._reasons.append(why.reason)
    if why.move is not None:
        found.move = position_in(Game(why.game, game._setup.spec), why.parts)._after(why.move)
        after = found.move._sum.text()
        found._reasons.append(say("reaches" if found.grundy else "winning", move=after, claimed=why.claimed))
