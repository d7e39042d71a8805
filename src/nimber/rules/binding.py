"""Giving parameters their values."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from operator import index
from typing import Any

from nimber.model import limits
from nimber.model.errors import InputError, LimitError
from nimber.model.game import Parameters, Ruleset
from nimber.model.phrases import joined, phrase
from nimber.rules.functions import LIST_FUNCTIONS
from nimber.rules.tree import Comprehension, Expr, For, Name, Op, Rule, expressions, literal, map_rule, substitute, walk

_TAKE_A_SEQUENCE = frozenset(("star", "index", "slice", "len", "sum", "any", "all", "tuple", "product")) | (
    LIST_FUNCTIONS.keys() - {"mex", "bit_or", "prime_factors"}
)


def refuse_unused(params: Parameters, known: Collection[str]) -> None:
    for name in params:
        if name not in known:
            if known:
                hint = phrase("the parameters are {names}", names=joined(", ", known))
            else:
                hint = phrase("the game has no parameters")
            raise InputError(phrase("the parameter {name} is not used: {hint}", name=name, hint=hint))


def sequence_names(rule: Rule) -> set[str]:
    """The names that `rule` uses as sequences, such as S in `for k in S`."""
    places: list[Expr] = []
    for node in (node for expr in expressions(rule) for node in walk(expr)):
        if isinstance(node, Comprehension):
            places += [step.values for step in node.steps if isinstance(step, For)]
        elif isinstance(node, Op):
            if node.op == "zip":
                places += node.args
            elif node.op in _TAKE_A_SEQUENCE or (node.op in ("min", "max") and len(node.args) == 1):
                places += node.args[:1]
            elif node.op.endswith((",in", " in")) or node.op == "in":
                places.append(node.args[-1])
    for place in places:  # A name may reach such a place through another expression, as in `for k in S + T`.
        if isinstance(place, Op):
            places += {"+": place.args, "if": place.args[1:], "put": place.args[:1]}.get(place.op, ())
    return {place.id for place in places if isinstance(place, Name)}


def few_items(name: str, values: Iterable[Any], convert: Callable[[Any], Any]) -> tuple[Any, ...]:
    """Each item of a parameter, converted. An endless iterator meets the limit."""
    items = tuple(map(convert, islice(values, limits.PARAMETER + 1)))
    if len(items) > limits.PARAMETER:
        reason = phrase("the parameter {name} passes the limit of {limit:,} values", name=name, limit=limits.PARAMETER)
        raise LimitError(reason)
    if not items and isinstance(values, Iterator):
        reason = phrase("the parameter {name} is an iterator that is empty, or was used up: give a tuple", name=name)
        raise InputError(reason)
    return items


def parameter_value(name: str, value: Any, depth: int = 0) -> Any:
    """`value` as an integer or as nested tuples of integers."""
    if hasattr(value, "__index__") and not hasattr(value, "__len__"):
        return int(index(value))
    if depth < 3 and isinstance(value, Collection | Iterator) and not isinstance(value, str | bytes | Mapping):
        items = few_items(name, value, lambda item: parameter_value(name, item, depth + 1))
        return tuple(sorted(items, key=_set_order)) if isinstance(value, set | frozenset) else items
    reason = phrase(
        "the parameter {name} must be an integer or a sequence of integers, not {value!r}", name=name, value=value
    )
    raise InputError(reason)


def integer_params(game: Ruleset) -> dict[str, Any]:
    """The parameters that the language can hold. A Python function may have others."""
    found = {}
    for name, value in game.params.items():
        with suppress(InputError):
            found[name] = parameter_value(name, value)
    return found


def _set_order(item: Any) -> tuple[Any, ...]:
    return (0, item) if isinstance(item, int) else (1, tuple(map(_set_order, item)))


def bind(rule: Rule, params: Parameters) -> Rule:
    """`rule` with values in place of parameters. A name in its own header hides a parameter of that name.

    One number given for a sequence is its only item.
    """
    sequences = sequence_names(rule)
    values: dict[str, Expr] = {}
    for name, value in params.items():
        if name not in rule.bound:
            values[name] = literal((value,) if name in sequences and isinstance(value, int) else value)
    return map_rule(rule, lambda expr: substitute(expr, values))
