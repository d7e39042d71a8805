"""What a case of the input holds, and the position that it stands for, as one rule in the form of `--start`."""

from __future__ import annotations

from nimber.export.search.targets import Scope
from nimber.model.errors import InputError
from nimber.model.game import Ruleset
from nimber.model.phrases import phrase
from nimber.rules.binding import bind, integer_params
from nimber.rules.family import Family
from nimber.rules.opening import parse_start, refuse_shared_names
from nimber.rules.shape_words import shape_numbers
from nimber.rules.tree import (
    Clause,
    Comprehension,
    Expr,
    For,
    Name,
    Op,
    Rule,
    fresh_name,
    map_rule,
    op,
    parameters,
    substitute,
)


def opening_of(game: Ruleset, start: str | None, arity: int | None) -> Rule:
    """With no `start`, a case is a position as it stands."""
    if arity is not None:
        family = Family(game, start=start, arity=arity)
        opening = family.opening or _itself(Rule(family.names, None, None, ()))
    elif start is None:
        opening = _itself(Rule(game.names, game.rest, None, (), letters=game.letters, on=game.on))
    else:
        opening = parse_start(start)
    refuse_shared_names(opening.bound, game)
    opening = bind(opening, integer_params(game) | shape_numbers(game.shape))
    if unknown := [name for name in parameters(opening) if name not in game.unset]:
        raise InputError(phrase("the name {name} in --start is neither a coordinate nor a parameter", name=unknown[0]))
    if game.shape is None or opening.rest is None or opening.letters is not None:
        return opening
    return _on_shape(opening, opening.rest, game.shape.size)


def _itself(header: Rule) -> Rule:
    items: list[Expr] = list(map(Name, header.names))
    if header.rest is not None:
        items.append(op("star", Name(header.rest)) if header.letters is None else Name(header.rest))
    return header._replace(clauses=(Clause(Op("()", tuple(items))),))


def _on_shape(opening: Rule, rest: str, size: int) -> Rule:
    """Where a case gives no cells, each holds 1."""
    cells = op("if", Name(rest), Name(rest), op("*", op("()", 1), size))
    return map_rule(opening, lambda expr: substitute(expr, {rest: cells}))


def heaps_of(opening: Rule, game: Ruleset, count: int) -> Rule:
    """A list of heaps, each of which opens as `opening` says. There are `count` of them."""
    heaps = fresh_name("heaps", (*opening.names, *game.parameters))
    each, target = For(opening.names, Name(heaps)), opening.clauses[0].target
    tests: list[Expr] = [op("==", op("len", Name(heaps)), count)]
    if opening.where is not None:
        tests.append(op("all", Comprehension(opening.where, (each,), is_list=False)))
    where = Op("and", tuple(tests)) if len(tests) > 1 else tests[0]
    if Scope({}, {}).form(target) == "list":
        total = Comprehension(Name("piece"), (each, For(("piece",), target)), is_list=True)
    else:
        total = Comprehension(target, (each,), is_list=True)
    return Rule((), heaps, where, (Clause(total),))
