"""Counting positions."""

from __future__ import annotations

from typing import Any

from nimber.api.game import Game, as_game
from nimber.api.result import Result
from nimber.arith.decimal import to_decimal
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError
from nimber.model.game import OUTCOMES, Outcome, Part, counted
from nimber.model.messages import Wording
from nimber.model.oracle import Basis, say_basis
from nimber.model.phrases import phrase
from nimber.positions.arguments import DEFAULT_LIMIT, Limits, read_limits, rule_text_of, whole
from nimber.solver.counting import counter

_ALL = 1 << 60

say = Wording(
    "count",
    count=("{outcome}-positions: {count}{mod}", "{outcome} 局面的个数：{count}{mod}"),
    sum=("Sum of {expression}: {sum}{mod}", "{expression} 之和：{sum}{mod}"),
    truncated=("There are more; --limit lists more than {count}.", "还有更多；用 --limit 可列出多于 {count} 个。"),
)


class Count(Result):
    """What `count` found: the `count`, and its `basis`.

    `sum`, `positions` and `truncated` are filled in only on request.
    """

    sum: int | None = None
    positions: list[Part] | None = None
    truncated = False

    def __init__(self, count: int, basis: Basis, outcome: Outcome, mod: int | None, expression: str | None) -> None:
        self.count, self.basis = count, basis
        self._words = {"outcome": outcome, "expression": expression, "mod": f" (mod {to_decimal(mod)})" if mod else ""}

    def text(self, language: str = "en") -> str:
        listed = [" ".join(map(to_decimal, position)) for position in counted(self.positions or ())]
        lines = [say("truncated", count=len(listed))] if self.truncated else []
        lines.append(say("count", count=to_decimal(self.count), **self._words))
        if self.sum is not None:
            lines.append(say("sum", sum=to_decimal(self.sum), **self._words))
        return "\n".join([*listed, *(line.text(language) for line in [*lines, say_basis(self.basis)])])

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What `nimber count --json` prints."""
        data: dict[str, Any] = {"count": to_decimal(self.count), "basis": self.basis}
        if self.sum is not None:
            data["sum"] = to_decimal(self.sum)
        if self.positions is not None:
            data |= {
                "positions": [list(map(to_decimal, p)) for p in counted(self.positions)],
                "truncated": self.truncated,
            }
        return data

    def __int__(self) -> int:
        return self.count

    def __repr__(self) -> str:
        return f"<Count {to_decimal(self.count)}, by {self.basis}>"


def count(
    game: Game | str,
    max: Limits,
    *,
    min: Limits = 0,
    heaps: int | None = None,
    mod: int | None = None,
    where: str | None = None,
    outcome: Outcome = "P",
    sorted: bool = False,
    sum: str | None = None,
    list: bool = False,
    limit: int = DEFAULT_LIMIT,
    timeout: float | None = DEFAULT_TIMEOUT,
    memory: int | None = None,
) -> Count:
    """Count the positions with this `outcome` that have coordinates from `min` to `max`, and pass `where`.

    With `heaps`, it counts ordered tuples of that many parts, and `where` and `sum` apply to each part. `sorted`
    keeps only positions whose coordinates, or whose parts, do not fall. `sum` adds up a linear expression over
    the positions. `mod` reduces the count and the sum. `list` gives the positions too, up to `limit` (0 for all).

    >>> import nimber
    >>> nimber.count("wythoff", 10**18)
    <Count 763932022500210305, by proof>
    >>> nimber.count("nim", 7, heaps=3).count
    64
    """
    game = as_game(game)
    game._rules.refuse_shape(phrase("count"))
    game._rules.require_parameters()
    if outcome not in OUTCOMES:
        raise InputError(phrase("the outcome is P, N or D, not {outcome!r}", outcome=outcome))
    heaps, mod = (None if x is None else whole(flag, x, 1) for flag, x in (("heaps", heaps), ("mod", mod)))
    texts = rule_text_of("where", where), rule_text_of("sum", sum)
    most = (whole("limit", limit, 0) or _ALL) if list else None
    question = counter.question_for(game._family(), read_limits(min), read_limits(max), *texts, outcome, most)
    with Budget(timeout, memory):
        tally, basis = counter.count(question, heaps=heaps, rising=sorted, modulus=mod)
    result = Count(tally.number, basis, outcome, mod, sum)
    if sum is not None:
        result.sum = tally.total
    if most is not None:
        result.positions, result.truncated = [*tally.positions[:most]], len(tally.positions) > most
    return result
