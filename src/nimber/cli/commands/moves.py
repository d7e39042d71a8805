from __future__ import annotations

from typing import Any

import click

from nimber.arith.decimal import nested_decimals
from nimber.cli import options
from nimber.cli.dashes import PositionCommand
from nimber.cli.language import worded
from nimber.cli.output import json_if_undecided, show, show_json, writing
from nimber.formats.text import counted
from nimber.model.budget import Budget, current
from nimber.model.errors import UndecidedError
from nimber.model.game import value_text
from nimber.model.phrases import phrase
from nimber.play.targets import Listed, targets
from nimber.positions.sums import Sum


@click.command("moves", cls=PositionCommand)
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
        with Budget(**budget) as spent:
            found = targets(source, limit and limit + 1)
        shown = found[: limit or None]
        legal = [each for each in shown if each.candidate.dropped is None]
        dropped = [each for each in shown if each.candidate.dropped is not None]
        with writing(spent):
            (_show_json if as_json else _show_text)(source, legal, dropped, len(found) > len(shown))
    if any(each.outcome is None for each in legal):
        raise UndecidedError(phrase("the outcome of some moves is not known; --timeout gives more time"))


def _show_text(source: Sum, legal: list[Listed], dropped: list[Listed], truncated: bool) -> None:
    heading, listed = str(source), len(legal) + len(dropped)
    current().reserve(3 * len(heading) * listed, phrase("the list of moves"))  # In cells, in lines, and joined.
    moves = counted(len(legal), "move")
    if truncated:
        tally = phrase("{position} has at least {moves}", position=heading, moves=moves)
    else:
        tally = phrase("{position} has {moves}", position=heading, moves=moves)
    lines = [*source.drawn(), worded(phrase("{heading}:", heading=tally) if legal else tally)]
    lines += _aligned([[each.outcome or "?", *_columns(source, each)] for each in legal])
    if dropped:
        lines.append(worded(phrase("Dropped:")))
        lines += _aligned([[" ", *_columns(source, each), _why_dropped(each)] for each in dropped])
    if truncated:
        lines.append(worded(phrase("There are more; --limit shows more than {listed}.", listed=listed)))
    show("\n".join(lines))


def _columns(source: Sum, each: Listed) -> list[str]:
    loops = ", ".join(f"{name}={value_text(value)}" for name, value in each.candidate.loops.items())
    target = worded(phrase("to {position}", position=source.text_after(each.move)))
    return [target, each.candidate.clause or "", loops]


def _why_dropped(each: Listed) -> str:
    return worded(phrase("({reason})", reason=each.candidate.dropped))


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    padded = ((cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width) for row in rows)
    return ["  " + "  ".join(cells).rstrip() for cells in padded]


def _show_json(source: Sum, legal: list[Listed], dropped: list[Listed], truncated: bool) -> None:
    shapes = source.shapes_json()

    def entry(each: Listed) -> dict[str, Any]:
        move, (_, clause, values, reason), outcome = each
        loops = {name: nested_decimals(x) for name, x in values.items() if isinstance(x, int | str | tuple | list)}
        data = {"move": source.json_after(move), "part": move.part, "clause": clause, "loops": loops}
        if shapes:
            data["changes"] = source.changes_json(move)
        return data | ({"outcome": outcome} if reason is None else {"reason": reason})

    current().reserve(8 * len(source.parts) * (len(legal) + len(dropped)), phrase("the list of moves"))
    listed = {"moves": list(map(entry, legal)), "dropped": list(map(entry, dropped)), "truncated": truncated}
    show_json(listed | shapes)
