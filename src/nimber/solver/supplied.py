"""Answering from a law that the user holds."""

from __future__ import annotations

from nimber.laws.kinds import law_of
from nimber.laws.law import Finding, ProvedLaw
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import Part, Parts, Ruleset, value_text
from nimber.proof.statement import Statement
from nimber.rules.evaluator import tree_of
from nimber.rules.printer import rule_text


def supply(game: Ruleset, law: Finding) -> None:
    """Let `game` answer from `law`, if that is proved and is about its rule."""
    if not isinstance(law, ProvedLaw):
        raise InputError(f"this law is {law.verdict}, and only a proved law gives answers")
    theirs, ours = tree_of(law.statement.game), tree_of(game)
    assert theirs is not None
    if ours is not None:
        theirs = theirs.with_params({name: value for name, value in ours.params.items() if name in theirs.unset})
    if ours is None or (ours.rule, ours.misere, ours.signed) != (theirs.rule, theirs.misere, theirs.signed):
        play = "misère" if theirs.misere else "normal"
        raise InputError(f"the law is for another game, or another spelling: {rule_text(theirs.rule)}, in {play} play")
    game.laws[law.proof.parts.statement.key, "supplied"] = law_of(law.proof.parts)
    game.laws[law.statement.key, "supplied"] = law
    if not game.unset:
        game.oracles = (*game.oracles, law.oracle(game))


def supplied_law(statement: Statement) -> ProvedLaw | None:
    return statement.game.laws.get((statement.key, "supplied"))


def game_at(law: Finding, numbers: Part) -> tuple[Ruleset, Parts]:
    """The position at these values of the law's names, in a game whose only oracle is the law."""
    statement = law.statement
    if len(numbers) != len(statement.names) or not all(isinstance(x, int) and x >= 0 for x in numbers):
        raise InputError(f"this law takes whole numbers from 0 for {', '.join(statement.names)}")
    count = len(statement.family.names)
    family = statement.family.given(numbers[count:])
    if isinstance(parts := family.read(numbers[:count]), str):
        raise InputError(f"{value_text(numbers)} is not a position: {parts}")
    if not isinstance(law, ProvedLaw):
        raise UndecidedError(f"this law is {law.verdict}, and only a proved law gives answers")
    game = family.game.with_params({})
    game.oracles = (law.oracle(game),)
    return game, parts
