"""Comparisons that Python's meaning makes false everywhere, and that are therefore slips."""

from collections.abc import Collection

from nimber.model.errors import RuleError
from nimber.model.phrases import phrase
from nimber.rules.tree import Expr, Name, Num, Op, free_uses, walk


def refuse_mismatches(expr: Expr, names: Collection[str], word: str | None, text: str) -> None:
    """`names` are those of a position, and `word` is the one that holds a word. A loop may hide any of them."""
    own = {use.at for use in free_uses(expr) if use.id in names}

    def is_own(side: Expr) -> bool:
        return isinstance(side, Name) and side.at in own

    def is_letters(side: Expr) -> bool:
        while isinstance(side, Op) and side.op in ("index", "slice"):
            side = side.args[0]
        return side == Name(word or "") and is_own(side)

    for node in walk(expr):
        if not isinstance(node, Op) or node.op not in ("==", "!="):
            continue
        for side, other in (node.args, node.args[::-1]):
            made_by = other.op if isinstance(other, Op) else None
            if is_letters(side) and isinstance(other, Num):
                reason = phrase("a letter of {word} never equals a number: put the letter in quotes", word=word)
                raise RuleError(reason, text, node.at)
            if is_letters(side) and made_by in ("sorted", "reversed", "set"):
                reason = phrase(
                    "{function} gives separate letters, which never equal a word: put join(...) around it",
                    function=made_by,
                )
                raise RuleError(reason, text, node.at)
            if isinstance(side, Name) and is_own(side) and made_by == "sorted":
                reason = phrase(
                    "sorted gives a list, which never equals {name}: put tuple(...) around it", name=side.id
                )
                raise RuleError(reason, text, node.at)
