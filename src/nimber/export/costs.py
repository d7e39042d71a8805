"""What an exported table or search costs, for the head of its program."""

from __future__ import annotations

from math import prod

from nimber.engines.intervals import usual_moves
from nimber.export.plan import Table
from nimber.model.errors import LimitError
from nimber.rules.evaluator import TreeGame
from nimber.rules.flat import flat_rule
from nimber.rules.linear import Facts
from nimber.rules.tree import Name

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
        at_most = "" if table.grundy else "at most "
        return [
            f"Time: before the first answer it fills {cells:,} positions and tries {at_most}{moves}, "
            f"at roughly {rate} moves a second. Each case is then one look-up.",
            f"Memory: about {_size(cells * (4 if target == 'cpp' else python_entry))}.",
        ]
    entry = _CPP_ENTRY + _CPP_COORDINATE * width if target == "cpp" else python_entry
    more = ", and more for each part of a sum" if table.whole else ""
    return [
        "Time: each position that the cases lead to has its moves tried twice, at roughly 10^6 moves a second.",
        f"Memory: about {entry} bytes for each such position{more}. All are kept to the end.",
    ]


def most_positions(game: TreeGame, names: tuple[str, ...]) -> str | None:
    """A bound on the parts that play reaches, if it plainly raises none of `names` and changes nothing else."""
    if game.rest is not None or game.unset or (rule := flat_rule(game)) is None:
        return None
    for clause in rule.clauses:
        facts = Facts(clause)
        for part in clause.parts:
            if not all(facts.at_least(Name(old), new) for old, new in zip(rule.names, part, strict=True)):
                return None
    return f"{names[0]} + 1" if len(names) == 1 else " * ".join(f"({name} + 1)" for name in names)


def search_cost(key: str, positions: str | None, target: str, *, stops_early: bool) -> list[str]:
    """`key` says what one position is, and `positions` bounds their number."""
    tried = "its moves are tried up to the first that wins" if stops_early else "all its moves are tried"
    reached = "" if positions is None else f" A case reaches at most {positions} of them."
    if target == "cpp":
        memory = "up to 64 bytes and twice its key for each position. A key has a byte for every 7 bits of each number"
        memory += ", and for each ASCII letter. Each move of the longest play takes 40 bytes and a key more"
    else:
        memory = f"about {_PYTHON_ENTRY} bytes for each position, and {_PYTHON_COORDINATE} more for each of its numbers"
    return [
        f"Positions: each is {key}.{reached}",
        f"Time: a position is searched once, and {tried}, at roughly {_MOVES_A_SECOND[target]} moves a second. "
        "A move takes longer in step with the length of a list or a word.",
        f"Memory: {memory}.",
    ]
