"""Fibonacci nim (Whinihan, 1963).

A take wins exactly when it is a sum of the smallest Zeckendorf terms of the heap, and the next term is
more than twice it. In misère play nobody wants the last stone, so it is the same game on one stone fewer.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from nimber.arith.decimal import brief
from nimber.arith.golden import lowest_fib, zeckendorf, zeckendorf_upwards
from nimber.catalog.entry import Entry, OutcomeTheorem
from nimber.model.game import Move, Outcome, Parts
from nimber.model.messages import Message, Wording
from nimber.model.oracle import only

say = Wording(
    "fibonacci",
    terms=(
        "As a sum of non-adjacent Fibonacci numbers (Zeckendorf), {n} = {terms}.",
        "写成不相邻的斐波那契数之和（齐肯多夫表示）：{n} = {terms}。",
    ),
    wins=(
        "The smallest term, {term}, is within the cap of {cap}: take it. The next term is more than twice as large.",
        "最小项 {term} 不超过上限 {cap}：取走它。下一项比它的两倍还大。",
    ),
    loses=(
        "The smallest term, {term}, is above the cap of {cap}. Any take leaves one that the reply can take.",
        "最小项 {term} 超过上限 {cap}。无论怎么取，对手都能取走新的最小项。",
    ),
    misere=(
        "In misère play, set the last stone aside and play for the one before it.",
        "反常规则下，留下最后一个，争取倒数第二个。",
    ),
    over=("There is nothing to take.", "没有可取的石子。"),
)


class Zeckendorf(OutcomeTheorem):
    def outcome(self, parts: Parts) -> Outcome:
        n, cap = only(parts)
        if self.game.misere and min(n, cap) == 0:
            return "N"
        n -= self.game.misere
        return "P" if n == 0 or cap < lowest_fib(n) else "N"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        n, cap = only(parts)
        take = 0
        for term in zeckendorf_upwards(n - self.game.misere):
            if 0 < 2 * take < term:
                yield Move(0, ((n - take, 2 * take),))
            if (take := take + term) > cap:
                return
        if take:
            yield Move(0, ((n - take, 2 * take),))

    def explain(self, parts: Parts) -> Sequence[Message]:
        n, cap = only(parts)
        lines = [say("misere")] if self.game.misere and n > 0 else []
        n -= self.game.misere
        if n <= 0 or (cap == 0 and self.game.misere):
            return [*lines, say("over")]
        largest = list(islice(zeckendorf(n), 4))
        smallest = [term for term in islice(zeckendorf_upwards(n), 7) if term < largest[-1]][::-1]
        shown = [*map(brief, largest), *map(brief, smallest)]
        if len(smallest) == 7:
            shown[4] = "..."
        term = (smallest or largest)[-1]
        lines.append(say("terms", n=n, terms=" + ".join(shown)))
        return [*lines, say("wins" if term <= cap else "loses", term=term, cap=cap)]


ENTRY = Entry(
    name="fibonacci",
    rule="n, cap -> (n-k, 2*k) for k in 1..min(n, cap)",
    summary=(
        "One heap. The opener may not take all; later takes are at most twice the last.",
        "一堆。先手不能全取；之后每次至多取上一次的两倍。",
    ),
    known=("An opening is P when n is a Fibonacci number.", "开局时 n 是斐波那契数则必败。"),
    example="fibonacci 83",
    theorem=Zeckendorf,
    opening="n -> (n, max(n-1, 0))",
    aliases=("斐波那契", "fibonacci-nim"),
)
