"""A position whose first exponent is 0 is P in misère play, so once the genus is known no other search is needed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nimber.model.algebra import XOR
from nimber.model.budget import current
from nimber.model.game import Move, Outcome, Parts, Ruleset, counted, once_each
from nimber.model.genus import Genus, heap_genus, is_fickle, misere_value
from nimber.model.messages import PARTS_SHOWN, Message, Wording
from nimber.model.oracle import Basis, Oracle
from nimber.solver.genus.finder import GenusFinder

say = Wording(
    "genus",
    part=("Part {place} has the genus {symbol}.", "第 {place} 部分的属（genus）是 {symbol}。"),
    whole=(
        "The position has the genus {symbol}, so its misère value is {value}. The player to move loses when that is 0.",
        "局面的属（genus）是 {symbol}，所以反常规则下的值是 {value}。值为 0 时，轮到走的一方必败。",
    ),
)


class GenusOracle(Oracle):
    """For misère play that cannot cycle. The finder itself notes what each genus rests on."""

    basis: Basis = "theorem"
    has_reasons = True

    def __init__(self, game: Ruleset, finder: GenusFinder, *, tame_first: bool = False) -> None:
        super().__init__(game)
        self._finder, self._tame_first = finder, tame_first

    def in_any_order(self) -> Oracle:
        return GenusOracle(self.game, self._finder, tame_first=True)

    def outcome(self, parts: Parts) -> Outcome:
        return "N" if misere_value(self._finder.genus(parts)) else "P"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        genera = {part: self._finder.genus((part,)) for part in dict.fromkeys(counted(parts))}
        if len(parts) > 1 and all(genus.tame for genus in genera.values()):
            return self._of_tame_sum(parts, [genera[part] for part in parts])

        def winning(index: int) -> Iterator[Parts]:
            results = self._finder.results(parts[index], None)
            return (result for result in results if self._wins(parts, Move(index, result)))

        return (Move(index, result) for index, result in once_each(parts, winning))

    def explain(self, parts: Parts) -> Sequence[Message]:
        genus = self._finder.genus(parts)
        shown = parts[:PARTS_SHOWN] if len(parts) > 1 else ()
        lines = [say("part", place=at, symbol=str(self._finder.genus((part,)))) for at, part in enumerate(shown, 1)]
        return [*lines, say("whole", symbol=str(genus), value=misere_value(genus))]

    def _wins(self, parts: Parts, move: Move) -> bool:
        current().tick(1 + len(parts))
        return self.outcome(move.applied(parts)) == "P"

    def _of_tame_sum(self, parts: Parts, genera: list[Genus]) -> Iterator[Move]:
        """A move to a wild part needs a search of the whole sum. Unless all parts equal 0, a tame move wins too."""
        skips_wild = self._tame_first and any(genus != heap_genus(0) for genus in genera)
        total = XOR.total(genus.grundy for genus in genera)
        firm = [not is_fickle(genus) for genus in genera]
        firm_count = sum(firm)

        def winning(index: int) -> Iterator[Parts]:
            others, others_are_fickle = total ^ genera[index].grundy, firm_count == firm[index]
            for result in self._finder.results(parts[index], (others, others ^ 1)):
                left = self._finder.genus(result)
                if left.tame:
                    losing_total = 1 if others_are_fickle and is_fickle(left) else 0
                    if others ^ left.grundy == losing_total:
                        yield result
                elif not skips_wild and self._wins(parts, Move(index, result)):
                    yield result

        return (Move(index, result) for index, result in once_each(parts, winning))
