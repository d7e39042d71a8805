"""A solved graph or an automaton in Graphviz's DOT language."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

_LOOKS = {"P": 'fillcolor="#9ecae1", peripheries=2', "N": 'fillcolor="white"', "D": 'fillcolor="#fdd49e", shape=box'}
_SPECIAL = re.compile(r'[\\"&\x00-\x1f\x7f]')
_ESCAPES = {"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"}


def _escaped(name: str) -> str:
    r"""In a label, Graphviz would expand `\N` and `&lt;`.

    >>> print(_escaped('a"\\N&lt;'))
    a\"\\N&amp;lt;
    """
    return _SPECIAL.sub(lambda match: _ESCAPES.get(match[0]) or f"&#{ord(match[0])};", name)


def _node(name: str, outcome: str, remoteness: str, _move: str, grundy: str) -> str:
    name = _escaped(name)
    facts = f"{outcome} in {remoteness}" if remoteness else outcome
    if grundy:
        facts += f", G = {grundy}"
    return f'  "{name}" [label="{name}\\n{facts}", {_LOOKS[outcome]}];\n'


def dot(
    vertices: Iterable[list[tuple[str, str, str, str, str]]], edges: Iterable[list[tuple[str, str, bool]]]
) -> Iterator[str]:
    """Both come in blocks: (name, outcome, remoteness, move, Grundy value), and (from, to, is the best move)."""
    yield "digraph game {\n  node [style=filled];\n  edge [color=gray60];\n"
    for rows in vertices:
        yield "".join(_node(*row) for row in rows)
    for block in edges:
        yield "".join(
            f'  "{_escaped(source)}" -> "{_escaped(target)}"{" [color=black, penwidth=2]" if best else ""};\n'
            for source, target, best in block
        )
    yield "}\n"


def automaton_dot(states: Mapping[int, str | bool], edges: Iterable[tuple[int, int, str]], title: Sequence[str]) -> str:
    """It starts in state 0. A state has its output, or whether it accepts. An edge is (from, to, what it reads)."""
    lines = [
        "digraph law {",
        "  rankdir=LR;",
        "  label=" + "\n    + ".join(f'"{_escaped(line)}\\l"' for line in title) + ";",
        '  node [shape=circle, style=filled, fillcolor="white"];',
        "  edge [color=gray40, fontsize=11];",
        "  start [shape=point, fillcolor=black];",
        "  start -> 0;",
    ]
    for state, output in states.items():
        if isinstance(output, str):
            lines.append(f'  {state} [label="{state}/{_escaped(output)}"];')
        else:
            lines.append(f"  {state} [{_LOOKS['P']}];" if output else f"  {state};")
    lines += [f'  {source} -> {target} [label="{_escaped(label)}"];' for source, target, label in edges]
    return "\n".join([*lines, "}\n"])
