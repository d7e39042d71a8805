"""A formula over the game's own names, carried through `--start` to the names of the openings."""

from __future__ import annotations

from nimber.discovery.synthesis.phrasing import plainly
from nimber.proof.list_statement import ListStatement
from nimber.rules.binding import bind, integer_params
from nimber.rules.tree import Comprehension, Expr, For, Name, Num, Op, fresh_name, is_star, op, substitute


def opening_target(statement: ListStatement) -> Expr | None:
    """Where a part is one number or one word, it is without its brackets: `x` for `(x,)`."""
    game, opening = statement.game, statement.family.opening
    if opening is None:
        return None
    target = bind(opening, integer_params(game)).clauses[0].target
    return _bare(target) if game.one_coordinate or (game.letters is not None and not game.names) else target


def _bare(target: Expr) -> Expr:
    match target:
        case Op("()", (coordinate,)) if not is_star(coordinate):
            return coordinate
        case Op("[]", parts):
            return Op("[]", tuple(map(_bare, parts)))
        case Op("star", (parts,)):
            return op("star", _bare(parts) if isinstance(parts, Comprehension) else parts)
        case Op("if", (test, *branches)):
            return op("if", test, *map(_bare, branches))
        case Comprehension(item):
            return target._replace(item=_bare(item))
    return target


def is_a_sum(target: Expr | None) -> bool:
    return isinstance(target, Comprehension) or (isinstance(target, Op) and target.op in ("[]", "sorted"))


def over_the_family(of_part: Expr, statement: ListStatement) -> Expr:
    """`of_part` is a list for one part. This is the same for all the parts that a member opens at."""
    if (target := opening_target(statement)) is None:
        return of_part
    if not is_a_sum(target):
        return substitute(of_part, coordinates_at(target, statement))
    part, value = (fresh_name(name, (*statement.numbers, statement.family.rest)) for name in ("part", "value"))
    inner = substitute(of_part, coordinates_at(Name(part), statement))
    match inner:
        case Comprehension(item, (For(names, Op("()", (Name(name),))),)) if name == part:
            return plainly(Comprehension(item, (For(names, target),), is_list=True))
    return Comprehension(Name(value), (For((part,), target), For((value,), inner)), is_list=True)


def coordinates_at(target: Expr, statement: ListStatement) -> dict[str, Expr]:
    """What stands for each of the game's names at `target`."""
    game, count = statement.game, len(statement.game.names)
    if game.rest is None or not count:
        return {game.rest or game.names[0]: target}
    if isinstance(target, Op) and target.op == "()" and not any(map(is_star, target.args[:count])):
        later = target.args[count:]
        rest: Expr = Op("()", later)
        if len(later) == 1 and (game.letters is not None or is_star(later[0])):
            rest = later[0].args[0] if isinstance(later[0], Op) and is_star(later[0]) else later[0]
        return {**dict(zip(game.names, target.args, strict=False)), game.rest: rest}
    none = Op("none")
    rest = op("index", target, count) if game.letters is not None else op("slice", target, Num(count), none, none)
    return {**{name: op("index", target, place) for place, name in enumerate(game.names)}, game.rest: rest}
