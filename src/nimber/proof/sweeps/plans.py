"""The part of a proof for every length that must be guessed. None of it is trusted."""

from __future__ import annotations

from typing import NamedTuple

from nimber.model.phrases import phrase
from nimber.proof.folds.spellings import template, without_masks
from nimber.proof.folds.terms import Outside
from nimber.rules.tree import Clause, Expr, For, If, Op, Rule, Step, let, op, substitute

ORDERS = ("", "left", "right")


class Strategy(NamedTuple):
    """In the clause at this index, each loop that `choices` names takes only that value, where it is among its own."""

    clause: int
    choices: tuple[tuple[str, Expr], ...]


class Plan(NamedTuple):
    """Its expressions are over the names of the game's own rule.

    - `measures`, and with an `order` the length and then the items from that end, fall in dictionary order.
    - `strategies` make moves that change many items.
    - Play from the openings keeps to the positions `within`, whose law is `general`, or else the formula itself.
    - The symbolic parameters start from `least`.
    """

    measures: tuple[Expr, ...] = ()
    order: str = ""
    strategies: tuple[Strategy, ...] = ()
    within: Expr | None = None
    general: Expr | None = None
    least: int = 0


def steered(rule: Rule, strategy: Strategy) -> Clause:
    """A clause whose every move is one of the rule's."""
    if not 0 <= strategy.clause < len(rule.clauses):
        raise Outside(phrase("has no such clause as the strategy names"))
    clause, choices = without_masks(rule.clauses[strategy.clause], rule), dict(strategy.choices)
    steps: list[Step] = []
    for step in clause.steps:
        if isinstance(step, For) and not step.unpack and not step.is_let and step.names[0] in choices:
            choice = choices[step.names[0]]
            steps += [If(_is_among(choice, step.values)), let(step.names[0], choice)]
        else:
            steps.append(step)
    return Clause(clause.target, tuple(steps))


def _is_among(choice: Expr, values: Expr) -> Expr:
    """A product is tested item by item."""
    match values:
        case Op("product", (each, Op("repeat=", (times,)))):
            test = template("x == tuple(x) and len(x) == k and all(y in h for y in x)")
            return substitute(test, {"x": choice, "h": each, "k": times})
        case Op("product", factors):
            test = template("x == tuple(x) and len(x) == len(h) and all(y in z for y, z in zip(x, h))")
            return substitute(test, {"x": choice, "h": Op("()", factors)})
    return op("in", choice, values)
