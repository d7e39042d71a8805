"""What an exported table or search costs, for the head of its program."""

from __future__ import annotations

from math import prod

from nimber.engines.intervals import usual_moves
from nimber.export.plan import Table
from nimber.model.errors import LimitError

_MOVES_A_SECOND = {"cpp": "10^7", "python": "10^6"}
_TABLE_MOVES_A_SECOND = {"cpp": "10^8", "python": "10^6"}
_PYTHON_ENTRY, _PYTHON_COORDINATE = 130, 8
_CPP_ENTRY, _CPP_COORDINATE = 64, 16


def _rounded(count: float) -> str:
    """To two digits.

    >>> _rounded(1234), _rounded(21_345_678)
    ('1,200', '2.1 x 10^7')
    """
    digits, exponent = f"{count:.1e}".split("e")
    return f"{digits} x 10^{int(exponent)}" if count >= 1e6 else f"{float(f'{count:.1e}'):,.0f}"


def _size(count: int) -> str:
    return f"{-(-count // 10**6):,} MB"


def table_cost(table: Table, target: str) -> list[str]:
    width, rate = len(table.rule.names), _TABLE_MOVES_A_SECOND[target]
    python_entry = _PYTHON_ENTRY + _PYTHON_COORDINATE * width
    if table.box:
        cells = prod(table.box)
        try:
            moves = f"about {_rounded(cells * usual_moves(table.rule, table.box))} moves"
        except (LimitError, OverflowError):
            moves = "their moves"
        fewer = "" if table.grundy else ", or fewer"
        return [
            f"Time: before the first answer it fills {cells:,} positions and tries {moves}{fewer}, "
            f"at roughly {rate} moves a second. Each case is then one look-up.",
            f"Memory: about {_size(cells * (4 if target == 'cpp' else python_entry))}.",
        ]
    entry = _CPP_ENTRY + _CPP_COORDINATE * width if target == "cpp" else python_entry
    more = ", and more for each part of a sum" if table.whole else ""
    return [
        "Time: each position that the cases lead to has its moves tried twice, at roughly 10^6 moves a second.",
        f"Memory: about {entry} bytes for each such position{more}. All are kept to the end.",
    ]


def search_cost(target: str, *, stops_early: bool, has_items: bool) -> list[str]:
    """With `has_items`, a key has a list, a word or a sum."""
    tried = "its moves are tried up to the first that wins" if stops_early else "all its moves are tried"
    slower = ", or fewer in step with the length of a position" if has_items else ""
    if target == "cpp":
        memory = (
            "up to 64 bytes for each position, and twice its key if that passes 8 bytes. A key has a byte for every "
            "7 bits of each number or letter. Each move of the longest play takes 40 bytes more, and a key"
        )
    else:
        memory = f"for each position, about {_PYTHON_ENTRY} bytes, and {_PYTHON_COORDINATE} to 40 for each number"
    return [
        f"Time: a position is searched once, and {tried}, at roughly {_MOVES_A_SECOND[target]} a second{slower}.",
        f"Memory: {memory}.",
    ]
