"""Cram: the impartial form of Domineering."""

from nimber.catalog.entry import Entry

ENTRY = Entry(
    name="cram",
    rule=(
        "*h on grid -> put(put(h, at(r, c), 0), at(r, c+1), 0) for r in range(rows) for c in range(cols-1) "
        "if h[at(r, c)] == 1 and h[at(r, c+1)] == 1; "
        "put(put(h, at(r, c), 0), at(r+1, c), 0) for r in range(rows-1) for c in range(cols) "
        "if h[at(r, c)] == 1 and h[at(r+1, c)] == 1"
    ),
    summary=(
        "Cover two free cells next to each other with a domino. A free cell holds 1.",
        "用一块多米诺骨牌盖住相邻的两个空格。空格记为 1。",
    ),
    known=(
        "An empty board with two even sides is P, by mirroring. No general law is known.",
        "两边都是偶数的空棋盘必败（对称走法）。一般规律未知。",
    ),
    example="cram --on 3x4",
    aliases=("dominoes", "多米诺"),
)
