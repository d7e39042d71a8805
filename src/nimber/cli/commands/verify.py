from __future__ import annotations

from typing import Any

import click

from nimber.api.law import verify
from nimber.cli import options
from nimber.cli.output import json_if_undecided, show_json, show_result
from nimber.model.errors import RefutedError
from nimber.model.phrases import told


@click.command("verify")
@click.argument("path", metavar="LAW.json")
@options.as_json
@options.budget()
def command(path: str, as_json: bool, **budget: Any) -> None:
    """Prove a saved law again, with the checker alone.

    A law that is only checked is tested again.

    \b
      nimber discover wythoff -o law.json
      nimber verify law.json
    """
    try:
        with json_if_undecided(as_json, {"verdict": "unknown", "formula": None}):
            law = verify(path, **budget)
    except RefutedError as error:
        if as_json:
            show_json({"verdict": "refuted", "formula": None, "error": told(error)})
        raise
    show_result(law, as_json)
