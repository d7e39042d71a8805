"""Moore's nim (1910): lower from 1 to k heaps.

A position is P when the count of 1s in every binary column is a multiple of k+1. In misère play, where no
heap is above 1, the count must leave remainder 1 instead.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from nimber.catalog.entry import Entry, OutcomeTheorem
from nimber.model.budget import current
from nimber.model.game import Move, Outcome, Part, Parts, Ruleset, value_text
from nimber.model.messages import Message, Wording
from nimber.model.oracle import only
from nimber.model.phrases import phrase

_SORTED_BITS = 100_000
"""Winning moves are sorted into the rule's order if all of them together have at most this many bits."""

say = Wording(
    "moore",
    counts=(
        "In binary, from the highest column, the heaps have this many 1s: {counts}. Mod k+1 = {period}: {rests}.",
        "写成二进制，从最高位起各列 1 的个数是 {counts}。除以 k+1 = {period} 的余数是 {rests}。",
    ),
    loses=(
        "Every remainder is 0. A move removes from 1 to {k} ones from the highest column that it changes.",
        "余数全为 0。任何一步都会让它改变的最高一列减少 1 到 {k} 个 1。",
    ),
    wins=(
        "The column of 2^{column} leaves {rest}. Lower that many heaps there, then mend each lower column.",
        "2^{column} 这一列余 {rest}。先在这一列减小这么多堆，再逐列把低位的余数调成 0。",
    ),
    ones=(
        "No heap is above 1. In misère play that loses just when the remainder is 1.",
        "每堆都不超过 1。反常规则下，恰在余数为 1 时必败。",
    ),
    misere=(
        "Misère play is the same, except that a move which leaves no heap above 1 must leave remainder 1.",
        "反常规则下同理，只是走到每堆都不超过 1 时，要留下余数 1。",
    ),
)


def _counts(heaps: Part) -> list[int]:
    """How many heaps have each bit, from the lowest."""
    width, budget = max(heaps, default=0).bit_length() or 1, current()
    budget.reserve(2 * width * len(heaps), phrase("writing the heaps in binary"))
    text, counts = "".join(format(heap, "b").zfill(width) for heap in heaps), []
    for column in reversed(range(width)):
        budget.tick(len(heaps))
        counts.append(text[column::width].count("1"))
    return counts


class Columns(OutcomeTheorem):
    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self._k = self.parameter("k", least=1)

    def _endgame(self, heaps: Sequence[int]) -> bool:
        return self.game.misere and max(heaps, default=0) <= 1

    def outcome(self, parts: Parts) -> Outcome:
        heaps = only(parts)
        rest = self._endgame(heaps)
        return "P" if all(count % (self._k + 1) == rest for count in _counts(heaps)) else "N"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        heaps = only(parts)
        few = _SORTED_BITS // (len(heaps) * max(heaps, default=0).bit_length() + 1)
        targets = self._targets(heaps)
        first = list(islice(targets, few + 1))
        yield from (Move(0, (target,)) for target in (sorted(first) if len(first) <= few else first))
        yield from (Move(0, (target,)) for target in targets)

    def _targets(self, heaps: Part) -> Iterator[Part]:
        """The P-positions in reach, mended from the highest column down. No choice is a dead end."""
        counts, target, budget = _counts(heaps), list(heaps), current()
        lowered: list[int] = []

        def mend(column: int) -> Iterator[bool]:
            """Sets the column of `target` in each way that suits it. Lowered heaps come with 0s from here down."""
            bit, free = 1 << column, tuple(lowered)
            ones = counts[column] - sum(1 for i in free if heaps[i] & bit)
            rest = column == 0 and self._endgame(target)
            for drops in range(min(ones, self._k - len(free)) + 1):
                if (raises := (rest + drops - ones) % (self._k + 1)) > len(free):
                    continue
                whole = [i for i, heap in enumerate(heaps) if heap & bit] if drops else []
                for dropped in combinations(sorted(set(whole).difference(free)), drops):
                    lowered.extend(dropped)
                    for i in dropped:
                        target[i] &= -2 * bit
                    for raised in combinations(free, raises):
                        budget.tick(len(heaps))
                        for i in raised:
                            target[i] += bit
                        yield True
                        for i in raised:
                            target[i] -= bit
                    for i in dropped:
                        target[i] = heaps[i]
                    del lowered[len(free) :]

        stack = [mend(len(counts) - 1)]
        while stack:
            if not next(stack[-1], False):
                stack.pop()
            elif len(stack) < len(counts):
                stack.append(mend(len(counts) - 1 - len(stack)))
            elif lowered:
                yield tuple(target)

    def explain(self, parts: Parts) -> Sequence[Message]:
        heaps, period = only(parts), self._k + 1
        counts = _counts(heaps)
        rests = [count % period for count in counts]
        table = say("counts", counts=value_text(counts[::-1]), period=period, rests=value_text(rests[::-1]))
        if self._endgame(heaps):
            return [table, say("ones")]
        column = max((column for column, rest in enumerate(rests) if rest), default=None)
        verdict = say("loses", k=self._k) if column is None else say("wins", column=column, rest=rests[column])
        return [table, verdict, say("misere")] if self.game.misere else [table, verdict]


ENTRY = Entry(
    name="moore",
    rule="*h -> t for t in product(*(range(x+1) for x in h)) if 1 <= sum(t[i] < h[i] for i in range(len(h))) <= k",
    summary=("Take any amounts from at least 1 and at most k heaps.", "从 1 到 k 堆中各取任意多个。"),
    known=("P when each binary column has a multiple of k+1 ones.", "二进制每一列中 1 的个数都是 k+1 的倍数时必败。"),
    example="moore 3 5 6 9 -p k=2",
    theorem=Columns,
    aliases=("moore-nim", "moores-nim", "nim-k", "nimk", "k-nim", "摩尔", "摩尔尼姆"),
)
