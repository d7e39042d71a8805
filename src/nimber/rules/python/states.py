"""The targets of a function whose one argument is the whole state, as those of a rule.

Such a function may give a state as a list, where a rule's list is a sum. Only a list of sequences is a sum here.
"""

from __future__ import annotations

from nimber.model.phrases import phrase
from nimber.rules.python.opaque import Opaque
from nimber.rules.ranks import Ranks, rank, ranks_after, rule_ranks
from nimber.rules.tree import Clause, Comprehension, Expr, For, Name, Op, Rule, Step, is_star, op, substitute, walk

_NOT_A_STATE = phrase("has a target that is not certainly a tuple or a list of numbers")
_TAKE_ANY_SEQUENCE = frozenset(("len", "star", "index", "tuple", "put", "enumerate", "sum", "sorted", "count", "not"))


def with_states(rule: Rule, is_list: bool) -> tuple[Rule, bool]:
    """The rule, and whether it has sums. With `is_list`, each clause begins by making a list of the state."""
    clauses, has_sums, has_lists = [], False, False
    for clause in rule.clauses:
        target, ranks = clause.target, ranks_after(clause.steps, rule_ranks(rule))
        if rank(target, ranks) == 2:
            target, has_sums = _sum(target, ranks), True
        elif rank(target, ranks) != 1:
            raise Opaque(_NOT_A_STATE)
        elif not _is_tuple(target, clause.steps):
            target, has_lists = _as_tuple(target), True
        clause = Clause(target, clause.steps)
        clauses.append(_without_copy(clause) if is_list and rule.rest is not None else clause)
    if has_sums and has_lists:
        raise Opaque(phrase("gives both sums and states as lists"))
    return rule._replace(clauses=tuple(clauses)), has_sums


def _sum(target: Expr, ranks: Ranks) -> Expr:
    if isinstance(target, Comprehension) and target.is_list:
        return target._replace(item=_as_tuple(target.item))
    is_display = isinstance(target, Op) and target.op == "[]" and not any(map(is_star, target.args))
    if not isinstance(target, Op) or not is_display or any(rank(part, ranks) != 1 for part in target.args):
        raise Opaque(_NOT_A_STATE)
    return op("[]", *map(_as_tuple, target.args))


def _is_tuple(target: Expr, steps: tuple[Step, ...]) -> bool:
    """Whether `target` is plainly a tuple, or its clause has no list that it could be."""
    if isinstance(target, Op) and target.op in ("()", "tuple"):
        return True
    nodes = walk(Comprehension(target, steps, is_list=False))
    return not any(
        n.is_list if isinstance(n, Comprehension) else getattr(n, "op", "") in ("[]", "sorted") for n in nodes
    )


def _as_tuple(items: Expr) -> Expr:
    if isinstance(items, Op) and items.op in ("()", "[]"):
        return op("()", *items.args)
    return op("tuple", items)


def _without_copy(clause: Clause) -> Clause:
    """The clause without its first step, which makes a list of the state, if a tuple serves as well."""
    copy, *steps = clause.steps
    assert isinstance(copy, For)
    state, whole = Name(copy.names[0]), Comprehension(clause.target, tuple(steps), is_list=False)

    def spared(name: str, *args: Expr) -> Expr:
        """The operator, with the state left out where any sequence would do."""
        takes_any = name in _TAKE_ANY_SEQUENCE or (name in ("min", "max") and len(args) == 1)
        return Op(name, args[1:] if takes_any and args[:1] == (marked,) else args)

    marked = Op("state")
    if marked in walk(substitute(whole, {state.id: marked}, spared)):
        return clause
    return Clause(clause.target, tuple(steps))
