from __future__ import annotations

from typing import Any

import click

from nimber.api.law import discover
from nimber.cli import options
from nimber.cli.output import json_if_undecided, show_result
from nimber.model.errors import InputError, UndecidedError
from nimber.model.phrases import phrase


@click.command("discover")
@options.takes_game
@options.grundy_values
@options.heaps
@options.output("LAW.json", phrase("Save the law, for `verify` and `--law`."))
@options.as_json
@options.budget()
def command(request: options.Request, output: str | None, as_json: bool, **asked: Any) -> None:
    """Find the formula for a game, and prove it.

    A parameter with no value stays symbolic. For a word, or a list with no --arity, the law is about every length,
    and is checked but not proved.

    \b
      nimber discover "n -> n-k for k in 1..m"
      nimber discover '{1,3,4}' --grundy
      nimber discover fibonacci --start "n -> (n, n-1)"
      nimber discover "*h -> put(h, i, h[i]//2) for i in range(len(h)) if h[i]"
    """
    if output == "-":
        raise InputError(phrase("-o takes the name of a law file; --json prints the law"))
    with json_if_undecided(as_json, {"verdict": "unknown", "formula": None}):
        law = discover(request.game, **asked)
    try:
        if output is not None and law.verdict != "unknown":
            law.save(output)
    finally:
        show_result(law, as_json)
    if law.verdict == "unknown" and output is None:
        raise UndecidedError(phrase("no law was found"))
    if law.verdict == "unknown":
        raise UndecidedError(phrase("no law was found, so {output} was not written", output=output))
