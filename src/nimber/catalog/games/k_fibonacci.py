"""Fibonacci nim with any factor k (Schwenk, 1970).

The losing openings start at 1, and each is the last plus the least of them that is at least 1/k of the last.
Taken greedily, they write a heap as a sum in which each term is more than k times the one below. A take wins
exactly when it is a sum of the smallest terms, and the next term is more than k times it. In misère play
nobody wants the last stone, so it is the same game on one stone fewer.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from nimber.arith.decimal import brief
from nimber.catalog.entry import Entry, OutcomeTheorem
from nimber.catalog.games import fibonacci
from nimber.model.budget import current
from nimber.model.game import Move, Outcome, Parts, Ruleset
from nimber.model.messages import Message, Wording
from nimber.model.oracle import only

say = Wording(
    "k-fibonacci",
    terms=(
        "As a sum of losing openings, each more than {k} times the next, {n} = {terms}.",
        "写成必败开局之和，每项都大于下一项的 {k} 倍：{n} = {terms}。",
    ),
    wins=(
        "The smallest term, {term}, is within the cap of {cap}: take it. The reply cannot reach the next term.",
        "最小项 {term} 不超过上限 {cap}：取走它。对手取不完下一项。",
    ),
    **{key: fibonacci.say.templates[key] for key in ("loses", "misere", "over")},
)


class Schwenk(OutcomeTheorem):
    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self._k = self.parameter("k", least=1)
        self._runs = [(1, 1)]
        """The losing openings as runs with a first term and a step, which keeps them few when k is large."""

    def _run_at(self, n: int) -> tuple[int, int]:
        return self._runs[bisect_right(self._runs, n, key=lambda run: run[0]) - 1]

    def _terms(self, n: int) -> list[int]:
        """The terms of `n`, smallest first."""
        runs, budget, terms = self._runs, current(), []
        while (last := runs[-1])[0] <= n:
            budget.tick(8)
            first, step = last
            runs.append((self._k * step + (first % step or step), step + self._run_at(step)[1]))
        while n > 0:
            budget.tick(8)
            first, step = self._run_at(n)
            terms.append(n - (rest := (n - first) % step))
            n = rest
        return terms[::-1]

    def outcome(self, parts: Parts) -> Outcome:
        n, cap = only(parts)
        if min(n, cap) == 0:
            return "N" if self.game.misere else "P"
        n -= self.game.misere
        return "P" if n == 0 or cap < self._terms(n)[0] else "N"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        n, cap = only(parts)
        terms, take = self._terms(n - self.game.misere), 0
        for index, term in enumerate(terms, 1):
            if (take := take + term) > cap:
                return
            if index == len(terms) or terms[index] > self._k * take:
                yield Move(0, ((n - take, self._k * take),))

    def explain(self, parts: Parts) -> Sequence[Message]:
        n, cap = only(parts)
        lines = [say("misere")] if self.game.misere and n > 0 else []
        n -= self.game.misere
        if n <= 0 or cap == 0:
            return [*lines, say("over")]
        terms = self._terms(n)[::-1]
        shown = map(brief, terms) if len(terms) <= 10 else [*map(brief, terms[:4]), "...", *map(brief, terms[-5:])]
        lines.append(say("terms", k=self._k, n=n, terms=" + ".join(shown)))
        return [*lines, say("wins" if terms[-1] <= cap else "loses", term=terms[-1], cap=cap)]


ENTRY = Entry(
    name="k-fibonacci",
    rule="n, cap -> (n-t, k*t) for t in 1..min(n, cap)",
    summary=(
        "One heap. The opener may not take all; later takes are at most k times the last.",
        "一堆。先手不能全取；之后每次至多取上一次的 k 倍。",
    ),
    known=(
        "The P openings start at 1; each adds to the last the least of them that is at least 1/k of it.",
        "必败开局从 1 起；每一项等于前一项加上不小于它的 1/k 的最小一项。",
    ),
    example="k-fibonacci 19 -p k=3",
    theorem=Schwenk,
    opening="n -> (n, max(n-1, 0))",
    aliases=("k-fibonacci-nim", "k-fold-fibonacci", "k倍动态减法", "k倍斐波那契", "动态减法"),
)
