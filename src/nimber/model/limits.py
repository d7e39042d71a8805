"""The stated limits. `docs/limits.md` lists the same figures, and a test keeps the two equal."""

DIGITS = 200_000
"""Decimal digits in a number that a user writes."""

BITS = 2_000_000
"""Bits in a value that a rule computes: room for the cube of the longest number."""

RULE_LENGTH = 100_000
"""Characters in a rule or a formula."""

NESTING = 40
"""Brackets and operators nested inside each other."""

LOOPS = 16
"""Loops in one clause or comprehension."""

ITEMS = 10_000_000
"""Items in a tuple or list that a rule builds."""

COORDINATES = 32
"""Coordinates of a table."""

CELLS = 2**36
"""Cells in a table. The memory budget usually ends it sooner."""

CHART_CELLS = 250_000
"""Cells in a text or SVG chart."""

GRAPH = 2_000_000_000
"""Vertices, and edges, in a graph: each has a 32-bit index. The memory budget usually ends it sooner."""
