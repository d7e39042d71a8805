"""Who wins, and how."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal

from nimber.api.game import Position
from nimber.api.result import Result
from nimber.model.budget import DEFAULT_TIMEOUT, Budget, current
from nimber.model.game import Outcome
from nimber.model.phrases import phrase
from nimber.positions.arguments import DEFAULT_LIMIT, require
from nimber.positions.solution import Solution, solution_of


class Answer(Result):
    """What `solve` found.

    - `outcome`: "P", "N" or "D", and `basis`: what that rests on.
    - `move`: the whole position after a winning move (for D, after one that keeps the draw), or None;
      `part` is the index of the part that was moved.
    - `grundy`: None where there is no Grundy value, or where it was not asked for and would cost more work.
    - `moves`, `truncated`, `count` (of winning moves), `remoteness` and `explanation` come only on request.
    - `genus`, on request: None with a goal or a cycle. `str` gives its symbol, and it has `grundy`, `exponents` (at
      least seven; the last two alternate for ever) and `tame`.
    """

    def __init__(self, position: Position, outcome: Outcome, found: Solution | None = None) -> None:
        found = found or Solution(position._sum, outcome)
        self.position, self.outcome, self._found = position, outcome, found
        self.basis, self.grundy = found.basis, found.grundy
        self.count, self.remoteness, self.genus = found.count, found.remoteness, found.genus
        self.move = None if found.move is None else position._after(found.move)
        self.part = None if found.move is None else found.move.part
        self.moves, self.truncated = None, found.truncated
        if found.moves is not None:
            current().reserve(16 * len(position.parts) * len(found.moves), phrase("the list of moves"))
            self.moves = list(map(position._after, found.moves))

    @property
    def explanation(self) -> list[str]:
        return [message.text() for message in self._found.reasons]

    def _as_it_stands(self) -> Solution:
        """With a new sum, which keeps the lists that it has written: the caller may change these."""
        facts = {name: getattr(self, name) for name in ("outcome", "basis", "grundy", "genus", "count", "remoteness")}
        return replace(self._found, position=self.position._sum, **facts)

    def text(self, language: str = "en") -> str:
        with Budget():
            return self._as_it_stands().text(language)

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What `nimber solve --json` prints."""
        with Budget():
            return self._as_it_stands().to_json(language)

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
    genus: bool = False,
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
    in seconds (0 or None for no limit), and `memory` in bytes. `genus` adds Conway's genus, which is the same in
    both conventions of play.

    >>> import nimber
    >>> answer = nimber.solve(nimber.game("nim")(3, 4, 5))
    >>> answer.outcome, answer.grundy, answer.move.parts, answer.basis
    ('N', 2, ((1,), (4,), (5,)), 'theorem')
    """
    require(position, Position, "nimber.game('nim')(3, 4, 5)")
    asked = {"grundy": grundy, "all": all, "count": count, "remoteness": remoteness, "explain": explain}
    with Budget(timeout, memory):
        found = solution_of(position._sum, limit=limit, take=take, genus=genus, **asked)
        return Answer(position, found.outcome, found)
