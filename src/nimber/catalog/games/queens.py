"""Non-attacking queens: Node Kayles on the graph of a queen's moves."""

from nimber.catalog.entry import Entry

ENTRY = Entry(
    name="queens",
    rule=(
        "*h on grid -> tuple((0 if y == r or x == c or abs(y-r) == abs(x-c) else h[at(y, x)]) "
        "for y in range(rows) for x in range(cols)) for r in range(rows) for c in range(cols) if h[at(r, c)] == 1"
    ),
    summary=(
        "Place a queen on a cell that no queen holds or attacks. Such a cell holds 1.",
        "在没有皇后、也不受皇后攻击的格子上放一个皇后。这样的格子记为 1。",
    ),
    known=(
        "An empty square with an odd side is N: take the centre, then mirror. No general law is known.",
        "边长为奇数的空正方形必胜：先占中心，再对称走。一般规律未知。",
    ),
    example="queens --on 5x5",
    aliases=("non-attacking-queens", "皇后"),
)
