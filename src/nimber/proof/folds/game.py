"""A game on lists or words, read into terms: its positions, its goals and its legal moves."""

from __future__ import annotations

from collections.abc import Sequence

from nimber.model.phrases import phrase
from nimber.proof.folds import sequences
from nimber.proof.folds.after import after
from nimber.proof.folds.moves import Header, Move
from nimber.proof.folds.sequences import term_of
from nimber.proof.folds.simplify import made, negated
from nimber.proof.folds.terms import Outside
from nimber.rules.tree import FALSE, Expr, Rule, op


class ListGame:
    """`failures` has a test for each clause, which holds where it might raise an error. Raises `Outside`."""

    def __init__(self, rule: Rule, parameters: Sequence[str]) -> None:
        if rule.rest is None:
            raise Outside(phrase("is not about a list or a word"))
        self.rule, self.header = rule, Header(rule, parameters, "".join(sorted(rule.letters or "")))
        self.where = self.header.test(rule.where)
        self.goals = [(goal.wins, self.header.test(goal.test)) for goal in rule.goals]
        self.is_over = made("or", FALSE, *(goal.value for _, goal in self.goals))
        self.goal_fails = made("or", FALSE, *(goal.fails for _, goal in self.goals))
        read = [self.header.moves(clause, rule) for clause in rule.clauses]
        self.moves = [move for moves, _ in read for move in moves]
        self.failures = [failure for _, failure in read]
        self._carried: dict[tuple[Expr, Move], list[Expr]] = {}
        self._legal: dict[Move, Expr] = {}

    def in_each_part(self, term: Expr, move: Move) -> list[Expr]:
        """`term`, at each part that `move` leaves."""
        if (term, move) not in self._carried:
            self._carried[term, move] = [after(term, part, move.facts) for part in move.parts]
        return self._carried[term, move]

    def in_some_part(self, test: Expr, move: Move) -> Expr:
        return made("or", FALSE, *self.in_each_part(test, move))

    def is_natural(self, move: Move) -> Expr:
        """The clause comes to this target, and no number of it is negative."""
        negatives: list[Expr] = [op("<", number, 0) for part in move.parts for number in part.numbers]
        negatives += [sequences.some(part.items, lambda x: op("<", term_of(x), 0), move.facts) for part in move.parts]
        return made("and", move.guard, negated(made("or", FALSE, *negatives, facts=move.facts)))

    def is_legal(self, move: Move) -> Expr:
        if move not in self._legal:
            is_foreign = self.in_some_part(negated(self.where.value), move)
            self._legal[move] = made("and", self.is_natural(move), op("not", is_foreign))
        return self._legal[move]
