"""Arc Kayles: the players build a matching together."""

from nimber.catalog.entry import Entry

ENTRY = Entry(
    name="arc-kayles",
    rule=(
        "*h on graph -> put(put(h, v, 0), u, 0) for v in range(len(h)) if h[v] == 1 "
        "for u in neighbours(v) if u >= v and h[u] == 1"
    ),
    summary=(
        "Remove both ends of an edge of a graph. A vertex that remains holds 1.",
        "从图中删去一条边的两个端点。还在的顶点记为 1。",
    ),
    known=("On a path it is dawson-kayles, and on a grid cram.", "在路径上就是 dawson-kayles，在网格上就是 cram。"),
    example="arc-kayles --on 3x4",
)
