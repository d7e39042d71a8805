"""A law in words, and what is known where there is none."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from nimber.laws.by_quotient import PartialLaw
from nimber.laws.law import Checked, Finding, ProvedLaw, Unknown
from nimber.model.game import NO_POSITION, OUTCOMES, P_CELL, UNDECIDED, part_text
from nimber.model.messages import Message, Wording
from nimber.model.phrases import phrase
from nimber.rules.tree import Expr, Name, Num, Op

_SHOWN = 24

say = Wording(
    "discover",
    outcomes=("P exactly when: {formula}", "必败当且仅当：{formula}"),
    values=("Grundy value: {formula}", "SG 函数值：{formula}"),
    always_wins=("That is, the first player always wins.", "也就是说，先手必胜。"),
    always_loses=("That is, the first player always loses.", "也就是说，先手必败。"),
    fibonacci=("That is, the Fibonacci numbers lose.", "也就是说，斐波那契数必败。"),
    symbolic=(
        "Symbolic: {names} (any whole number from 0 that the rule allows)",
        "符号参数：{names}（规则允许的任意非负整数）",
    ),
    checked=("Verdict: checked for {box}, but not proved: {note}.", "结论：已在 {box} 内验证，但未证明：{note}。"),
    unknown=("Verdict: unknown: {note}.", "结论：未知：{note}。"),
    looked=("It looked as far as {box}.", "已查看的范围：{box}。"),
    guessed=(
        "It is a guess that fits all {count} openings that could be searched.",
        "这是一个猜想，与能够搜索的全部 {count} 个开局相符。",
    ),
    searched=("Openings searched: {count}.", "已搜索的开局：{count} 个。"),
    grid=(
        "Openings searched: {count}. A dot marks what is not an opening.\n{grid}",
        "已搜索的开局：{count} 个。圆点表示不是开局。\n{grid}",
    ),
    full_grid=("Openings searched: {count}.\n{grid}", "已搜索的开局：{count} 个。\n{grid}"),
    first=("First P-positions: {terms}", "前几个必败点：{terms}"),
    column=("  their {name}: {terms}", "  其中的 {name}：{terms}"),
    differences=("Their differences: {terms}", "相邻之差：{terms}"),
    density=("Density: {share} of the positions are P.", "密度：必败点占 {share}。"),
    first_values=("First values: {terms}", "前几个值：{terms}"),
    oeis=("These lists can be pasted into the search at oeis.org.", "这些数列可以直接粘贴到 oeis.org 搜索。"),
)


def box_text(names: Sequence[str], box: Sequence[int]) -> str:
    return ", ".join(f"{name} <= {size - 1}" for name, size in zip(names, box, strict=True))


def _is_fibonacci_test(formula: Expr) -> bool:
    match formula:
        case Op("==", (Name() as n, Op("lowest_fib", (same,))) | (Op("lowest_fib", (same,)), Name() as n)):
            return n == same
        case Op("<", (Op("-", (Name() as n, Num(1))), Op("lowest_fib", (same,)))):
            return n == same
    return False


def _seen(law: Unknown) -> dict[str, Any]:
    """What a person would stare at, from the largest table."""
    if (table := law.table) is None:
        return {}
    if law.statement.grundy:
        cells = np.argwhere(table[(slice(4 * _SHOWN),) * table.ndim] >= 0)
        cells = cells[np.argsort(cells.sum(axis=1), kind="stable")][: 2 * _SHOWN]
        return {"values": table[tuple(cells.T)].tolist()}
    losing = np.argwhere(table == P_CELL)
    first = losing[np.argsort(losing.max(axis=1, initial=0), kind="stable")][:_SHOWN].tolist()
    return {
        "p_positions": [list(map(str, cell)) for cell in first],
        "differences": [b[0] - a[0] for a, b in pairwise(first)] if table.ndim == 1 else None,
        "density": len(losing) / max(int(np.count_nonzero(table >= 0)), 1),
    }


def _listed(terms: Sequence[object]) -> str:
    return ", ".join(map(str, terms))


def _openings(law: Unknown) -> Message:
    """Each opening that was searched, with the first name down the side if there are two."""
    assert law.table is not None
    if law.table.ndim > 2:
        return say("searched", count=law.openings)
    *down, across = law.statement.names
    values = np.atleast_2d(law.table)[:_SHOWN, : _SHOWN if down else 2 * _SHOWN]
    marks = {NO_POSITION: ".", UNDECIDED: "", **({} if law.statement.grundy else dict(enumerate(OUTCOMES)))}
    rows = [[str(x) for x in range(values.shape[1])], *([marks.get(x, str(x)) for x in row] for row in values.tolist())]
    labels = [f"{across} =", *(f"{down[0]} = {x}" if down else "" for x in range(len(values)))]
    margin, widths = max(map(len, labels)), [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        " ".join([label.rjust(margin), *map(str.rjust, row, widths)]) for label, row in zip(labels, rows, strict=True)
    )
    grid = "\n".join(f"  {line}".rstrip() for line in lines)
    return say("grid" if (values == NO_POSITION).any() else "full_grid", count=law.openings, grid=grid)


def _known(law: Unknown) -> list[Message]:
    if not (known := _seen(law)):
        return []
    lines = [say("looked", box=box_text(law.statement.names, law.box))]
    if law.openings:
        lines.append(_openings(law))
        if not (law.statement.grundy or known["p_positions"]):
            return lines
    if law.statement.grundy:
        return [*lines, say("first_values", terms=_listed(known["values"])), say("oeis")]
    cells = [tuple(map(int, cell)) for cell in known["p_positions"]]
    lines.append(say("first", terms=_listed(list(map(part_text, cells)))))
    if known["differences"] is not None:
        lines.append(say("differences", terms=_listed(known["differences"])))
    else:
        lines += [
            say("column", name=n, terms=_listed([cell[i] for cell in cells])) for i, n in enumerate(law.statement.names)
        ]
    return [*lines, say("density", share=f"{100 * known['density']:.3g}%"), say("oeis")]


def describe(law: Finding | PartialLaw) -> list[Message]:
    if isinstance(law, PartialLaw):
        return list(law.wording())
    if isinstance(law, Unknown):
        return [say("unknown", note=law.note), *_known(law)]
    statement, lines = law.statement, []
    if law.shown is not None:
        lines.append(say("values" if statement.grundy else "outcomes", formula=law.shown.text))
        if not statement.grundy and _is_fibonacci_test(law.shown.tree):
            lines.append(say("fibonacci"))
        if not statement.grundy and isinstance(law, Checked) and law.openings and isinstance(law.shown.tree, Num):
            lines.append(say("always_loses" if law.shown.tree.value else "always_wins"))
    if statement.parameters:
        lines.append(say("symbolic", names=", ".join(statement.parameters)))
    if isinstance(law, ProvedLaw):
        return [*lines, *law.wording()]
    lines.append(say("checked", box=box_text(statement.names, law.box), note=law.note or phrase("it has no proof")))
    return [*lines, say("guessed", count=law.openings)] if law.openings else lines


def facts(law: Finding | PartialLaw) -> dict[str, Any]:
    """The keys of `discover --json` that depend on what was found."""
    if isinstance(law, ProvedLaw | PartialLaw):
        return law.facts()
    return _seen(law) if isinstance(law, Unknown) else {}
