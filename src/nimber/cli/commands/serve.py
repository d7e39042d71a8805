from __future__ import annotations

from importlib.util import find_spec

import click

from nimber.cli import options
from nimber.model.errors import InputError


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Default 8765; 0 for any free port.")
@click.option("--open", "launch", is_flag=True, help="Open the page in the browser.")
@click.option(
    "--timeout",
    type=options.SECONDS,
    default=20.0,
    help="The time to find a formula (default 20). A chart gets half of it, and a move a fifth.",
)
@click.option("--memory", type=options.SIZE, help="For each request, such as 1G.")
def command(port: int | None, launch: bool, timeout: float, memory: int | None) -> None:
    """Serve a page on this machine, to see a game and play it.

    Pick a game or type a rule, point at its chart, find its formula, and play against the engine.
    """
    if not all(map(find_spec, ("starlette", "uvicorn"))):
        raise InputError('the page needs the extra "web": in a checkout of nimber, run pip install ".[web]"')
    if not timeout:
        raise InputError("--timeout: every request has a budget, so give more than 0 seconds")
    from nimber.web.server import serve

    def announce(address: str) -> None:
        click.echo(f"nimber is at {address} (Ctrl-C stops it)")
        if launch:
            click.launch(address)

    chosen = click.get_current_context().meta.get("language")  # Without --lang, the browser's own is better.
    serve(port, announce, timeout=timeout, memory=memory, language=chosen)
