from __future__ import annotations

from typing import Any

import click

from nimber.api.period import period, require_png
from nimber.cli import options
from nimber.cli.output import show_result
from nimber.cli.usage import option
from nimber.model.errors import UndecidedError
from nimber.model.phrases import phrase


@click.command("period")
@options.takes_game
@option("--max", type=options.COUNT, help=phrase("The largest heap to look at."))
@options.output("FILE.png", phrase("Plot the values, with the period marked."))
@options.checkpoint
@options.as_json
@options.budget()
def command(request: options.Request, output: str | None, as_json: bool, **asked: Any) -> None:
    """Find the least period of a game on one heap, and prove it.

    \b
      nimber period 0.77
      nimber period '{2,5,7}'
      nimber period 0.104 --checkpoint 104.ckpt
    """
    if output is not None:
        require_png(output)
    found = period(request.game, **asked)
    try:
        if output is not None:
            found.save(output)
    finally:
        show_result(found, as_json)
    if found.verdict == "unknown":
        raise UndecidedError(phrase("no period was found"))
