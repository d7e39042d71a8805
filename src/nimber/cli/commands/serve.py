from __future__ import annotations

from importlib.util import find_spec

import click

from nimber.cli import options
from nimber.cli.language import language
from nimber.cli.usage import option
from nimber.model.errors import InputError
from nimber.model.phrases import phrase, translated


@click.command("serve")
@option("--port", type=click.IntRange(0, 65535), metavar="N", help=phrase("Default 8765; 0 for any free port."))
@option("--open", "launch", is_flag=True, help=phrase("Open the page in the browser."))
@option(
    "--timeout",
    type=options.SECONDS,
    default=20.0,
    help=phrase("The time to find a formula (default 20). A chart gets half of it, and a move a fifth."),
)
@option("--memory", type=options.SIZE, help=phrase("For each request, such as 1G."))
def command(port: int | None, launch: bool, timeout: float, memory: int | None) -> None:
    """Serve a page on this machine, to see a game and play it.

    Pick a game or type a rule, point at its chart, find its formula, and play against the engine.
    """
    if not all(map(find_spec, ("starlette", "uvicorn"))):
        raise InputError(phrase('the page needs the extra "web": in a checkout of nimber, run pip install ".[web]"'))
    if not timeout:
        raise InputError(phrase("--timeout: every request has a budget, so give more than 0 seconds"))
    from nimber.web.server import serve

    spoken = language()

    def announce(address: str) -> None:
        click.echo(translated(phrase("nimber is at {address} (Ctrl-C stops it)", address=address), spoken))
        if launch:
            click.launch(address)

    chosen = click.get_current_context().meta.get("language")  # Without --lang, the browser's own is better.
    serve(port, announce, timeout=timeout, memory=memory, language=chosen)
