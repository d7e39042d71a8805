"""Laws that are automata over classes of items, learned from the searched positions by merging states (RPNI)."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice

from nimber.discovery.lists.examples import productions
from nimber.discovery.lists.guess import Guess
from nimber.discovery.merging import PrefixTree
from nimber.discovery.synthesis.phrasing import plainly
from nimber.laws.list_wording import automaton_reading
from nimber.laws.trials.pool import Pool
from nimber.model.budget import current, within
from nimber.proof.list_statement import ListStatement
from nimber.rules.parser import parse_formula
from nimber.rules.printer import expr_text
from nimber.rules.tree import Comprehension, Expr, For, Name, free_names, literal, op, substitute

MOST_STATES = 40

_ROWS = ("h", "h[::-1]")
_SYMMETRIC_ROWS = ("sorted(h)", "sorted(h)[::-1]", "gaps((0, *set(h)))", "gaps((0, *sorted(h)))", "counts(h)")
_MOST_WORDS, _WORDS_A_TRANSITION = 2500, 6
_ROUNDS, _MOST_GUESSES, _SECONDS_A_MACHINE = 5, 12, 0.8

Word = tuple[int, ...]


class _Learner(PrefixTree):
    """A tree of the words' prefixes. Each state, breadth first, is merged into the first earlier one that allows it."""

    def __init__(self, labels: Mapping[Word, int]) -> None:
        super().__init__([{}], [None])
        for word, label in labels.items():
            current().tick(len(word) // 2)
            state = 0
            for symbol in word:
                if symbol not in self.edges[state]:
                    self.edges[state][symbol] = len(self.edges)
                    self.edges.append({})
                    self.labels.append(None)
                state = self.edges[state][symbol]
            self.labels[state] = label

    def states(self) -> list[int] | None:
        kept = [0]
        while True:
            waiting = ((state, symbol) for state in kept for symbol in sorted(self.edges[state]))
            edge = next(((state, symbol) for state, symbol in waiting if self.edges[state][symbol] not in kept), None)
            if edge is None:
                return kept
            if not any(self.merged(*edge, state) for state in kept):
                kept.append(self.edges[edge[0]][edge[1]])
            if len(kept) > MOST_STATES:
                return None


def automaton_guesses(pool: Pool) -> Iterator[Guess]:
    """Whoever takes one may add to the pool, and it is then learned again."""
    return islice((guess for symbols in _readings(pool.statement) for guess in _rounds(pool, symbols)), _MOST_GUESSES)


def _readings(statement: ListStatement) -> Iterator[Expr]:
    """The lists of symbols that an automaton might read."""
    for production in productions(statement, "symbol"):
        is_needless = len(statement.family.letters or "") == 2 and "c" in free_names(production.row.formula)
        if (production.row.takes == "letters") == statement.is_word and not is_needless:
            for row in _ROWS + (() if statement.is_word else _SYMMETRIC_ROWS):
                each = Comprehension(production.formula, (For(("x",), parse_formula(row, "h")),), is_list=True)
                yield plainly(substitute(each, {"h": Name(statement.family.rest)}))


def _rounds(pool: Pool, symbols: Expr) -> Iterator[Guess]:
    for _ in range(_ROUNDS):
        known = len(pool.values)
        if (guess := within(_SECONDS_A_MACHINE, partial(_learned, pool, symbols))) is None:
            return
        yield guess
        if len(pool.values) == known:
            return


def _learned(pool: Pool, symbols: Expr) -> Guess | None:
    statement, labels = pool.statement, dict[Word, int]()
    read = statement.function(symbols)
    for point in reversed(pool.values):  # The latest are where earlier guesses went wrong.
        current().tick(3)
        if labels.setdefault(tuple(map(int, read(point))), pool.values[point]) != pool.values[point]:
            return None
    words = list(labels)
    words = words[: _MOST_WORDS // 5] + sorted(words[_MOST_WORDS // 5 :], key=len)[:_MOST_WORDS]
    learner = _Learner({word: labels[word] for word in words})
    width = 1 + max(max(word, default=0) for word in labels)
    width = max(width, len(statement.family.letters or "") if "find" in expr_text(symbols) else 0)
    states = learner.states()
    if states is None or _WORDS_A_TRANSITION * sum(len(learner.edges[state]) for state in states) > len(words):
        return None
    table = tuple(tuple(states.index(learner.edges[state].get(x, state)) for x in range(width)) for state in states)
    final, values = op("automaton", literal(table), symbols), [learner.labels[state] or 0 for state in states]
    accepting = tuple(place for place, value in enumerate(values) if value)
    if statement.grundy:
        formula = op("index", literal(tuple(values)), final)
    else:
        formula = op("==", final, accepting[0]) if len(accepting) == 1 else op("in", final, literal(accepting))
    reading = automaton_reading(len(states), expr_text(symbols), grundy=statement.grundy)
    return Guess(formula, "automaton", reading, cost=len(states) * width // 2)
