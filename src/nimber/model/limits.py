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

SEQUENCE_DEPTH = 4
"""Sequences inside each other, in a value that a rule loops over."""

PARAMETER = 100_000
"""Values in a parameter that is a sequence."""

COORDINATES = 32
"""Coordinates of a table."""

CELLS = 2**36
"""Cells in a table. The memory budget usually ends it sooner."""

CHART_CELLS = 250_000
"""Cells in a text or SVG chart."""

PANELS = 25
"""Panels in a PNG chart."""

EXPORTED_VALUES = 20_000
"""Values of a period, with its preperiod, that an exported program lists. Judges limit the size of a source."""

LAW_BYTES = 2**28
"""Bytes in a law file."""

SHAPE_CELLS = 1_000_000
"""Cells of a grid, or vertices of a graph or a tree, that a rule is played on."""

SHAPE_EDGES = 5_000_000
"""Edges of such a graph, repeats included."""

GRAPH = 2_000_000_000
"""Vertices, and edges, in a graph: each has a 32-bit index. The memory budget usually ends it sooner."""
