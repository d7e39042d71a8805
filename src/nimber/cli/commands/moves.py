from __future__ import annotations

from typing import Any

import click

from nimber.api.game import Position
from nimber.api.moves import Target, moves
from nimber.arith.decimal import nested_decimals
from nimber.cli import options
from nimber.cli.output import json_if_undecided, show, show_json
from nimber.model.budget import Budget
from nimber.model.errors import UndecidedError
from nimber.model.game import value_text


@click.command("moves", context_settings=options.TAKES_NEGATIVE_NUMBERS)
@options.takes_game
@click.argument("position", nargs=-1)
@options.limit
@options.as_json
@options.budget()
def command(request: options.Request, position: tuple[str, ...], limit: int, as_json: bool, **budget: Any) -> None:
    """List every move, and the targets that are not moves.

    Use it to check that a rule says what you mean. A move to a P-position wins.

    \b
      nimber moves "n -> n-k for k in (1, 3, 4)" 3
    """
    with json_if_undecided(as_json, {"moves": None, "dropped": None}):
        source = request.position(position)
        found = moves(source, limit=limit and limit + 1, **budget)
        with Budget(**budget | {"timeout": budget["timeout"] and budget["timeout"] + 1}):  # Long numbers are slow.
            _show(source, found, limit, as_json)
    if any(target.outcome is None and target.dropped is None for target in found[: limit or None]):
        raise UndecidedError("the outcome of some moves is not known; --timeout gives more time")


def _show(source: Position, found: list[Target], limit: int, as_json: bool) -> None:
    targets = found[: limit or None]
    legal = [target for target in targets if target.dropped is None]
    dropped = [target for target in targets if target.dropped is not None]
    truncated = len(found) > len(targets)
    if as_json:
        show_json({"moves": list(map(_json, legal)), "dropped": list(map(_json, dropped)), "truncated": truncated})
    else:
        show(f"{source} has {'at least ' * truncated}{len(legal)} move{'s' * (len(legal) != 1)}{':' * bool(legal)}")
        _show_rows([[target.outcome or "?", *_columns(target)] for target in legal])
        if dropped:
            show("Dropped:")
            _show_rows([[" ", *_columns(target), f"({target.dropped})"] for target in dropped])
        if truncated:
            show(f"There are more; --limit shows more than {limit}.")


def _columns(target: Target) -> list[str]:
    loops = ", ".join(f"{name}={value_text(value)}" for name, value in target.loops.items())
    return ["to " + target.position._text(named=False), target.clause or "", loops]


def _show_rows(rows: list[list[str]]) -> None:
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    for row in rows:
        show("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width).rstrip())


def _json(target: Target) -> dict[str, Any]:
    loops = {
        name: nested_decimals(value) for name, value in target.loops.items() if isinstance(value, int | tuple | list)
    }
    data = {"move": target.position._json(), "part": target.part, "clause": target.clause, "loops": loops}
    return data | ({"outcome": target.outcome} if target.dropped is None else {"reason": target.dropped})
