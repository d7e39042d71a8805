"""The corner token (HDU 2147): on an n x m board it steps left, down or diagonally."""

from collections.abc import Iterator, Sequence

from nimber.catalog.entry import Entry, Theorem
from nimber.model.game import Move, Outcome, Part, Parts
from nimber.model.messages import Message, Wording
from nimber.model.oracle import only

say = Wording(
    "kiki",
    parity=("{n} mod 2 = {n_rest} and {m} mod 2 = {m_rest}.", "{n} mod 2 = {n_rest}，{m} mod 2 = {m_rest}。"),
    loses=(
        "Both sides are odd. Every step makes one of them even, and the reply makes both odd again.",
        "两边都是奇数。每一步都会产生偶数，对手又能把两边都变回奇数。",
    ),
    wins=("Shorten each even side by one, so that both are odd.", "把偶数的边各减一，使两边都是奇数。"),
    misere=(
        "In misère play a single row or column is P when its length is even; a wider board when both sides are odd.",
        "反常规则下，只有一行或一列时长度为偶数必败；其余情形两边都是奇数必败。",
    ),
)


class Parity(Theorem):
    def grundy(self, part: Part) -> int:
        n, m = map(int, part)
        return (n + m) % 2 + 2 * (min(n, m) % 2 == 0)

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        return (result for result in self.game.moves(part) if self.grundy(result[0]) == value)

    def outcome(self, parts: Parts) -> Outcome:
        n, m = only(parts)
        if self.game.misere and min(n, m) == 1:
            return "N" if max(n, m) % 2 else "P"
        return "P" if n % 2 and m % 2 else "N"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        return (Move(0, result) for result in self.game.moves(only(parts)) if self.outcome(result) == "P")

    def explain(self, parts: Parts) -> Sequence[Message]:
        n, m = only(parts)
        reason = "misere" if self.game.misere else "loses" if self.outcome(parts) == "P" else "wins"
        return [say("parity", n=n, m=m, n_rest=n % 2, m_rest=m % 2), say(reason)]


ENTRY = Entry(
    name="kiki",
    rule="n, m where n >= 1 and m >= 1 -> (n-1, m); (n, m-1); (n-1, m-1)",
    summary=("A token on an n x m board steps left, down or diagonally.", "棋子在 n x m 棋盘上向左、向下或斜走一格。"),
    known=("P when n and m are both odd.", "n 和 m 都是奇数时必败。"),
    example="kiki 7 7",
    theorem=Parity,
)
