"""Commands with a POSITION, which may start with a dash or be the word `--`."""

from __future__ import annotations

from collections.abc import Sequence

import click

_PLACE = "nimber.dashes"
_FEW_ARGUMENTS = 1000
"""click takes quadratic time over the arguments before a `--`, so any more are put after one."""


class PositionCommand(click.Command):
    """Unknown options are passed on as arguments. It notes where `--` stood, and still reads long options after it."""

    ignore_unknown_options = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        widths = {
            name: 1 if option.is_flag else 2 for option in options for name in (*option.opts, *option.secondary_opts)
        }
        before: list[str] = []
        many: list[str] = []
        after: list[str] | None = None
        at = arguments = 0
        while at < len(args):
            word = args[at]
            name, equals, _ = word.partition("=")
            width = widths.get(ctx.token_normalize_func(name) if ctx.token_normalize_func else name, 0)
            sets_parameter = word == "-p" and "=" in "".join(args[at + 1 : at + 2])
            at += 1
            if width and (after is None or word.startswith("--") or sets_parameter):
                before.append(word)
                if width == 2 and not equals:
                    if at == len(args):  # Its value is missing, and click says so.
                        return super().parse_args(ctx, before)
                    before.append(args[at])
                    at += 1
            elif after is not None:
                after.append(word)
            elif word == "--":
                after, ctx.meta[_PLACE] = [], arguments - 1
            elif word.startswith("-p") and "=" in word:
                before.append(word)
            else:
                (before if arguments < _FEW_ARGUMENTS else many).append(word)
                arguments += 1
        return super().parse_args(ctx, [*before, "--", *many, *(after or ())] if many or after is not None else before)


def with_dashes(words: Sequence[str]) -> list[str] | None:
    """The position with its `--` put back, unless that stood before all of it, and so only ended the options."""
    place: int = click.get_current_context().meta.get(_PLACE, -1)
    if place < 0 or (place == 0 and words):
        return None
    return [*words[:place], "--", *words[place:]]
