from __future__ import annotations

from typing import Any

import click

from nimber.api.quotient import quotient
from nimber.cli import options
from nimber.cli.output import json_if_undecided, show_result
from nimber.cli.usage import option
from nimber.model.errors import InputError, UndecidedError
from nimber.model.phrases import phrase

_UNDECIDED = {"verdict": "unknown", **dict.fromkeys(("order", "p_portion", "period", "preperiod", "max"))}


@click.command("quotient")
@options.takes_game
@option("--max", type=options.COUNT, help=phrase("The largest heap, or coordinate, to take."))
@options.output("LAW.json", phrase("Save what is proved, for `verify` and `--law`."))
@options.as_json
@options.budget()
def command(request: options.Request, output: str | None, as_json: bool, **asked: Any) -> None:
    """Find how a game's parts add in misère play, and prove it.

    It goes heap by heap, until the heaps have a period. A game with goals keeps its own convention.

    \b
      nimber quotient kayles
      nimber quotient 0.07 --max 33 -o dawson.json
    """
    if output == "-":
        raise InputError(phrase("-o takes the name of a law file; --json prints the quotient"))
    with json_if_undecided(as_json, _UNDECIDED):
        found = quotient(request.game, **asked)
    try:
        if output is not None:
            found.save(output)
    finally:
        show_result(found, as_json)
    if found.verdict == "unknown":
        raise UndecidedError(phrase("the quotient is known only up to {max}", max=found.max))
