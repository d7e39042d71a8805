"""Welter's game (1954): coins on different cells of a strip that starts at 0.

The value is the xor of the cells, and of d xor (d-1) for the distance d of each pair. So bit t is flipped once
for each pair that agrees mod 2^t, and a trie of the cells by their low bits counts those pairs.
In misère play 0 and 1 swap where n coins take one cell from each pair i and 2n-1-i (Conway, 1976).
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_, xor
from typing import NamedTuple

from nimber.catalog.entry import Entry
from nimber.catalog.tame import Tame
from nimber.model.budget import current
from nimber.model.game import Part
from nimber.model.messages import Message, Wording

say = Wording(
    "welter",
    value=(
        "The cells have xor {cells}. Over the distances d between coins, d xor (d-1) has xor {pairs}. "
        "The value is {cells} xor {pairs} = {value}.",
        "各位置的异或和是 {cells}。对每两枚硬币的距离 d 取 d xor (d-1)，异或和是 {pairs}。"
        "SG 函数值是 {cells} xor {pairs} = {value}。",
    ),
    misere=(
        "In misère play the values 0 and 1 swap when, on every strip, n coins take one of each two cells i and 2n-1-i.",
        "反常规则下，若每条带上的 n 枚硬币恰好占据每对位置 i 与 2n-1-i 中的一个，则值 0 和 1 互换。",
    ),
)


class _Node(NamedTuple):
    """`size` cells that agree with `sample` below the one bit of `fork`, which is 0 in a leaf.

    Those with a 0 there are at index `child` of the trie, and the others follow it.
    """

    size: int
    sample: int
    fork: int
    child: int


def _trie(cells: Part) -> list[_Node]:
    nodes: list[_Node] = []
    groups = [list(cells)] if cells else []
    while len(nodes) < len(groups):
        group, groups[len(nodes)] = groups[len(nodes)], []
        current().tick(len(group))
        differing = reduce(or_, (cell ^ group[0] for cell in group))
        nodes.append(_Node(len(group), group[0], fork := differing & -differing, len(groups)))
        if fork:
            groups += [cell for cell in group if not cell & fork], [cell for cell in group if cell & fork]
    return nodes


def _value(cells: Part, trie: list[_Node]) -> int:
    forks = (node.fork for node in trie if node.fork and trie[node.child].size & trie[node.child + 1].size & 1)
    return reduce(xor, (2 * fork - 1 for fork in forks), reduce(xor, cells, 0))


def _destination(trie: list[_Node], coin: int, change: int) -> int:
    """The one cell for `coin` that changes the value by the xor `change`, found from the lowest bit up."""
    cell, node = coin ^ change, trie[0]
    while node.fork:  # Take out the pairs that the coin is in.
        side = bool(coin & node.fork)
        cell ^= (2 * node.fork - 1) * (trie[node.child + (not side)].size & 1)
        node = trie[node.child + side]
    node, low, holds_coin = trie[0], 1, True
    while True:  # The bits of `cell` below `low` are final, and the other coins in `node` share them.
        current().tick()
        flips = -low * ((node.size - holds_coin) & 1)
        differing = cell ^ flips ^ node.sample
        parting = differing & -differing
        if not node.fork or 0 < parting < node.fork:
            return cell ^ (flips & (2 * parting - 1))
        low = 2 * node.fork
        cell ^= flips & (low - 1)
        holds_coin &= not (cell ^ coin) & node.fork
        node = trie[node.child + bool(cell & node.fork)]


class WelterFunction(Tame):
    exception = say("misere")

    def grundy(self, part: Part) -> int:
        return _value(part, _trie(part))

    def options(self, part: Part, values: Sequence[int]) -> Iterator[tuple[Part, int]]:
        trie = _trie(part)
        total = _value(part, trie)
        for i, coin in enumerate(part):
            for cell, value in sorted((_destination(trie, coin, total ^ value), value) for value in values):
                if cell < coin:
                    yield (*part[:i], cell, *part[i + 1 :]), value

    def fickle(self, part: Part) -> bool:
        return {min(cell, 2 * len(part) - 1 - cell) for cell in part} == set(range(len(part)))

    def working(self, part: Part) -> Message:
        cells, value = reduce(xor, part, 0), self.grundy(part)
        return say("value", cells=cells, pairs=cells ^ value, value=value)


ENTRY = Entry(
    name="welter",
    rule="*h where all(h[i] not in h[:i] for i in range(len(h))) "
    "-> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1",
    summary=(
        "Coins lie on different cells, from 0. Move one to any lower cell that is empty.",
        "硬币位于互不相同的格子（从 0 起）。把一枚移到任意更小的空格。",
    ),
    known=("P when Welter's function of the cells is 0.", "各位置的 Welter 函数为 0 时必败。"),
    example="welter 1 2 3 5 8 13 21",
    theorem=WelterFunction,
    aliases=("welters-game", "sato", "maya", "韦尔特"),
)
