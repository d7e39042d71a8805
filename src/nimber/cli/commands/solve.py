from __future__ import annotations

import sys
from typing import Any

import click

from nimber.api.solve import solve
from nimber.cli import options
from nimber.cli.output import json_if_undecided, show, show_result
from nimber.model.errors import InputError, UndecidedError


@click.command("solve", context_settings=options.TAKES_NEGATIVE_NUMBERS)
@options.takes_game
@click.argument("position", nargs=-1)
@click.option("--grundy", is_flag=True, help="Give the Grundy value too.")
@click.option("--all", is_flag=True, help="List every winning move.")
@options.limit
@click.option("--remoteness", is_flag=True, help="Say how long best play lasts, and give the quickest win.")
@click.option("--explain", is_flag=True, help="Show the reasoning.")
@click.option("--batch", metavar="FILE", help="Read a position a line (- for stdin), and print P, N or D a line.")
@options.as_json
@options.budget()
def command(
    request: options.Request, position: tuple[str, ...], batch: str | None, as_json: bool, **asked: Any
) -> None:
    """Say who wins a position, and how.

    \b
      nimber solve nim 3 4 5 --explain
      nimber solve wythoff 10^100 10^100+7
      nimber solve "n -> n-k for k in 1..m" 23 -p m=2
      nimber solve wythoff 8 13 + 3 5 + nim 4
    """
    if batch is not None:
        if position:
            raise InputError(f"--batch reads the positions from its file, so {position[0]} is one too many")
        _batch(request, batch, as_json, asked)
        return
    with json_if_undecided(as_json, dict.fromkeys(("outcome", "grundy", "move", "basis"))):
        answer = solve(request.position(position), **asked)
    show_result(answer, as_json)


def _batch(request: options.Request, path: str, as_json: bool, asked: dict[str, Any]) -> None:
    from nimber.api.batch import Batch
    from nimber.formats.files import text_blocks

    if not as_json and (asked["all"] or asked["explain"]):
        raise InputError("with --batch, --all and --explain need --json")
    if not asked["all"]:
        del asked["limit"]
    batch = Batch(request.game, request.resolve, as_json=as_json, **asked)
    for text in batch.answers(text_blocks(path)):
        show(text, end="")
        if path == "-":
            sys.stdout.flush()
    if batch.undecided is not None:
        count, first = batch.undecided
        raise UndecidedError(first + f" ({count} lines are undecided in all)" * (count > 1))
