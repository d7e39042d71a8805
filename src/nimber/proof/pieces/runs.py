"""A word is a sum of the runs of one letter if each move rewrites a few of that letter, and looks at no other."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from nimber.proof.folds.game import ListGame
from nimber.proof.folds.moves import Move, changed_move
from nimber.proof.folds.simplify import made, simplified
from nimber.proof.folds.terms import LENGTH, Outside, nodes, put
from nimber.proof.pieces.layouts import AFTER, BEFORE, BREAK, NOT_A_SUM, layout_of
from nimber.rules.linear import ONE, difference
from nimber.rules.tree import FALSE, TRUE, Clause, Expr, For, Name, Num, op, parameters

GAP = " "
"""In what a move writes, the end of one word of a sum. It is no letter."""


class Rewrite(NamedTuple):
    """Wherever `old` stands, a move may put `new` in its place."""

    old: str
    new: str


def rewrites_of(game: ListGame) -> tuple[Rewrite, ...]:
    """Every move of the game. What they replace is made of one letter."""
    if game.where != (TRUE, FALSE) or game.rule.names or parameters(game.rule):
        raise Outside(NOT_A_SUM)
    rewrites = tuple(_rewrite(game, move) for move in game.moves)
    if len({letter for old, _ in rewrites for letter in old}) != 1:
        raise Outside(NOT_A_SUM)
    return rewrites


def clause_of(rewrite: Rewrite, heap: Name) -> Clause:
    """The move on one run, of which `i` letters stay to the left."""
    start, room = Name("i"), op("-", heap, len(rewrite.old))
    sizes: list[Expr] = [start]
    for is_own, group in groupby(rewrite.new, rewrite.old[0].__eq__):
        if is_own:
            sizes[-1] = made("+", sizes[-1], len(list(group)))
        else:
            sizes.append(FALSE)
    sizes[-1] = made("+", sizes[-1], op("-", room, start))
    return Clause(op("[]", *sizes), (For((start.id,), op("..", 0, room)),))


def _rewrite(game: ListGame, move: Move) -> Rewrite:
    if len(move.places) != 1 or move.choices:
        raise Outside(NOT_A_SUM)
    place, header = move.places[0], game.header
    offsets = [difference(node.args[0], place) for node in nodes(move.guard, "item")]
    read = [offset.get(ONE, 0) for offset in offsets]
    if not offsets or any(set(offset) - {ONE} for offset in offsets) or min(read) > 0:
        raise Outside(NOT_A_SUM)
    back, width = -min(read), max(read) - min(read) + 1
    if made("and", op("<", place, LENGTH), op("<", place, back), move.guard) != FALSE:
        raise Outside(NOT_A_SUM)
    # From here on the place is that of the first letter that is read, which has just been shown to be in the word.
    move = changed_move(move, lambda term: simplified(put(term, {place: op("+", place, back)})))
    guard = made("and", op("<", op("+", place, back), LENGTH), move.guard)
    cells = [header.own_item(made("+", place, offset)) for offset in range(width)]
    for rank, letter in enumerate(header.letters):
        stands = made("and", op("<=", op("+", place, width), LENGTH), *(op("==", cell, rank) for cell in cells))
        if made("and", guard, op("not", stands)) == made("and", stands, op("not", guard)) == FALSE:
            spelled: dict[Expr, str] = {Num(at): each for at, each in enumerate(header.letters)}
            spelled |= dict.fromkeys(cells, letter) | {BREAK: GAP}
            match list(layout_of(move._replace(guard=stands), len(header.letters), width)):
                case [first, *inside, last] if [first, last] == [(TRUE, BEFORE), (TRUE, AFTER)]:
                    if all(test == TRUE and value in spelled for test, value in inside):
                        return Rewrite(letter * width, "".join(spelled[value] for _, value in inside))
    raise Outside(NOT_A_SUM)
