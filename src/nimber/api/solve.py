"""Who wins, and how."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice
from typing import Any, Literal

from nimber.api.game import Position, require, whole
from nimber.api.result import Result
from nimber.arith.decimal import to_decimal
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import Move, Outcome, Parts
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Basis, Declined, say_basis
from nimber.solver.solver import Solver

DEFAULT_LIMIT = 1000

say = Wording(
    "answer",
    P=("{position} is P: the player to move loses.", "{position} 是必败点 P：先手必败。"),
    N=("{position} is N: the player to move wins.", "{position} 是必胜点 N：先手必胜。"),
    D=("{position} is D: a draw, since best play never ends.", "{position} 是平局 D：最优对局永不结束。"),
    move_N=("Winning move: to {move}", "必胜走法：走到 {move}"),
    move_D=("Keeping the draw: to {move}", "保持平局：走到 {move}"),
    truncated=("There are more; --limit shows more than {count}.", "还有更多；用 --limit 可显示多于 {count} 种。"),
    count=("Winning moves: {count}", "必胜走法共 {count} 种"),
    grundy=("Grundy value: {value}", "SG 函数值：{value}"),
    no_grundy=(
        "Grundy value: none, since it needs normal play, no goal and no cycle",
        "SG 函数值：不存在（需要正常规则、没有目标且无环）",
    ),
    remoteness=("Remoteness: {moves} (moves left in best play)", "最优对局还要走 {moves} 步"),
)


class Answer(Result):
    """What `solve` found.

    - `outcome`: "P", "N" or "D", and `basis`: what that rests on.
    - `move`: the whole position after a winning move (for D, after one that keeps the draw), or None;
      `part` is the index of the part that was moved.
    - `grundy`: None where there is no Grundy value, or where it was not asked for and would cost more work.
    - `moves`, `truncated`, `count` (of winning moves), `remoteness` and `explanation` come only on request.
    """

    basis: Basis
    grundy: int | None = None
    move: Position | None = None
    part: int | None = None
    moves: list[Position] | None = None
    truncated: bool = False
    count: int | None = None
    remoteness: int | None = None

    def __init__(self, position: Position, outcome: Outcome) -> None:
        self.position, self.outcome = position, outcome
        self._reasons: list[Message] = []
        self._asked: set[str] = set()

    @property
    def explanation(self) -> list[str]:
        return [message.text() for message in self._reasons]

    def text(self, language: str = "en") -> str:
        lines = [say(self.outcome, position=self.position), *self._reasons]
        for move in self.moves or ([] if self.move is None else [self.move]):
            lines.append(say(f"move_{self.outcome}", move=move._text(named=False)))
        if self.truncated:
            lines.append(say("truncated", count=len(self.moves or ())))
        if self.count is not None:
            lines.append(say("count", count=to_decimal(self.count)))
        if "grundy" in self._asked:
            lines.append(say("no_grundy") if self.grundy is None else say("grundy", value=to_decimal(self.grundy)))
        if self.remoteness is not None:
            lines.append(say("remoteness", moves=self.remoteness))
        return "\n".join(line.text(language) for line in [*lines, say_basis(self.basis)])

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What `nimber solve --json` prints."""
        data: dict[str, Any] = {
            "outcome": self.outcome,
            "grundy": None if self.grundy is None else to_decimal(self.grundy),
            "move": None if self.move is None else self.move._json(),
            "basis": self.basis,
            "part": self.part,
            "games": None if self.move is None else [game.name for game in self.move.games],
        }
        if self.moves is not None:
            data |= {"moves": [move._json() for move in self.moves], "truncated": self.truncated}
        if self.count is not None:
            data["count"] = to_decimal(self.count)
        if "remoteness" in self._asked:
            data["remoteness"] = self.remoteness
        if self._reasons:
            data["explanation"] = [message.text(language) for message in self._reasons]
        return data

    def _repr_html_(self) -> str:
        from nimber.views.html import card, stones

        heaps = all(game._rules.one_coordinate for game in self.position.games)
        after = None if self.move is None else self.move.parts
        return card(self.text(), stones(self.position.parts, after) if heaps else "")

    def __repr__(self) -> str:
        move = "" if self.move is None else f", move to {self.move}"
        return f"<Answer {self.outcome}{move}, by {self.basis}>"


def solve(
    position: Position,
    *,
    grundy: bool = False,
    all: bool = False,
    limit: int = DEFAULT_LIMIT,
    count: bool = False,
    take: Literal["least", "most"] | None = None,
    remoteness: bool = False,
    explain: bool = False,
    timeout: float | None = DEFAULT_TIMEOUT,
    memory: int | None = None,
) -> Answer:
    """Say who wins `position`, and how. Raises `UndecidedError` if the budget ends first.

    `all` lists the winning moves, up to `limit` (0 for no limit), and `count` counts them. The move is the
    one that takes "least" or "most" with `take`, and the quickest win with `remoteness`. `timeout` is
    in seconds (0 or None for no limit), and `memory` in bytes.

    >>> import nimber
    >>> answer = nimber.solve(nimber.game("nim")(3, 4, 5))
    >>> answer.outcome, answer.grundy, answer.move.parts, answer.basis
    ('N', 2, ((1,), (4,), (5,)), 'theorem')
    """
    require(position, Position, "nimber.game('nim')(3, 4, 5)")
    rules, parts = position._as_one_game()
    asked = {"grundy": grundy, "all": all, "count": count, "remoteness": remoteness, "explain": explain}
    with Budget(timeout, memory):
        return answer_with(Solver(rules), position, parts, limit=limit, take=take, **asked)


def answer_with(
    solver: Solver,
    position: Position,
    parts: Parts,
    *,
    grundy: bool = False,
    all: bool = False,
    limit: int = DEFAULT_LIMIT,
    count: bool = False,
    take: Literal["least", "most"] | None = None,
    remoteness: bool = False,
    explain: bool = False,
) -> Answer:
    limit = whole("limit", limit, 0)
    if take not in (None, "least", "most"):
        raise InputError(f"take is 'least' or 'most', not {take!r}")
    if take is not None and remoteness:
        raise InputError("--take and --remoteness each choose the move: ask for one of them")
    solver.bases.clear()
    value = solver.grundy(parts) if grundy else None
    answer = Answer(position, solver.outcome(parts) if value is None else "N" if value else "P")
    answer._asked = {name for name, asked in (("grundy", grundy), ("remoteness", remoteness)) if asked}
    answer.grundy = value if grundy else _free_grundy(solver, parts)
    move: Move | None
    if remoteness and answer.outcome != "D":
        from nimber.solver.remoteness import best_play

        try:
            answer.remoteness, move = best_play(solver, parts)
        except UndecidedError as error:
            raise UndecidedError(f"the position is {answer.outcome}, but remoteness needs a search: {error}") from None
    else:
        move = solver.good_move(parts, answer.outcome)
    answer.count = 0 if count else None
    if (count or take) and answer.outcome == "N":
        from nimber.solver.many_moves import WinningMoves

        many = WinningMoves(solver, parts)
        answer.count = many.count() if count else None
        move = move if take is None else many.extreme(take)
    if move is not None and answer.outcome != "P":
        answer.move, answer.part = position._after(move, solver.game), move.part
    if all:
        winning = solver.winning_moves(parts) if answer.outcome == "N" else ()
        found = list(islice(winning, min(limit + 1, 1 << 60) if limit else None))
        answer.moves = [position._after(each, solver.game) for each in found[: limit or None]]
        answer.truncated = len(found) > len(answer.moves)
    if explain:
        from nimber.solver.explain import explain as reasons

        answer._reasons = list(reasons(solver, parts, answer.outcome))
    answer.basis = solver.basis
    return answer


def _free_grundy(solver: Solver, parts: Parts) -> int | None:
    """The Grundy value where it costs nothing more: a sum has needed it, or a theorem has it."""
    if len(parts) != 1:
        return solver.grundy(parts)
    for oracle in solver.game.oracles if solver.game.adds_by_xor else ():
        with suppress(Declined):
            return oracle.grundy(parts[0])
    return None
