import click

from nimber.api.judge import answer_blocks
from nimber.cli import options
from nimber.cli.output import show, show_json
from nimber.formats.files import text_blocks
from nimber.judges.problems import JUDGES


@click.command("judge")
@click.argument("problem", metavar="[ID]", required=False)
@options.as_json
def command(problem: str | None, as_json: bool) -> None:
    """Answer a contest problem, in its judge's exact format.

    It reads the judge's input from stdin. With no ID it lists the problems.

    \b
      nimber judge hdu1846 < input.txt
    """
    if problem is None:
        titles = {key: judge.title for key, judge in JUDGES.items()}
        show_json(titles) if as_json else show("\n".join(f"{key:10}{title}" for key, title in titles.items()))
    elif as_json:
        show_json({"output": "".join(answer_blocks(problem, text_blocks("-")))})
    else:
        for text in answer_blocks(problem, text_blocks("-")):
            show(text, end="")
