"""The ways to cut a list or a word `h` into pieces that might be independent games: one table.

A row's `steps` loop over the pieces, and name the size `n` of each. `alone` is a position that has a piece of size
`n` and little else, from whose moves the value of that piece is found. `c` and `d` stand for two different letters.
"""

from __future__ import annotations

from typing import Literal, NamedTuple


class Cut(NamedTuple):
    """Where a piece's value may depend on more than its size, `steps` name that too.

    `place` is a second number, `i`. `walls` are the letters `left` and `right`, which are "" at an end. `letter` is
    the one that the piece is made of.
    """

    of: Literal["list", "word", "heap"]
    steps: str
    alone: str
    english: str
    chinese: str
    also: Literal["", "place", "walls", "letter"] = ""

    @property
    def is_short(self) -> bool:
        """Whether a piece is no larger than the position is long, so that a table of some hundreds is of use."""
        return self.also != "place" and ("n = len(" in self.steps or "for n, x in enumerate" in self.steps)


def _by_place(of: Literal["list", "word"], sizes: str, alone: tuple[str, str], words: tuple[str, str]) -> list[Cut]:
    """Pieces whose `sizes` stand in a row, as on a staircase: counted from the left, and from the right."""
    loops = (f"for i, n in enumerate({sizes}) if n", f"for i, n in enumerate(reversed({sizes})) if n")
    english = (f"each {words[0]} of size n, with i others to its {side}" for side in ("left", "right"))
    chinese = (f"每个大小为 n、{side}边还有 i 个的{words[1]}" for side in "左右")
    return [Cut(of, *row, "place") for row in zip(loops, alone, english, chinese, strict=True)]


def _gaps_from(low: int) -> list[Cut]:
    """Between distinct values, as between the coins of silver dollar on squares from `low`."""
    alone = (f"(*range({low}, {low} + i), {low} + i + n)", f"tuple(range({low} + n, {low} + n + i + 1))")
    sizes = f"[gap - 1 for gap in gaps(({low - 1}, *sorted(h)))]"
    return _by_place("list", sizes, alone, ("stretch of missing values", "空缺数值段"))


def _neighbours(test: str, reach: int, alone: str, english: str, chinese: str) -> Cut:
    steps = f"for run in runs([{test} for x, y in zip(h, h[{reach}:])]) if run[0] let n = len(run)"
    return Cut("word", steps, alone, f"each run of n places where {english}", f"每段连续 n 个{chinese}的位置")


CUTS = (
    Cut("heap", "for n in h", "(n,)", "each heap n", "每一堆 n"),
    Cut("list", "for n in h", "(n,)", "each item n", "每个数 n"),
    Cut("list", "for n in counts(h)", "(1,) * n", "each value that occurs n times", "每个出现 n 次的值"),
    Cut(
        "list",
        "for n, x in enumerate(h) if x % 2",
        "(0,) * n + (1,)",
        "each odd item, at n places from the left end",
        "每个距左端 n 格的奇数",
    ),
    Cut(
        "list",
        "for n, x in enumerate(reversed(h)) if x % 2",
        "(1,) + (0,) * n",
        "each odd item, at n places from the right end",
        "每个距右端 n 格的奇数",
    ),
    *_by_place("list", "h", ("(0,) * i + (n,)", "(n,) + (0,) * i"), ("item", "数")),
    *_by_place("list", "gaps((0, *sorted(h)))", ("(0,) * i + (n,)", "(n,) * (i + 1)"), ("gap", "间隔")),
    *_gaps_from(0),
    *_gaps_from(1),
    Cut(
        "list",
        "for block in split(h, 0) let n = len(block)",
        "(1,) * n",
        "each block of n items between zeros",
        "每个被 0 隔开、含 n 个数的段",
    ),
    Cut(
        "list",
        "for block in split(h, 0) let n = sum(block)",
        "(n,)",
        "each block between zeros whose sum is n",
        "每个被 0 隔开、和为 n 的段",
    ),
    Cut(
        "list",
        "for run in runs(h) if run[0] == 0 let n = len(run)",
        "(0,) * n",
        "each run of n zeros",
        "每段连续的 n 个 0",
    ),
    Cut(
        "list", "for run in runs(h) let n = len(run)", "(1,) * n", "each run of n equal items", "每段连续 n 个相同的数"
    ),
    Cut(
        "list",
        "for run in runs([x - j for j, x in enumerate(set(h))]) let n = len(run)",
        "tuple(range(1, n + 1))",
        "each run of n consecutive values",
        "每段 n 个连续的数值",
    ),
    Cut("list", "for n in gaps(sorted(h))", "(1, n + 1)", "each gap n between values", "相邻数值之间的每个差 n"),
    Cut("list", "for i, n in zip(h[::2], h[1::2])", "(i, n)", "each pair of items (i, n)", "每一对数 (i, n)", "place"),
    Cut(
        "word",
        "for run in runs(h) if run[0] == c let n = len(run)",
        "c * n",
        "each run of n letters {c}",
        "每段连续的 n 个 {c}",
    ),
    Cut(
        "word",
        "for run in runs(h) let letter = run[0] let n = len(run)",
        "letter * n",
        "each run of n equal letters",
        "每段连续 n 个相同的字母",
        "letter",
    ),
    Cut(
        "word",
        "for block in split(h, c) let n = len(block)",
        "d * n",
        "each block of n letters between the walls {c}",
        "每个被 {c} 隔开、长为 n 的段",
    ),
    Cut(
        "word",
        'for before, run, after in zip(("", *runs(h)), runs(h), (*runs(h)[1:], "")) if run[0] == c '
        "let left = before[:1] let right = after[:1] let n = len(run)",
        "left + c * n + right",
        'each run of n letters {c}, between the letters left and right ("" at an end)',
        '每段连续的 n 个 {c}（两侧的字母为 left 和 right，端点处为 ""）',
        "walls",
    ),
    _neighbours("x == y", 1, "c * (n + 1)", "a letter equals the next", "字母与下一个相同"),
    _neighbours("x != y", 1, "((c + d) * n)[:n + 1]", "a letter differs from the next", "字母与下一个不同"),
    _neighbours("x == y", 2, "((c + d) * (n + 1))[:n + 2]", "the letters on both sides are equal", "两侧字母相同"),
    Cut(
        "word",
        "for n, x in enumerate(h) if x == c",
        "d * n + c",
        "each letter {c}, at n places from the left end",
        "每个距左端 n 格的 {c}",
    ),
    Cut(
        "word",
        "for n, x in enumerate(reversed(h)) if x == c",
        "c + d * n",
        "each letter {c}, at n places from the right end",
        "每个距右端 n 格的 {c}",
    ),
    Cut("word", "for n in counts(h)", "c * n", "each letter that occurs n times", "每个出现 n 次的字母"),
    Cut(
        "word",
        "for letter in set(h) let n = count(h, letter)",
        "letter * n",
        "each letter that occurs n times",
        "每个出现 n 次的字母",
        "letter",
    ),
    *_by_place(
        "word",
        "[len(block) for block in split(h, c)]",
        ("c * i + d * n + c", "c + d * n + c * i"),
        ("block between the letters {c}", "被 {c} 隔开的段"),
    ),
)
