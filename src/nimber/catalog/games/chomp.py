"""Chomp (Gale, 1974). No formula is known, so it is searched.

The coordinates are the lengths of the rows, from the one with the poisoned corner. Nobody may bite the corner,
so whoever is left with it has no move, and loses in normal play.
"""

from collections.abc import Iterator, Sequence

from nimber.catalog.entry import Entry, OutcomeTheorem
from nimber.model.budget import current
from nimber.model.game import Move, Outcome, Part, Parts, Ruleset
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Declined, only
from nimber.model.phrases import phrase

_HOPELESS_CELLS, _FEW_CELLS, _LONG_ROWS = 10**6, 90, 60

say = Wording(
    "chomp",
    wins=(
        "Bite row {row}, column {column}, counting from 0 at the poison. A search shows that every reply loses.",
        "吃第 {row} 行第 {column} 列（有毒的那格是第 0 行第 0 列）。搜索表明对手怎么应都会输。",
    ),
    loses=("A search shows that every bite has a winning reply.", "搜索表明无论怎么吃，对手都有必胜的应法。"),
    poison=("Only the poisoned cell is left.", "只剩有毒的那一格。"),
)


def _bitten(rows: Part, row: int, column: int) -> Part:
    end = row
    while end < len(rows) and rows[end] > column:
        end += 1
    return rows[:row] + (column,) * (end - row) + rows[end:]


def _shapes_within(rows: Part) -> Iterator[Part]:
    """Each comes after all the shapes that a bite can make of it."""
    shape = [0] * len(rows)
    while True:
        yield tuple(shape)
        for i in reversed(range(len(rows))):
            if shape[i] < rows[i] and (i == 0 or shape[i] < shape[i - 1]):
                shape[i] += 1
                break
            shape[i] = 0
        else:
            return


class TopRows(OutcomeTheorem):
    """A search over the rows below the top one. At most one length of the top row makes them a P-position."""

    basis = "search"

    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self._known: dict[Part, tuple[int, bool, list[int]]] = {}
        """For lower rows: that length, or 0; whether a bite through the top row and the next wins; and for each
        row, a bit for every length of the top row with which a bite in that row wins."""

    def _decide(self, lower: Part) -> tuple[int, bool, list[int]]:
        won, masks, ruled_out = False, [], 0
        for row, length in enumerate(lower):
            if not length:
                break
            top, won_before, before = self._known[_bitten(lower, row, length - 1)]
            masks.append(1 << top | (before[row] if length > 1 else 0))
            ruled_out |= masks[-1]
            if row == 0:
                won = won_before or 0 < top == length - 1
        least = max(lower[:1], default=0) or 1
        ruled_out >>= least
        return 0 if won else least + (~ruled_out & (ruled_out + 1)).bit_length() - 1, won, masks

    def _losing_top(self, lower: Part) -> int:
        if self.game.misere or sum(lower) > _HOPELESS_CELLS:
            raise Declined
        if lower not in self._known:
            budget = current()
            for done, shape in enumerate(_shapes_within(lower), 1):
                budget.tick(len(lower))
                if done % 4096 == 0:
                    budget.report(phrase("searching"), done)
                if shape not in self._known:
                    self._known[shape] = self._decide(shape)
        return self._known[lower][0]

    def _rows(self, parts: Parts) -> Part:
        """A large bar whose rows are short for their number is left to the compiled search, which is quicker there."""
        rows = only(parts)
        count = sum(length > 0 for length in rows)
        is_compact = count > 1 and rows[0] <= 2 * rows[1] and rows[1] ** 2 < _LONG_ROWS * count
        if is_compact and sum(rows) > _FEW_CELLS:
            raise Declined
        return rows

    def outcome(self, parts: Parts) -> Outcome:
        return self._outcome(self._rows(parts))

    def _outcome(self, rows: Part) -> Outcome:
        return "P" if rows[0] == self._losing_top(rows[1:]) else "N"

    def _bites(self, rows: Part) -> Iterator[tuple[int, int]]:
        top, lower = self._losing_top(rows[1:]), rows[1:]
        if 0 < top < rows[0]:
            yield 0, top
        for row, length in enumerate(rows):
            for column in range(length) if row else range(1, max(lower, default=0)):
                if self._outcome(_bitten(rows, row, column)) == "P":
                    yield row, column

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        rows = self._rows(parts)
        return (Move(0, (_bitten(rows, *bite),)) for bite in self._bites(rows))

    def explain(self, parts: Parts) -> Sequence[Message]:
        rows = self._rows(parts)
        if (bite := next(self._bites(rows), None)) is None:
            return [say("poison" if sum(rows) == 1 else "loses")]
        return [say("wins", row=bite[0], column=bite[1])]


ENTRY = Entry(
    name="chomp",
    rule="*h where len(h) >= 1 and h[0] >= 1 and all(h[i-1] >= h[i] for i in 1..len(h)-1) "
    "-> h[:i] + tuple(min(x, j) for x in h[i:]) for i in range(len(h)) for j in 0..h[i]-1 if i + j > 0",
    summary=(
        "Rows of a bar, longest first. Bite a cell with all below and right of it; the top left cell is poison.",
        "巧克力各行的长度，从长到短。吃掉一格及其右下方的所有格；左上角那格有毒。",
    ),
    known=("Every rectangle but 1 x 1 is N; the move is searched.", "除 1 x 1 外的矩形都必胜；走法靠搜索。"),
    example="chomp 5 5 5",
    theorem=TopRows,
    aliases=("巧克力", "毒巧克力", "吃巧克力"),
)
