"""`--start`: the map from what a problem gives to the position that play starts at."""

from __future__ import annotations

from collections.abc import Callable

from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, Ruleset, part_text
from nimber.model.phrases import joined, phrase
from nimber.model.shape import kind_word
from nimber.rules.binding import bind, integer_params
from nimber.rules.evaluator import TreeGame, evaluate
from nimber.rules.parser import parse_rule
from nimber.rules.shape_words import refuse_missing_shape, shape_numbers
from nimber.rules.targets import read_target
from nimber.rules.tree import Op, Rule, expressions, parameters, quoted_words

_FAILS_WHERE = phrase("it fails the 'where' of --start")


def parse_start(text: str) -> Rule:
    rule = parse_rule(text, opening=True)
    if rule.goals or len(rule.clauses) != 1 or rule.clauses[0].steps:
        raise InputError(phrase('--start maps names to one position, with no loop or goal: "n -> (n, n-1)"'))
    return rule


def refuse_other_shape(start: str, game: Ruleset) -> None:
    """An opening may use the words of the game's shape, whether or not its header names that."""
    rule = parse_start(start)
    if rule.on is not None and rule.on != game.on:
        kind = kind_word(rule.on)
        if game.on is None:
            raise InputError(phrase("--start is on a {kind}, but the game has no shape", kind=kind))
        other = kind_word(game.on)
        raise InputError(phrase("--start is on a {kind}, but the game is on a {other}", kind=kind, other=other))
    refuse_missing_shape(expressions(rule), game.on, start)


def refuse_shared_names(names: tuple[str, ...], game: Ruleset) -> None:
    """A law is over the names and the parameters with no value, and could not tell two of one name apart."""
    for name in names:
        if name in game.unset:
            reason = phrase(
                "{name} is both a name in --start and a parameter with no value: rename it in --start, "
                "or set the parameter with -p {name}=3",
                name=name,
            )
            raise InputError(reason)


def opener(opening: Rule, game: Ruleset) -> Callable[[Part], object]:
    """From coordinates to a list that holds their target, or to something false where they fail the `where`."""
    rule = bind(opening, integer_params(game) | shape_numbers(game.shape))
    if unset := parameters(rule):
        raise InputError(
            phrase("the name {name} in --start is neither a coordinate nor a parameter with a value", name=unset[0])
        )
    target = Op("[]", (rule.clauses[0].target,))
    tested = target if rule.where is None else Op("and", (rule.where, target))
    return evaluate(tested, rule.names, rule.rest, word=rule.letters is not None, shape=game.shape)


def opened(game: Ruleset, target: object) -> Parts | str:
    """The position for what an `opener` gave, or else the reason why there is none."""
    if not isinstance(target, list):
        return _FAILS_WHERE
    try:
        parts = read_target(game, target[0], integers=isinstance(game, TreeGame))
    except ValueError as error:
        reason = phrase("in --start: {error}", error=error)
        if game.one_coordinate and isinstance(target[0], tuple):
            reason = joined("; ", (reason, phrase("for a sum of heaps write a list, as in [x for x in h]")))
        raise InputError(reason) from None
    for part in parts:
        if (fault := game.fault(part)) is not None:
            return phrase("it opens at {position}, where {fault}", position=part_text(part), fault=fault)
    return parts


def letters_in(start: str) -> str:
    """The letters that the words of these openings may have."""
    rule = parse_start(start)
    texts = quoted_words([rule.clauses[0].target])
    return "".join(dict.fromkeys((rule.letters or "") + "".join(texts)))
