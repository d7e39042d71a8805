"""Showing that a game on a list or a word is a sum of heaps, and reading off the game on one heap.

The heaps are the items of a list, where a move changes one item and looks at no other; or the runs of one letter in a
word, where a move rewrites a few of that letter and looks at no other. By the Sprague-Grundy theorem, the value of a
position is then the xor of the values of its heaps.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

from nimber.proof.folds.facts import NOTHING
from nimber.proof.folds.folding import stretches
from nimber.proof.folds.game import ListGame
from nimber.proof.folds.moves import Move, changed_move, leading_number, parameter
from nimber.proof.folds.sequences import Run, term_of
from nimber.proof.folds.simplify import made, negated, simplified
from nimber.proof.folds.terms import LENGTH, Fold, Outside, is_a, item, names, nodes, put, rewritten
from nimber.proof.list_statement import ListStatement
from nimber.proof.statement import Statement
from nimber.rules.evaluator import TreeGame
from nimber.rules.family import Family
from nimber.rules.linear import ONE, combine, difference, facts_of, written
from nimber.rules.printer import rule_text
from nimber.rules.scalars import conjuncts, scalar
from nimber.rules.tree import (
    FALSE,
    TRUE,
    Clause,
    Comprehension,
    Expr,
    For,
    If,
    Name,
    Num,
    Op,
    Rule,
    Step,
    fresh_name,
    op,
)

BEFORE, AFTER = Name("=before"), Name("=after")
"""In a layout, the items on either side of the place of a move."""
_NOT_A_SUM = "does not act on one item, or one run of a letter, alone"


class Pieces(NamedTuple):
    """`heap` is the statement about the values of one piece.

    - For items, `layouts` has for each clause of its rule where the parts go in the list: None stands for the next.
      With `drops_zeros`, a move also removes the other items that are 0.
    - For runs of a `letter`, `rewrites` has each stretch of the word that a move may replace, and what it puts there.
    - With neither, the parts of a sum are the pieces.
    """

    heap: Statement
    layouts: tuple[tuple[Expr | None, ...], ...] = ()
    drops_zeros: bool = False
    letter: str = ""
    rewrites: tuple[tuple[str, str], ...] = ()


def pieces_of(statement: ListStatement, least: int = 0) -> Pieces:
    """For symbolic parameters from `least`. Raises `Outside`."""
    game, family = statement.game, statement.family
    if not game.algebra.has_grundy or game.signed or statement.tree is None:
        raise Outside("has parts that do not add")
    if game.one_coordinate and not family.names and not statement.is_word and _opens_at_heaps(statement):
        rule = statement.tree.rule
        return Pieces(_heap(rule._replace(where=_from(least, statement.parameters, rule.where))))
    reading = statement.reading
    if not _opens_as_it_is(statement) or any(failure != FALSE for failure in reading.failures):
        raise Outside(_NOT_A_SUM)
    return _runs(statement, reading) if statement.is_word else _items(statement, reading, least)


def _heap(rule: Rule) -> Statement:
    return Statement(Family(TreeGame(rule, rule_text(rule), {})), grundy=True)


def _from(least: int, parameters: Sequence[str], where: Expr | None) -> Expr | None:
    tests = [op(">=", Name(name), least) for name in parameters if least] + ([] if where is None else [where])
    return None if not tests else tests[0] if len(tests) == 1 else op("and", *tests)


def _opens_at_heaps(statement: ListStatement) -> bool:
    assert statement.family.opening is not None
    whole = Name(statement.family.rest)
    match statement.family.opening.clauses[0].target:
        case Comprehension(Name(name) | Op("()", (Name(name),)), (For((looped,), values, False),), True):
            return name == looped and values == whole
        case target:
            return target == op("[]", op("star", whole))


def _opens_as_it_is(statement: ListStatement) -> bool:
    family, game = statement.family, statement.game
    if family.opening is None:
        return True
    if len(family.names) != len(game.names) or set(family.letters or "") != set(game.letters or ""):
        return False
    whole = Name(family.rest)
    spelled = op("()", *map(Name, family.names), whole if statement.is_word else op("star", whole))
    return family.opening.clauses[0].target in (spelled, *([] if family.names else [whole]))


def _one_part(move: Move) -> tuple[Run, ...]:
    if len(move.places) != 1 or move.arrays or len(move.parts) != 1 or move.parts[0].items.disorder != FALSE:
        raise Outside(_NOT_A_SUM)
    if move.parts[0].numbers != tuple(map(leading_number, range(len(move.parts[0].numbers)))):
        raise Outside(_NOT_A_SUM)
    return move.parts[0].items.runs


def _layout(move: Move, kinds: int, width: int) -> Iterator[tuple[Expr, Expr]]:
    """The target, as guards and values, if it copies all but `width` items at its place. Each side is one value."""
    runs, place = _one_part(move), move.places[0]
    for run in runs:
        if not run.variables:
            yield simplified(run.guard, move.facts), simplified(term_of(run.value), move.facts)
            continue
        guard, value = simplified(run.guard, move.facts), simplified(term_of(run.value), move.facts)
        found, is_backwards = stretches(run.variables[0], guard, [value], move.facts, set())
        if len(run.variables) > 1 or is_backwards or any(each.place is None for each in found):
            raise Outside(_NOT_A_SUM)
        for there, guard, moved in found:
            assert there is not None
            near = [made("+", place, offset) for offset in range(width)]
            sides: dict[Expr, Expr] = {BEFORE: op("<", there, place), AFTER: op(">=", there, op("+", place, width))}
            for at in (BEFORE, *near, AFTER):
                side = sides.get(at)
                facts = move.facts if side is None else move.facts.given(side, op("<", there, LENGTH))
                index: dict[Expr, Expr] = {} if side is not None else {there: at}
                kept, new = (simplified(put(term, index), facts) for term in (guard, moved(value)))
                if kept == FALSE:
                    continue
                if side is not None and (new != item(there, 0, kinds) or kept not in (TRUE, made(">=", new, 1))):
                    raise Outside(_NOT_A_SUM)
                yield (kept, new) if side is None else (Num(kept == TRUE), at)


def _items(statement: ListStatement, game: ListGame, least: int) -> Pieces:
    given = (*statement.parameters, *statement.family.names)
    heap = Name(fresh_name("n", given))
    own: dict[Expr, Expr] = {parameter(at): Name(name) for at, name in enumerate(statement.parameters)}
    own |= {leading_number(at): Name(name) for at, name in enumerate(statement.family.names)}

    def of_heap(term: Expr, place: Name, choices: dict[Expr, Expr]) -> Expr:
        """It must depend on the list only through the item at `place`."""
        stand_in = Name("=heap")
        term = rewritten(term, lambda node: stand_in if node == item(place) else None)
        if nodes(term, "item", "fold", "exists", "table", "lookup", "bit") or not names(term) <= {
            stand_in,
            *own,
            *choices,
        }:
            raise Outside(_NOT_A_SUM)
        return put(term, own | choices | {stand_in: heap})

    tests = []
    for test in conjuncts(game.where.value):
        match test:
            case Op("not", (Op("fold") as never,)) if (fold := Fold.of(never)).monoid == "any":
                tests.append(of_heap(negated(fold.terms[0]), fold.variable, {}))
            case _:
                tests.append(of_heap(test, BEFORE, {}))
    clauses, layouts, drops = [], [], set()
    for move in game.moves:
        layout = list(_layout(move, 0, 1))
        sides = [(guard, value) for guard, value in layout if value in (BEFORE, AFTER)]
        if [value for _, value in sides] != [BEFORE, AFTER] or game.where.fails != FALSE:
            raise Outside(_NOT_A_SUM)
        drops |= {guard == FALSE for guard, _ in sides}
        choices: dict[Expr, Expr] = {
            choice: Name(fresh_name(f"k{at + 1}", (*given, heap.id))) for at, choice in enumerate(move.choices)
        }
        doubtful = list(
            dict.fromkeys(guard for guard, value in layout if guard != TRUE and value not in (BEFORE, AFTER))
        )
        for truths in product((True, False), repeat=len(doubtful)):
            holds = dict(zip(doubtful, truths, strict=True))
            ways = [guard if is_true else negated(guard) for guard, is_true in holds.items()]
            guard = made("and", move.guard, *ways, facts=NOTHING.given(op("<", move.places[0], LENGTH)))
            left = [value for test, value in layout if value in (BEFORE, AFTER) or holds.get(test, True)]
            parts = [of_heap(value, move.places[0], choices) for value in left if value not in (BEFORE, AFTER)]
            if guard != FALSE:
                steps = _steps(of_heap(guard, move.places[0], choices), list(choices.values()))
                clauses.append(Clause(parts[0] if len(parts) == 1 else op("[]", *parts), steps))
                layouts.append(tuple(value if value in (BEFORE, AFTER) else None for value in left))
    where = scalar("and", *tests)
    rule = Rule((heap.id,), None, _from(least, statement.parameters, None if where == TRUE else where), tuple(clauses))
    if len(drops) > 1 or (drops == {True} and not _is_dead_at_zero(game)):
        raise Outside(_NOT_A_SUM)
    return Pieces(_heap(rule), tuple(layouts), drops == {True})


def _is_dead_at_zero(game: ListGame) -> bool:
    """Whether an item that is 0 has no move, so that it makes no difference to remove it."""
    return all(
        made(
            "and",
            op("==", item(move.places[0]), 0),
            game.is_natural(move),
            facts=NOTHING.given(op("<", move.places[0], LENGTH)),
        )
        == FALSE
        for move in game.moves
    )


def _steps(guard: Expr, variables: list[Expr]) -> tuple[Step, ...]:
    """Loops and tests that give just the natural `variables` that pass `guard`."""
    steps: list[Step] = []
    pending = [test for test in conjuncts(guard) if test != TRUE]
    for at in range(len(variables) + 1):
        later = set(variables[at:])
        ready = [test for test in pending if not names(test) & later]
        pending = [test for test in pending if test not in ready]
        steps += _loop(variables[at - 1], ready) if at else map(If, ready)
    if any(nodes(step.test, "among") for step in steps if isinstance(step, If)):
        raise Outside(_NOT_A_SUM)
    return tuple(steps)


def _loop(variable: Expr, tests: list[Expr]) -> list[Step]:
    assert isinstance(variable, Name)
    lows, highs, others = list[Expr](), list[Expr](), list[Expr]()
    for test in tests:
        if isinstance(test, Op) and test.op == "among" and test.args[0] == variable:
            return [For((variable.id,), test.args[1]), *(If(other) for other in tests if other is not test)]
        form = facts_of(test)[0] if isinstance(test, Op) and test.op == ">=" else {}
        factor = form.get(variable, 0)
        rest = combine(form, {variable: factor}, -1)
        if factor > 1 or not factor or variable in names(*rest):
            others.append(test)
        else:
            (lows if factor > 0 else highs).append(
                made("//", written(combine({}, rest, -1 if factor > 0 else 1)), abs(factor))
            )
    if not highs:
        raise Outside(_NOT_A_SUM)
    low: Expr = FALSE
    for bound in lows:
        low = made("max", low, bound)
    return [For((variable.id,), op("..", low, scalar("min", *highs))), *map(If, others)]


def _runs(statement: ListStatement, game: ListGame) -> Pieces:
    if game.where != (TRUE, FALSE) or game.rule.names or statement.parameters or not game.moves:
        raise Outside(_NOT_A_SUM)
    rewrites = tuple(_rewrite(game, move) for move in game.moves)
    if len(letters := {letter for old, _ in rewrites for letter in old}) != 1:
        raise Outside(_NOT_A_SUM)
    letter, heap, start, clauses = letters.pop(), Name("n"), Name("i"), []
    for old, new in rewrites:
        sizes: list[Expr] = [start]
        for is_own, group in groupby(new, letter.__eq__):
            sizes[-1:] = [scalar("+", sizes[-1], len(list(group)))] if is_own else [sizes[-1], FALSE]
        sizes[-1] = made("+", sizes[-1], op("-", op("-", heap, start), len(old)))
        loop = For((start.id,), op("..", 0, op("-", heap, len(old))))
        clauses.append(Clause(op("[]", *sizes), (loop,)))
    return Pieces(_heap(Rule((heap.id,), None, None, tuple(clauses))), letter=letter, rewrites=rewrites)


def _rewrite(game: ListGame, move: Move) -> tuple[str, str]:
    """What the move replaces wherever that stands in the word, and by what."""
    _one_part(move)
    letters, place = game.header.letters, move.places[0]
    offsets = [difference(node.args[0], place) for node in nodes(move.guard, "item")]
    if move.choices or not offsets or any(set(offset) - {ONE} for offset in offsets):
        raise Outside(_NOT_A_SUM)
    back = -min(offset.get(ONE, 0) for offset in offsets)
    width = back + max(offset.get(ONE, 0) for offset in offsets) + 1
    # From here on the place is that of the first letter. No move is lost, if none has that letter outside the word.
    is_lost = made("and", op("<", place, LENGTH), op("<", place, back), move.guard)
    move = changed_move(move, lambda term: simplified(put(term, {place: op("+", place, back)})))
    guard = made("and", op("<", op("+", place, back), LENGTH), move.guard)
    for rank, letter in enumerate(letters):
        cells = (op("==", game.header.own_item(made("+", place, offset)), rank) for offset in range(width))
        stands = made("and", op("<=", op("+", place, width), LENGTH), *cells)
        differences = (made("and", guard, op("not", stands)), made("and", stands, op("not", guard)))
        if back >= 0 and {is_lost, *differences} == {FALSE}:
            layout = list(_layout(move._replace(guard=stands), len(letters), width))
            inside = [value for _, value in layout[1:-1]]
            read = [rank if is_a(value, "item") and _is_near(value, place, width) else value for value in inside]
            ranks = [each if isinstance(each, int) else each.value for each in read if isinstance(each, int | Num)]
            is_plain = len(layout) > 1 and all(test == TRUE for test, _ in layout) and len(ranks) == len(inside)
            if is_plain and [layout[0][1], layout[-1][1]] == [BEFORE, AFTER]:
                return letter * width, "".join(letters[at] for at in ranks)
    raise Outside(_NOT_A_SUM)


def _is_near(own: Expr, place: Name, width: int) -> bool:
    assert isinstance(own, Op)
    return any(own.args[0] == made("+", place, offset) for offset in range(width))
