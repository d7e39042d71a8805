"""A shape's words in a rule: which header gives each, and which variables they show to hold cells."""

from collections.abc import Iterable

from nimber.model.errors import RuleError
from nimber.model.phrases import joined, phrase
from nimber.model.shape import Shape, kind_word
from nimber.rules.functions import SHAPE_FUNCTIONS
from nimber.rules.tree import GRID_NAMES, Clause, Comprehension, Expr, For, Name, Op, walk

_KINDS_WITH = {"at": ("grid",), "neighbours": ("graph", "tree")}
"""A function that is not listed needs a tree."""


def refuse_missing_shape(exprs: Iterable[Expr], kind: str | None, text: str) -> None:
    """Refuse a call that a shape of this `kind` does not give."""
    for node in (node for expr in exprs for node in walk(expr)):
        if not isinstance(node, Op) or node.op not in SHAPE_FUNCTIONS:
            continue
        kinds = _KINDS_WITH.get(node.op, ("tree",))
        if kind not in kinds:
            headers = joined(" or ", (f"'*h on {each}'" for each in kinds))
            reason = phrase("{function} needs a rule whose header is {headers}", function=node.op, headers=headers)
            if kind is not None:
                reason = phrase("{reason}, and this one is on a {kind}", reason=reason, kind=kind_word(kind))
            if (node.op, kind) == ("neighbours", "grid"):
                reason = joined("; ", (reason, phrase("a rule on a graph takes --on 5x7 too")))
            raise RuleError(reason, text, node.at)


def shape_numbers(shape: Shape | None) -> dict[str, int]:
    """The names that `shape` gives values to."""
    if shape is None or shape.kind != "grid":
        return {}
    return dict(zip(GRID_NAMES, (shape.rows, shape.cols), strict=True))


def cell_variables(clause: Clause, cells: str | None) -> set[str]:
    """The names that `clause` uses for a vertex. `cells` is the name of the position's list."""
    uses: list[Expr] = []
    for node in walk(Comprehension(clause.target, clause.steps, is_list=True)):
        match node:
            case Op("index" | "put", (Name(name), cell, *_)) if name == cells:
                uses.append(cell)
            case Op("put", (Op("put"), cell, _)):
                uses.append(cell)
            case Op(name, (cell,)) if name in SHAPE_FUNCTIONS:
                uses.append(cell)
    for step in clause.steps:
        if isinstance(step, For) and not step.unpack:
            match step.values:
                case Op("neighbours" | "children" | "subtree" | "ancestors") | Op("()", (Op("parent"),)):
                    uses.append(Name(step.names[0]))
                case Op("range", (Op("len", (Name(name),)),)) if name == cells:
                    uses.append(Name(step.names[0]))
    return {use.id for use in uses if isinstance(use, Name)}
