"""How deeply sequences can nest in the value of an expression. Rank 0 is an integer, or a letter of a word."""

from collections.abc import Iterable, Mapping

from nimber.rules.functions import FUNCTIONS, SHAPE_FUNCTIONS
from nimber.rules.tree import Comprehension, Expr, For, Name, Num, Rule, Step, Text

Ranks = Mapping[str, int]


def rule_ranks(rule: Rule) -> dict[str, int]:
    return dict.fromkeys(rule.names, 0) | ({} if rule.rest is None else {rule.rest: 1})


def ranks_after(steps: Iterable[Step], ranks: Ranks) -> dict[str, int]:
    """The ranks of the names that are in scope after `steps`."""
    inner = dict(ranks)
    for step in steps:
        if isinstance(step, For):
            inner |= dict.fromkeys(step.names, max(rank(step.values, inner) - 1 - step.unpack, 0))
    return inner


def rank(expr: Expr, ranks: Ranks) -> int:
    """An upper bound on the nesting of `expr`. A name that `ranks` lacks counts as an integer."""
    if isinstance(expr, Num):
        return 0
    if isinstance(expr, Text):
        return 1
    if isinstance(expr, Name):
        return ranks.get(expr.id, 0)
    if isinstance(expr, Comprehension):
        return 1 + rank(expr.item, ranks_after(expr.steps, ranks))
    args = [rank(arg, ranks) for arg in expr.args]
    deepest = max(args, default=0)
    match expr.op:
        case "()" | "[]" | "sort":
            return 1 + deepest
        case "star" | "index":
            return max(args[0] - 1, 0)
        case "min" | "max":
            kinds = [getattr(arg, "op", "") for arg in expr.args]
            if "star" in kinds or len(args) - kinds.count("default=") > 1:
                return deepest
            return max(args[0] - 1, *args[1:], 0)
        case "put":
            return max(args[0], args[-1] + 1)
        case "product" | "zip" | "enumerate" | "combinations" | "rotations" | "runs" | "split":
            return max(deepest, 1) + 1
        case "if":
            return max(args[1:])
        case "+" | "*" | "and" | "or" | "slice" | "default=":
            return deepest
        case "automaton":
            return max(args[0] - 2, 0)
        case "sum":
            return max(args[1:], default=0)
        case "tuple" | ".." | "reversed" | "sorted" | "accumulate" | "running_max" | "running_min" | "set" | "remove":
            return max(deepest, 1)
    row = FUNCTIONS.get(expr.op) or SHAPE_FUNCTIONS.get(expr.op)
    return 0 if row is None else row.rank
