"""Green Hackenbush on a tree. h[v] is 1 while the edge from v to its parent remains.

The colon principle: branches at one vertex may be replaced by a stalk as long as the xor of their values. So an edge
with all that it carries is worth one more than what it carries.
"""

from collections.abc import Iterator, Sequence

from nimber.catalog.entry import Entry, Theorem
from nimber.model.budget import current
from nimber.model.game import Move, Outcome, Part, Parts, value_text
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Declined, only
from nimber.model.shape import Shape

say = Wording(
    "hackenbush",
    branches=(
        "A branch is worth 1 more than the xor of the branches that it carries. Those at the root are worth {values}.",
        "一根树枝的值，等于它上面各树枝的值的异或和加 1。根上各树枝的值为 {values}。",
    ),
    N=("Their xor is {value}, and a cut can make it 0.", "它们的异或和为 {value}，砍一条边可以使它变为 0。"),
    P=("Their xor is 0, and every cut changes it.", "它们的异或和为 0，砍任何一条边都会改变它。"),
)


class ColonPrinciple(Theorem):
    """Normal play. The value, and each move, take time linear in the size of the tree."""

    @property
    def _tree(self) -> Shape:
        if self.game.misere or self.game.shape is None:
            raise Declined
        return self.game.shape

    def _standing(self, part: Part) -> list[tuple[int, int]]:
        """Each vertex that edges still join to the root, with its parent, which comes earlier."""
        tree, tick = self._tree, current().tick
        joined, edges = {tree.root}, []
        for vertex in tree.order[1:]:
            tick()
            if part[vertex] == 1 and (parent := tree.parent(vertex)) in joined:
                joined.add(vertex)
                edges.append((vertex, parent))
        return edges

    def _carried(self, edges: Sequence[tuple[int, int]]) -> list[int]:
        """For each vertex, the value of all that stands on it."""
        values = [0] * self._tree.size
        for vertex, parent in reversed(edges):
            values[parent] ^= values[vertex] + 1
        return values

    def grundy(self, part: Part) -> int:
        return self._carried(self._standing(part))[self._tree.root]

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        values = self._carried(edges := self._standing(part))
        wanted, cuts = {self._tree.root: value}, []
        for vertex, parent in edges:
            if parent not in wanted:
                continue
            branch = wanted[parent] ^ values[parent] ^ (values[vertex] + 1)  # What this one must come to be worth.
            if branch == 0:
                cuts.append(vertex)
            else:
                wanted[vertex] = branch - 1
        return ((self._cut(part, vertex),) for vertex in sorted(cuts))

    def _cut(self, part: Part, vertex: int) -> Part:
        current().tick(len(part) // 16)
        cells = list(part)
        for fallen in self._tree.subtree(vertex):
            cells[fallen] = 0
        return tuple(cells)

    def outcome(self, parts: Parts) -> Outcome:
        return "N" if self.grundy(only(parts)) else "P"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        return (Move(0, result) for result in self.moves_to(only(parts), 0))

    def explain(self, parts: Parts) -> Sequence[Message]:
        values = self._carried(edges := self._standing(only(parts)))
        if not (branches := [values[vertex] + 1 for vertex, parent in edges if parent == self._tree.root]):
            raise Declined
        total = values[self._tree.root]
        return [say("branches", values=value_text(tuple(branches))), say("N", value=total) if total else say("P")]


ENTRY = Entry(
    name="hackenbush",
    rule=(
        "*h on tree -> tuple((0 if u in subtree(v) else h[u]) for u in range(len(h))) for v in range(len(h)) "
        "if parent(v) >= 0 and all(h[u] == 1 for u in ancestors(v) if parent(u) >= 0)"
    ),
    summary=(
        "Cut an edge of a tree; what it parts from the root falls. h[v] is 1 while the edge above v remains.",
        "砍掉树的一条边，与根断开的部分随之消失。v 与父节点之间的边还在时，h[v] 为 1。",
    ),
    known=(
        "The value of a vertex is the xor, over its children, of their values plus 1 (the colon principle).",
        "一个顶点的值，等于各子节点的值加 1 后的异或和（克朗原理）。",
    ),
    example="hackenbush --on 1x5",
    theorem=ColonPrinciple,
    aliases=("green-hackenbush", "树上删边", "删边"),
)
