"""`--start`: the map from what a problem gives to the position that play starts at."""

from __future__ import annotations

from collections.abc import Callable

from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, Ruleset, part_text
from nimber.rules.binding import bind, integer_params
from nimber.rules.evaluator import TreeGame, evaluate
from nimber.rules.parser import parse_rule
from nimber.rules.shape_words import refuse_missing_shape, shape_numbers
from nimber.rules.targets import read_target
from nimber.rules.tree import Op, Rule, expressions, parameters, quoted_words


def parse_start(text: str) -> Rule:
    rule = parse_rule(text, opening=True)
    if rule.goals or len(rule.clauses) != 1 or rule.clauses[0].steps:
        raise InputError('--start maps names to one position, with no loop or goal: "n -> (n, n-1)"')
    return rule


def refuse_other_shape(start: str, game: Ruleset) -> None:
    """An opening may use the words of the game's shape, whether or not its header names that."""
    rule = parse_start(start)
    if rule.on not in (None, game.on):
        actual = "has no shape" if game.on is None else f"is on a {game.on}"
        raise InputError(f"--start is on a {rule.on}, but the game {actual}")
    refuse_missing_shape(expressions(rule), game.on, start)


def refuse_shared_names(names: tuple[str, ...], game: Ruleset) -> None:
    """A law is over the names and the parameters with no value, and could not tell two of one name apart."""
    for name in names:
        if name in game.unset:
            raise InputError(
                f"{name} is both a name in --start and a parameter with no value: rename it in --start, "
                f"or set the parameter with -p {name}=3"
            )


def opener(opening: Rule, game: Ruleset) -> Callable[[Part], object]:
    """From coordinates to a list that holds their target, or to something false where they fail the `where`."""
    rule = bind(opening, integer_params(game) | shape_numbers(game.shape))
    if unset := parameters(rule):
        raise InputError(f"the name {unset[0]} in --start is neither a coordinate nor a parameter with a value")
    target = Op("[]", (rule.clauses[0].target,))
    tested = target if rule.where is None else Op("and", (rule.where, target))
    return evaluate(tested, rule.names, rule.rest, word=rule.letters is not None, shape=game.shape)


def opened(game: Ruleset, target: object) -> Parts | str:
    """The position for what an `opener` gave, or else the reason why there is none."""
    if not isinstance(target, list):
        return "it fails the 'where' of --start"
    try:
        parts = read_target(game, target[0], integers=isinstance(game, TreeGame))
    except ValueError as error:
        is_heaps = game.one_coordinate and isinstance(target[0], tuple)
        hint = "; for a sum of heaps write a list, as in [x for x in h]" if is_heaps else ""
        raise InputError(f"in --start: {error}{hint}") from None
    for part in parts:
        if (fault := game.fault(part)) is not None:
            return f"it opens at {part_text(part)}, where {fault}"
    return parts


def letters_in(start: str) -> str:
    """The letters that the words of these openings may have."""
    rule = parse_start(start)
    texts = quoted_words([rule.clauses[0].target])
    return "".join(dict.fromkeys((rule.letters or "") + "".join(texts)))
