"""Node Kayles: the players build an independent set together."""

from nimber.catalog.entry import Entry

ENTRY = Entry(
    name="node-kayles",
    rule=(
        "*h on graph -> tuple((0 if u == v or u in neighbours(v) else h[u]) for u in range(len(h))) "
        "for v in range(len(h)) if h[v] == 1"
    ),
    summary=(
        "Remove a vertex of a graph together with its neighbours. A vertex that remains holds 1.",
        "从图中删去一个顶点及其所有邻点。还在的顶点记为 1。",
    ),
    known=("On a path it is dawson. No general law is known.", "在路径上就是 dawson。一般规律未知。"),
    example="node-kayles --on 3x4",
)
