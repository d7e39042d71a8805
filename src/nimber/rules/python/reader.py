"""A Python function into a rule tree, where its source stays inside the language.

A name means what it is bound to, never what it is spelled like. Whatever is not understood for certain
makes the function opaque.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection
from typing import NamedTuple

from nimber.model import limits
from nimber.model.phrases import phrase, told
from nimber.rules.binding import sequence_names
from nimber.rules.python.assertions import without_sure_checks
from nimber.rules.python.bodies import Body, Work
from nimber.rules.python.calls import as_list, require_consumed
from nimber.rules.python.comparisons import compared_with_state
from nimber.rules.python.definitions import Definition, definition, mentioned, own_nodes, stored
from nimber.rules.python.opaque import Opaque, blaming
from nimber.rules.python.outer import Relied
from nimber.rules.python.signature import Signature, unpacking
from nimber.rules.python.statements import MAX_CLAUSES
from nimber.rules.python.states import with_states
from nimber.rules.tokens import is_keyword
from nimber.rules.tree import Name, Op, Rule, expressions, let, map_rule, op, quoted_words, substitute, walk


class Reading(NamedTuple):
    """The rule, or else `why` there is none; and `stale()`, which says whether what it relied on has changed.

    If the last argument is used as a sequence, it is taken for a word, and `rule.letters` are those in the source.
    """

    rule: Rule | None
    why: str
    stale: Callable[[], bool]
    sums: bool = False
    """For a state in one argument: whether the targets that are lists are sums, and not states."""


def read_function(function: object, signature: Signature, sets: Collection[str] = (), *, signed: bool) -> Reading:
    """`sets` are the parameters whose values are sets, and so have no order that a rule could follow."""
    relied = Relied()
    try:
        source = definition(function, relied)
        with blaming(None, source.path):
            rule, sums = _rule(source, signature, Work(relied, signature.parameters), sets, signed=signed)
    except Opaque as error:
        return Reading(None, told(error), relied.stale)
    except RecursionError:
        return Reading(None, phrase("it nests too deeply"), relied.stale)
    return Reading(rule, "", relied.stale, sums)


def _rule(
    function: Definition, signature: Signature, work: Work, sets: Collection[str], *, signed: bool
) -> tuple[Rule, bool]:
    _require_plain_names(function, signature)
    state = None if signature.state is None else function.positional[0]
    names, rest = signature.names, signature.rest
    scope, ranks = frozenset((*names, *signature.parameters, *filter(None, [rest, state]))), {}
    if whole := rest or state:
        ranks[whole] = 1
    if state is not None and rest is None:
        function.body.remove(unpacking(function) or ast.Pass())
    body = Body(function, work, ranks, is_helper=False)
    if not signed:
        function.body = without_sure_checks(function, names, rest)
    first = []
    if state is not None and (rest is not None or state in mentioned(*function.body)):
        items = Name(state) if rest is not None else op("()", *map(Name, names))
        if signature.state is list:
            body.expressions.lists = {state}
            first = [let(state, as_list(items))]
        elif rest is None:
            first = [let(state, items)]
    rule = Rule(names, rest, None, tuple(body.clauses(scope, tuple(first))))
    if any(len(clause.steps) > limits.LOOPS for clause in rule.clauses) or len(rule.clauses) > MAX_CLAUSES:
        raise Opaque(phrase("has too many branches, or too many steps in one of them"))
    if work.breaks and sets:
        for clause in map_rule(rule, lambda x: substitute(x, {name: op("set", Name(name)) for name in sets})).clauses:
            require_consumed(clause.target, *clause.steps)
    has_text = bool(quoted_words(expressions(rule))) or work.on_words
    if state is None:
        return _on_words(rule) if has_text or sequence_names(rule) & set(names) else rule, False
    if has_text or sequence_names(rule) & set(names):
        raise Opaque(phrase("has more than numbers in {state}", state=state))
    after_first = (clause._replace(steps=clause.steps[len(first) :]) for clause in rule.clauses)
    if signature.is_guess and (others := compared_with_state(after_first, state) - {signature.state}):
        other = others.pop()
        reason = phrase(
            "may compare {state} with a {kind} when it is none: {advice}",
            state=state,
            kind=other.__name__,
            advice=signature.how_to_say(other),
        )
        raise Opaque(reason)
    return with_states(rule, signature.state is list)


def _require_plain_names(function: Definition, signature: Signature) -> None:
    coordinates = (signature.argument,) if signature.argument else signature.names
    rest = None if signature.argument else signature.rest
    if function.node.args.kwarg or (function.positional, function.rest) != (coordinates + signature.trailing, rest):
        raise Opaque(phrase("takes any keywords, or stands in for another function"), function.node)
    if function.keywords != signature.parameters[len(signature.trailing) :]:
        raise Opaque(phrase("stands in for another function"), function.node)
    for name in sorted(function.locals):
        if is_keyword(name) or (name in signature.parameters and name in stored(function.body)):
            uses = (node for node in own_nodes(function.body) if isinstance(node, ast.Name) and node.id == name)
            place = next((node for node in uses if not isinstance(node.ctx, ast.Load)), function.node)
            if is_keyword(name):
                raise Opaque(phrase("changes {name}, which is a word of the rule language", name=name), place)
            raise Opaque(phrase("changes {name}, which is a parameter", name=name), place)


def _on_words(rule: Rule) -> Rule:
    names = rule.names
    letters = "".join(sorted(set("".join(quoted_words(expressions(rule))))))
    nodes = (node for expr in expressions(rule) for node in walk(expr))
    if "%" in letters and any(isinstance(node, Op) and node.op == "%" for node in nodes):
        raise Opaque(phrase("may format a string with %"))
    if rule.rest is not None or not names or sequence_names(rule) & set(names) != {names[-1]}:
        raise Opaque(phrase("has strings or sequences, and its arguments are not numbers and then one word"))
    return rule._replace(names=names[:-1], rest=names[-1], letters=letters)
