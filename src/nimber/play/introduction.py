"""What a player is told of the rules before the first move."""

from __future__ import annotations

from collections.abc import Iterator

from nimber.model.game import value_text
from nimber.model.messages import Message, Wording
from nimber.play.refusals.wording import said
from nimber.positions.naming import entry_of
from nimber.positions.setup import Setup
from nimber.positions.sums import Sum, runs
from nimber.rules.evaluator import tree_of
from nimber.rules.printer import rule_text

say = Wording(
    "play",
    rule=("Rule: {rule}", "规则：{rule}"),
    named_rule=("Rule of {name}: {rule}", "{name} 的规则：{rule}"),
    parameters=("Here {settings}.", "这里 {settings}。"),
)


def introduction(position: Sum) -> list[str]:
    """A catalogue game has its summary. A rule that the player wrote needs no repeating, and no `where` is shown."""
    games = [game for game, _, _ in runs(position.games)]
    has_several = len({game.rules.name for game in games}) > 1
    told = dict.fromkeys(tuple(map(said, _lines(game, named=has_several))) for game in games)
    return [line for lines in told for line in lines]


def _lines(game: Setup, *, named: bool) -> Iterator[Message]:
    if (entry := entry_of(game)) is not None:
        rule: str = said(Message("play.summary", {}, entry.summary))
    elif (tree := tree_of(game.rules)) is not None and not (isinstance(game.spec, str) and "->" in game.spec):
        rule = rule_text(tree.written._replace(where=None))
    else:
        return
    yield say("named_rule" if named else "rule", name=game.rules.name, rule=rule)
    if params := game.rules.params:
        yield say("parameters", settings=", ".join(f"{name} = {value_text(value)}" for name, value in params.items()))
