"""Chomp (Gale, 1974). No formula is known, so it is searched.

The coordinates are the lengths of the rows, from the one with the poisoned corner. Nobody may bite the corner,
so whoever is left with it has no move, and loses in normal play.
"""

from nimber.catalog.entry import Entry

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
    aliases=("巧克力", "毒巧克力", "吃巧克力"),
)
