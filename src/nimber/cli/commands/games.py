from dataclasses import asdict

import click

from nimber.api.naming import games
from nimber.cli import options
from nimber.cli.language import language
from nimber.cli.output import show, show_json


@click.command("games")
@options.as_json
def command(as_json: bool) -> None:
    """List the catalogue of known games."""
    if as_json:
        show_json({"games": [asdict(listing) for listing in games(language())]})
        return
    blocks = (
        f"{game.name}: {game.summary}\n  {game.rule}\n  {game.known}\n  nimber solve {game.example}"
        for game in games(language())
    )
    show("\n\n".join(blocks))
