"""Who wins a position, and how, with its wording."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from nimber.arith.decimal import to_decimal
from nimber.model.budget import current
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import Move, Outcome, Parts, Ruleset
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Basis, Declined, say_basis
from nimber.model.phrases import phrase
from nimber.positions.arguments import DEFAULT_LIMIT, whole
from nimber.positions.naming import entry_of
from nimber.positions.setup import Setup
from nimber.positions.sums import Sum, games_after, untagged
from nimber.solver.solver import Solver

if TYPE_CHECKING:
    from nimber.model.genus import Genus

UNDECIDED_JSON = dict.fromkeys(("outcome", "grundy", "move", "basis"))

say = Wording(
    "answer",
    P=("{position} is P: the player to move loses.", "{position} 是必败点 P：轮到走的一方必败。"),
    N=("{position} is N: the player to move wins.", "{position} 是必胜点 N：轮到走的一方必胜。"),
    D=("{position} is D: a draw, since best play never ends.", "{position} 是平局 D：最优对局永不结束。"),
    root=("The root is {vertex}, the first vertex that is named.", "根是 {vertex}，即最先写出的顶点。"),
    move_N=("Winning move: to {move}", "必胜走法：走到 {move}"),
    move_D=("Keeping the draw: to {move}", "保持平局：走到 {move}"),
    truncated=("There are more; --limit shows more than {count}.", "还有更多；用 --limit 可显示多于 {count} 种。"),
    count=("Winning moves: {count}", "必胜走法共 {count} 种"),
    grundy=("Grundy value: {value}", "SG 函数值：{value}"),
    no_grundy=(
        "Grundy value: none, since it needs normal play, no goal and no cycle",
        "SG 函数值：不存在（需要正常规则、没有目标且无环）",
    ),
    tame=("Genus: {symbol} (tame)", "属（genus）：{symbol}（驯服）"),
    wild=("Genus: {symbol} (wild)", "属（genus）：{symbol}（野性）"),
    no_genus=(
        "Genus: none, since the game has a goal or play can cycle",
        "属（genus）：不存在（游戏有目标，或对局可能循环）",
    ),
    remoteness=("Remoteness: {moves} (moves left in best play)", "最优对局还要走 {moves} 步"),
)


def undecided_json(*, genus: bool) -> dict[str, None]:
    """The keys that `--json` prints when there is no answer."""
    return UNDECIDED_JSON | {"genus": None} if genus else UNDECIDED_JSON


@dataclass
class Solution:
    """What the public `Answer` holds, but a move is only the change to one part, so that many take little room."""

    position: Sum
    outcome: Outcome
    basis: Basis = "search"
    grundy: int | None = None
    move: Move | None = None
    moves: list[Move] | None = None
    truncated: bool = False
    count: int | None = None
    remoteness: int | None = None
    reasons: list[Message] = field(default_factory=list)
    grundy_asked: bool = False
    remoteness_asked: bool = False
    genus: Genus | None = None
    genus_asked: bool = False
    taken: int | None = None
    """The stones that the move takes, if that was asked."""

    def text(self, language: str = "en") -> str:
        position = str(self.position)
        lines: list[Message | str] = [say(self.outcome, position=position), *self.position.drawn()]
        lines += [*(say("root", vertex=root) for root in self.position.unusual_roots()), *self.reasons]
        moves = self.moves or ([] if self.move is None else [self.move])
        current().reserve(3 * len(position) * len(moves), phrase("the list of moves"))  # Alone, worded, and joined.
        lines += [say(f"move_{self.outcome}", move=self.position.text_after(move)) for move in moves]
        if len(moves) == 1:
            lines += self.position.drawn(moves[0])
        if self.truncated:
            lines.append(say("truncated", count=len(self.moves or ())))
        if self.count is not None:
            lines.append(say("count", count=to_decimal(self.count)))
        if self.grundy_asked:
            lines.append(say("no_grundy") if self.grundy is None else say("grundy", value=to_decimal(self.grundy)))
        if self.genus is not None:
            lines.append(say("tame" if self.genus.tame else "wild", symbol=str(self.genus)))
        elif self.genus_asked:
            lines.append(say("no_genus"))
        if self.remoteness is not None:
            lines.append(say("remoteness", moves=self.remoteness))
        lines.append(say_basis(self.basis))
        return "\n".join(line if isinstance(line, str) else line.text(language) for line in lines)

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What `nimber solve --json` prints."""
        games = self.position.games
        data: dict[str, Any] = {
            "outcome": self.outcome,
            "grundy": None if self.grundy is None else to_decimal(self.grundy),
            "move": None if self.move is None else self.position.json_after(self.move),
            "basis": self.basis,
            "part": None if self.move is None else self.move.part,
            "games": None if self.move is None else [game.rules.name for game in games_after(games, self.move)],
        }
        if shapes := self.position.shapes_json():
            data |= shapes | {"changes": None if self.move is None else self.position.changes_json(self.move)}
        if self.moves is not None:
            current().reserve(8 * len(self.position.parts) * len(self.moves), phrase("the list of moves"))
            data |= {"moves": list(map(self.position.json_after, self.moves)), "truncated": self.truncated}
        if self.count is not None:
            data["count"] = to_decimal(self.count)
        if self.genus_asked:
            data["genus"] = None if self.genus is None else self.genus.to_json()
        if self.remoteness_asked:
            data["remoteness"] = self.remoteness
        if self.reasons:
            data["explanation"] = [message.text(language) for message in self.reasons]
        return data


def solver_for(home: Setup, rules: Ruleset) -> Solver:
    """For `rules`, which are those of `home` unless a sum has parts of several games."""
    is_users_list = home.lists is not None and home.rules is rules and entry_of(home) is None
    return Solver(rules, lists=home.lists if is_users_list else None)


def solution_of(position: Sum, **asked: Any) -> Solution:
    rules, parts = position.as_one_game()
    return solution_with(solver_for(position.home, rules), position, parts, **asked)


def solution_with(
    solver: Solver,
    position: Sum,
    parts: Parts,
    *,
    grundy: bool = False,
    genus: bool = False,
    all: bool = False,
    limit: int = DEFAULT_LIMIT,
    count: bool = False,
    take: Literal["least", "most"] | None = None,
    remoteness: bool = False,
    explain: bool = False,
    measure: bool = False,
) -> Solution:
    """`solver` and `parts` are `position` as one game. `measure` asks how many stones the move takes."""
    limit = whole("limit", limit, 0)
    if take not in (None, "least", "most"):
        raise InputError(phrase("take is 'least' or 'most', not {take!r}", take=take))
    if take is not None and remoteness:
        raise InputError(phrase("--take and --remoteness each choose the move: ask for one of them"))
    solver.bases.clear()
    found_genus = None
    if genus:
        from nimber.solver.genus_answers import genus_with

        found_genus, solver = genus_with(solver, parts)
    value = solver.grundy(parts) if grundy else None
    outcome: Outcome = solver.outcome(parts) if value is None else "N" if value else "P"
    answer = Solution(position, outcome, grundy_asked=grundy, remoteness_asked=remoteness)
    answer.genus, answer.genus_asked = found_genus, genus
    answer.grundy = value if grundy else _free_grundy(solver, parts)
    move: Move | None
    if remoteness and outcome != "D":
        from nimber.solver.remoteness import best_play

        try:
            answer.remoteness, move = best_play(solver, parts)
        except UndecidedError as error:
            raise UndecidedError(
                phrase(
                    "the position is {outcome}, but remoteness needs a search: {error}", outcome=outcome, error=error
                )
            ) from None
    else:
        move = solver.good_move(parts, outcome)
    answer.count = 0 if count else None
    if (count or take) and outcome == "N":
        from nimber.solver.many_moves import WinningMoves

        many = WinningMoves(solver, parts)
        answer.count = many.count() if count else None
        move = move if take is None else many.extreme(take)
    if move is not None and outcome != "P":
        answer.move = untagged(move, solver.game)
        if measure:
            from nimber.solver.many_moves import WinningMoves

            answer.taken = WinningMoves(solver, parts).taken(move)
    if all:
        answer.moves = []
        for move in solver.winning_moves(parts) if outcome == "N" else ():
            current().tick()
            if limit and len(answer.moves) == limit:
                answer.truncated = True
                break
            answer.moves.append(untagged(move, solver.game))
    if explain:
        from nimber.solver.explain import explain as reasons

        answer.reasons = list(reasons(solver, parts, outcome))
    answer.basis = solver.basis
    return answer


def _free_grundy(solver: Solver, parts: Parts) -> int | None:
    """The Grundy value where it costs nothing more: a sum has needed it, or a theorem has it."""
    if len(parts) != 1:
        return solver.grundy(parts)
    for oracle in solver.game.oracles if solver.game.algebra.has_grundy else ():
        with suppress(Declined):
            return oracle.grundy(parts[0])
    return None
