"""Small pieces of HTML and SVG for notebooks. Everything that a user wrote is escaped, and sizes are capped."""

from collections.abc import Sequence
from html import escape

from nimber.model.game import Part

_LINES, _LINE_LENGTH = 60, 600
_STONES, _HEAPS = 30, 12


def _cut(text: str) -> str:
    return escape(
        text if len(text) <= _LINE_LENGTH else f"{text[: _LINE_LENGTH // 2]} ... {text[-_LINE_LENGTH // 2 :]}"
    )


def card(text: str, picture: str = "") -> str:
    """`text` with its first line in bold, above a `picture` that is already markup."""
    head, *lines = text.split("\n")
    body = "\n".join(map(_cut, lines[:_LINES])) + ("\n..." if len(lines) > _LINES else "")
    # Notebooks would read text between dollar signs as mathematics.
    style = "border-left:4px solid #8aa4c0;padding:2px 10px;overflow-wrap:anywhere"
    details = f'<pre style="margin:4px 0;white-space:pre-wrap">{body}</pre>' if lines else ""
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}"><b>{_cut(head)}</b>{details}{picture}</div>'


def stones(parts: Sequence[Part], after: Sequence[Part] | None = None) -> str:
    """A row of stones for each number, with those that `after` lacks hollow. Nothing where they are too many."""
    heaps = [x for part in parts for x in part]
    if not 0 < len(heaps) <= _HEAPS or not all(isinstance(x, int) and 0 <= x <= _STONES for x in heaps):
        return ""
    left = [x for part in after or () for x in part]
    left = left if len(left) == len(heaps) and all(isinstance(x, int) for x in left) else heaps
    marks = []
    for row, (size, kept) in enumerate(zip(heaps, left, strict=True)):
        marks.append(f'<text x="20" y="{20 * row + 15}" text-anchor="end" fill="currentColor">{size}</text>')
        for i in range(size):
            paint = 'fill="#4a78a8"' if i < kept else 'fill="none" stroke="#d1453b" stroke-width="1.5"'
            marks.append(f'<circle cx="{18 * i + 36}" cy="{20 * row + 10}" r="7" {paint}/>')
    size = f'width="{18 * max(heaps) + 36}" height="{20 * len(heaps) + 2}"'
    return f'<div><svg xmlns="http://www.w3.org/2000/svg" {size} font-size="13">{"".join(marks)}</svg></div>'
